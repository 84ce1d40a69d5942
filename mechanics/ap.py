"""Action Points: a pool, everything that can happen to one, and the rules that decide how."""

from dataclasses import dataclass, replace
from typing import Literal

from mechanics import limits
from mechanics.errors import Refusal
from mechanics.messages import _, pgettext

WoundsRule = Literal["session", "turn"]
KoRule = Literal["empty", "wounds"]
OverspendRule = Literal["forgive", "debt"]


@dataclass(frozen=True)
class Rules:
    evade_cap: int = 1
    evade_cost: int = 0  # Each die Evaded costs this many AP.
    wounds: WoundsRule = "session"
    ko: KoRule = "empty"
    overspend: OverspendRule = "forgive"

    def __post_init__(self) -> None:
        limits.within("evade_cap", self.evade_cap, 0, limits.EVADE_CAP)
        limits.within("evade_cost", self.evade_cost, 0, limits.AP)


@dataclass(frozen=True, slots=True)
class Pool:
    ap: int
    maximum: int
    wounds: int = 0  # Wounds are damage that has not been healed.
    ko: bool = False
    debt: int = 0  # A debt comes off the next refill.

    @property
    def spent(self) -> bool:
        return self.ap == 0 and not self.ko

    @property
    def sound(self) -> bool:
        """Return whether the pool is within the bounds that every pool must keep at all times."""
        fits = 0 <= self.ap <= self.maximum - self.wounds <= self.maximum <= limits.AP
        return fits and not (self.ko and self.ap) and 0 <= self.debt <= limits.AP

    def paid(self, amount: int) -> "Pool":
        """Return the pool after a price that is known beforehand, and that it can afford."""
        return Pool(self.ap - amount, self.maximum, self.wounds, self.ko, self.debt)

    def charged(self, cost: int, rules: Rules) -> "Pool":
        """Return the pool after an action. The cost is known only after the roll, so the pool stops at 0."""
        owed = max(cost - self.ap, 0) if rules.overspend == "debt" else 0
        return Pool(
            max(self.ap - cost, 0), self.maximum, self.wounds, self.ko, min(self.debt + owed, limits.AP)
        )

    def gained(self, amount: int) -> "Pool":
        return set_to(self, min(self.ap + amount, self.maximum))

    def damaged(self, amount: int, rules: Rules) -> "Pool":
        if not amount:
            return self
        wounds = min(self.wounds + amount, self.maximum)
        ko = amount >= self.ap if rules.ko == "empty" else wounds == self.maximum
        return Pool(max(self.ap - amount, 0), self.maximum, wounds, ko or self.ko, self.debt)

    def felled(self) -> "Pool":
        return replace(self, ap=0, ko=True)

    def healed(self, amount: int) -> "Pool":
        """Give back damage taken, but never AP that were merely spent. Any healing revives."""
        given = min(amount, self.wounds)
        return replace(self, ap=self.ap + given, wounds=self.wounds - given, ko=self.ko and not given)

    def refreshed(self, rules: Rules) -> "Pool":
        if self.ko:
            return self
        wounds = self.wounds if rules.wounds == "session" else 0
        owed = self.debt if rules.overspend == "debt" else 0
        return Pool(max(self.maximum - wounds - owed, 0), self.maximum, wounds)

    def restored(self) -> "Pool":
        return Pool(self.maximum, self.maximum)


@dataclass(frozen=True, slots=True)
class VaguePool(Pool):
    """What may be known of a pool whose numbers are secret. Its own numbers only stand for its state."""

    @classmethod
    def of(cls, pool: Pool) -> "VaguePool":
        wounds = 0 if not pool.wounds else 2 if 2 * pool.wounds >= pool.maximum else 1
        return cls(4 - wounds, 4, wounds) if pool.ap else cls(0, 4, 0, pool.ko)


def for_odds(pool: Pool | None) -> Pool | None:
    """Return the pool to work odds out against. One that is secret counts as too large to fall."""
    return Pool(limits.AP, limits.AP) if isinstance(pool, VaguePool) else pool


def set_to(pool: Pool | None, amount: int, maximum: int | None = None) -> Pool:
    """Return a pool set by hand. Raising it revives, and heals the wounds that it passes."""
    limits.within(pgettext("subject", "AP"), amount, 0, limits.AP)
    if maximum is None:
        maximum = max(amount, pool.maximum if pool else 0)
    if amount > limits.within(pgettext("subject", "The maximum"), maximum, 0, limits.AP):
        raise Refusal(
            _(
                "{amount} AP is more than the maximum of {maximum}. Raise max, or leave it out.",
                amount=amount,
                maximum=maximum,
            )
        )
    if pool is None:
        return Pool(amount, maximum)
    return Pool(amount, maximum, min(pool.wounds, maximum - amount), pool.ko and amount == 0, pool.debt)
