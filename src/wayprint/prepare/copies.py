"""Noisy copies of tracks, as in the Simulated Car-Bus set of *Classifying Spatial Trajectories*."""

from collections.abc import Mapping

import numpy as np

from wayprint.prepare.editing import recorded, with_source_groups
from wayprint.prepare.quantities import Quantity, measure_in
from wayprint.prepare.resampling import MOST_POINTS
from wayprint.runtime.errors import InputError, check_choice, check_count
from wayprint.runtime.offsets import offsets_of, positions_in
from wayprint.trajectories import Trajectories, geometry


def add_noisy_copies(
    tracks: Trajectories, copies: int | Mapping[str, int], offset: Quantity, drift: Quantity, seed: int = 0
) -> Trajectories:
    """Follow each track with copies of it, each displaced by a random walk.

    A copy keeps the id and group of its source, or takes the id as its group, so that a split by group does
    not test on what it trained on. ``columns["copy"]`` is 0 for an original. A model does not repeat this.

    Parameters
    ----------
    copies : int, or a mapping from label to int
    offset, drift : distance
        The standard deviations, on each axis, of the walk's start and of its steps from point to point.
        The paper has 0.001 and 0.0001 degrees: about ``"110m"`` and ``"11m"``.
    seed : int

    Examples
    --------
    >>> ride = Trajectories.from_arrays([[(0, 0), (9, 0)]], ids=["a"])
    >>> add_noisy_copies(ride, 2, offset=1, drift=0.1).groups.tolist()
    ['a', 'a', 'a']
    """
    offset = measure_in(tracks, "offset", offset, "distance", zero=True)
    drift = measure_in(tracks, "drift", drift, "distance", zero=True)
    seed = check_count("seed", seed, least=0)
    if isinstance(copies, Mapping):
        classes = sorted(set(tracks.labels[tracks.labelled]))
        copies = {
            check_choice("A label in copies", label, classes): check_count("copies", count, least=0)
            for label, count in copies.items()
        }
        counts = [copies.get(label, 0) + 1 for label in tracks.labels]
    else:
        copies = check_count("copies", copies, least=0)
        counts = [copies + 1] * len(tracks)
    total = sum(count * length for count, length in zip(counts, tracks.lengths.tolist(), strict=True))
    if total > max(MOST_POINTS, tracks.n_points):
        raise InputError(
            f"The copies would have {total:,} points, and the limit is {MOST_POINTS:,}. Ask for fewer."
        )

    sources = np.repeat(np.arange(len(tracks)), counts)
    result = with_source_groups(tracks)[sources]
    number = positions_in(offsets_of(counts))
    places = np.column_stack(result.coordinates)
    for track in np.flatnonzero(number):
        # Seeded by the track itself, so that its copies do not depend on the tracks around it.
        digest = int.from_bytes(tracks.fingerprints[sources[track]])
        steps = np.random.default_rng([seed, number[track], digest]).normal(size=(result.lengths[track], 2))
        steps[0] *= offset
        steps[1:] *= drift
        own = slice(*result.offsets[track : track + 2])
        places[own] = geometry.displaced(places[own], steps.cumsum(axis=0), tracks.geographic)
    result = result.replace(x=places[:, 0], y=places[:, 1], columns={**result.columns, "copy": number})
    return recorded(result, "add_noisy_copies", copies=copies, offset=offset, drift=drift, seed=seed)
