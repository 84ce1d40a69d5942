"""The line under an answer that says whose numbers it used, and who was left out."""

from collections.abc import Mapping

from bot import text
from bot.core import wording
from bot.features.odds.rules import WotaQuestion, with_reasons
from mechanics.attributes import Sum
from mechanics.messages import Text, _, joined, listed, ngettext, signed

_MOST_LEFT_OUT_NAMED = 6


def about_sums(*typed: Sum) -> Text:
    return _for(*(text.terms(total) for total in typed if not total.is_plain))


def about_attributes(used: Mapping[str, int]) -> Text:
    return _for(*(f"{text.safe(name)} {signed(value)}" for name, value in used.items()))


def about_attack(asked: WotaQuestion) -> Text:
    """Return whose numbers these are. An attacker is named only if the answer uses their sheet or pool."""
    uses_pool = asked.matchup.attacker and (asked.matchup.target or asked.rhythm is not None)
    is_used = uses_pool or not asked.art.is_plain
    attacker = wording.named(asked.attacker) if asked.attacker and is_used else ""
    whose = _for(joined(", ", attacker, not asked.art.is_plain and text.terms(asked.art)))
    return text.sentences(
        whose, asked.target and _("The target is {name}.", name=wording.named(asked.target))
    )


def about_left_out(reasons: Mapping[str, Text]) -> Text:
    names = with_reasons([(text.safe(name), why) for name, why in reasons.items()][:_MOST_LEFT_OUT_NAMED])
    if (more := len(reasons) - _MOST_LEFT_OUT_NAMED) > 0:
        return ngettext(
            "Left out: {names}, and {count} more", "Left out: {names}, and {count} more", more, names=names
        )
    return names and _("Left out: {names}", names=names)


def _for(*sources: Text) -> Text:
    named = listed(filter(None, sources))
    return named and _("These odds are for {sources}.", sources=named)
