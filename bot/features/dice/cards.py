"""Each game's part of a roll's card, and the emoji of its dice. The `rolls` feature adds the rest."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot import text
from bot.charts import faces as face_keys
from bot.charts.jobs import draw_faces
from bot.chat import requests
from bot.chat.base import BaseBot
from bot.chat.card import Colour
from bot.chat.entry_cards import FaceEmoji
from bot.core.entry import Entry, EntryView
from bot.features.dice.damage import facts
from bot.features.dice.events import Roll
from bot.worker.declaring import WorkerFailed
from mechanics import hilo, notation, ordinary, wota
from mechanics.attributes import Sum, Term
from mechanics.errors import Refusal
from mechanics.messages import Text, _, layout, ngettext, signed
from mechanics.variants import Variant

log = logging.getLogger(__name__)

# Raise the number when the drawings change. Old emoji stay, because posted cards still show them.
FACE_PREFIX = "die1_"
FACE_KEYS = list(face_keys.EVERY)

_COLOURS = dict(zip(hilo.Band, (Colour.BAD, Colour.BAD, Colour.MIXED, Colour.GOOD, Colour.GOOD), strict=True))
_KEY = {
    "dropped": _("(in brackets) dropped"),
    "rerolled": _("↻ rerolled"),
    "extra": _("✦ extra"),
    "success": _("✓ success"),
    "failure": _("✗ failure"),
}


@dataclass(frozen=True, slots=True)
class Look:
    faces: FaceEmoji
    result: str  # This is the id of the roll's result, after any follow-up.
    variant: Variant

    def die(self, kind: str, face: int, stressed: bool = False) -> str:
        return self.faces.get(face_keys.key(kind, face, self.variant)) or (
            f"**{face}**" if stressed else str(face)
        )


@dataclass(frozen=True, slots=True)
class Drawing:
    heading: Text
    working: Text
    colour: Colour = Colour.PLAIN
    about: Text = ""  # This follows the roller's name.
    notes: Sequence[Text] = ()  # These go in small print.
    short: Text = ""  # This stands in for a working that is too long for a message.
    line: Text = ""  # This is the working in one line, for a card of several rolls.


def rolls_on(view: EntryView) -> list[tuple[Entry, Roll]]:
    """Return the rolls that stand on a card, or else those that the latest undo took back."""
    rolled = [(each, each.event) for each in view.entries if isinstance(each.event, Roll)]
    latest = max((each.undone_by or 0 for each, _ in rolled), default=0)
    return view.standing(Roll) or [(each, roll) for each, roll in rolled if each.undone_by == latest]


def draw(view: EntryView, entry: Entry, roll: Roll, faces: FaceEmoji) -> Drawing:
    """Return the game's own part of a roll's card, or the bare numbers if the roll has no working."""
    if (outcome := facts(view).outcomes.get(entry.number)) is None:
        dice = " ".join(str(face) for _, face in roll.result.faces)
        return Drawing(text.bold(roll.summary()), _("Dice: {dice}", dice=dice))
    return DRAW[roll.game](outcome.working, Look(faces, roll.result.id, roll.variant))


def draw_hilo(working: tuple[Sum, hilo.Roll], look: Look) -> Drawing:
    trait, roll = working
    dice = tuple(Term(1, die.value) for die in roll.dice)
    if not trait.is_plain or any(term.label for term in trait.terms):
        addends: Text = text.terms(Sum((*dice, *trait.terms)))
    else:
        addends = _("{dice} + trait {trait}", dice=text.terms(Sum(dice)), trait=signed(trait.value))
    first, second = (_hilo_die(die, look) for die in roll.dice)
    total = _("{addends} → **Total {total}**", addends=addends, total=signed(roll.total))
    exploded, wording = any(die.extra for die in roll.dice), hilo.GAME.wording
    thrown = _("Dice: {first} {second}", first=first, second=second)
    if exploded:
        thrown = _("First die: {first}\nSecond die: {second}", first=first, second=second)
    directions = {die.face: die.direction for die in roll.dice if die.extra}
    explosions = (
        _("A {face} explodes up.", face=face) if way > 0 else _("A {face} explodes down.", face=face)
        for face, way in directions.items()
    )
    return Drawing(
        text.bold(wording.get(look.result, look.result)),
        text.lines(thrown, total),
        Colour.BAD if look.result == hilo.DECLINED else _COLOURS[roll.band],
        notes=[
            text.sentences(*explosions),
            _("{band} is {totals}", band=wording[roll.band], totals=hilo.span(roll.band, roll.variant)),
        ],
        line=text.dotted(exploded and _("dice {first} and {second}", first=first, second=second), total),
    )


def draw_wota(working: tuple[Sum, wota.Split, wota.Roll], look: Look) -> Drawing:
    art, declared, roll = working
    d4s: Text = " ".join(look.die("r", face, roll.variant.hits(face)) for face in roll.rhythm_dice)
    d6s = " ".join(look.die("i", face) for face in roll.intensity_dice)
    if d4s and not roll.success:
        d4s = _("{dice}, and no {hit}", dice=d4s, hit=text.span(roll.variant.hit, 4))
    split, rolled = declared.words, roll.split.words
    low_dice, scores = " ".join(map(str, roll.duration_dice)), " + ".join(map(str, roll.scores))
    success = _("**Success · Intensity {intensity}**", intensity=roll.intensity)
    return Drawing(
        success if roll.success else _("**Failure**"),
        text.lines(
            split if rolled == split else _("{split}, evaded to {rolled}", split=split, rolled=rolled),
            _("Rhythm dice: {dice}", dice=d4s) if d4s else _("Rhythm dice: none, so this cannot succeed"),
            _("Intensity dice: {dice}", dice=d6s) if d6s else _("Intensity dice: none, so this scores 0"),
            d6s and roll.success and _("Scores: {scores}", scores=scores),
            _("**Duration {duration}** (low dice: {low_dice})", duration=roll.duration, low_dice=low_dice)
            if low_dice
            else _("**Duration 0** (no low dice)"),
        ),
        Colour.GOOD if roll.success else Colour.BAD,
        about=art_words(art),
        line=text.dotted(
            (art.conditions or (art.terms[1:] and art.attributes)) and art_words(art),
            d4s and _("d4s {dice}", dice=d4s),
            d6s and _("d6s {dice}", dice=d6s),
            _("Duration {duration}", duration=roll.duration),
        ),
    )


def draw_dice(rolled: notation.Rolled, look: Look) -> Drawing:
    first = rolled.rolls[0]
    repeats = f"{len(rolled.rolls)} × " if len(rolled.rolls) > 1 else ""
    formula = "".join(_piece(piece, look, with_dice=False) for piece in first.pieces)
    dice = [die for total in rolled.rolls for piece in total.pieces for die in getattr(piece, "dice", ())]
    key = text.dotted(*(words for mark, words in _KEY.items() if any(getattr(die, mark) for die in dice)))
    verdict: Text = ""
    if not repeats and first.passed is not None:
        verdict = _("**Success**") if first.passed else _("**Failure**")
    return Drawing(
        text.dotted(verdict, f"**{repeats}{formula}{f' {text.safe(first.test)}' if first.test else ''}**"),
        text.lines(*(_working(total, look, bool(repeats)) for total in rolled.rolls)),
        Colour.PLAIN if not verdict else Colour.GOOD if first.passed else Colour.BAD,
        notes=[key, *(text.safe(note) for note in rolled.notes)],
        short=text.lines(*(_total(total, bool(repeats)) for total in rolled.rolls)),
    )


DRAW: dict[str, Callable[[Any, Look], Drawing]] = {
    hilo.GAME.id: draw_hilo,
    wota.GAME.id: draw_wota,
    ordinary.GAME.id: draw_dice,
}


async def install_faces(bot: BaseBot) -> None:
    """Upload the dice emoji that Discord lacks. Cards use plain numbers until the whole set is there."""
    try:
        found = await uploaded_faces(bot)
        missing = [key for key in FACE_KEYS if key not in found]
        drawn = await bot.worker.run(draw_faces) if missing else {}
        for key in missing:
            found[key] = await _upload(bot, FACE_PREFIX + key, drawn[key])
    except (*requests.FAILURES, Refusal, WorkerFailed) as error:
        log.warning("The dice faces could not be uploaded, so cards will show plain numbers: %s", error)
    else:
        bot.faces = found
        log.info("The dice faces are ready")


async def uploaded_faces(bot: BaseBot) -> dict[str, str]:
    """Return the faces that Discord has, by their keys."""
    emoji = {face.name: str(face) for face in await bot.fetch_application_emojis()}
    return {key: emoji[FACE_PREFIX + key] for key in FACE_KEYS if FACE_PREFIX + key in emoji}


def _hilo_die(die: hilo.Die, look: Look) -> str:
    if die.extra is None:
        return look.die("h", die.face)
    way = "+" if die.direction > 0 else "−"
    return f"{look.die('h', die.face)} {way} {look.die('d', die.extra)} = {signed(die.value)}"


def art_words(art: Sum) -> Text:
    """Return an Art as it is worked, such as `Fighting 8 − 2 Dazed = 6`."""
    if art.is_plain:
        return _("Art {dice}", dice=art.value)
    terms = text.terms(art) if art.attributes else _("Art {dice}", dice=text.terms(art))
    if art.excess:
        return text.dotted(terms, ngettext("stops at {count} die", "stops at {count} dice", art.value))
    return layout("{0} = {1}", terms, art.value) if art.terms[1:] else terms


def _working(total: notation.Total, look: Look, repeated: bool) -> Text:
    pieces = "".join(_piece(piece, look, with_dice=True) for piece in total.pieces)
    return layout("{0} → {1}", pieces, _total(total, repeated))


def _total(total: notation.Total, repeated: bool) -> Text:
    verdict = "" if total.passed is None or not repeated else _("passes") if total.passed else _("fails")
    return text.dotted(verdict, _("**Total {total}**", total=signed(total.value)))


def _piece(piece: notation.Piece, look: Look, with_dice: bool) -> str:
    if isinstance(piece, str):
        return piece
    if isinstance(piece, notation.Attribute):
        return f"{text.safe(piece.name)} {signed(piece.value)}"
    if isinstance(piece, Sum):
        return f"({text.terms(piece)})"
    if not with_dice:
        return text.safe(piece.notation)
    return "⟨" + ", ".join(_die(die, piece.fudge) for die in piece.dice) + "⟩"


def _die(die: notation.Die, fudge: bool) -> str:
    shown = f"+{die.face}" if fudge and die.face > 0 else signed(die.face)
    if die.value != die.face:
        shown += f"→{signed(die.value)}"
    if die.dropped or die.rerolled:
        shown = f"~~{shown}~~"
    if die.dropped:  # The brackets are needed because a line through a 4 cannot be seen.
        shown = f"({shown})"
    return "✦" * die.extra + shown + "↻" * die.rerolled + "✓" * die.success + "✗" * die.failure


async def _upload(bot: BaseBot, name: str, image: bytes) -> str:
    try:
        return str(await bot.create_application_emoji(name=name, image=image))
    except discord.HTTPException:
        # Another shard's process may have got there first.
        if theirs := discord.utils.get(await bot.fetch_application_emojis(), name=name):
            return str(theirs)
        raise
