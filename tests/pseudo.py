"""A pseudo-language that shows which words were translated, and whether longer ones would fit."""

import re
from gettext import NullTranslations
from math import ceil
from string import ascii_letters

from mechanics.messages import Language

_ACCENTS = str.maketrans(ascii_letters, "áƀçđéƒĝĥíĵķĺɱñóƥɋŕšţúṽŵẋýžÁƁÇĐÉƑĜĤÍĴĶĹṀÑÓƤɊŔŠŢÚṼŴẊÝŽ")
_CODE = r"```.*?```|`[^`]*`|(?<![\w/])/[a-z]+"
_KEPT = re.compile(rf"({_CODE}|\{{\{{|\}}\}}|\{{[^{{}}]*\}}|\*+|~~|__|^(?:-#|#+|>|-) |\n)", re.S | re.M)
_PROSE = re.compile(r"[A-Za-z](?:.*[A-Za-z])?")
_WORD = re.compile(r"(?<!\w)[A-Za-z]{2,}(?!\w)")


def translate(template):
    """Accent, wrap and lengthen the prose. Fields, markup, `code` and /commands stay as they are."""
    pieces = _KEPT.split(template)
    pieces[::2] = [_PROSE.sub(_lengthened, piece) for piece in pieces[::2]]
    return "".join(pieces)


def missed(text, *typed):
    """Return the words of a rendered text that were not translated, nor typed by somebody."""
    theirs = " ".join(typed).casefold()
    words = _WORD.findall(re.sub(_CODE, " ", text, flags=re.S))
    return [word for word in words if not re.search(rf"(?<![a-z]){word.casefold()}(?![a-z])", theirs)]


def _lengthened(prose):
    padding = ceil(0.4 * len(prose.string)) - len("⟦⟧")
    return f"⟦{prose[0].translate(_ACCENTS)}{'ẽ' * padding}⟧"


class _Translations(NullTranslations):
    def gettext(self, message):
        return translate(message)

    def ngettext(self, singular, plural, count):
        return translate(singular if count == 1 else plural)

    def pgettext(self, context, message):
        return translate(message)


PSEUDO = Language(
    "pseudo", _Translations(), (translate("{0} and {1}"), translate("{0} or {1}")), ", ", ".", ",", "{0} %"
)
