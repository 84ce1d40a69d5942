"""The card of one roll, and of a group's."""

import dataclasses
from collections import Counter

from msgspec.structs import replace

from bot import text
from bot.chat import entry_cards
from bot.chat.card import TEXT_LIMIT, Attachment, Card, Colour
from bot.chat.entry_cards import Faces
from bot.core import features, wording
from bot.core.contacts import calling, whose
from bot.core.entry import Entry, EntryView, Event
from bot.core.events import Withheld
from bot.core.records import Reason
from bot.features.attacks import cards as attack_cards
from bot.features.attacks.rules import Declaration
from bot.features.dice import cards as dice_cards
from bot.features.dice.cards import Drawing
from bot.features.dice.damage import Landing, facts
from bot.features.dice.events import CostNamed, Roll, Rolling, WithheldRoll
from bot.features.rolls import buttons as roll_buttons
from bot.features.rolls.buttons import again_buttons, answers, blind_buttons, secrecy_buttons
from bot.text import length, unmarked

BLIND = "blind: only GMs can see the result"
_SECRET = "secret: others see only that a roll was made"


@entry_cards.draw.register
def _of_roll(event: Roll, view: EntryView, faces: Faces) -> Card:
    return roll_card(view, view.entry, event, faces)


@entry_cards.draw.register
def _of_declaration(event: Declaration, view: EntryView, faces: Faces) -> Card:
    if event.state != "rolled" or not (rolled := dice_cards.rolls_on(view)):
        is_open = event.waits and not view.entry.undone_by
        return attack_cards.declaration_card(view, event) if is_open else attack_cards.closed_card(view)
    first, roll = rolled[0]
    if len(event.actors) == 1:
        return entry_cards.struck_out(roll_card(view, first, roll, faces), first)
    card = group_card(_as_it_was(view, first) if first.undone_by else view, event)
    return entry_cards.struck_out(card, replace(view.entry, undone_by=first.undone_by))


@entry_cards.draw.register
def _of_withheld(event: Withheld, view: EntryView, faces: Faces) -> Card:
    return (
        blind_card(view, event)
        if view.entry.audience.blind
        else entry_cards.draw.dispatch(Event)(event, view, faces)
    )


def roll_card(view: EntryView, entry: Entry, roll: Roll, faces: Faces) -> Card:
    drawing = dice_cards.draw(view, entry, roll, faces)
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
    buttons += again_buttons(view, entry, roll) if entry.number in facts(view).outcomes else []
    return Card(body, drawing.colour, buttons, attachments, news=news(view, rolled))


def blind_card(view: EntryView, withheld: Withheld) -> Card:
    entry = view.entry
    cast = text.several([text.unmarked(view.who(each)) for each, _ in view.standing(WithheldRoll)])
    lines = (
        f"**{cast or view.who(entry)} rolled blind**",
        text.safe(withheld.label),
        f"-# #{entry.number} · {BLIND}",
    )
    return Card(text.lines(*lines), buttons=blind_buttons(view, entry))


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
    """Return what a card's rolls did to their target, as one line, and whatever else came of them."""
    lines = [*(line for feature in features.INSTALLED for line in feature.roll(view)), text.safe(view.note)]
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
    result = new and entry_cards.late_news(view, gist or f"{len(new)} attacks have been rolled")
    return text.lines(result, entry_cards.milestones(view), calling(view.rules, _call(view, rolled)))


def group_card(view: EntryView, declared: Declaration) -> Card:
    entry, rolled = view.entry, view.standing(Roll)
    against = (
        "" if declared.target is None else f" {declared.arrow} {wording.named(view.cast[declared.target])}"
    )
    results = Counter(roll.worded(roll.result.id) for _, roll in rolled if roll.result.id)
    tally = ", ".join(f"{count} {result}" for result, count in results.most_common())
    acted = {each.character for each, _ in rolled}
    idle = [view.cast[a.character].name for a in declared.actors if a.character and a.character not in acted]
    buttons = roll_buttons.secrecy_buttons(view, entry) + roll_buttons.answers(view, entry, rolled)
    buttons += roll_buttons.again_buttons(view, entry, declared)
    return Card(
        text.lines(
            f"**{tally or text.counted(len(rolled), 'roll')}**",
            text.dotted(f"{declared.cast(view, entry)}{against}", text.safe(declared.label)),
            *aftermath(view),
            *(roll_line(view, each, roll) for each, roll in rolled),
            idle and f"Did not act: {text.several(idle)}",
            footer(entry, declared),
        ),
        Colour.PLAIN,
        buttons,
        news=news(view, rolled),
    )


def roll_line(view: EntryView, entry: Entry, roll: Roll) -> str:
    """One roll with every die, in two lines."""
    drawing = dice_cards.draw(view, entry, roll, {})
    working = drawing.line or drawing.working.replace("\n", " · ")
    cost, total = cost_of(view, entry), roll.result.numbers.get("Total")
    gist = (
        drawing.heading.replace("**", "")
        if total is None
        else text.dotted(text.number(total), roll.worded(roll.result.id))
    )
    return text.lines(
        text.dotted(f"**{view.who(entry)}**", gist),
        "-# " + text.dotted(working, *pool_lines(view, entry, roll)),
        cost and f"Cost: {cost}",
    )


def _call(view: EntryView, rolled: list[tuple[Entry, Roll]]) -> str:
    """Whom the card waits for, unless that is the person who has just acted."""
    due = [(entry, roll) for entry, roll in rolled if entry.number in facts(view).due]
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
    who = view.who(entry) if entry.character is None else wording.named(view.cast[entry.character])
    if roll.target is not None:
        who += f" {roll.arrow} {wording.named(view.cast[roll.target])}"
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


def _as_it_was(view: EntryView, gone: Entry) -> EntryView:
    restored = [replace(e, undone_by=None) if e.undone_by == gone.undone_by else e for e in view.entries]
    return dataclasses.replace(view, entries=restored)
