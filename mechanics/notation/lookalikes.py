"""Notes on spellings that mean something else to another bot. Those on modifiers are in `modifiers`.

An NPC's attributes are secret, so no note here repeats a word that was typed.
"""

import re

from mechanics.messages import Message, _
from mechanics.notation import words

_DIE = words.DIE_LETTER
_POOL = rf"(?:(?<!\d)(?!1\D)\d+|\)) ?{_DIE} ?[\d%f][^-+*/×÷(),]*"  # of more than one die
_NOTES = {
    rf"^\+ ?\d* ?{_DIE} ?20(?![\dkdp])": _("A + in front is only a sign; for advantage, type 1d20 adv"),
    rf"^- ?\d* ?{_DIE} ?20(?![\dkdp])": _("A − in front subtracts; for disadvantage, type 1d20 dis"),
    rf"{_POOL}\+\+": _("++ adds once, not to each die; for 1 on each of 2d6, type 2d6+2"),
    rf"{_POOL}--": _("Two minus signs add, once; for 1 off each of 2d6, type 2d6-2"),
    rf"{_POOL}- ?[lh](?!\w)": _(
        "The letter is an attribute here; dl1 or dh1 drops the lowest or highest die"
    ),
}
_SPACED_COUNT = re.compile(rf"(?!1 )(\d+) {_DIE} ?(\d+|%|f)", re.I)


def notes(formula: str) -> list[Message]:
    repeats, rest = words.split_repeats(re.sub(words.TAG, "", formula))
    found = [note for pattern, note in _NOTES.items() if re.search(pattern, rest, re.I)]
    if not repeats and (spaced := _SPACED_COUNT.match(rest)):
        count, die = int(spaced[1]), f"d{spaced[2].upper()}"
        found.append(
            _(
                "{count} {die} is one roll of {count}{die}; for separate rolls, type {count}x {die}",
                count=count,
                die=die,
            )
        )
    return found
