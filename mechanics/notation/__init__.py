"""Ordinary dice, such as `4d6kh3+2`. Import `mechanics.notation.odds` apart, because it loads icepool."""

from mechanics.notation.reading import attribute_names as attribute_names
from mechanics.notation.reading import attributes_used as attributes_used
from mechanics.notation.reading import check as check
from mechanics.notation.reading import with_saved as with_saved
from mechanics.notation.rolling import resolve as resolve
from mechanics.notation.tree import Attribute as Attribute
from mechanics.notation.tree import Die as Die
from mechanics.notation.tree import Odds as Odds
from mechanics.notation.tree import Piece as Piece
from mechanics.notation.tree import Rolled as Rolled
from mechanics.notation.tree import RolledPool as RolledPool
from mechanics.notation.tree import Spread as Spread
from mechanics.notation.tree import Total as Total
from mechanics.notation.words import split_comment as split_comment

__all__: list[str] = []
