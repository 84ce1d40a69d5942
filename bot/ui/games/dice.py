from bot import text
from bot.ui.card import Colour
from bot.ui.games.drawing import Drawing, Look
from mechanics import notation, ordinary

GAME = ordinary.GAME
_KEY = {
    "dropped": "(in brackets) dropped",
    "rerolled": "↻ rerolled",
    "extra": "✦ extra",
    "success": "✓ success",
    "failure": "✗ failure",
}


def draw(rolled: notation.Rolled, look: Look) -> Drawing:
    first = rolled.rolls[0]
    repeats = f"{len(rolled.rolls)} × " if len(rolled.rolls) > 1 else ""
    formula = "".join(_piece(piece, look, with_dice=False) for piece in first.pieces)
    dice = [die for total in rolled.rolls for piece in total.pieces for die in getattr(piece, "dice", ())]
    key = text.dotted(*(words for mark, words in _KEY.items() if any(getattr(die, mark) for die in dice)))
    verdict = "" if repeats or first.passed is None else "**Success**" if first.passed else "**Failure**"
    return Drawing(
        text.dotted(verdict, f"**{repeats}{formula}{f' {text.safe(first.test)}' if first.test else ''}**"),
        text.lines(*(_working(total, look, bool(repeats)) for total in rolled.rolls)),
        Colour.PLAIN if not verdict else Colour.GOOD if first.passed else Colour.BAD,
        notes=[key, *(text.safe(str(note)) for note in rolled.notes)],
        short=text.lines(*(_total(total, bool(repeats)) for total in rolled.rolls)),
    )


def _working(total: notation.Total, look: Look, repeated: bool) -> str:
    pieces = "".join(_piece(piece, look, with_dice=True) for piece in total.pieces)
    return f"{pieces} → {_total(total, repeated)}"


def _total(total: notation.Total, repeated: bool) -> str:
    verdict = "" if total.passed is None or not repeated else "passes · " if total.passed else "fails · "
    return f"{verdict}**Total {text.number(total.value)}**"


def _piece(piece: notation.Piece, look: Look, with_dice: bool) -> str:
    if isinstance(piece, str):
        return piece
    if isinstance(piece, notation.Attribute):
        return f"{text.safe(piece.name)} {text.number(piece.value)}"
    if not with_dice:
        return text.safe(piece.notation)
    return "⟨" + ", ".join(_die(die, piece.fudge) for die in piece.dice) + "⟩"


def _die(die: notation.Die, fudge: bool) -> str:
    shown = f"+{die.face}" if fudge and die.face > 0 else text.number(die.face)
    if die.value != die.face:
        shown += f"→{text.number(die.value)}"
    if die.dropped or die.rerolled:
        shown = f"~~{shown}~~"
    if die.dropped:  # a line through a 4 cannot be seen
        shown = f"({shown})"
    return "✦" * die.extra + shown + "↻" * die.rerolled + "✓" * die.success + "✗" * die.failure
