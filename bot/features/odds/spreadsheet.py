"""Whole distributions as a CSV file."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction

from mechanics import wota
from mechanics.variants import Variant

Named = tuple[str, Mapping[int, Fraction]]  # The name is in our own notation, never as somebody typed it.

_DIGITS = Context(prec=15)  # A float would turn the rarest chances into 0.
_MOST_EXACT_BITS = 10_000_000  # With more, the fractions would make the file too large to send.


def written(distributions: Sequence[Named]) -> bytes:
    """Return a row for each value. A fraction takes two columns, as a spreadsheet reads 1/6 as a date."""
    bits = sum(chance.denominator.bit_length() for _, each in distributions for chance in each.values())
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(("roll", "value", "chance", "at_least", "numerator", "denominator"))
    for name, chances in distributions:
        rows, at_least = [], Decimal(0)
        for value, chance in reversed([*chances.items()]):
            share = Decimal(chance.numerator) / chance.denominator
            at_least += share
            exact = chance.as_integer_ratio() if bits <= _MOST_EXACT_BITS else ("", "")
            rows.append((name, value, _DIGITS.normalize(share), _DIGITS.normalize(at_least), *exact))
        writer.writerows(reversed(rows))
    return file.getvalue().encode("utf-8-sig")


def of_splits(art: int, d4s: Iterable[int], variant: Variant) -> bytes:
    """Return the Intensity and the Duration of WotA's dice, for each of these numbers of d4s."""
    distributions: list[Named] = []
    for rhythm in d4s:
        dice, odds = wota.split(art, rhythm), wota.odds(art, rhythm, variant=variant)
        distributions += [(f"{dice} Intensity", odds.intensity), (f"{dice} Duration", odds.duration)]
    return written(distributions)
