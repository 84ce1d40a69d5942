"""The filled cells of a file of any kind, and what their headings mean in Discord's languages."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from bot.features.rosters.cells import Cell, number_in
from bot.text import sentences
from mechanics import attributes, limits, names
from mechanics.errors import Refusal
from mechanics.messages import Text, _, layout

SHEET_TITLE = "Roster"
NAME = "name"
AP = "ap"
HIDDEN = "hidden"
AWAY = "away"
COUNT = "count"
IGNORED_MARK = "#"
# No attribute's name holds a colon, so this mark cannot be mistaken for part of one.
ATTRIBUTE_MARK = "attribute:"

MOST_ROWS = limits.CHARACTERS + limits.AWAY

COPY_IT_OUT = _("Copy just the roster into a new file, and import that.")
TOO_MUCH = sentences(
    _("This file holds far more than a roster of {limit:,} characters needs.", limit=MOST_ROWS),
    COPY_IT_OUT,
)

_HEADER_WITHIN = 50  # The headings must be among this many filled rows.
_MOST_LINES = 2 * MOST_ROWS  # Not every line is a character.
_MOST_CELLS = MOST_ROWS * (limits.ATTRIBUTES + 10)  # Not every column is an attribute.


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(map(names.fold, words.split()))})"


_NAMES = _any_of("""
    names? namen nom nombre nome naam navn namn nimi nama név nume ime jméno imię nazwa vardas pavadinimas
    isim adı? tên όνομα име имя название імя назва नाम ชื่อ 名前 名称 名稱 名字 姓名 氏名 名 이름
""")
_CHARACTERS = _any_of("""
    char characters? charakter figur personnage personaje personaggio personagem personaj personage
    karakter karaktär hahmo lik postava postać veikėjas nhânvật χαρακτήρας герой персонаж персонажа
    पात्र किरदार ตัวละคร キャラクター キャラ 角色 人物 캐릭터
""")
_MONSTERS = _any_of("""
    monsters? creatures? kreatur monstre monstruo mostro monstro monstru monstrum criatura creatura hirviö
    szörny čudovište potwór pabaisa canavar quáivật τέρας чудовище монстр существо істота राक्षस
    มอนสเตอร์ モンスター 怪物 몬스터 enemy gegner adversary combatant hero unit npc nsc pnj pc
""")
_BEINGS = f"(?:{_CHARACTERS}|{_MONSTERS}|full)"
# The best heading comes first. Character Name beats Monster and NPC.
_NAME_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        NAME,
        f"{_BEINGS}[sn]?{_NAMES}|{_NAMES}(?:d[aeiou]l?|dela|of)?{_BEINGS}",
        _NAMES,
        _CHARACTERS,
        _MONSTERS,
    )
]
# A heading such as Party Member Name or Title gives the names only where nothing better does.
_LIKELY_NAMES = re.compile(
    rf".*(?:[ _.-]{_NAMES}|name|名)|{_NAMES}[ _.-].*|{_any_of('title titre titel título titolo label')}"
)
LIKELY = len(_NAME_HEADINGS) + 1
_HIDDEN = re.compile(f"(?:is)?{_any_of('hidden versteckt verborgen caché oculto nascosto ukryty скрыт')}")
ID_HEADING = re.compile(r"(?:[^:]*[ _.-])?(?:id|uu?id|guid)|index|n[or]\.?|row|page")
PROSE_HEADING = re.compile("notes?|comments?|description|player")
_OTHER_MEASURES = re.compile(_any_of("cr challenge(rating)? e?xp experience gold gp cost price weight"))


class ColumnRole(Enum):
    NAME = auto()
    AP = auto()
    MAX_AP = auto()
    HIDDEN = auto()
    AWAY = auto()
    COUNT = auto()
    ATTRIBUTE = auto()


@dataclass(frozen=True, slots=True)
class GridLine:
    number: int  # This is the row's number in the spreadsheet, or the character's place in the JSON.
    cells: dict[int, Cell]  # Columns count from 0, and empty cells are absent.
    width: int = 0  # A CSV line has this many cells, the empty ones included.


@dataclass(frozen=True, slots=True)
class Grid:
    header: GridLine
    lines: list[GridLine]
    exported_pool: str = ""  # An export to this kind of spreadsheet writes its pools in this pattern.
    is_json: bool = False

    def heading(self, column: int) -> str:
        cell = self.header.cells.get(column)
        return cell if isinstance(cell, str) else ""

    def label(self, column: int) -> Text:
        """Return the column's heading in quotes, or its letters if it has no heading."""
        heading = self.heading(column).removeprefix(ATTRIBUTE_MARK)
        return names.quoted(heading) if heading or self.is_json else letters(column)

    def address(self, column: int) -> Text:
        """Return a column's letters and heading, as in `B (“ap”)`. A JSON key has no letters."""
        label, place = self.label(column), letters(column)
        return label if self.is_json or label == place else layout("{0} ({1})", place, label)


def letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def heading_key(heading: Cell) -> str:
    return names.fold(heading[: limits.LABEL]).rstrip(": ") if isinstance(heading, str) else ""


def name_rank(heading: Cell, guess: bool = True) -> int | None:
    """Rank a heading as that of the names, from 0 for `name` itself. Any other heading gives None."""
    if heading_key(heading) == NAME:
        return 0
    bare = _bare(heading)
    ranks = (rank for rank, words in enumerate(_NAME_HEADINGS, start=1) if words.fullmatch(bare))
    return next(ranks, LIKELY if guess and _LIKELY_NAMES.fullmatch(heading_key(heading)) else None)


def role_of(heading: Cell, pool_words: Collection[str] = ()) -> ColumnRole:
    """Return the role that a heading gives its column. Only `name` is sure to head the names."""
    if heading_key(heading) == NAME:
        return ColumnRole.NAME
    if part := attributes.pool_part(heading_key(heading), pool_words):
        return ColumnRole.AP if part == "ap" else ColumnRole.MAX_AP
    if heading_key(heading) == AWAY:
        return ColumnRole.AWAY
    return ColumnRole.HIDDEN if _HIDDEN.fullmatch(_bare(heading)) else ColumnRole.ATTRIBUTE


def is_health(heading: Cell) -> bool:
    return attributes.sounds_like_a_pool(_bare(heading))


def is_other_measure(heading: Cell) -> bool:
    """Return whether the heading names a measure such as XP or CR, which is never a pool."""
    return bool(_OTHER_MEASURES.fullmatch(_bare(heading)))


def _bare(heading: Cell) -> str:
    """Return the heading without spaces, punctuation or a remark in brackets."""
    return re.sub(r"(?<=.)\(.*\)$|[\s_.'?-]", "", heading_key(heading))


# Finding the row of headings, and the lines under it


def first_lines(lines: Iterable[GridLine]) -> Iterator[GridLine]:
    """Yield the lines among which the headings must be. A line with `name` ends the search."""
    for line in _limited(islice(lines, _HEADER_WITHIN)):
        yield line
        if says_name(line):
            return


def lines_under(header: GridLine, lines: Iterable[GridLine]) -> list[GridLine]:
    return list(_limited(line for line in lines if line.number > header.number))


def _limited(lines: Iterable[GridLine]) -> Iterator[GridLine]:
    """Pass the lines on, and refuse the file as soon as it plainly holds too much."""
    filled = 0
    for count, line in enumerate(lines, start=1):
        filled += len(line.cells)
        if filled > _MOST_CELLS or count > _MOST_LINES:
            raise Refusal(TOO_MUCH)
        yield line


def says_name(line: GridLine) -> bool:
    return NAME in map(heading_key, line.cells.values())


def doubt(header: GridLine) -> int:
    """Return 0 for a line with `name`, 1 for one with another known heading for names, and else 2."""
    is_known = any(name_rank(cell, guess=False) for cell in header.cells.values())
    return 0 if says_name(header) else 1 if is_known else 2


def find_header(top: list[GridLine]) -> GridLine | None:
    """Return the line with `name`, or else the widest with another heading for names, such as Monster."""
    if top and says_name(top[-1]):
        return top[-1]
    # Among numbers, Monster is a character's type and not a heading.
    found = [
        line for line in _wide(top) if any(map(name_rank, line.cells.values())) and not _has_numbers(line)
    ]
    return max(found, key=lambda line: (-doubt(line), len(line.cells)), default=None)


def no_header(lines: list[GridLine]) -> Refusal:
    """Return the refusal for a file with no column of names. It shows the likeliest row of headings."""
    first = next(iter(_wide(lines)), GridLine(0, {}))
    seen = [names.quoted(cell) for cell in first.cells.values() if isinstance(cell, str)]
    if _has_numbers(first):
        problem = _("The row of headings is missing, so there is no column headed “name”.")
    elif seen:
        problem = _(
            "I found no column headed “name”: row {row} has {headings}.",
            row=first.number,
            headings=names.listed(seen),
        )
    else:
        problem = _("I found no column headed “name”.")
    # Translators: The word for “name” is read in each of Discord's languages.
    advice = _("Put “name” above the characters' names, in a row of headings like: name, ap, Daring")
    return Refusal(sentences(problem, advice))


def _has_numbers(line: GridLine) -> bool:
    return any(number_in(cell) is not None for cell in line.cells.values())


def _wide(lines: list[GridLine]) -> list[GridLine]:
    """Return the lines that are over half as wide as the widest. A title is not among them."""
    width = max((len(line.cells) for line in lines), default=0)
    return [line for line in lines if 2 * len(line.cells) > width] if width > 1 else lines[:1]
