"""What each modifier means, and the notes that say so where other bots read it differently."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Message, Text, _, joined, listed, pgettext, signed
from mechanics.notation import unreadable, words
from mechanics.notation.tree import Condition, Dice, Group, Node, Selection

_FUDGE_FACES = range(-1, 2)
_REROLLS = ("REROLL_ONCE", "REROLL", "REROLL_SHORT", "REROLL_LOW")
_EXPLOSIONS = ("BANG", "COMPOUND", "EXPLODE", "EXPLODE_HIGH")
_CLAMPS = ("MINIMUM", "MAXIMUM")
_SELECTIONS = {
    "KEEP": "kh",
    "KEEP_HIGH": "kh",
    "KEEP_LOW": "kl",
    "DROP": "dl",
    "DROP_LOW": "dl",
    "DROP_HIGH": "dh",
}
_COUNTS = ("SUCCESS", "SUCCESS_LOW", "FAILURE")
CHANGING_THE_COUNT = (*_EXPLOSIONS, *_SELECTIONS, "ADVANTAGE")
_STAGES = {
    kind: stage
    for stage, kinds in enumerate((_REROLLS, _EXPLOSIONS, _CLAMPS, _SELECTIONS, _COUNTS))
    for kind in kinds
}
# What a number without a comparison means, where it is not "exactly".
_IMPLIED = {"REROLL_LOW": "<=", "EXPLODE_HIGH": ">=", "SUCCESS": ">=", "SUCCESS_LOW": "<=", "FAILURE": "<="}


@dataclass(frozen=True, slots=True)
class Modifier:
    kind: str  # a terminal of the grammar
    word: str
    argument: str

    def __str__(self) -> str:
        return self.word + self.argument


def read(kind: str, word: str, argument: str) -> Modifier:
    """A modifier, its argument taken out of any square brackets."""
    bare = argument.replace(" ", "").strip("[]").replace("==", "=")
    if argument.startswith("[") and not re.fullmatch(
        r"\d+" if kind in _SELECTIONS else r"([<>]?=?-?)\d+", bare
    ):
        raise Refusal(
            _(
                "I can't read {typed}. The brackets take one number or condition, like 4d6kh[3] or 2d6r[<3].",
                typed=names.quoted(word + argument),
            )
        )
    return Modifier(kind, word.lower().replace(" ", ""), bare)


def build(typed: str, modifiers: Sequence[Modifier], size: Node | None = None) -> tuple[Dice, list[Message]]:
    """The pool that `typed`, such as "4d6", makes with its modifiers, and the notes on it."""
    dice = replace(_bare(typed), compounds=any(modifier.kind == "COMPOUND" for modifier in modifiers))
    if size is not None:
        dice = replace(dice, size=size, count=limits.DICE)
    for modifier in modifiers:
        dice = _apply(dice, modifier)
    if dice.failure and not dice.success:
        raise Refusal(_("Failures are taken from successes, so f needs a t, like 6d10t8f1."))
    if dice.minimum is not None and dice.maximum is not None and dice.minimum > dice.maximum:
        raise Refusal(
            _("The minimum in {dice} is above its maximum. Type them like 4d6mi2ma5.", dice=str(dice))
        )
    check_keeps_some(dice)

    notes = [
        _sides_note(dice),
        *(_note(dice, modifier) for modifier in modifiers),
        _order_note(dice.selections),
    ]
    kinds = [modifier.kind for modifier in modifiers]
    stages = [_STAGES[kind] for kind in kinds if kind not in (*_COUNTS, "ADVANTAGE")]
    if stages != sorted(stages):
        notes.append(_("Modifiers apply in a fixed order, here {dice}", dice=str(dice)))
    if dice.rerolls and dice.explosions:
        notes.append(_("Extra dice are rerolled like the others"))
    if dice.compounds:
        notes.append(_("!! adds each extra die to the one before it, and they count as one die"))
    return dice, list(filter(None, notes))


def build_group(members: Sequence[Node], modifiers: Sequence[Modifier]) -> tuple[Group, list[Message]]:
    # With one member or no keep, Roll20 looks at the single dice or counts successes.
    if len(members) < 2 or not modifiers or any(modifier.kind not in _SELECTIONS for modifier in modifiers):
        raise Refusal(unreadable.GROUP)
    group = Group(tuple(members), tuple(map(_selection, modifiers)))
    if not group.kept:
        raise Refusal(_("This group drops every roll. Drop fewer than it has, like {{1d8,1d6,1d4}}dl1."))
    return group, list(filter(None, [_order_note(group.selections)]))


def check_keeps_some(dice: Dice) -> None:
    if not dice.kept(dice.count):
        raise Refusal(_("{dice} drops every die. Drop fewer than you roll, like 4d6dl1.", dice=str(dice)))


def _bare(typed: str) -> Dice:
    count, sides = re.split(words.DIE_LETTER, typed.replace(" ", ""), flags=re.I)
    sides = sides.lower()
    if sides == "f":
        faces = _FUDGE_FACES
    else:
        faces = range(
            1, 1 + _within(pgettext("subject", "A die's sides"), sides.replace("%", "100"), 1, limits.SIDES)
        )
    return Dice(_within(pgettext("subject", "The number of dice"), count or "1", 1, limits.DICE), faces)


def _within(what: Text, digits: str, low: int, high: int) -> int:
    return limits.within(what, int(digits), low, high)


def _selection(modifier: Modifier) -> Selection:
    count = _within(
        pgettext("subject", "The number of dice to keep or drop"), modifier.argument or "1", 1, limits.DICE
    )
    return Selection(_SELECTIONS[modifier.kind], count)


def _apply(dice: Dice, modifier: Modifier) -> Dice:
    kind = modifier.kind
    if kind == "ADVANTAGE":
        return replace(dice, count=2, selections=(Selection("kh" if modifier.word[0] == "a" else "kl", 1),))
    if kind in _SELECTIONS:
        return replace(dice, selections=(*dice.selections, _selection(modifier)))
    if dice.compounds and kind != "COMPOUND" and kind in (*_EXPLOSIONS, *_CLAMPS):
        raise Refusal(
            _("Compounding dice (!!) take no other explosion, minimum or maximum. Type them like 2d10!!kh1.")
        )
    ends = dice.faces[0], dice.faces[-1]
    if kind == "MINIMUM":
        face = _within(pgettext("subject", "A {die}'s minimum", die=dice.die), modifier.argument, *ends)
        _only_once(dice.minimum, _("These dice have more than one minimum. Give it once."))
        return replace(dice, minimum=face)
    if kind == "MAXIMUM":
        face = _within(pgettext("subject", "A {die}'s maximum", die=dice.die), modifier.argument, *ends)
        _only_once(dice.maximum, _("These dice have more than one maximum. Give it once."))
        return replace(dice, maximum=face)

    condition = _condition(dice, modifier)
    if kind in _EXPLOSIONS:
        return replace(dice, explosions=(*dice.explosions, condition))
    if kind in _REROLLS:
        until_clear = kind != "REROLL_ONCE"
        if dice.rerolls and dice.until_clear != until_clear:
            raise Refusal(_("Reroll either once (ro) or until clear (rr), not both, like 2d6ro1ro2."))
        return replace(dice, rerolls=(*dice.rerolls, condition), until_clear=until_clear)
    if kind == "FAILURE":
        _only_once(dice.failure, _("These dice have more than one failure number. Give it once."))
        return replace(dice, failure=condition)
    _only_once(dice.success, _("These dice have more than one success number. Give it once."))
    return replace(dice, success=condition)


def _only_once(earlier: object, otherwise: Message) -> None:
    if earlier is not None:
        raise Refusal(otherwise)


def _condition(dice: Dice, modifier: Modifier) -> Condition:
    if not modifier.argument:
        return Condition("=", dice.faces[0 if modifier.kind in _REROLLS else -1])
    number = modifier.argument.lstrip("<>=")
    comparison = modifier.argument.removesuffix(number) or _IMPLIED.get(modifier.kind, "=")
    condition = Condition(comparison, int(number))
    faces = dice.faces
    if dice.compounds and modifier.kind in _COUNTS:
        faces = range(min(faces[0], faces[0] * limits.DICE), faces[-1] * limits.DICE + 1)
    if not condition.among(faces):
        advice = _("Its faces run from {low} to {high}.", low=signed(dice.faces[0]), high=dice.faces[-1])
        if comparison in ("<", ">") and condition.number in dice.faces:
            example = f"{modifier.word}={number}"
            advice = _(
                "Here {comparison} leaves out the number itself; {example} means that face.",
                comparison=comparison,
                example=example,
            )
        elif modifier.kind in _EXPLOSIONS and re.match("[<>=]", modifier.argument):
            advice = _("To test the total, use brackets, like (3d6!)>15.")
        problem = _("{typed} fits no face of a {die}.", typed=names.quoted(str(modifier)), die=dice.die)
        raise Refusal(joined(" ", problem, advice))
    return condition


def _note(dice: Dice, modifier: Modifier) -> Message | None:
    kind, argument, typed = modifier.kind, modifier.argument, str(modifier)
    if kind == "KEEP":
        return _("{modifier} keeps the highest {count}", modifier=typed, count=int(argument))
    if kind == "DROP":
        return _(
            "{modifier} drops the lowest {count}; to add a die, put + before it",
            modifier=typed,
            count=int(argument),
        )
    if kind not in _REROLLS and kind not in _EXPLOSIONS:
        return None
    strict = argument.startswith(("<", ">")) and "=" not in argument
    faces = _described(_condition(dice, modifier).among(dice.faces))
    if kind in _REROLLS and (strict or kind == "REROLL_SHORT"):
        if dice.until_clear:
            return _("{modifier} rerolls {faces}, until clear", modifier=typed, faces=faces)
        return _("{modifier} rerolls {faces}, once", modifier=typed, faces=faces)
    if kind == "EXPLODE" or (kind in _EXPLOSIONS and argument.startswith(("<", ">", "="))):
        return _(
            "{modifier} explodes on {faces}, and extra dice can explode too", modifier=typed, faces=faces
        )
    if kind in ("BANG", "COMPOUND") and argument and int(argument) != dice.faces[-1]:
        upwards = f"{modifier.word}>{int(argument) - 1}"
        return _(
            "{modifier} explodes on {face} only; for {face} and up, type {example}",
            modifier=typed,
            face=faces,
            example=upwards,
        )
    return None


def _sides_note(dice: Dice) -> Message | None:
    sides = str(len(dice.faces))
    if not re.fullmatch(r"([468])\1+", sides):
        return None
    digits = "".join(f"d{sides[0]}*{10**place}+" for place in range(len(sides) - 1, 0, -1)) + f"d{sides[0]}"
    return _(
        "d{sides} is one die of {sides} sides; for tens and units, type {dice}", sides=sides, dice=digits
    )


def _order_note(selections: Sequence[Selection]) -> Message | None:
    if sum(selection.kind.startswith("k") for selection in selections) < 2:
        return None
    return _(
        "Each keep chooses from what the one before left, so they do not add up; dl1dh1 keeps the middle"
    )


def _described(faces: range) -> Text:
    if len(faces) <= 2:
        return listed(map(signed, faces))
    return _("{low} to {high}", low=signed(faces[0]), high=signed(faces[-1]))
