"""Joining collections end to end."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wayprint.runtime.errors import InputError
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories.aspects import Aspect
from wayprint.trajectories.container import Trajectories
from wayprint.trajectories.recipe import Remark


def concatenate(parts: Sequence[Trajectories]) -> Trajectories:
    """The tracks of all the parts, in order. They must agree in their kind of position and their aspects."""
    first = parts[0]
    if len(parts) == 1:
        return first
    if len({(part.unit, *((a.name, a.kind) for a in part.aspects)) for part in parts}) > 1:
        raise InputError(
            "These tracks cannot be joined: they differ in their aspects, or some lie on the globe and some "
            "do not. Read them with the same columns."
        )

    def points(name: str, filler: Any) -> Any:
        arrays = [getattr(part, name) for part in parts]
        if all(array is None for array in arrays):
            return None
        pairs = zip(parts, arrays, strict=True)
        return np.concatenate([np.full(p.n_points, filler) if a is None else a for p, a in pairs])

    shared_columns = [name for name in first.columns if all(name in part.columns for part in parts)]
    return first.replace(
        offsets=offsets_of(np.concatenate([part.lengths for part in parts])),
        **{name: np.concatenate([getattr(p, name) for p in parts]) for name in ("ids", "labels", "groups")},
        **{name: points(name, np.nan) for name in ("x", "y", "times")},
        breaks=points("breaks", False),
        dated=any(part.dated for part in parts),
        aspects=tuple(_join_aspect(same) for same in zip(*(part.aspects for part in parts), strict=True)),
        columns={name: np.concatenate([part.columns[name] for part in parts]) for name in shared_columns},
        remarks=merge_remarks([remark for part in parts for remark in part.remarks]),
    )


def merge_remarks(remarks: Sequence[Remark]) -> tuple[Remark, ...]:
    """Add up the remarks of each kind, keeping the first place."""
    merged: dict[str, Remark] = {}
    for remark in remarks:
        earlier = merged.get(remark.what)
        merged[remark.what] = replace(earlier, count=earlier.count + remark.count) if earlier else remark
    return tuple(merged.values())


def _join_aspect(parts: Sequence[Aspect]) -> Aspect:
    categories = tuple(dict.fromkeys(category for part in parts for category in part.categories))
    values = np.concatenate([part.coded_as(categories) for part in parts])
    return replace(parts[0], values=values, categories=categories)
