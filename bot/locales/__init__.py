"""The languages that Clatter speaks: English, and one for each catalogue in this folder."""

import hashlib
import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import Any

from mechanics.messages import ENGLISH, Language, pgettext

CODE = r"^[a-z]{2,3}(-[A-Za-z0-9]{2,4})?\Z"
# Discord writes pt-BR, where gettext's tools write pt_BR.
_FOUND = {path.stem.replace("_", "-"): path for path in sorted(Path(__file__).parent.glob("*.mo"))}
_FILES = {code: path for code, path in _FOUND.items() if re.match(CODE, code)}
CODES = [ENGLISH.code, *_FILES]

# Translators: Give the name of your own language, as its speakers write it.
OWN_NAME = pgettext("this language", "English")


class _Catalogue(GNUTranslations):
    def __init__(self, code: str) -> None:
        with _FILES[code].open("rb") as file:
            super().__init__(file)
        self._code = code

    def __reduce__(self) -> tuple[Any, ...]:
        """Send the worker only the code. It loads the catalogue itself, once."""
        return _loaded, (self._code,)


@cache
def language(code: str) -> Language:
    """Return a language, loading it at its first use. A table from another host may name one that we lack."""
    return Language.of(code, _loaded(code)) if code in _FILES else ENGLISH


def code_for(locale: str) -> str | None:
    """Return our code for one of Discord's locales, such as `es` for `es-419`, or None if we have none."""
    return next((code for code in (locale, locale.partition("-")[0]) if code in CODES), None)


def of_locale(locale: str) -> Language | None:
    return language(code) if (code := code_for(locale)) else None


def catalogue(code: str) -> NullTranslations:
    """Read a catalogue without keeping it, for a few words of a language that may not be in use."""
    return _Catalogue(code) if code in _FILES else NullTranslations()


@cache
def name_of(code: str) -> str:
    """Return what a language calls itself, or its code if no catalogue says."""
    name = catalogue(code).pgettext(*OWN_NAME.parts)
    return name if name != str(OWN_NAME) or code == ENGLISH.code else code


def digest() -> str:
    """Return a text that changes whenever a catalogue does."""
    return hashlib.sha256(b"".join(code.encode() + _FILES[code].read_bytes() for code in _FILES)).hexdigest()


_loaded = cache(catalogue)
