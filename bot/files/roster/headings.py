"""What a column's heading means, in the languages that Discord offers."""

import re
from enum import Enum, auto

from mechanics import attributes, limits, names

NAME = "name"
AP = "ap"
HIDDEN = "hidden"
COUNT = "count"
IGNORED_MARK = "#"
# No attribute's name holds a colon, so this cannot be mistaken for part of one.
ATTRIBUTE_MARK = "attribute:"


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
# Best first: a table with Character Name, Monster and NPC columns has its names in the first.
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
_ID = re.compile(r"(?:[^:]*[ _.-])?(?:id|uu?id|guid)|index|n[or]\.?|row|page")
_PROSE = re.compile("notes?|comments?|description|player")
_OTHER_MEASURES = re.compile(_any_of("cr challenge(rating)? e?xp experience gold gp cost price weight"))


class Role(Enum):
    NAME = auto()
    AP = auto()
    MAX_AP = auto()
    HIDDEN = auto()
    COUNT = auto()
    ATTRIBUTE = auto()


def key(heading: object) -> str:
    return names.fold(heading[: limits.LABEL]).rstrip(": ") if isinstance(heading, str) else ""


def _bare(heading: object) -> str:
    """Without spaces, punctuation or a remark in brackets."""
    return re.sub(r"(?<=.)\(.*\)$|[\s_.'?-]", "", key(heading))


def name_rank(heading: object, guess: bool = True) -> int | None:
    """How surely this heads the names, where 0 is `name` itself; None if it does not."""
    if key(heading) == NAME:
        return 0
    bare = _bare(heading)
    ranks = (rank for rank, words in enumerate(_NAME_HEADINGS, start=1) if words.fullmatch(bare))
    return next(ranks, LIKELY if guess and _LIKELY_NAMES.fullmatch(key(heading)) else None)


def role(heading: object) -> Role:
    """What the heading alone says. Which column has the names depends on the others too."""
    if key(heading) == NAME:
        return Role.NAME
    if part := attributes.pool_part(key(heading)):
        return Role.AP if part == "ap" else Role.MAX_AP
    return Role.HIDDEN if _HIDDEN.fullmatch(_bare(heading)) else Role.ATTRIBUTE


def is_id(heading: object) -> bool:
    return bool(_ID.fullmatch(key(heading)))


def is_prose(heading: object) -> bool:
    return bool(_PROSE.fullmatch(key(heading)))


def is_health(heading: object) -> bool:
    return attributes.sounds_like_a_pool(_bare(heading))


def is_other_measure(heading: object) -> bool:
    """Whether this is known to run past an attribute's range or into fractions, and to be no pool."""
    return bool(_OTHER_MEASURES.fullmatch(_bare(heading)))


def for_attribute(attribute: str) -> str:
    """An attribute's heading, marked where it would otherwise mean another kind of column."""
    is_plain = role(attribute) is Role.ATTRIBUTE and not is_id(attribute) and key(attribute) != COUNT
    if is_plain and not key(attribute).startswith(IGNORED_MARK):
        return attribute
    return f"{ATTRIBUTE_MARK} {attribute}"
