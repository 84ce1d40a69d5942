"""Reading names as people type them, on any keyboard and in any script."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from mechanics import limits, messages
from mechanics.errors import Refusal
from mechanics.messages import Text, _, joined, ngettext


def _replacing(letters: dict[str, str]) -> Callable[[str], str]:
    """Return a function like `str.translate`, which is several times slower on text that is not ASCII."""
    return partial(re.compile(f"[{''.join(letters)}]").sub, lambda found: letters[found[0]])


_plain_punctuation = _replacing(
    dict.fromkeys("−–—‐‑‒―", "-") | dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("“”„", '"')
)
# Letters whose stroke Unicode does not treat as a separable accent.
_without_strokes = _replacing(dict(zip("øłđħı", "oldhi", strict=True)))
# Joiners and flag tags stay: emoji and several scripts are spelt with them.
_SPELLING_FORMATS = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")
# Only accents and invisible marks: a Devanagari vowel or a kana voicing mark makes another word.
_IGNORED_MARKS = re.compile("[\u0300-\u036f\u200c\u200d\ufe00-\ufe0f\u115f\u1160\u2800]")
# How these letters are typed on a keyboard that lacks them.
_in_basic_letters = _replacing(
    {"ä": "ae", "æ": "ae", "ö": "oe", "ø": "oe", "œ": "oe", "ü": "ue", "å": "aa", "þ": "th", "ð": "d"}
)
# After kana, ー lengthens the vowel: パワー2 is Power 2. Korean keyboards' ㅡ is U+1173 once plain.
_LIKE_MINUS = re.compile("(?<![ぁ-ゖァ-ヺ])[ー\u1173─━⁃˗](?= ?\\w)|➖\ufe0f?")
# A number is a word of its own, so `gob1` is `gob 1`. Dice stay whole, or `d6` would mean Dragon 6.
_WORD = re.compile(r"\b[dwкд]\d+|\d+|[^\W\d]+")
_TYPED_WORD = re.compile(r"\b[dwкд]\d+|\d+|[^\s\d]+")
_CANDIDATES_SHOWN = 12


def tidy(text: str) -> str:
    """Return text as it is stored: one line, composed, without control characters."""
    if not text.isprintable():
        text = "".join(
            letter
            for letter in " ".join(text.split())
            if unicodedata.category(letter) not in ("Cc", "Cf", "Cs") or _SPELLING_FORMATS.match(letter)
        )
    return unicodedata.normalize("NFC", " ".join(text.split()))


def plain(text: str) -> str:
    """Return text as it is parsed: tidied, and with ordinary digits, dashes and quotes."""
    return _plain_punctuation(tidy(unicodedata.normalize("NFKC", _plain_punctuation(text))))


@lru_cache(maxsize=1024)
def with_signs(text: str) -> str:
    """Return plain text in which whatever was typed for a plus or a minus is one."""
    return re.sub("➕\ufe0f?", "+", _LIKE_MINUS.sub("-", plain(text)))


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return what two spellings of one name have in common."""
    if name.isascii() and name.isprintable():  # An import folds thousands of names, and most are this simple.
        return " ".join(name.lower().replace("`", "'").split())
    bare = _IGNORED_MARKS.sub("", unicodedata.normalize("NFD", plain(name).casefold()))
    return " ".join(_without_strokes(unicodedata.normalize("NFC", bare)).split())


def checked(what: Text, text: str, limit: int = limits.NAME) -> str:
    """Return a new name or label tidied, or refuse it as blank or too long.

    `what` is a sentence's subject: `pgettext("subject", "A label")`.
    """
    text = tidy(text)
    if len(text) > limit:
        raise Refusal(
            # Translators: {what} is a message with the context "subject", of any gender.
            _(
                "{what} can have {limit} characters at most; this one has {length:,}.",
                what=what,
                limit=limit,
                length=len(text),
            )
        )
    if not fold(text):
        # Translators: {what} is a message with the context "subject", of any gender.
        raise Refusal(_("{what} cannot be blank.", what=what))
    return text


