"""Whether one number or one column predicts the label nearly as well as the model does."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.tree import DecisionTreeClassifier

from wayprint.evaluation.protocol import Protocol
from wayprint.evaluation.results import Result
from wayprint.runtime.errors import Notice
from wayprint.trajectories import Aspect, Trajectories
from wayprint.validation.scores import margin_of_error

# "Nearly as well" is this share of the model's lead over the majority baseline.
NEARLY = 0.8
_MOST_SPLITS = 10
_MOST_LEAVES = 1000

Guess = Callable[[NDArray[np.int64], NDArray[np.int64]], NDArray[np.int64]]


def shortcuts(protocol: Protocol, best: Result, baseline: Result) -> Iterator[Notice]:
    splits = protocol.splits[:_MOST_SPLITS]
    tested = np.concatenate([test for _, test in splits])
    model, majority = (result.predictions.right[: len(tested)] for result in (best, baseline))
    for code, what, advice, guess in _suspects(protocol.tracks, protocol.codes):
        right = np.concatenate([guess(train, test) for train, test in splits]) == protocol.codes[tested]
        lead = right - majority
        if lead.mean() > max(
            margin_of_error(lead, protocol.units[tested]), NEARLY * (model - majority).mean()
        ):
            scores = f"{right.mean():.1%}, against {best.accuracy:.1%} for {best.method}"
            yield Notice(code, f"{what} alone scores {scores}. {advice}")


def _suspects(tracks: Trajectories, codes: NDArray[np.int64]) -> Iterator[tuple[str, str, str, Guess]]:
    if tracks.times is not None:
        yield (
            "sampling_interval",
            "The time between fixes",
            "The model may be recognising the logger. Try --resample, or --no-time, and compare.",
            partial(_by_numbers, _median_intervals(tracks, tracks.times)[:, None], codes),
        )
    yield (
        "point_count",
        "The number of points",
        "The model may be recognising how tracks were cut. Try --split-window, and compare.",
        partial(_by_numbers, tracks.lengths[:, None], codes),
    )
    for aspect in tracks.aspects:
        if aspect.kind in ("nominal", "weekday"):
            guess = partial(_by_values, _value_counts(tracks, aspect), codes)
        else:
            guess = partial(_by_numbers, _summaries(tracks, aspect), codes)
        advice = "If it gives the label away, or will be unknown for new tracks, leave out its --aspect."
        yield "single_aspect", f"The column {aspect.name!r}", advice, guess


def _median_intervals(tracks: Trajectories, times: NDArray[np.float64]) -> NDArray[np.float64]:
    steps = (np.diff(track) for track in np.split(times, tracks.offsets[1:-1]))
    return np.array([np.sort(step)[len(step) // 2] if len(step) else np.nan for step in steps])


def _summaries(tracks: Trajectories, aspect: Aspect) -> NDArray[np.float64]:
    starts, known = tracks.offsets[:-1], ~np.isnan(aspect.values)
    with np.errstate(invalid="ignore"):
        means = np.add.reduceat(np.where(known, aspect.values, 0), starts) / np.add.reduceat(known, starts)
    return np.c_[np.fmin.reduceat(aspect.values, starts), means, np.fmax.reduceat(aspect.values, starts)]


def _value_counts(tracks: Trajectories, aspect: Aspect) -> Any:
    values = np.nan_to_num(aspect.values, nan=-1).astype(np.int64) + 1  # being missing is a value too
    return csr_array((np.ones(len(values)), (tracks.per_point(np.arange(len(tracks))), values))).sqrt()


def _by_numbers(numbers: Any, codes: NDArray[np.int64], train: Any, test: Any) -> NDArray[np.int64]:
    """Predict by a few thresholds. Ranks keep large and tiny numbers apart in the tree's float32."""
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in numbers.T])
    leaves = min(2 * codes.max() + 4, _MOST_LEAVES)
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves, min_samples_leaf=2, random_state=0)
    # scikit-learn warns that many small classes look like a regression.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return tree.fit(ranks[train], codes[train]).predict(ranks[test])


def _by_values(counts: Any, codes: NDArray[np.int64], train: Any, test: Any) -> NDArray[np.int64]:
    """Let each value vote for the classes that it was seen in."""
    classes = csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))
    seen = counts[train].T @ classes[train]
    shares = diags_array(1 / np.maximum(seen.sum(axis=1), 1)) @ seen
    return (counts[test] @ shares.power(2)).argmax(axis=1)
