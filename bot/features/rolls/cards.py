"""The card of one roll or of a group's, and what its buttons do."""

import dataclasses
from collections import Counter

from discord import ButtonStyle
from msgspec.structs import replace

from bot import text
from bot.chat import entry_cards
from bot.chat.actions import EntryAction
from bot.chat.card import TEXT_LIMIT, Attachment, Button, Card, Colour, Field, Form, Listing, Row
from bot.chat.entry_cards import FaceEmoji, act_button
from bot.chat.responder import Responder
from bot.core import features, wording
from bot.core.contacts import calling, whose
from bot.core.entry import Entry, EntryView, Event
from bot.core.events import Withheld
from bot.core.records import Reason
from bot.core.waiting import Waiting
from bot.features.attacks import cards as attack_cards
from bot.features.attacks.rules import Declaration
from bot.features.dice import cards as dice_cards
from bot.features.dice import damage
from bot.features.dice.cards import Drawing
from bot.features.dice.damage import DamageDue, Landing, facts
from bot.features.dice.events import ChoiceDue, CostNamed, Roll, Rolling, WithheldRoll, rollers
from bot.features.rolls import rules as rolls
from bot.features.rolls import spreading
from bot.features.rolls.spreading import SharedAttack
from mechanics import limits
from mechanics.ap import VaguePool
from mechanics.games import GAMES
from mechanics.messages import Text, _, applied, ngettext, signed

BLIND = _("blind: only GMs can see the result")
_SECRET = _("secret: others see only that a roll was made")


class RollAgain(EntryAction, frozen=True):
    verb = "again"
    secret: bool

    async def run(self, reply: Responder) -> None:
        old, new = await reply.write(rolls.again, self.ref, self.secret)
        await reply.update(old)
        await reply.show(new)


class TakeFollowUp(EntryAction, frozen=True):
    verb = "choose"
    place: int  # This is the follow-up's place in the game's list.

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(rolls.take_follow_up, self.ref, self.place), with_news=True)


class Reveal(EntryAction, frozen=True):
    verb = "reveal"

    async def run(self, reply: Responder) -> None:
        revealed = await reply.write(rolls.reveal, self.ref)
        if not reply.pressed.flags.ephemeral:
            return await reply.update(revealed, with_news=True)
        await reply.replace(entry_cards.moved_card(self.number))
        await reply.show(revealed)


class Peek(EntryAction, frozen=True):
    verb = "peek"

    async def run(self, reply: Responder) -> None:
        card = reply.card_of(await reply.read(rolls.peek, self.ref))
        await reply.send(dataclasses.replace(card, buttons=(), news=""))


class CancelShares(EntryAction, frozen=True):
    verb = "withdraw_shares"

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(spreading.withdraw, self.ref))


class NameCost(EntryAction, frozen=True):
    verb = "cost"

    async def run(self, reply: Responder) -> None:
        if reply.filled:
            return await reply.update(await reply.write(rolls.name_cost, self.ref, reply.filled[0]))
        ref, so_far = await reply.read(rolls.cost_to_name, self.ref)
        field = Field(_("What does success cost?"), _("The rope frays"), so_far, longest=limits.LABEL)
        await reply.open(Form(_("Name the cost"), NameCost(self.table, ref.number, ref.at).id, [field]))


class ApplyDamage(EntryAction, frozen=True):
    verb = "damage"
    offered: int = 0

    async def run(self, reply: Responder) -> None:
        await reply.update(await reply.write(damage.apply, self.ref, self.offered), with_news=True)


def roll_line(view: EntryView, entry: Entry, roll: Roll) -> Text:
    """Return one roll with every die, in two lines and a third for a named cost."""
    drawing = dice_cards.draw(view, entry, roll, {})
    working = drawing.line or applied(str.replace, drawing.working, "\n", " · ")
    cost, total = _cost_of(view, entry), roll.result.numbers.get("Total")
    if total is None:
        gist = applied(str.replace, drawing.heading, "**", "")
    else:
        gist = text.dotted(signed(total), roll.worded(roll.result.id))
    return text.lines(
        text.dotted(text.bold(view.who(entry)), gist),
        text.small(text.dotted(working, *_pool_lines(view, entry, roll, named=False))),
        cost and _("Cost: {cost}", cost=cost),
    )


def aftermath(view: EntryView) -> list[Text]:
    """Return what a card's rolls did to their target, as one line, and whatever else came of them."""
    lines = [*(line for feature in features.INSTALLED for line in feature.roll(view)), text.safe(view.note)]
    landed = [(entry.changes[0], event) for entry, event in view.standing(Landing) if entry.changes]
    if not landed:
        return lines
    whole = replace(landed[0][1], amount=sum(event.amount for _, event in landed))
    return [whole.line(view, replace(landed[0][0], after=landed[-1][0].after)), *lines]


