"""Turns plain text into an expression, with notes wherever other bots would read it differently."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate

from lark import Lark, Token, Transformer, Tree, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Message, Text, _, joined, listed, ngettext, pgettext, signed
from mechanics.notation import words
from mechanics.notation.bounds import check_keeps_some, checked_count
from mechanics.notation.tree import (
    Bracketed,
    Criterion,
    Dice,
    Expression,
    Group,
    Negated,
    Node,
    Operation,
    Selection,
    TotalTest,
    TypedName,
    has_dice,
)

_SYMBOLS = {"PLUS": "+", "MINUS": "−", "TIMES": "×", "DIVIDE": "÷"}
_TURNED = str.maketrans("<>", "><")
_CONDITION_AS_TAG = re.compile(r"\[ ?(?:[<>=]|!=)[ =-]*\w")
_D20 = re.compile(rf"(1 ?)?{words.DIE_LETTER} ?20", re.I)
_SCOPES = ("start", "bracketed", "member")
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
_CHANGING_THE_COUNT = (*_EXPLOSIONS, *_SELECTIONS, "ADVANTAGE")
_STAGES = {
    kind: stage
    for stage, kinds in enumerate((_REROLLS, _EXPLOSIONS, _CLAMPS, _SELECTIONS, _COUNTS))
    for kind in kinds
}
# What a number without a comparison means, where it is not "exactly".
_IMPLIED = {"REROLL_LOW": "<=", "EXPLODE_HIGH": ">=", "SUCCESS": ">=", "SUCCESS_LOW": "<=", "FAILURE": "<="}


@dataclass(frozen=True, slots=True)
class _Modifier:
    kind: str  # The kind is a terminal of the grammar.
    word: str
    argument: str

    def __str__(self) -> str:
        return self.word + self.argument


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    if not text:
        raise Refusal(joined(" ", _("There are no dice to roll."), words.EXAMPLE))
    depths = accumulate((letter in "({") - (letter in ")}") for letter in text)
    if max(depths) > limits.BRACKETS:
        raise Refusal(_("Brackets can be nested {limit} deep at most.", limit=limits.BRACKETS))
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        raise words.unreadable(text, len(text) if ended else error.pos_in_stream or 0) from None
    _attach_advantage(tree)
    return _ExpressionBuilder(text).build(tree)


@cache
def _parser() -> Lark:
    return Lark((files("mechanics.notation") / "grammar.lark").read_text("utf-8"), parser="lalr")


@v_args(inline=True)
class _ExpressionBuilder(Transformer[Token, Expression]):
    """Builds an expression from a parse tree, with one method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__(visit_tokens=False)
        self.text = text
        self.notes: list[Message | None] = []

    def build(self, tree: Tree[Token]) -> Expression:
        try:
            return self.transform(tree)
        except VisitError as error:
            raise error.orig_exc from None

    def start(self, repeats: Token | None, total: Node, *rest: Token | Node) -> Expression:
        count = int((repeats or "1").rstrip(" xX#"))
        limits.within(pgettext("subject", "The number of repeats"), count, 1, limits.REPEATS)
        signs = [part.replace(" ", "").replace("==", "=") for part in rest if isinstance(part, Token)]
        targets = [part for part in rest if not isinstance(part, Token)]
        if signs[1:] and ({sign[0] for sign in signs} not in ({"<"}, {">"}) or has_dice(total)):
            raise Refusal(_("A range has the roll between its two ends, like 7<=2d6+1<=9."))
        if signs and not has_dice(total) and (signs[1:] or has_dice(targets[0])):
            # The first end stands before the roll, so its sign is turned round.
            total, targets[0], signs[0] = targets[0], total, signs[0].translate(_TURNED)
        if any(map(has_dice, targets)):
            raise Refusal(
                _(
                    "A test compares with a number or an attribute, like 1d20+5>=15. "
                    "To set two rolls against each other, subtract one: 2d6-1d12>0."
                )
            )
        is_one_die = isinstance(total, Dice) and not total.success and len(total.kept(total.count)) == 1
        if is_one_die and {"<", ">"}.intersection(signs):
            self.notes.append(_("A tie fails the test; >= and <= let it pass"))
        notes = filter(None, [*self.notes, *words.lookalike_notes(self.text)])
        return Expression(count, total, tuple(map(TotalTest, signs, targets)), tuple(dict.fromkeys(notes)))

    def operation(self, left: Node, symbol: Token, right: Node) -> Node:
        if symbol.type == "DIVIDE":
            self.notes.append(_("Each division rounds down"))
        if symbol == "//" and isinstance(right, TypedName):
            self.notes.append(_("// divides here, as an attribute follows; a comment can go after #"))
        return Operation(left, _SYMBOLS[symbol.type], right)

    def signed(self, *parts: Token | Node) -> Node:
        if isinstance(parts[-1], Token):
            self._tag(parts[-1])
            parts = parts[:-1]
        *signs, atom = parts
        assert not isinstance(atom, Token)
        return Negated(atom) if sum(str(sign) == "-" for sign in signs) % 2 else atom

    def bracketed(self, inner: Node) -> Node:
        return Bracketed(inner)

    def number(self, digits: Token) -> Node:
        return int(digits)

    def name(self, typed: Token) -> Node:
        name = names.checked(pgettext("subject", "An attribute's name"), words.unmarked(typed))
        if words.DICE.search(name):
            self.notes.append(
                _("What looks like dice is an attribute here; for dice, type a count, like 1d6")
            )
        return TypedName(name)

    def dice(self, typed: Token, *applied: _Modifier) -> Node:
        return self._pool(typed, applied)

    def sized(self, size: Node, typed: Token, *applied: _Modifier) -> Node:
        if has_dice(size):
            raise Refusal(
                _("I don't roll a rolled number of dice. Use a number or an attribute, like (Daring)d6.")
            )
        return self._pool(typed, applied, size)

    def member(self, roll: Node) -> Node:
        return roll

    def group(self, *parts: Node | _Modifier) -> Node:
        members = tuple(part for part in parts if not isinstance(part, _Modifier))
        applied = [part for part in parts if isinstance(part, _Modifier)]
        # With one member or no keep, Roll20 looks at the single dice or counts successes.
        if len(members) < 2 or not applied or any(modifier.kind not in _SELECTIONS for modifier in applied):
            raise Refusal(words.GROUP)
        group = Group(members, tuple(map(_selection, applied)))
        if not group.kept:
            raise Refusal(_("This group drops every roll. Drop fewer than it has, like {{1d8,1d6,1d4}}dl1."))
        self.notes.append(_order_note(group.selections))
        return group

    def modifier(self, word: Token, given: Token | None) -> _Modifier:
        argument = given or ""
        bare = argument.replace(" ", "").strip("[]").replace("==", "=")
        allowed = r"\d+" if word.type in _SELECTIONS else r"([<>]?=?-?)\d+"
        if argument.startswith("[") and not re.fullmatch(allowed, bare):
            raise Refusal(
                _(
                    "I can't read {typed}. The brackets take one number or condition, "
                    "like 4d6kh[3] or 2d6r[<3].",
                    typed=names.quoted(word + argument),
                )
            )
        return _Modifier(word.type, word.lower().replace(" ", ""), bare)

    def _pool(self, typed: str, modifiers: Sequence[_Modifier], size: Node | None = None) -> Dice:
        """Return the pool that `typed`, such as "4d6", makes with its modifiers, and add the notes on it."""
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

        self.notes += [_sides_note(dice), *(_note(dice, modifier) for modifier in modifiers)]
        self.notes.append(_order_note(dice.selections))
        kinds = [modifier.kind for modifier in modifiers]
        stages = [_STAGES[kind] for kind in kinds if kind not in (*_COUNTS, "ADVANTAGE")]
        if stages != sorted(stages):
            self.notes.append(_("Modifiers apply in a fixed order, here {dice}", dice=str(dice)))
        if dice.rerolls and dice.explosions:
            self.notes.append(_("Extra dice are rerolled like the others"))
        if dice.compounds:
            self.notes.append(_("!! adds each extra die to the one before it, and they count as one die"))
        return dice

    def _tag(self, tag: str) -> None:
        if _CONDITION_AS_TAG.match(tag):
            raise Refusal(
                _(
                    "I can't use the condition {typed} here. Put a number straight after its modifier, "
                    "like 2d6r[<3] or 6d10t[>7], or test the total, like 2d6>=7.",
                    typed=names.quoted(tag),
                )
            )
        if re.search(r"\d", tag):
            self.notes.append(_("What is in [ ] is a tag and does not count; ( ) is for sums"))


