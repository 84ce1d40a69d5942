"""The cards of an opposed roll, and its buttons."""

from discord import ButtonStyle

from bot import text
from bot.chat import entry_cards
from bot.chat.actions import EntryAction
from bot.chat.card import Button, Card, Colour, Field, Form, page_of, paged
from bot.chat.entry_cards import FaceEmoji
from bot.chat.responder import Responder
from bot.core import rights, wording
from bot.core.contacts import calling, whose
from bot.core.entry import Entry, EntryView
from bot.core.records import Character
from bot.core.waiting import Waiting
from bot.features.attacks import cards as attack_cards
from bot.features.attacks.cards import Cancel
from bot.features.contests import rules as contests
from bot.features.contests.rules import WON, Contest
from bot.features.dice import cards as dice_cards
from bot.features.dice.damage import facts
from bot.features.dice.events import Roll
from mechanics import limits
from mechanics.messages import Text, _


class Oppose(EntryAction, frozen=True):
    verb = "oppose"

    async def run(self, reply: Responder) -> None:
        who = await reply.read(contests.opponent, self.ref)
        if who is None:  # The roll is stale, so `oppose` closes it and the card says why.
            await reply.update(await reply.write(contests.oppose, self.ref, 0))
        elif who.attributes:
            await reply.ask(_attributes_card(self, who, None))
        else:
            await OpposeWithNumber(self.table, self.number, self.at).run(reply)


class OpposeWithAttribute(EntryAction, frozen=True):
    verb = "oppose_with"

    async def run(self, reply: Responder) -> None:
        page = page_of(reply.picked)
        if page is not None and (who := await reply.read(contests.opponent, self.ref)):
            return await reply.ask(_attributes_card(self, who, page))
        key = int(reply.picked) if page is None else 0
        await reply.update(await reply.write(contests.oppose, self.ref, key), with_news=True)


class OpposeWithNumber(EntryAction, frozen=True):
    verb = "oppose_number"

    async def run(self, reply: Responder) -> None:
        if reply.filled:
            await reply.update(await reply.write(contests.oppose, self.ref, reply.filled[0]), with_news=True)
        else:
            field = Field(_("Your trait: a number or a sum"), "3", longest=limits.LABEL)
            await reply.open(Form(_("Oppose"), self.id, [field]))


@entry_cards.draw.register
def _card(event: Contest, view: EntryView, faces: FaceEmoji) -> Card:
    if event.state == "rolled" and (rolled := dice_cards.rolls_on(view)):
        sides = _sides(view, rolled[0][0])
        gone = next((each for each, _ in sides if each.undone_by), sides[0][0])
        return entry_cards.struck_out(_result_card(view, event, sides, faces), gone)
    return _challenge_card(view, event) if view.waiting(view.entry) else attack_cards.closed_card(view)


@entry_cards.answers.register
def _away(kind: contests.OppositionDue, waiting: Waiting, view: EntryView) -> tuple[Text, list[Button]]:
    label = text.safe(view.standing(Contest)[0][1].label)
    return text.small(text.dotted(facts(view).trait, label)), [_oppose_button(view)]


def _challenge_card(view: EntryView, contest: Contest) -> Card:
    entry, target = view.entry, view.cast[contest.target or 0]
    opponent, name = whose([target.owner_id]), text.safe(target.name)
    who = view.who(entry)
    call = _("{who} rolls against {name}. Oppose? {opponent}", who=who, name=name, opponent=opponent)
    return Card(
        text.lines(
            _(
                "**{who}** rolls {trait} against {name}",
                who=who,
                trait=facts(view).trait,
                name=wording.named(target),
            ),
            text.safe(contest.label),
            _("{opponent}, oppose this for {name}.", opponent=opponent, name=name),
            text.small(
                text.dotted(f"#{entry.number}", contest.variant_note, _("both rolls are shown together"))
            ),
        ),
        Colour.MIXED,
        [_oppose_button(view), Cancel.on(view, entry).button(_("Cancel"))],
        news="" if view.is_readers(target) else calling(view.rules, call),
    )


def _result_card(
    view: EntryView, contest: Contest, rolled: list[tuple[Entry, Roll]], faces: FaceEmoji
) -> Card:
    winner = next((entry for entry, roll in rolled if roll.result.id == WON), rolled[0][0])
    totals = [roll.result.numbers.get("Total", 0) for _, roll in rolled]
    margin = max(totals) - min(totals)
    if margin:
        heading = _("**{who} wins by {margin}**", who=view.who(winner), margin=margin)
    else:
        heading = _("**{who} wins the tie**", who=view.who(winner))
    sides = [
        text.lines(text.bold(view.who(entry)), dice_cards.draw(view, entry, roll, faces).working)
        for entry, roll in rolled
    ]
    tie = not margin and _("a tie goes to the one who opposes")
    footer = text.small(text.dotted(f"#{rolled[0][0].number}", contest.variant_note, tie))
    body = text.lines(heading, text.safe(contest.label), *sides, footer)
    return Card(body, news=entry_cards.late_news(view, heading))


def _oppose_button(view: EntryView) -> Button:
    return Oppose.on(view, view.entry).button(_("Oppose"), ButtonStyle.primary)


def _attributes_card(action: EntryAction, who: Character, page: int | None) -> Card:
    on = (action.table, action.number, action.at)
    options = {str(rights.key_of(name)): f"{name} {value}" for name, value in who.attributes.items()}
    return Card(
        _("**What does {name} oppose with?**", name=text.safe(who.name)),
        rows=[paged(_("Pick an attribute"), OpposeWithAttribute(*on).id, options, None, page)],
        buttons=[OpposeWithNumber(*on).button(_("Give a number"))],
    )


def _sides(view: EntryView, first: Entry) -> list[tuple[Entry, Roll]]:
    """Return the challenger's roll and the opposing one, which is its child."""
    both = (each for each in view.entries if first.number in (each.number, each.parent))
    return [(each, each.event) for each in both if isinstance(each.event, Roll)]
