"""Fitting features to input that arrives in batches, as if it had been read whole."""

import pickle
import tempfile
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from wayprint.runtime.blocks import report_progress
from wayprint.trajectories.container import Trajectories
from wayprint.trajectories.estimators import TrackFeatures, learning_stride
from wayprint.trajectories.joining import concatenate


def fitting(families: Collection[TrackFeatures], batches: Iterable[Trajectories]) -> Iterator[Trajectories]:
    """Fit each family to all the batches together, then yield the batches again.

    They wait in a temporary file, so that memory holds only the sample that ``fit`` would take.
    """
    rest = iter(batches)
    first, second = next(rest), next(rest, None)
    if second is None:
        for family in families:
            family.fit(first)
        yield first
        return
    with tempfile.TemporaryFile() as file:
        starts, tracks, points = [], 0, 0
        for batch in chain([first, second], rest):
            pickle.dump(batch, file, protocol=5)
            starts.append(tracks)
            tracks, points = tracks + len(batch), points + batch.n_points

        def every(stride: int) -> Iterator[Trajectories]:
            file.seek(0)
            for done, start in enumerate(starts):
                report_progress("Working through the tracks", done, len(starts))
                yield pickle.load(file)[-start % stride :: stride]
            report_progress("Working through the tracks", len(starts), len(starts))

        whole = any(family.learns_from_labels for family in families)
        sample = concatenate(list(every(1 if whole else learning_stride(points))))
        for family in families:
            family.fit(sample)
        del sample
        yield from every(1)
