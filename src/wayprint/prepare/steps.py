"""Preparation as data: from options to steps, and from steps to prepared tracks."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from wayprint.prepare.cleaning import drop_speed_outliers, drop_stationary, filter_by_length
from wayprint.prepare.quantities import is_duration, measure, unit_of
from wayprint.prepare.resampling import resample_by_distance, resample_by_time
from wayprint.prepare.splitting import split_at_gaps, split_into_windows
from wayprint.runtime.errors import InputError, check_choice, check_count
from wayprint.trajectories import Trajectories
from wayprint.trajectories.recipe import NOT_REPEATED

MOST_STEPS = 100

_FUNCTIONS: dict[str, Callable[..., Trajectories]] = {
    function.__name__: function
    for function in (
        drop_speed_outliers,
        drop_stationary,
        split_at_gaps,
        split_into_windows,
        resample_by_time,
        resample_by_distance,
        filter_by_length,
    )
}

# Each option's step, argument and kind of value, in the order in which the steps are taken.
_OPTIONS = {
    "max_speed": ("drop_speed_outliers", "max_speed", "speed"),
    "drop_stationary": ("drop_stationary", "within", "distance"),
    "split_gap": ("split_at_gaps", "gap", "duration"),
    "split_window": ("split_into_windows", "window", "duration"),
    "resample": ("resample_by_time", "interval", "duration"),
    "min_points": ("filter_by_length", "min_points", "count"),
    "max_points": ("filter_by_length", "max_points", "count"),
    "min_distance": ("filter_by_length", "min_distance", "distance"),
    "min_duration": ("filter_by_length", "min_duration", "duration"),
}
OPTIONS = tuple(_OPTIONS)


def steps_from_options(**options: Any) -> tuple[dict[str, Any], ...]:
    """Check the preparation keywords of :func:`wayprint.read`, and turn them into steps for :func:`apply`.

    ``None`` and ``False`` leave an option out. Steps come in the order of ``OPTIONS``.

    >>> steps_from_options(min_points=10, split_gap="20min")
    ({'step': 'split_at_gaps', 'gap': 1200.0}, {'step': 'filter_by_length', 'min_points': 10})
    """
    for option in options:
        check_choice("A preparation option", option, OPTIONS)
    steps: dict[str, dict[str, Any]] = {}
    for option, (step, argument, kind) in _OPTIONS.items():
        value = options.get(option)
        if value is None or value is False:
            continue
        if option == "resample" and not is_duration(option, value):
            step, argument, kind = "resample_by_distance", "spacing", "distance"
        if option == "drop_stationary" and value is True:
            value = 0
        zero = option == "drop_stationary"
        amount = check_count(option, value) if kind == "count" else measure(option, value, kind, zero=zero)
        # What a written distance means depends on the tracks, so it stays as written.
        written = kind != "duration" and unit_of(value)
        steps.setdefault(step, {"step": step})[argument] = value if written else amount
    return tuple(steps.values())


def apply(tracks: Trajectories, steps: Sequence[Mapping[str, Any]], training: bool = True) -> Trajectories:
    """Take the steps of a recipe, such as ``tracks.recipe.steps`` of other tracks.

    Parameters
    ----------
    training : bool
        If false, filters are left out and tracks without times pass, so that every track is still there.

    Examples
    --------
    >>> short = Trajectories.from_arrays([[(0, 0), (1, 0)]])
    >>> steps = steps_from_options(min_points=10)
    >>> len(apply(short, steps)), len(apply(short, steps, training=False))
    (0, 1)
    """
    calls = _checked(steps)
    lend_times = bool(calls) and not training and tracks.times is None
    if lend_times:
        tracks = tracks.replace(times=np.full(tracks.n_points, np.nan))
    for function, arguments in calls:
        if training or function is not filter_by_length:
            tracks = function(tracks, **arguments)
    return tracks.replace(times=None) if lend_times else tracks


def _checked(steps: Any) -> list[tuple[Callable[..., Trajectories], dict[str, Any]]]:
    """Steps may come from a stranger's model file. Each function checks the values that it is given."""
    if not isinstance(steps, list | tuple) or not all(isinstance(step, Mapping) for step in steps):
        raise InputError("steps must be a list of mappings, such as [{'step': 'split_at_gaps', 'gap': 600}].")
    if len(steps) > MOST_STEPS:
        raise InputError(f"There are {len(steps):,} steps of preparation, and the limit is {MOST_STEPS}.")
    calls = []
    for step in steps:
        arguments = dict(step)
        name = check_choice(
            "A step of preparation", arguments.pop("step", None), [*_FUNCTIONS, *NOT_REPEATED]
        )
        if name in NOT_REPEATED:
            continue
        try:
            inspect.signature(_FUNCTIONS[name]).bind(None, **arguments)
        except TypeError as error:
            raise InputError(f"The step {name!r} cannot be taken: {error}.") from None
        calls.append((_FUNCTIONS[name], arguments))
    return calls
