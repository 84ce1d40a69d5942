from bot import text
from bot.ui.card import Colour
from bot.ui.games.drawing import Drawing, Look
from mechanics import hilo
from mechanics.attributes import Sum, Term

GAME = hilo.GAME
_COLOURS = dict(zip(hilo.Band, (Colour.BAD, Colour.BAD, Colour.MIXED, Colour.GOOD, Colour.GOOD), strict=True))


def draw(working: tuple[Sum, hilo.Roll], look: Look) -> Drawing:
    trait, roll = working
    named = any(term.attribute or term.label for term in trait.terms)
    added = trait.terms if named else (Term(1, trait.value, "trait"),)
    addends = Sum((*(Term(1, die.value) for die in roll.dice), *added))
    first, second = (_die(die, look) for die in roll.dice)
    total = f"{text.terms(addends)} → **Total {text.number(roll.total)}**"
    exploded = any(die.extra for die in roll.dice)
    return Drawing(
        f"**{GAME.wording.get(look.result, look.result)!s}**",
        text.lines(
            f"First die: {first}\nSecond die: {second}" if exploded else f"Dice: {first} {second}",
            total,
        ),
        Colour.BAD if look.result == hilo.DECLINED else _COLOURS[roll.band],
        notes=[f"{roll.band} is {hilo.SPANS[roll.band]!s}"],
        line=f"{first}, {second} · {total}" if exploded else total,
    )


def _die(die: hilo.Die, look: Look) -> str:
    if die.extra is None:
        return look.die("h", die.face)
    way = "↑ +" if die.face == 6 else "↓ −"
    return f"{look.die('h', die.face)} {way}{look.die('d', die.extra)} = {text.number(die.value)}"
