"""Every stated limit on what people type and store."""

from mechanics.errors import Refusal
from mechanics.messages import Text, _

ART = 50
TRAIT = 99
ATTRIBUTE = 9_999
AP = 9_999
EVADE_CAP = 20

NAME = 50
LABEL = 200
EXPRESSION = 300

CHARACTERS = 200  # So many may be in play at once.
AWAY = 2_000
ATTRIBUTES = 50
SAVED_ROLLS = 50
GMS = 50
CONDITIONS = 10
MODIFIER = 99
TURNS = 99
CLOCKS = 25
CLOCK_SIZE = 99

DICE = 1_000
EFFORT = 16_000  # One card's rolls share this. It allows 200 characters at Art 50, with two modifiers.
SIDES = 10_000
BRACKETS = 20
REPEATS = 20
TOTAL = 10**12  # A spreadsheet or a JSON reader keeps whole numbers exact only up to 2**53.

QUOTA = 100 * 2**20  # A table's log may have this many bytes, unless the host sets another quota.
UPLOAD_BYTES = 10 * 2**20
UNPACKED_BYTES = 64 * 2**20


def within(what: Text, value: int, low: int, high: int) -> int:
    """Return the value, or refuse it. `what` is a sentence's subject: `pgettext("subject", "The Art")`."""
    if not low <= value <= high:
        raise Refusal(
            # Translators: {what} is a name, or a singular noun with the context "subject", of any gender.
            _(
                "{what} must be from {low:,} to {high:,}, not {value:,}.",
                what=what,
                low=low,
                high=high,
                value=value,
            )
        )
    return value