def answers(
    view: EntryView, on: Entry, rolled: list[tuple[Entry, Roll]], only: str | None = None
) -> list[Button]:
    """Return the buttons for what these rolls offer or wait for. `on` is the one roll, or their parent."""
    buttons, due = [], [roll for entry, roll in rolled if entry.number in facts(view).due]
    if due and only != "choice":
        amount = sum(roll.undealt for roll in due)
        apply = ApplyDamage.on(view, on, amount)
        if due[0].effect == "heal":
            buttons.append(apply.button(_("Revive"), ButtonStyle.success))
        else:
            buttons.append(
                apply.button(
                    ngettext("Apply {count} damage", "Apply {count} damage", amount), ButtonStyle.danger
                )
            )
    if only == "damage" or not rolled or rolled[0][1].game not in GAMES:
        return buttons
    for place, (choice, offer) in enumerate(GAMES[rolled[0][1].game].follow_ups.items()):
        if any(choice in roll.result.offers for _, roll in rolled):
            buttons.append(TakeFollowUp.on(view, on, place).button(offer.label, ButtonStyle.primary))
    if only is None and any(roll.has_cost for _, roll in rolled):
        buttons.append(NameCost.on(view, on).button(_("Name the cost")))
    return buttons


def blind_buttons(view: EntryView, entry: Entry) -> list[Button]:
    return [Peek.on(view, entry).button(_("Peek")), Reveal.on(view, entry).button(_("Reveal"))]


@entry_cards.draw.register
def _of_roll(event: Roll, view: EntryView, faces: FaceEmoji) -> Card:
    return _roll_card(view, view.entry, event, faces)


@entry_cards.draw.register
def _of_declaration(event: Declaration, view: EntryView, faces: FaceEmoji) -> Card:
    if event.state != "rolled" or not (rolled := dice_cards.rolls_on(view)):
        is_open = view.waiting(view.entry)
        return attack_cards.declaration_card(view, event) if is_open else attack_cards.closed_card(view)
    first, roll = rolled[0]
    if len(event.actors) == 1:
        return entry_cards.struck_out(_roll_card(view, first, roll, faces), first)
    card = _group_card(_as_it_was(view, first) if first.undone_by else view, event)
    return entry_cards.struck_out(card, replace(view.entry, undone_by=first.undone_by))


@entry_cards.draw.register
def _of_shared_attack(event: SharedAttack, view: EntryView, faces: FaceEmoji) -> Card:
    """Draw what has been rolled as text, and under it each share that waits, with its own buttons."""
    shares = [(share, share.standing(Declaration)[0][1]) for share in spreading.shares(view)]
    has_rolls = any(isinstance(each.event, Roll) for each in view.entries)
    if view.entry.number < view.era and not has_rolls:
        return attack_cards.closed_card(view)
    if not shares:
        was_rolled = view.entry.undone_by and has_rolls
        return Card(view.words(view.entry)) if was_rolled else attack_cards.closed_card(view)
    asking = [share for share, _declared in shares if share.waiting(share.entry)]
    defenders = whose(share.cast[share.entry.event.named[0]].owner_id for share in asking)
    involved = {number for _share, declared in shares for number in declared.named}
    idle, spared = ([view.cast[n].name for n in side if n not in involved] for side in event.sides)
    questions = [rows for share, declared in shares if (rows := _share_question(share, declared))]
    more = text.small(_("And more: press Act for yours."))
    questions += [[more]] if any(not facts(share).defences for share in asking) else []
    in_sight = any(entry.number == view.older for entry in view.entries)
    buttons = [CancelShares.on(view, view.entry).button(_("Cancel")), act_button(view.table_id)]
    return Card(
        text.lines(
            text.bold(view.words(view.entry)),
            asking and _("{defenders}, will you Evade?", defenders=defenders),
            *(_share_result(share, declared) for share, declared in shares if share not in asking),
            idle and _("Did not act: {names}", names=text.several(idle)),
            spared and _("Not attacked: {names}", names=text.several(spared)),
            text.safe(view.note),
        ),
        Colour.MIXED if questions else Colour.PLAIN,
        _secrecy_buttons(view, view.entry) + (buttons if asking else _again_buttons(view, view.entry, event)),
        rows=[
            Listing(questions, more),
            _footer(view.entry, event),
        ],
        news=text.lines(*(_share_news(share, declared, in_sight) for share, declared in shares)),
    )


@entry_cards.draw.register
def _of_withheld(event: Withheld, view: EntryView, faces: FaceEmoji) -> Card:
    if view.entry.audience.blind:
        return _blind_card(view, event)
    return entry_cards.draw.dispatch(Event)(event, view, faces)