def whole_number(typed: str) -> int | None:
    """Return the number in one of a form's boxes, or None if the box is empty."""
    if not (found := re.fullmatch(r"(?:([+-]?) ?(\d{1,9}))?", with_signs(typed))):
        raise Refusal(_("{typed} is not a whole number. Type one, like 3, or nothing.", typed=quoted(typed)))
    return int(found[1] + found[2]) if found[2] else None


def matches(typed: str, names: Iterable[str]) -> list[str]:
    """Return the names that `typed` may mean, by the closest reading that finds any.

    That is the whole name, else its beginning from any word on, else its words cut short (`gob 1`).
    """
    known = tuple(names)
    for reading in (_whole, _from_a_word, _cut_short) if fold(typed) else ():
        tried = None
        for spelling in (fold, _spelt_out):
            search = spelling(typed), _Spellings.of(known, spelling)
            if search != tried and (found := reading(*search)):
                return found
            tried = search
    return []


class _Spellings(NamedTuple):
    """Some names, prepared once because a list of 200 searches them 200 times."""

    keys: dict[str, str]
    words: dict[str, str]  # Each word has a space on either side.
    all_words: str

    @staticmethod
    @lru_cache(maxsize=32)
    def of(names: tuple[str, ...], spelling: Callable[[str], str]) -> "_Spellings":
        keys = {name: spelling(name) for name in names}
        words = {name: f" {' '.join(_WORD.findall(key))} " for name, key in keys.items()}
        return _Spellings(keys, words, "".join(words.values()))


@lru_cache(maxsize=4096)
def _spelt_out(name: str) -> str:
    return fold(_in_basic_letters(plain(name).casefold()))


def _whole(typed: str, known: _Spellings) -> list[str]:
    return [name for name, key in known.keys.items() if key == typed]


def _from_a_word(typed: str, known: _Spellings) -> list[str]:
    """Match from the start of any word. A match never ends inside a number: `Goblin 1` is not Goblin 10."""
    pattern = rf"(?<!\w){re.escape(typed)}(?!(?<=\d)\d)"
    return [name for name, key in known.keys.items() if typed in key and re.search(pattern, key)]


def _cut_short(typed: str, known: _Spellings) -> list[str]:
    """Match words that are cut short. A number never is, so `gob 1` cannot hit Goblin 10."""
    starts = [f" {word} " if word.isdecimal() else f" {word}" for word in _TYPED_WORD.findall(typed)]
    if not all(start in known.all_words for start in starts):
        return []
    rarest = min(starts, key=known.all_words.count)
    return [name for name, words in known.words.items() if rarest in words and _in_order(starts, words)]


def _in_order(starts: list[str], words: str) -> bool:
    place = -1
    return all((place := words.find(start, place + 1)) >= 0 for start in starts)


def pick(missing: Text, typed: str, names: Iterable[str], hint: Text = "") -> str:
    """Return the one name that `typed` means, or refuse with the candidates.

    `missing` is the sentence that says that nothing is so called.
    `hint` follows that sentence when there are no names at all.
    """
    known = list(names)
    if len(found := matches(typed, known)) == 1:
        return found[0]
    raise Refusal(why_unclear(missing, typed, known, hint))


def why_unclear(missing: Text, typed: str, names: Sequence[str], hint: Text) -> Text:
    """Return what `pick` says when `typed` means several names, or none."""
    if found := listed(matches(typed, names), "or"):
        return _("{typed} could be {names}. Type more of the name.", typed=quoted(typed), names=found)
    return joined(" ", missing, _("Choose from {names}.", names=listed(names, "or")) if names else hint)


def quoted(typed: str) -> Text:
    text = tidy(typed[: limits.LABEL])
    shown = f"{text[: limits.NAME]}…" if len(text) > limits.NAME else text
    # Translators: These are your language's quotation marks.
    return _("“{typed}”", typed=shown)


def listed(names: Sequence[Text], conjunction: Literal["and", "or"] = "and") -> Text:
    """Return the first dozen names as a list, which ends with a count of any others."""
    shown = list(names[:_CANDIDATES_SHOWN])
    if others := len(names) - len(shown):
        # Translators: This ends a list of names, as in "Ana, Ben and 3 more".
        shown.append(ngettext("{count} more", "{count} more", others))
    return messages.listed(shown, conjunction)
