"""Records as rows of SQL tables. The columns come from the record, so a field without one fails at once."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Any, Generic, TypeVar

from msgspec import inspect, json, structs

R = TypeVar("R")

_SCALARS = (inspect.IntType, inspect.StrType, inspect.LiteralType, inspect.NoneType)


class Scope:
    """One table's share of an open database transaction."""

    def __init__(self, db: Connection, table_id: int) -> None:
        self.db = db
        self.table_id = table_id
        # These are the `undone` stores that have been written, each with the character whose record it was.
        self.needs_reversing: set[tuple[str, int | None]] = set()


class Columns(Generic[R]):
    """One column for each field of a record. Whatever is not a number, a flag or text is held as JSON.

    A `spread` field is a record that has columns of its own. A `computed` field is read by that SQL, and is
    never written.
    """

    def __init__(
        self,
        record: type[R],
        spread: Mapping[str, "Columns[Any]"] = {},
        computed: Mapping[str, str] = {},
        renamed: Mapping[str, str] = {},
    ) -> None:
        fields = dataclasses.fields(record) if dataclasses.is_dataclass(record) else structs.fields(record)  # type: ignore[arg-type]
        self.names: list[str] = []
        self._record, self._check = record, json.Decoder(record).decode
        self._absent = [field.default if isinstance(field.default, int) else None for field in fields]
        self._readers: list[tuple[int | slice, Callable[[Any], Any] | None]] = []
        self._writers: list[tuple[str, Callable[[Any], Sequence[Any]]]] = []
        selected: list[str] = []
        for field in fields:
            write: Callable[[Any], Sequence[Any]]
            if inner := spread.get(field.name):
                columns, write = inner.names, inner.values
                self._readers.append((slice(len(selected), len(selected) + len(columns)), inner.read_spread))
            else:
                columns, (read, write) = [renamed.get(field.name, field.name)], _codec(field.type)
                self._readers.append((len(selected), read))
            selected += [computed.get(column, column) for column in columns]
            if field.name not in computed:
                self.names += columns
                self._writers.append((field.name, write))
        self.selected = ", ".join(selected)

    def read(self, row: Sequence[Any]) -> R:
        return self._record(*[read(row[at]) if read else row[at] for at, read in self._readers])

    def write(self, record: R) -> list[Any]:
        """Return the values for `names`. Raise an error if the record could not be read back."""
        return self.values(self._check(json.encode(record)))

    def read_spread(self, row: Sequence[Any]) -> R | None:
        return None if row[0] is None else self.read(row)

    def values(self, record: R | None) -> list[Any]:
        if record is None:
            return self._absent
        return [value for name, write in self._writers for value in write(getattr(record, name))]


class Store(Generic[R]):
    """A SQL table with a `table_id` column, and one row for each record. Every wipe clears it.

    `key` names the fields that tell one table's records apart.
    `exported` says whether `/table export` holds the records, under the store's name.
    `undone` says whether each change must be logged by an event that reverses it.
    `owner` names the field by which `/forget` deletes a record: "character", or one with a person's id.
    """

    def __init__(
        self,
        name: str,
        record: type[R],
        *,
        key: Sequence[str],
        exported: bool,
        undone: bool,
        owner: str | None,
        columns: Columns[R] | None = None,
    ) -> None:
        self.name, self.record, self.key = name, record, key
        self.exported, self.undone, self.owner = exported, undone, owner
        self.columns = columns or Columns(record)
        names = self.columns.names
        if owner not in names and (owner or {"user_id", "character"} & {*names}):
            raise TypeError(f"The store {name} needs the field that says whose a record is as its owner")
        self._by_key = " AND ".join(f"{field} = ?" for field in key)
        updates = ", ".join(f"{column} = excluded.{column}" for column in names if column not in key)
        self._save = f"""INSERT INTO {name} (table_id, {", ".join(names)}) VALUES (?{", ?" * len(names)})
            ON CONFLICT (table_id, {", ".join(key)}) DO {f"UPDATE SET {updates}" if updates else "NOTHING"}"""

    def get(self, scope: Scope, *key: object) -> R | None:
        return next(iter(self.where(scope, self._by_key, *key)), None)

    def all(self, scope: Scope, **equal: object) -> list[R]:
        """Return the records whose fields have these values, in the order of their keys."""
        return self.where(scope, _condition(equal), *equal.values())

    def where(self, scope: Scope, condition: str, *values: object, index: str = "") -> list[R]:
        """Return the records that meet a SQL condition, in the order of their keys."""
        query = f"""SELECT {self.columns.selected} FROM {self.name} {index and f"INDEXED BY {index}"}
            WHERE table_id = ? AND {condition} ORDER BY {", ".join(self.key)}"""
        return [*map(self.columns.read, scope.db.execute(query, (scope.table_id, *values)))]

    def save(self, scope: Scope, record: R) -> None:
        self._write(scope, self._save, self.columns.write(record), getattr(record, "character", None))

    def remove(self, scope: Scope, **equal: Any) -> None:
        statement = f"DELETE FROM {self.name} WHERE table_id = ? AND {_condition(equal)}"
        self._write(scope, statement, equal.values(), equal.get("character"))

    def _write(self, scope: Scope, statement: str, values: Iterable[object], character: int | None) -> None:
        scope.db.execute(statement, (scope.table_id, *values))
        if self.undone:
            scope.needs_reversing.add((self.name, character))


@contextmanager
def trial(db: Connection) -> Iterator[None]:
    """Take back whatever the block writes. An exception is left to the enclosing transaction to take back."""
    db.execute("SAVEPOINT trial")
    yield
    db.execute("ROLLBACK TO trial")
    db.execute("RELEASE trial")


def _condition(equal: Mapping[str, object]) -> str:
    return " AND ".join(f"{field} = ?" for field in equal) or "TRUE"


def _codec(annotation: Any) -> tuple[Callable[[Any], Any] | None, Callable[[Any], Sequence[Any]]]:
    """Return how a field of this type is read from its column, and how it is written."""
    kind = inspect.type_info(annotation)
    if isinstance(kind, inspect.BoolType):
        return bool, lambda value: (value,)
    if all(isinstance(each, _SCALARS) for each in getattr(kind, "types", [kind])):
        return None, lambda value: (value,)
    return json.Decoder(annotation).decode, lambda value: (json.encode(value).decode(),)


def json_list(values: Iterable[object]) -> str:
    """Return values as one SQL parameter, for `json_each`."""
    return json.encode(list(values)).decode()
