"""How a track moves: steps, turns, speed and its derivatives, stops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features import kinematics
from wayprint.features.base import MeasuredFeatures, evenly_sampled, in_blocks, typical
from wayprint.features.words import Measure, spell
from wayprint.runtime.errors import InputError, check_count, notify
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Trajectories, as_trajectories
from wayprint.trajectories.container import some_of


def _quantile(noun: str, percent: int) -> str:
    if percent == 50:
        return f"has a median {noun} of {{}}"
    return f"keeps its {noun} below {{}} for {percent}% of its steps"


def _summaries(name: str, dimension: str, noun: str | None = None) -> list[Measure]:
    noun = noun or name
    return [
        Measure(f"mean_{name}", f"has a mean {noun} of {{}}", dimension),
        Measure(f"std_{name}", f"varies in {noun} by {{}}", dimension),
        *(Measure(f"{name}_q{p}", _quantile(noun, p), dimension) for p in kinematics.PERCENTS[:-1]),
        Measure(f"max_{name}", f"has a greatest {noun} of {{}}", dimension),
    ]


# In the order in which the kernels write them.
UNTIMED = [
    Measure("points", "has {} points", "number"),
    Measure("length", "travels {}", "length"),
    Measure("displacement", "ends {} from its start", "length"),
    Measure("straightness", "has a straightness of {}", "share"),
    Measure("reach", "gets at most {} from its start", "length"),
    Measure("gyration", "spreads {} around its centre", "length"),
    Measure("still_share", "stays in the same spot for {} of its steps", "share"),
    Measure("net_turn", "turns {} more to the left than to the right", "angle"),
    Measure("sharp_turn_rate", "turns sharply {}", "per_length"),
    Measure("reversal_share", "doubles back at {} of its turns", "share"),
    *_summaries("step", "length", "step length"),
    *_summaries("turn", "angle"),
]
TIMED = [
    Measure("duration", "lasts {}", "time"),
    Measure("overall_speed", "has an overall speed of {}", "speed"),
    Measure("moving_speed", "has a speed of {} between stops", "speed"),
    Measure("stop_share", "is stopped for {} of its time", "share"),
    Measure("stop_rate", "stops {}", "per_length"),
    Measure("mean_stop", "stops for {} at a time", "time"),
    Measure("longest_stop", "stops for at most {}", "time"),
    Measure("surge_rate", "changes speed abruptly {}", "per_length"),
    Measure("speeding_up_share", "speeds up in {} of its steps", "share"),
    Measure("unsteadiness", "changes speed by {} of its cruising speed from step to step", "share"),
    *_summaries("interval", "time", "sampling interval"),
    *_summaries("speed", "speed"),
    *_summaries("acceleration", "acceleration"),
    *_summaries("jerk", "jerk"),
    *_summaries("turn_rate", "turn_rate", "rate of turning"),
]
_NAMES = [measure.name for measure in UNTIMED + TIMED]
_PHYSICAL = [_NAMES.index(f"mean_{name}") for name in ("step", "speed", "acceleration", "jerk")]


@stored("features.MotionFeatures")
class MotionFeatures(MeasuredFeatures):
    """Summaries of how each track moves, wherever it lies and whichever way it points.

    Lengths are metres on the globe and the user's unit on a plane; times are seconds, and angles degrees.
    Speed belongs to the middle of a step's time; acceleration is its difference quotient, and jerk that of
    acceleration, both as absolute values. A step across a pause in the recording is not travel, and one
    that takes no time is merged with the next. A track is stopped below 15% of the speed under which it
    keeps for 85% of its steps.

    What a track is too short to have is 0. Fitted on tracks without times, it gives only the columns
    that need none; otherwise those columns are NaN for a track without times.

    Parameters
    ----------
    stride : int
        Above 1, measure between points this many usual intervals apart (or this many points, without
        times), which sees past noise in the positions. Names then end in ``_x4`` or the like.
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> from wayprint import Trajectories
    >>> walk = Trajectories.from_arrays([[(0, 0), (3, 4), (9, 12)]], times=[[0, 5, 10]])
    >>> motion = MotionFeatures().fit(walk)
    >>> row = dict(zip(motion.get_feature_names_out(), motion.transform(walk)[0].tolist()))
    >>> row["length"], row["mean_speed"], row["mean_acceleration"]
    (15.0, 1.5, 0.2)
    """

    interval_: float

    def __init__(self, stride: int = 1, n_jobs: int | None = None) -> None:
        self.stride = stride
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        tracks.coordinates  # noqa: B018 (refuses tracks without positions)
        self.interval_ = 0.0
        if check_count("stride", self.stride) > 1 and self.schema_.timed:
            sample: Any = evenly_sampled(tracks, 1_000_000)
            usual = typical(np.delete(np.diff(sample.times), sample.offsets[1:-1] - 1), otherwise=0.0)
            # Half an interval short, so that jitter in the clock does not skip a point more.
            self.interval_ = (self.stride - 0.5) * usual

    def _transform(self, tracks: Trajectories) -> NDArray[np.float64]:
        if self.schema_.timed and (missing := ~tracks.timed).any():
            notify(
                "no_times", f"No times in {some_of(tracks, missing)}, so speeds and stops are missing there."
            )
        return self.measure(tracks)

    def measure(self, tracks: Trajectories) -> NDArray[np.float64]:
        """``transform``, for a caller that tells the user of missing times itself."""
        return _measure(tracks, self.n_jobs, self.schema_.timed, int(self.stride), self.interval_)

    def _list_measures(self) -> list[Measure]:
        measures = UNTIMED + TIMED if self.schema_.timed else UNTIMED
        if self.stride == 1:
            return measures
        usual = self.interval_ * self.stride / (self.stride - 0.5)
        every = spell(usual, "time", False) if usual else f"{self.stride} points"
        return [
            Measure(f"{n}_x{self.stride}", f"{phrase} (seen every {every})", d) for n, phrase, d in measures
        ]

    def check_state(self) -> None:
        super().check_state()
        expect(type(self.stride) is int and 1 <= self.stride < 2**62, "stride of motion features")
        expect(isinstance(self.interval_, float) and self.interval_ >= 0, "interval of motion features")


def physical_features(tracks: Any, n_jobs: int | None = None) -> NDArray[np.float64]:
    """The landmark paper's four, as real derivatives: mean step, speed, acceleration and jerk.

    The last three are NaN for a track without times. If no track has times, that is an error.
    """
    tracks = as_trajectories(tracks)
    if tracks.times is None:
        raise InputError(
            "Speed, acceleration and jerk need times, and the tracks have none. Name the column with --time, "
            "or leave motion out."
        )
    return _measure(tracks, n_jobs, timed=True)[:, _PHYSICAL]


def _measure(
    tracks: Trajectories, n_jobs: int | None, timed: bool, stride: int = 1, interval: float = 0.0
) -> NDArray[np.float64]:
    settings = {"timed": timed, "stride": stride, "interval": interval}
    return np.vstack(
        in_blocks(kinematics.measure, tracks, task="Measuring motion", n_jobs=n_jobs, **settings)
    )
