"""JSON: a list of characters, whose keys are read as a spreadsheet's headings are."""

import json
import re
from collections.abc import Iterable, Iterator

from bot.files.roster import cells, headings
from bot.files.roster.cells import Cell
from bot.files.roster.grid import TOO_MUCH, Grid, Line, body
from bot.files.roster.headings import Role
from mechanics import names
from mechanics.errors import Refusal

_MOST_VALUES = 200_000
_GROUPS_OF_ATTRIBUTES = re.compile(
    r"attributes|stats|statistics|characteristics|abilities|(?:ability[ _-]?)?scores|skills|traits"
)
_WRAPPERS = ("system", "data")  # Virtual tabletops keep the whole sheet under one of these.
_SHAPE = (
    'A JSON roster is a list of characters, like: [{"name": "Kenji", "ap": "8/12", "Daring": 3}]. '
    "A whole table's export goes to /table import."
)


def grid_of(text: str) -> Grid:
    columns: dict[tuple[str, str], int] = {}
    characters = enumerate(_characters(_parsed(text)), start=1)
    lines = body(_line(number, character, columns) for number, character in characters)
    header = Line(0, {column: heading for (_, heading), column in columns.items()})
    if lines and not _has_name(header.cells.values(), guess=True):
        keys = str(names.listed([names.quoted(heading) for _, heading in columns])) or "none"
        raise Refusal(f"No character here has a name. The keys that I found are: {keys}. {_SHAPE}")
    return Grid(header, lines, is_spreadsheet=False)


def _has_name(keys: Iterable[Cell], guess: bool = False) -> bool:
    return any(headings.name_rank(key, guess) is not None for key in keys)


def _parsed(text: str) -> object:
    if sum(map(text.count, ",[{")) > _MOST_VALUES:
        raise Refusal(TOO_MUCH)
    try:
        # Numbers stay text, to be judged like any other cell.
        return json.loads(
            text, object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=str, strict=False
        )
    except json.JSONDecodeError as error:
        raise Refusal(
            f"This JSON breaks at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Check the commas, quotes and brackets there."
        ) from None
    except RecursionError:
        raise Refusal(f"This JSON is nested too deeply. {_SHAPE}") from None


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise Refusal(
                f"The key {names.quoted(key)} comes twice in one JSON object. Delete one of the two."
            )
        found[key] = value
    return found


def _characters(document: object) -> list[object]:
    if isinstance(document, list):
        return document
    if isinstance(document, dict):
        lists = {headings.key(key): value for key, value in document.items() if isinstance(value, list)}
        # A bestiary has a name of its own, beside its list of monsters.
        casts = [value for key, value in lists.items() if key == "characters" or (value and _has_name([key]))]
        if len(casts) == 1 and "entries" not in lists:  # a whole table's export has those
            return casts[0]
        if _has_name(key for key, value in document.items() if isinstance(value, str)) and not casts:
            return [document]
        if len(lists) == 1:
            return lists.popitem()[1]
    raise Refusal(f"I found no roster in this JSON. {_SHAPE}")


def _line(number: int, character: object, columns: dict[tuple[str, str], int]) -> Line:
    """One character's cells. `columns` gains any heading not met before."""
    if not isinstance(character, dict):
        raise Refusal(f"Character {number} is not a JSON object. {_SHAPE}")
    filled: dict[int, Cell] = {}
    for group, heading, value in _entries(character):
        if isinstance(value, list | dict) and headings.role(heading) is not Role.ATTRIBUTE:
            raise Refusal(f"Character {number}, key {names.quoted(heading)}: Give one value. {_SHAPE}")
        if text := _text(value):
            filled[columns.setdefault((group, heading), len(columns))] = text
    return Line(number, filled)


def _entries(character: dict[str, object], wrapper: str = "") -> Iterator[tuple[str, str, object]]:
    """Yield each value with its heading, after the keys that it is nested under, if any."""
    for key, value in character.items():
        if isinstance(value, dict) and not wrapper and headings.key(key) in _WRAPPERS:
            yield from _entries(value, key)
        elif isinstance(value, dict) and _GROUPS_OF_ATTRIBUTES.fullmatch(headings.key(key)):
            is_export = not wrapper and headings.key(key) == "attributes"
            mark = f"{headings.ATTRIBUTE_MARK} " if is_export else ""
            yield from ((wrapper + key, mark + name, _value(name, inner)) for name, inner in value.items())
        else:
            yield wrapper, key, _value(key, value)


def _value(key: str, value: object) -> object:
    """Return the 12 of `{"value": 12}`. A pool keeps its maximum, as `7/10`."""
    if not isinstance(value, dict) or "value" not in value:
        return value
    is_pool = headings.is_health(key) or headings.role(key) is Role.AP
    return f"{value['value']}/{value['max']}" if is_pool and value.get("max") else value["value"]


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        return "[…]" if isinstance(value, list) else cells.NESTED
    if isinstance(value, bool):
        return json.dumps(value)
    return "" if value is None else str(value).strip()