def _attach_advantage(tree: Tree[Token]) -> list[Token]:
    """Make each `adv` or `dis` a modifier of the d20 in its brackets. Return those still to be placed."""
    found: list[Token] = []
    for child in tree.children:
        if isinstance(child, Tree):
            found += _attach_advantage(child)
    if tree.data == "signed" and getattr(tree.children[-1], "type", "") == "ADVANTAGE":
        found.append(Token("ADVANTAGE", tree.children.pop()))
    if not found or tree.data not in _SCOPES:
        return found
    if len(found) > 1:
        raise Refusal(_("This roll has adv or dis more than once. Give one of them, like 1d20+5 adv."))
    d20s = [dice for dice in tree.find_data("dice") if _is_single_d20(dice)]
    if len(d20s) != 1:
        raise Refusal(
            _(
                "adv and dis need exactly one d20 that is not already kept or exploding, "
                "like 1d20+5 adv. For the better of two other rolls, type {{2d6,2d6}}kh1."
            )
        )
    d20s[0].children.append(Tree("modifier", [found[0], Token("CONDITION", "")]))
    return []


def _is_single_d20(dice: Tree[Token]) -> bool:
    kinds = {token.type for token in dice.scan_values(lambda value: isinstance(value, Token))}
    return bool(_D20.fullmatch(str(dice.children[0]))) and kinds.isdisjoint(_CHANGING_THE_COUNT)


