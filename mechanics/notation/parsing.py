"""From plain text to an expression, or to a refusal that points at the place."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate

from lark import Lark, Token, Transformer, Tree, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from mechanics import limits, names
from mechanics.errors import Refusal
from mechanics.messages import Message, _, joined, pgettext
from mechanics.notation import advantage, lookalikes, modifiers, unreadable, words
from mechanics.notation.bounds import REPEATS
from mechanics.notation.tree import (
    Bracketed,
    Dice,
    Expression,
    Name,
    Negated,
    Node,
    Operation,
    Test,
    has_dice,
)

_SYMBOLS = {"PLUS": "+", "MINUS": "−", "TIMES": "×", "DIVIDE": "÷"}
_CONDITION_AS_TAG = re.compile(r"\[ ?(?:[<>=]|!=)[ =-]*\w")


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    if not text:
        raise Refusal(joined(" ", _("There are no dice to roll."), unreadable.EXAMPLE))
    depths = accumulate((letter in "({") - (letter in ")}") for letter in text)
    if max(depths) > limits.BRACKETS:
        raise Refusal(_("Brackets can be nested {limit} deep at most.", limit=limits.BRACKETS))
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        raise unreadable.syntax(text, len(text) if ended else error.pos_in_stream or 0) from None
    advantage.attach(tree)
    return _Builder(text).build(tree)


@cache
def _parser() -> Lark:
    return Lark((files("mechanics.notation") / "grammar.lark").read_text("utf-8"), parser="lalr")


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    """One method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__(visit_tokens=False)
        self.text = text
        self.notes: list[Message] = []

    def build(self, tree: Tree[Token]) -> Expression:
        try:
            return self.transform(tree)
        except VisitError as error:
            raise error.orig_exc from None

    def start(self, repeats: Token | None, total: Node, comparison: Token | None, target: Node) -> Expression:
        count = limits.within(
            pgettext("subject", "The number of repeats"), int((repeats or "1").rstrip(" xX#")), 1, REPEATS
        )
        test = None
        if comparison:
            if has_dice(target):
                raise Refusal(
                    _(
                        "A test compares with a number or an attribute, like 1d20+5>=15. "
                        "To set two rolls against each other, subtract one: 2d6-1d12>0."
                    )
                )
            test = Test(comparison.replace(" ", "").replace("==", "="), target)
            is_one_die = isinstance(total, Dice) and not total.success and len(total.kept(total.count)) == 1
            if is_one_die and test.comparison in ("<", ">"):
                self.notes.append(_("A tie fails the test; >= and <= let it pass"))
        return Expression(count, total, test, tuple(dict.fromkeys(self.notes + lookalikes.notes(self.text))))

    def operation(self, left: Node, symbol: Token, right: Node) -> Node:
        if symbol.type == "DIVIDE":
            self.notes.append(_("Each division rounds down"))
        if symbol == "//" and isinstance(right, Name):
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
        return Name(name)

    def dice(self, typed: Token, *applied: modifiers.Modifier) -> Node:
        return self._noted(*modifiers.build(typed, applied))

    def sized(self, size: Node, typed: Token, *applied: modifiers.Modifier) -> Node:
        if has_dice(size):
            raise Refusal(
                _("I don't roll a rolled number of dice. Use a number or an attribute, like (Daring)d6.")
            )
        return self._noted(*modifiers.build(typed, applied, size))

    def member(self, roll: Node) -> Node:
        return roll

    def group(self, *parts: Node | modifiers.Modifier) -> Node:
        members = [part for part in parts if not isinstance(part, modifiers.Modifier)]
        applied = [part for part in parts if isinstance(part, modifiers.Modifier)]
        return self._noted(*modifiers.build_group(members, applied))

    def modifier(self, word: Token, argument: Token | None) -> modifiers.Modifier:
        return modifiers.read(word.type, word, argument or "")

    def _noted(self, node: Node, notes: list[Message]) -> Node:
        self.notes += notes
        return node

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
