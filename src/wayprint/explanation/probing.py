"""The tokens that mark each class.

A tally keeps only hashes of its tokens. They are put into words by trying points until the hashes match:
those of the training tracks if the caller has them, and otherwise made-up ones.
"""

import math
from collections.abc import Iterator

import numpy as np

from wayprint.auto.tallies import Tally
from wayprint.explanation.attribution import Indices
from wayprint.explanation.phrases import as_they_do, the_rest
from wayprint.explanation.results import Evidence
from wayprint.explanation.tokens import cell_width, title, token_in_words, too_wide
from wayprint.features.traits import Trait, Visits
from wayprint.learners.base import Floats
from wayprint.trajectories import Aspect, Trajectories, geometry
from wayprint.trajectories.estimators import Schema

_MOST_PROBES, _NARROWEST_GRID = 2**16, 32
_LEAST_MARGIN = 0.15


class _Probes(Visits):
    """Visits whose speeds, headings and the like are given, not measured."""

    given: dict[tuple[str, str], Floats]

    def values(self, source: str, aspect: str = "") -> Floats:
        return self.given[source, aspect].ravel()


def probes(tally: Tally, traits: list[Trait], schema: Schema) -> Visits | None:
    """Tracks that end in each token of a view, if it has few enough."""
    parts = [(traits[k], lag) for k, lag in tally.view]
    samples = {k: _kinds(trait) for k, (trait, _) in enumerate(parts) if trait.source != "place"}
    count = math.prod(map(len, samples.values()))
    if not 0 < count <= (_MOST_PROBES if len(parts) > 1 else math.inf):
        return None
    for k in set(range(len(parts))) - samples.keys():
        if (side := math.isqrt(_MOST_PROBES // count)) < _NARROWEST_GRID:
            return None
        samples[k], count = _grid(parts[k][0], side, schema.geographic), count * side**2

    length = 1 + max(lag for _, lag in parts)
    places, given = np.zeros((count, length, 2)), dict[tuple[str, str], Floats]()
    choices = np.unravel_index(np.arange(count), [len(values) for values in samples.values()])
    for (k, values), chosen in zip(samples.items(), choices, strict=True):
        trait, lag = parts[k]
        series = places if values.ndim == 2 else given.setdefault(trait.subject, np.zeros((count, length)))
        series[:, -1 - lag] = values[chosen]
    aspects = {trait.aspect: trait for trait, _ in parts if trait.source == "aspect"}
    nothing = np.full(count, None)
    tracks = Trajectories(
        np.arange(count + 1) * length,
        ids=nothing,
        labels=nothing,
        groups=nothing,
        x=places[..., 0].ravel(),
        y=places[..., 1].ravel(),
        geographic=schema.geographic,
        aspects=tuple(
            Aspect(name, schema.aspects[name], given[trait.subject].ravel(), trait.categories)
            for name, trait in aspects.items()
        ),
    )
    visits = _Probes(tracks, traits, length)
    visits.given = given
    return visits


def _kinds(trait: Trait) -> Floats:
    """A value of each of a trait's kinds."""
    if trait.categories:
        return np.arange(len(trait.categories), dtype=np.float64)
    if trait.width or not len(trait.edges):  # each kind is one value, which is not stored
        return np.empty(0)
    return np.r_[trait.edges[0] - 1, trait.edges]


def _grid(trait: Trait, side: int, geographic: bool) -> Floats:
    """A place in each cell around the middle of the training tracks."""
    steps = (np.indices((side, side)).reshape(2, -1).T - side // 2 + 0.5) * trait.width
    if not geographic:
        return trait.edges + steps
    directions = np.array(geometry.east_north(*geometry.from_space(tuple(trait.edges))))
    # On the globe cells are cubes, which the surface cuts into smaller pieces.
    return np.column_stack(geometry.from_space(tuple((trait.edges + 0.6 * steps @ directions).T)))


def _tokens(tally: Tally) -> Indices:
    return np.repeat(np.arange(len(tally.keys)), np.diff(tally.starts))


def margins(tally: Tally, n_classes: int) -> Floats:
    """For each entry, how much more of its class holds the token than of the other classes on average."""
    tokens = _tokens(tally)
    others = (np.bincount(tokens, tally.percents)[tokens] - tally.percents) / (n_classes - 1)
    return tally.percents / 100 - others / 100


def marks(tally: Tally, visits: Visits, names: list[str], most: int) -> Iterator[tuple[int, Evidence]]:
    """For each class, the tokens among the visits that it holds most beyond the mean of the other classes.

    That margin is their weight.
    """
    if too_wide(cell_width(tally.view, visits.traits), visits.tracks.geographic):
        return
    keys = visits.keys(tally.view)
    whole = np.flatnonzero(visits.ordinals >= max(lag for _, lag in tally.view))
    order = whole[np.argsort(keys[whole], kind="stable")]
    first, after = (np.searchsorted(keys[order], tally.keys, side) for side in ("left", "right"))
    tokens, shares = _tokens(tally), tally.percents / 100
    found = np.where((after > first)[tokens], margins(tally, len(names)), 0)

    def word(entry: int) -> Evidence:
        token, code = tokens[entry], int(tally.classes[entry])
        said = token_in_words(tally.view, visits, order[(first[token] + after[token]) // 2])
        rest = the_rest(names, code)
        verb = "passes" if cell_width(tally.view, visits.traits) else "has"
        held = as_they_do((shares[entry], shares[entry] - found[entry]), (names[code], rest))
        said["text"] = f"{verb} {said['text']}, {held}"
        name = title(tally.view, visits.traits, visits.tracks.geographic)
        return Evidence(**said, weight=float(found[entry]), features=(name,))

    entries = np.flatnonzero(found >= _LEAST_MARGIN)
    entries = entries[np.lexsort((-found[entries], tally.classes[entries]))]
    classes = tally.classes[entries]
    for entry in entries[np.arange(len(entries)) - np.searchsorted(classes, classes) < most].tolist():
        yield int(tally.classes[entry]), word(entry)
