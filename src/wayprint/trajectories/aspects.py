"""Aspects: what is known of each point besides its position and time."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.errors import InputError, check_choice
from wayprint.runtime.state import expect, stored

KINDS = ("numeric", "nominal", "weekday", "clock")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MINUTES_A_DAY = 1440


def frozen(values: Any, dtype: Any) -> NDArray[Any]:
    """A contiguous, read-only view. Numba compiles once for each kind of array, so all are of this kind."""
    view = np.ascontiguousarray(values, dtype=dtype).view()
    view.flags.writeable = False
    return view


@lru_cache(maxsize=32)
def _positions(categories: tuple[str, ...]) -> dict[str, int]:
    return {category: code for code, category in enumerate(categories)}


@stored("trajectories.Aspect")
@dataclass(frozen=True, eq=False)
class Aspect:
    """One column of point values, as float64 with NaN where a value is missing.

    ``numeric`` holds the numbers, ``nominal`` positions in ``categories``, ``weekday`` 0 (Monday) to 6,
    and ``clock`` minutes after midnight. Nominal codes mean nothing outside their own collection:
    compare across collections with :meth:`coded_as`.
    """

    name: str
    kind: str
    values: NDArray[np.float64]
    categories: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice(f"The kind of aspect {self.name!r}", self.kind, KINDS)
        object.__setattr__(self, "values", frozen(self.values, np.float64))

    def __reduce__(self) -> tuple[Any, ...]:
        return Aspect, (self.name, self.kind, self.values, self.categories)

    def take(self, points: Any) -> Aspect:
        """The aspect at these points."""
        return replace(self, values=self.values[points])

    def coded_as(self, categories: tuple[str, ...]) -> NDArray[np.float64]:
        """Nominal values as positions in other categories: -1 where they lack the value, NaN if missing."""
        if categories == self.categories:
            return self.values
        if self.kind != "nominal":
            raise InputError(
                f"The aspect {self.name!r} is {self.kind} here, but the model learned it as nominal. Read "
                "the tracks with like=model."
            )
        codes, position = np.nan_to_num(self.values, nan=-1).astype(np.int64), _positions(categories)
        table, used = np.full(len(self.categories) + 1, np.nan), np.zeros(len(self.categories) + 1, bool)
        used[codes] = True
        present = np.flatnonzero(used[:-1]).tolist()
        table[present] = [position.get(self.categories[code], -1) for code in present]
        return table[codes]

    def spell(self, value: float) -> str:
        """One value as a person would write it."""
        if np.isnan(value):
            return "missing"
        if self.kind == "clock":
            return "{:02}:{:02}".format(*divmod(round(value) % MINUTES_A_DAY, 60))
        if self.kind == "numeric":
            return f"{value:g}"
        return (WEEKDAYS if self.kind == "weekday" else self.categories)[int(value)]

    def check_state(self) -> None:
        known = self.values[~np.isnan(self.values)]
        end = {"nominal": len(self.categories), "weekday": len(WEEKDAYS)}.get(self.kind)
        expect(end is None or ((known >= 0) & (known < end)).all(), f"values of aspect {self.name!r}")
