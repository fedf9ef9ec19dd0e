"""Turns of phrase that all kinds of evidence share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wayprint.trajectories import geometry


def class_names(classes: Iterable[Any]) -> list[str]:
    """The labels as they stand in a sentence, where a number or a lone letter would be misread."""
    labels = map(str, classes)
    return [f"class {n}" if len(n) < 2 or not any(c.isalpha() for c in n) else n for n in labels]


def the_rest(names: list[str], code: int) -> str:
    """All classes but one."""
    return names[1 - code] if len(names) == 2 else "the other classes"


def as_they_do(shares: Iterable[float], names: Iterable[str], link: str = "as") -> str:
    """ "as 91% of bus and 8% of car do"."""
    both = zip(shares, names, strict=False)
    return f"{link} {' and '.join(f'{percent(share)} of {name}' for share, name in both)} do"


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def typically(claim: str) -> str:
    return f"is typically {claim[3:]}" if claim.startswith("is ") else f"typically {claim}"


def numbered(start: int, stop: int) -> str:
    """A slice of points, counted from 1."""
    return f"point {stop}" if stop - start == 1 else f"points {start + 1} to {stop}"


def matching(start: int, stop: int, what: str) -> str:
    """ "points 4 to 5 match: ..."."""
    return f"{numbered(start, stop)} {'matches' if stop - start == 1 else 'match'}: {what}"


def run_around(inside: Any, at: int) -> tuple[int, int]:
    """The slice of consecutive true values that holds a position."""
    gaps = np.flatnonzero(~inside)
    after = int(np.searchsorted(gaps, at))
    return int(gaps[after - 1]) + 1 if after else 0, int(gaps[after]) if after < len(gaps) else len(inside)


def in_space(places: Any, geographic: bool) -> Any:
    """(n, 2) coordinates as rows between which straight distances hold."""
    return np.column_stack(geometry.to_space(places[:, 0], places[:, 1], geographic))