@entry_cards.answers.register
def _away(kind: DamageDue | ChoiceDue, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    asking = {entry.number for entry in waiting.view.entries}
    rolled = [(entry, roll) for entry, roll in view.standing(Roll) if entry.number in asking]
    first, roll = rolled[0]
    source = text.dotted(text.safe(roll.label), not rolled[1:] and roll.summary())
    if isinstance(kind, DamageDue):
        source = roll.aimed(rollers(waiting.view), view.name(roll.target or 0), len(rolled))
    return text.small(source), answers(view, view.entry if rolled[1:] else first, rolled, only=kind.id)


def _roll_card(view: EntryView, entry: Entry, roll: Roll, faces: FaceEmoji) -> Card:
    drawing = dice_cards.draw(view, entry, roll, faces)
    whole = view.language.render(_body(view, entry, roll, drawing, drawing.working))
    body: Text = whole
    if faces and text.length(whole) > TEXT_LIMIT:
        return _roll_card(view, entry, roll, {})
    attachments = []
    if drawing.short and text.length(whole) > TEXT_LIMIT:
        whole = text.unmarked(whole.replace("~~", "~"))
        attachments.append(Attachment(f"roll-{entry.number}.txt", whole.encode("utf-8-sig")))
        short = text.lines(text.small(_("Every die is in the file.")), drawing.short)
        body = _body(view, entry, roll, drawing, short)
    rolled = [(entry, roll)]
    buttons = _secrecy_buttons(view, entry) + answers(view, entry, rolled)
    buttons += _again_buttons(view, entry, roll) if entry.number in facts(view).outcomes else []
    return Card(body, drawing.colour, buttons, attachments, news=_news(view, rolled))


def _body(view: EntryView, entry: Entry, roll: Roll, drawing: Drawing, working: Text) -> Text:
    who = view.who(entry) if entry.character is None else wording.named(view.cast[entry.character])
    if roll.target is not None:
        who = roll.aimed(who, wording.named(view.cast[roll.target]))
    cost = _cost_of(view, entry)
    return text.lines(
        drawing.heading,
        text.dotted(who, text.safe(roll.label), drawing.about),
        cost and _("Cost: {cost}", cost=cost),
        working,
        *_pool_lines(view, entry, roll),
        *aftermath(view),
        *map(text.small, drawing.notes),
        _footer(entry, roll),
    )


def _group_card(view: EntryView, declared: Declaration) -> Card:
    entry, rolled = view.entry, view.standing(Roll)
    who = declared.cast(view, entry)
    if declared.target is not None:
        who = declared.aimed(who, wording.named(view.cast[declared.target]), declared.rollers)
    tally = wording.tally(Counter(roll.worded(roll.result.id) for _, roll in rolled))
    acted = {each.character for each, _ in rolled}
    idle = [view.cast[a.character].name for a in declared.actors if a.character and a.character not in acted]
    buttons = _secrecy_buttons(view, entry) + answers(view, entry, rolled)
    buttons += _again_buttons(view, entry, declared)
    return Card(
        text.lines(
            text.bold(text.captioned(ngettext("{count:,} roll", "{count:,} rolls", len(rolled)), tally)),
            text.dotted(who, text.safe(declared.label)),
            *aftermath(view),
            *(roll_line(view, each, roll) for each, roll in rolled),
            idle and _("Did not act: {names}", names=text.several(idle)),
            _footer(entry, declared),
        ),
        buttons=buttons,
        news=_news(view, rolled),
    )


def _share_result(share: EntryView, declared: Declaration) -> Text:
    rolled, target = share.standing(Roll), wording.named(share.cast[declared.target or 0])
    heading = declared.aimed(declared.cast(share, share.entry), target, declared.rollers)
    if not rolled:
        return text.dotted(text.struck(heading), _("not rolled"))
    return text.lines(heading, *(roll_line(share, each, roll) for each, roll in rolled), *aftermath(share))


def _share_question(share: EntryView, declared: Declaration) -> list[Row]:
    """Return the rows that ask a share's defender for their Evade, or to take their damage."""
    defences = facts(share).defences
    words: Text = ""
    buttons = answers(share, share.entry, share.standing(Roll), only="damage")
    if share.waiting(share.entry) and defences:
        buttons = attack_cards.answers(share, attack_cards.few(defences))
        words = attack_cards.in_short(share, declared)
    name = text.clipped(share.cast[declared.target or 0].name, 40)
    named = [dataclasses.replace(each, label=text.captioned(name, each.label)) for each in buttons]
    return [words, named] if named else []


def _share_news(share: EntryView, declared: Declaration, in_sight: bool) -> Text:
    """Return a share's news if this command or press has changed it, so that nobody is called twice."""
    if share.entries[-1].number <= share.older:
        return ""
    if share.waiting(share.entry):
        return attack_cards.call(share, declared)
    return _news(share, share.standing(Roll), in_sight)


def _as_it_was(view: EntryView, gone: Entry) -> EntryView:
    """Return the view as it was before the undo that took back `gone`."""
    restored = [replace(e, undone_by=None) if e.undone_by == gone.undone_by else e for e in view.entries]
    return dataclasses.replace(view, entries=restored)


def _blind_card(view: EntryView, withheld: Withheld) -> Card:
    entry = view.entry
    rolled = tuple(text.unmarked(view.who(each)) for each, _ in view.standing(WithheldRoll))
    cast = applied(text.several, rolled) if rolled else view.who(entry)
    heading = _("**{who} rolled blind**", who=cast)
    small = text.small(text.dotted(f"#{entry.number}", BLIND))
    return Card(text.lines(heading, text.safe(withheld.label), small), buttons=blind_buttons(view, entry))


def _pool_lines(view: EntryView, entry: Entry, roll: Roll, named: bool = True) -> list[Text]:
    """Return what the roll cost each side, and whom it brought into view."""
    found = {}
    for change in entry.changes:
        if change.reason is Reason.COST:
            short, owed = roll.cost + change.ap_delta, change.after and change.after.debt
            lacking = _("{short} AP owed", short=short) if owed else _("{short} AP short", short=short)
            is_vague = isinstance(change.after, VaguePool)
            found[0] = text.dotted(
                is_vague and named and view.who(entry),
                wording.pool(change),
                short and not is_vague and lacking,
            )
        elif change.reason is Reason.EVADE:
            name = view.name(change.character)
            pays = _("{name} pays {ap} to Evade", name=name, ap=-change.ap_delta)
            pays = _("{name} Evades", name=name) if isinstance(change.after, VaguePool) else pays
            found[1] = text.dotted(pays, wording.pool(change))
        if change.hidden:
            found[2] = _("{name} is now in view", name=view.name(change.character))
    return [line for _, line in sorted(found.items())]


def _cost_of(view: EntryView, entry: Entry) -> str:
    """Return a roll's cost in a GM's words, or "" if none has named it."""
    named = [event.cost for each, event in view.standing(CostNamed) if each.parent == entry.number]
    return text.safe("".join(named[-1:]))


def _footer(entry: Entry, event: Rolling) -> Text:
    secrecy = BLIND if entry.audience.blind else entry.audience.secret and _SECRET
    again = event.again_of and _("again after #{number}", number=event.again_of)
    return text.small(text.dotted(f"#{entry.number}", event.variant_note, again, secrecy))


def _again_buttons(view: EntryView, entry: Entry, event: Rolling) -> list[Button]:
    felled = event.target is not None and view.cast[event.target].ko and event.effect != "heal"
    buttons = []
    if not event.repeated and not felled:
        buttons.append(RollAgain.on(view, entry, entry.audience.secret).button(_("Roll again")))
    if event.game in GAMES and GAMES[event.game].spends_ap:
        buttons.append(act_button(view.table_id))
    return buttons


def _secrecy_buttons(view: EntryView, entry: Entry) -> list[Button]:
    return [Reveal.on(view, entry).button(_("Reveal"), ButtonStyle.primary)] if entry.audience.secret else []


def _news(view: EntryView, rolled: list[tuple[Entry, Roll]], in_sight: bool = False) -> Text:
    """Return what an edit of the card would not tell the table: whom it waits for, a K.O. or a full clock."""
    on_old_card = rolled if view.entry.number < view.older and not in_sight else []
    new = [(entry, roll) for entry, roll in on_old_card if entry.number > view.older and not entry.undone_by]
    gist = text.dotted(view.who(new[0][0]), new[0][1].summary()) if len(new) == 1 else ""
    result = new and entry_cards.late_news(
        view, gist or ngettext("{count} attack has been rolled", "{count} attacks have been rolled", len(new))
    )
    return text.lines(result, entry_cards.milestones(view), calling(view.rules, _call(view, rolled)))


def _call(view: EntryView, rolled: list[tuple[Entry, Roll]]) -> Text:
    """Return a call to whomever the card waits for, unless that is the person who has just acted."""
    due = [(entry, roll) for entry, roll in rolled if entry.number in facts(view).due]
    if not due or due[0][1].target is None:
        return ""
    target = view.cast[due[0][1].target]
    name = text.safe(target.name)
    if due[0][1].effect == "heal":
        return _("{who} heals {name}. Revive? {gm}", who=view.who(due[0][0]), name=name, gm=whose([None]))
    if view.is_readers(target):
        return ""
    amount, owner = sum(roll.undealt for _, roll in due), whose([target.owner_id])
    return ngettext(
        "{name} has {count} damage to apply, {owner}",
        "{name} has {count} damage to apply, {owner}",
        amount,
        name=name,
        owner=owner,
    )