def _bare(typed: str) -> Dice:
    count, sides = re.split(words.DIE_LETTER, typed.replace(" ", "").replace("%", "100"), flags=re.I)
    faces = _FUDGE_FACES
    if sides.lower() != "f":
        faces = range(1, 1 + limits.within(pgettext("subject", "A die's sides"), int(sides), 1, limits.SIDES))
    return Dice(checked_count(int(count or 1)), faces)


def _selection(modifier: _Modifier) -> Selection:
    what = pgettext("subject", "The number of dice to keep or drop")
    return Selection(
        _SELECTIONS[modifier.kind], limits.within(what, int(modifier.argument or 1), 1, limits.DICE)
    )


def _apply(dice: Dice, modifier: _Modifier) -> Dice:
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
        face = limits.within(
            pgettext("subject", "A {die}'s minimum", die=dice.die), int(modifier.argument), *ends
        )
        if dice.minimum is not None:
            raise Refusal(_("These dice have more than one minimum. Give it once."))
        return replace(dice, minimum=face)
    if kind == "MAXIMUM":
        face = limits.within(
            pgettext("subject", "A {die}'s maximum", die=dice.die), int(modifier.argument), *ends
        )
        if dice.maximum is not None:
            raise Refusal(_("These dice have more than one maximum. Give it once."))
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
        if dice.failure is not None:
            raise Refusal(_("These dice have more than one failure number. Give it once."))
        return replace(dice, failure=condition)
    if dice.success is not None:
        raise Refusal(_("These dice have more than one success number. Give it once."))
    return replace(dice, success=condition)


def _condition(dice: Dice, modifier: _Modifier) -> Criterion:
    if not modifier.argument:
        return Criterion("=", dice.faces[0 if modifier.kind in _REROLLS else -1])
    number = modifier.argument.lstrip("<>=")
    comparison = modifier.argument.removesuffix(number) or _IMPLIED.get(modifier.kind, "=")
    condition = Criterion(comparison, int(number))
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


def _note(dice: Dice, modifier: _Modifier) -> Message | None:
    kind, argument, typed = modifier.kind, modifier.argument, str(modifier)
    if kind == "KEEP":
        return ngettext(
            "{modifier} keeps the highest {count}",
            "{modifier} keeps the highest {count}",
            int(argument),
            modifier=typed,
        )
    if kind == "DROP":
        return ngettext(
            "{modifier} drops the lowest {count}; to add a die, put + before it",
            "{modifier} drops the lowest {count}; to add a die, put + before it",
            int(argument),
            modifier=typed,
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
