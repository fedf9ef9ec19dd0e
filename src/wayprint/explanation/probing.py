"""The tokens that mark each class.

A tally keeps only hashes of its tokens. They are put into words by trying points until the hashes match:
those of the training tracks if the caller has them, and otherwise made-up ones.
"""

import math
from collections.abc import Iterator

import numpy as np

from wayprint.auto.tallies import Tally
from wayprint.explanation.phrases import as_they_do, the_rest
from wayprint.explanation.results import Evidence
from wayprint.explanation.tokens import cell_width, title, token_in_words, too_wide
from wayprint.features.traits import Trait, Visits
from wayprint.learners.base import Floats
from wayprint.trajectories import Aspect, Trajectories, geometry
from wayprint.trajectories.estimators import Schema

_SIDE = 256
_MOST_PROBES = _SIDE**2
_LEAST_MARGIN = 0.15


def probes(tally: Tally, traits: list[Trait], schema: Schema) -> Visits | None:
    """Tracks that end in each token of a view, if it is made of places and aspects and has few enough."""
    parts = [(traits[k], lag) for k, lag in tally.view]
    if any(trait.source not in ("place", "aspect") for trait, _ in parts):
        return None
    values = [_samples(trait, schema.geographic) for trait, _ in parts]
    count, length = math.prod(map(len, values)), 1 + max(lag for _, lag in parts)
    if not 0 < count <= max(_MOST_PROBES, len(values[0])):
        return None
    places, aspects = np.zeros((count, length, 2)), dict[str, tuple[Floats, tuple[str, ...]]]()
    choices = np.unravel_index(np.arange(count), [len(v) for v in values])
    for (trait, lag), samples, chosen in zip(parts, values, choices, strict=True):
        if trait.source == "place":
            places[:, -1 - lag] = samples[chosen]
        else:
            series, _ = aspects.setdefault(trait.aspect, (np.full((count, length), np.nan), trait.categories))
            series[:, -1 - lag] = samples[chosen]
    nothing = np.full(count, None)
    tracks = Trajectories(
        np.arange(count + 1) * length,
        ids=nothing,
        labels=nothing,
        groups=nothing,
        x=places[..., 0].ravel(),
        y=places[..., 1].ravel(),
        geographic=schema.geographic,
        aspects=tuple(Aspect(n, schema.aspects[n], v.ravel(), kinds) for n, (v, kinds) in aspects.items()),
    )
    return Visits(tracks, traits, length)


def _samples(trait: Trait, geographic: bool) -> Floats:
    """A value of each of a trait's kinds. Places are a grid around the middle of the training tracks."""
    if trait.categories:
        return np.arange(len(trait.categories), dtype=np.float64)
    if trait.source == "aspect":
        # The one value between two such edges is not stored, so it could not be named.
        exact = trait.width or not len(trait.edges)
        return np.empty(0) if exact else np.r_[trait.edges[0] - 1, trait.edges]
    steps = (np.indices((_SIDE, _SIDE)).reshape(2, -1).T - _SIDE // 2 + 0.5) * trait.width
    if not geographic:
        return trait.edges + steps
    directions = np.array(geometry.east_north(*geometry.from_space(tuple(trait.edges))))
    # On the globe cells are cubes, which the surface cuts into smaller pieces.
    return np.column_stack(geometry.from_space(tuple((trait.edges + 0.6 * steps @ directions).T)))


def marks(tally: Tally, visits: Visits, names: list[str], most: int) -> Iterator[tuple[int, Evidence]]:
    """For each class, the tokens among the visits that it holds most beyond the mean of the other classes.

    That margin is their weight.
    """
    if too_wide(cell_width(tally.view, visits.traits), visits):
        return
    keys = visits.keys(tally.view)
    whole = np.flatnonzero(visits.ordinals >= max(lag for _, lag in tally.view))
    order = whole[np.argsort(keys[whole], kind="stable")]
    first, after = (np.searchsorted(keys[order], tally.keys, side) for side in ("left", "right"))
    tokens = np.repeat(np.arange(len(tally.keys)), np.diff(tally.starts))
    shares = tally.percents / 100
    others = (np.bincount(tokens, shares)[tokens] - shares) / (len(names) - 1)
    margins = np.where((after > first)[tokens], shares - others, 0)

    def word(entry: int) -> Evidence:
        token, code = tokens[entry], int(tally.classes[entry])
        said = token_in_words(tally.view, visits, order[(first[token] + after[token]) // 2])
        rest = the_rest(names, code)
        verb = "passes" if cell_width(tally.view, visits.traits) else "has"
        said["text"] = (
            f"{verb} {said['text']}, {as_they_do((shares[entry], others[entry]), (names[code], rest))}"
        )
        name = title(tally.view, visits.traits, visits.tracks.geographic)
        return Evidence(**said, weight=float(margins[entry]), features=(name,))

    entries = np.flatnonzero(margins >= _LEAST_MARGIN)
    entries = entries[np.lexsort((-margins[entries], tally.classes[entries]))]
    classes = tally.classes[entries]
    for entry in entries[np.arange(len(entries)) - np.searchsorted(classes, classes) < most].tolist():
        yield int(tally.classes[entry]), word(entry)
