"""A roll's card, and the parts that it shares with cards of several rolls."""

from __future__ import annotations

from msgspec.structs import replace

from bot import text
from bot.model import wording
from bot.model.entry import Entry, EntryView
from bot.model.events.clocks import ClockTicked
from bot.model.events.hilo import CostNamed
from bot.model.events.pools import Damage, Landing
from bot.model.events.rolls import Roll, Rolling, Withheld
from bot.model.records import Reason
from bot.text import length, unmarked
from bot.ui.card import TEXT_LIMIT, Attachment, Card
from bot.ui.games import DRAW
from bot.ui.games.drawing import Drawing, Faces, Look
from bot.ui.mentions import calling, whose
from bot.ui.roll_buttons import again_buttons, answers, blind_buttons, secrecy_buttons

BLIND = "blind: only GMs can see the result"
_SECRET = "secret: others see only that a roll was made"


def roll_card(view: EntryView, entry: Entry, roll: Roll, faces: Faces) -> Card:
    drawing = draw(view, entry, roll, faces)
    body = _body(view, entry, roll, drawing, drawing.working)
    if faces and length(body) > TEXT_LIMIT:
        return roll_card(view, entry, roll, {})
    attachments = []
    if drawing.short and length(body) > TEXT_LIMIT:
        whole = unmarked(body.replace("~~", "~"))
        attachments.append(Attachment(f"roll-{entry.number}.txt", whole.encode("utf-8-sig")))
        body = _body(view, entry, roll, drawing, text.lines("-# Every die is in the file.", drawing.short))
    rolled = [(entry, roll)]
    buttons = secrecy_buttons(view, entry) + answers(view, entry, rolled)
    buttons += again_buttons(view, entry, roll) if entry.number in view.outcomes else []
    return Card(body, drawing.colour, buttons, attachments, news=news(view, rolled))


def blind_card(view: EntryView, withheld: Withheld) -> Card:
    entry = view.entry
    cast = text.several(
        [text.unmarked(view.who(each)) for each, event in view.standing(Withheld) if event.was_roll]
    )
    lines = (
        f"**{cast or view.who(entry)} rolled blind**",
        text.safe(withheld.label),
        f"-# #{entry.number} · {BLIND}",
    )
    return Card(text.lines(*lines), buttons=blind_buttons(view, entry))


def draw(view: EntryView, entry: Entry, roll: Roll, faces: Faces) -> Drawing:
    """The game's own part of the card."""
    if (outcome := view.outcomes.get(entry.number)) is None:
        return Drawing(
            f"**{roll.summary()}**", "Dice: " + " ".join(str(face) for _, face in roll.result.faces)
        )
    return DRAW[roll.game](outcome.working, Look(faces, roll.result.id))


def pool_lines(view: EntryView, entry: Entry, roll: Roll) -> list[str]:
    """What the roll cost each side."""
    found = {}
    for change in entry.changes:
        if change.reason is Reason.COST:
            short, owed = roll.cost + change.ap_delta, change.after and change.after.debt
            found[0] = text.dotted(
                wording.pool(change), short and f"{short} AP {'owed' if owed else 'short'}"
            )
        elif change.reason is Reason.EVADE:
            found[1] = (
                f"{view.name(change.character)} pays {-change.ap_delta} to Evade · {wording.pool(change)}"
            )
        if change.hidden:
            found[2] = f"{view.name(change.character)} is now in view"
    return [line for _, line in sorted(found.items())]


def aftermath(view: EntryView) -> list[str]:
    """What the rolls on a card did to their target, as one line, and to the clocks."""
    # Each roll on a shared card may have ticked a clock, and the last tick says where it stands.
    clocks = {tick.clock.number: tick.clock for _, tick in view.standing(ClockTicked)}
    lines = [*map(text.clock_news, clocks.values()), text.safe(view.note)]
    landed = [(entry.changes[0], event) for entry, event in view.standing(Landing) if entry.changes]
    if not landed:
        return lines
    whole = replace(landed[0][1], amount=sum(event.amount for _, event in landed))
    return [whole.line(view, replace(landed[0][0], after=landed[-1][0].after)), *lines]


def cost_of(view: EntryView, entry: Entry) -> str:
    """In a GM's words, if one has named it."""
    named = [event.cost for each, event in view.standing(CostNamed) if each.parent == entry.number]
    return text.safe("".join(named[-1:]))


def footer(entry: Entry, event: Rolling) -> str:
    secrecy = BLIND if entry.audience.blind else entry.audience.secret and _SECRET
    return "-# " + text.dotted(
        f"#{entry.number}", event.again_of and f"again after #{event.again_of}", secrecy
    )


def news(view: EntryView, rolled: list[tuple[Entry, Roll]]) -> str:
    """What the table should hear of, if the card is only edited: whom it waits for, a K.O., a full clock."""
    on_old_card = rolled if view.entry.number < view.older else []
    new = [(entry, roll) for entry, roll in on_old_card if entry.number > view.older and not entry.undone_by]
    gist = f"{view.who(new[0][0])} · {new[0][1].summary()}" if len(new) == 1 else ""
    result = new and late_news(view, gist or f"{len(new)} attacks have been rolled")
    return text.lines(result, milestones(view), calling(view.rules, _call(view, rolled)))


def milestones(view: EntryView) -> str:
    """A line for each K.O. and each full clock that the command or press has just caused."""
    lines = []
    for entry in view.entries:
        if entry.number <= view.older or entry.undone_by:
            continue
        match entry.event:
            case Damage() if any(change.after and change.after.ko for change in entry.changes):
                lines.append(f"**{view.name(entry.changes[0].character)} is K.O.'d.**")
            case ClockTicked(clock=clock, was_full=False) if clock.value == clock.size:
                lines.append(text.clock_news(clock))
    return text.lines(*lines)


def late_news(view: EntryView, gist: str) -> str:
    """A line for a result that has landed on a card which later play has pushed out of sight."""
    return f"{gist}\n-# The dice are on the card further up." if view.entry.number < view.older else ""


def _call(view: EntryView, rolled: list[tuple[Entry, Roll]]) -> str:
    """Whom the card waits for, unless that is the person who has just acted."""
    due = [(entry, roll) for entry, roll in rolled if entry.number in view.due]
    if not due or due[0][1].target is None:
        return ""
    target = view.cast[due[0][1].target]
    if due[0][1].effect == "heal":
        return f"{view.who(due[0][0])} heals {text.safe(target.name)}. Revive? {whose([None])}"
    if view.is_readers(target):
        return ""
    damage = sum(roll.damage - roll.dealt for _, roll in due)
    return f"{text.safe(target.name)} has {damage} damage to apply, {whose([target.owner_id])}"


def _body(view: EntryView, entry: Entry, roll: Roll, drawing: Drawing, working: str) -> str:
    who = view.who(entry) if entry.character is None else text.named(view.cast[entry.character])
    if roll.target is not None:
        who += f" {roll.arrow} {text.named(view.cast[roll.target])}"
    cost = cost_of(view, entry)
    return text.lines(
        drawing.heading,
        text.dotted(who, text.safe(roll.label), drawing.about),
        cost and f"Cost: {cost}",
        working,
        *pool_lines(view, entry, roll),
        *aftermath(view),
        *(f"-# {note}" for note in drawing.notes if note),
        footer(entry, roll),
    )
