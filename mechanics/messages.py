"""Messages, which become text only when their reader is known.

    message = _("{name} has only {ap:,} AP.", name="Kenji", ap=3)
    language.render(message)

A template is a whole sentence. `{ap:,}` groups digits in the reader's way, and `{{` is a brace.
A field is never read as a template, so it may hold whatever somebody typed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from gettext import NullTranslations
from typing import Any, Literal, NoReturn, final

from msgspec import Struct


@final
class Message(Struct, frozen=True):  # A roll makes dozens, and a frozen dataclass is slow to make.
    """Text that is not yet in any language. It counts as not empty, and `str()` gives its English."""

    write: Callable[[Language, Message], str]
    parts: tuple[Any, ...]
    named: tuple[tuple[str, Text | int], ...] = ()

    @property
    def fields(self) -> dict[str, Text | int]:
        """Return the named fields, with those of the messages that were joined to make this one."""
        inner = [pair for part in self.parts if isinstance(part, Message) for pair in part.fields.items()]
        return dict([*inner, *self.named])

    def __str__(self) -> str:
        return ENGLISH.render(self)

    def __format__(self, spec: str) -> NoReturn:
        raise TypeError(f"A message cannot go in an f-string. Make it a field of another: {str(self)!r}")


Text = str | Message


@dataclass(frozen=True, slots=True)
class Language:
    """A catalogue of translations, and the way in which its readers write lists and numbers."""

    code: str
    translations: NullTranslations = field(compare=False)
    conjunctions: tuple[str, str]  # These join the last two of a list, by "and" and by "or".
    comma: str
    thousands: str
    point: str
    percentage: str

    @classmethod
    def of(cls, code: str, translations: NullTranslations) -> Language:
        """Return the language with a code such as `pt-BR`, taking its lists and numbers from Babel."""
        from babel import Locale, numbers  # Its data takes 5 MB, which a bot that speaks English is spared.

        locale = Locale.parse(code.replace("-", "_"))
        lists = locale.list_patterns
        return cls(
            code,
            translations,
            conjunctions=(lists["standard"]["2"], lists["or"]["2"]),
            comma=lists["standard"]["middle"].format("", ""),
            thousands=numbers.get_group_symbol(locale),
            point=numbers.get_decimal_symbol(locale),
            percentage=numbers.format_percent(0, locale=locale).replace("0", "{0}"),
        )

    def render(self, text: Text) -> str:
        return text if isinstance(text, str) else text.write(self, text)


ENGLISH = Language("en", NullTranslations(), ("{0} and {1}", "{0} or {1}"), ", ", ",", ".", "{0}%")


def _(template: str, /, **fields: Text | int) -> Message:
    """Return a message to be translated. The template must be a literal, or Babel cannot extract it."""
    return Message(_translated, (template,), tuple(fields.items()))


def ngettext(singular: str, plural: str, count: int, /, **fields: Text | int) -> Message:
    """Return a message whose form depends on `count`, which is also its field `{count}`."""
    return Message(_counted, (singular, plural, count), (("count", count), *fields.items()))


def pgettext(context: str, template: str, /, **fields: Text | int) -> Message:
    """Return a message that is translated apart from the same English in other contexts."""
    return Message(_in_context, (context, template), tuple(fields.items()))


def layout(template: str, *parts: Text | int) -> Message:
    """Return the parts in a template that has no words to translate, such as `**{0}**` or `{0:,}`."""
    return Message(_laid_out, (template, *parts))


def joined(separator: Text, *parts: object) -> Text:
    """Join the parts that are not empty. Plain strings give a plain string, so no parts give ""."""
    kept = [part if isinstance(part, Message) else str(part) for part in parts if part]
    plain = [part for part in kept if isinstance(part, str)]
    if isinstance(separator, str) and len(plain) == len(kept):
        return separator.join(plain)
    return Message(_joined, (separator, *kept)) if kept else ""


def listed(items: Iterable[Text], conjunction: Literal["and", "or"] = "and") -> Text:
    """Return `a, b and c`, or "" for no items."""
    parts = tuple(items)
    return Message(_listed, (conjunction, *parts)) if parts else ""


def applied(function: Callable[..., Text], *arguments: object) -> Text:
    """Call a top-level function once the messages among its arguments, or in tuples of them, are text."""
    if any(isinstance(argument, Message | tuple) for argument in arguments):
        return Message(_applied, (function, *arguments))
    return function(*arguments)


def signed(number: int) -> str:
    """Return a whole number with a real minus sign. It is the same in every language."""
    return str(number).replace("-", "−")


def decimal(value: Fraction, places: int = 2) -> Message:
    """Return a number that is rounded half up from its exact value, as one would on paper."""
    whole, part = divmod(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return Message(_decimal, (f"{'−' if value < 0 and (whole or part) else ''}{whole}.{part:0{places}}",))


def percent(chance: Fraction) -> Message:
    """Return a percentage to one place. Only what is impossible or certain shows as 0.0 or 100.0."""
    least = Fraction(1, 1000)
    if 0 < chance < least / 2:
        return layout("<{0}", percent(least))
    if 1 - least / 2 <= chance < 1:
        return layout(">{0}", percent(1 - least))
    return Message(_percent, (decimal(chance * 100, 1),))


def _translated(language: Language, message: Message) -> str:
    return _filled(language, message, language.translations.gettext(*message.parts))


def _counted(language: Language, message: Message) -> str:
    return _filled(language, message, language.translations.ngettext(*message.parts))


def _in_context(language: Language, message: Message) -> str:
    return _filled(language, message, language.translations.pgettext(*message.parts))


def _filled(language: Language, message: Message, template: str) -> str:
    try:
        return template.format_map({name: _field(language, value) for name, value in message.named})
    except (LookupError, ValueError, AttributeError):
        if language is ENGLISH:
            raise
        return str(message)  # A translator's slip in a field must not cost a player their card.


def _laid_out(language: Language, message: Message) -> str:
    return str.format(*[_field(language, part) for part in message.parts])


def _joined(language: Language, message: Message) -> str:
    separator, *parts = map(language.render, message.parts)
    return separator.join(parts)


def _listed(language: Language, message: Message) -> str:
    conjunction, *others, last = map(language.render, message.parts)
    pair = language.conjunctions[conjunction == "or"]
    return pair.format(language.comma.join(others), last) if others else last


def _applied(language: Language, message: Message) -> str:
    function, *arguments = _rendered(language, message.parts)
    return language.render(function(*arguments))


def _decimal(language: Language, message: Message) -> str:
    return str.replace(message.parts[0], ".", language.point)


def _percent(language: Language, message: Message) -> str:
    return language.percentage.format(language.render(*message.parts))


def _rendered(language: Language, value: object) -> Any:
    if type(value) is tuple:
        return tuple([_rendered(language, each) for each in value])
    return language.render(value) if isinstance(value, Message) else value


def _field(language: Language, value: Text | int) -> Any:
    if isinstance(value, Message):
        return language.render(value)
    return value if language.thousands == "," or isinstance(value, str) else _Digits(value, language)


@dataclass(slots=True)
class _Digits:
    """A whole number that answers `{count:,}` with a language's own separator."""

    value: int
    language: Language

    def __format__(self, spec: str) -> str:
        return format(self.value, spec).replace(",", self.language.thousands)
