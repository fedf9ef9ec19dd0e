"""What the functions take, what they refuse, and how they treat very long tracks."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import wayprint as wp
from tests.distances.cases import PARAMETERS, on_a_grid, walks
from wayprint.distances import METRICS, measure
from wayprint.runtime.blocks import progress

A, B = on_a_grid([9, 14])


def read_only(array):
    return np.frombuffer(array.tobytes()).reshape(array.shape)


@pytest.mark.parametrize("metric", METRICS)
def test_any_array_gives_the_same_value(metric):
    expected = wp.distance(A, B, metric, **PARAMETERS[metric])
    forms = [A.astype(dtype) for dtype in ("i1", "i8", "f2", "f4", ">f8", object)]
    forms += [np.asfortranarray(A), np.repeat(A, 2, axis=1)[:, ::2], A[::-1].copy()[::-1], read_only(A)]
    forms += [A.tolist(), tuple(map(tuple, A)), pd.DataFrame(A), np.ma.array(A)]
    for form in [*forms, wp.Trajectories.from_arrays([A])]:
        assert wp.distance(form, B, metric, **PARAMETERS[metric]) == expected
    assert (wp.pairwise_distances(forms, np.array([B, B]), metric, **PARAMETERS[metric]) == expected).all()


@pytest.mark.parametrize("metric", ["dtw", "landmark"])
@pytest.mark.parametrize(
    ("curve", "message"),
    [
        ([], "is empty"),
        (np.empty((0, 2)), "is empty"),
        ([(0, 0), (np.nan, 1), (3, 4)], r"point 1 is \(nan, 1.0\)"),
        ([(0, np.inf)], "finite"),
        ([(0, 1e200)], "finite"),
        (np.ma.array([(0, 1)], mask=[(0, 1)]), "finite"),
        ([1, 2], r"shape \(n, 2\).*got \(2,\)"),
        (np.zeros((2, 5)), r"got \(2, 5\)"),
        ([(0, 0), (1,)], "array of numbers"),
        ([("a", "b")], "array of numbers"),
        ([(1j, 0)], "complex"),
        (None, "shape"),
    ],
)
def test_a_bad_curve_is_named(metric, curve, message):
    with pytest.raises(wp.InputError, match=f"^b.*{message}"):
        wp.distance(A, curve, metric, **PARAMETERS[metric])
    with pytest.raises(wp.InputError, match=f"^Track 1.*{message}"):
        wp.pairwise_distances([A, curve], metric=metric, **PARAMETERS[metric])


@pytest.mark.parametrize(
    ("metric", "parameters", "message"),
    [
        ("frechett", {}, "Did you mean 'frechet'"),
        (None, {}, "must be one of"),
        ("sspd", {"eps": 1}, "no parameter 'eps'. It has none"),
        ("lcss", {"epsilon": 1}, "Did you mean 'eps'"),
        ("lcss", {}, "needs the parameter eps"),
        ("edr", {"eps": -1}, "0 or more"),
        ("edr", {"eps": np.nan}, "0 or more"),
        ("soft_dtw", {"gamma": 0}, "above 0"),
        ("soft_dtw", {"gamma": 1, "debias": "yes"}, "True or False"),
        ("dtw", {"cost": "cubic"}, "must be one of"),
        ("fastdtw", {"radius": 1.5}, "whole number"),
        ("erp", {"gap": 0}, "one point"),
        ("erp", {"gap": (0, np.nan)}, "finite"),
        ("landmark", {"landmarks": 20}, "random_landmarks"),
        ("landmark", {"landmarks": [(0, 0)], "kind": "exp"}, "needs the parameter scale"),
        ("lsh", {"landmarks": [(0, 0)]}, "needs the parameter radius"),
    ],
)
def test_a_bad_metric_or_parameter_is_named(metric, parameters, message):
    with pytest.raises(wp.InputError, match=message):
        wp.distance(A, B, metric, **parameters)
    with pytest.raises(wp.InputError, match=message):
        wp.pairwise_distances([A, B], metric=metric, **parameters)


def test_arguments_in_the_wrong_place():
    with pytest.raises(wp.InputError, match="Write metric='sspd'"):
        wp.pairwise_distances([A, B], "sspd")
    with pytest.raises(wp.InputError, match="holds 2 tracks"):
        wp.distance(wp.Trajectories.from_arrays([A, B]), A)


def test_no_tracks_give_an_empty_matrix():
    assert wp.pairwise_distances([]).shape == (0, 0)
    assert wp.pairwise_distances([A], []).shape == (1, 0)


def test_a_function_is_a_metric_of_which_nothing_is_assumed():
    def excess(a, b, times):
        return times * (len(a) - len(b))

    assert wp.distance(A, B, excess, times=2) == -10
    assert_array_equal(wp.pairwise_distances([A, B], metric=excess, times=1), [[0, -5], [5, 0]])
    with pytest.raises(wp.InputError, match="must return a number"):
        wp.distance(A, B, lambda a, b: None)


def test_a_matrix_too_large_for_memory_is_refused_before_any_work():
    many = wp.Trajectories.from_arrays([[(0, 0)]])[np.zeros(1_000_000, int)]
    with pytest.raises(wp.InputError, match=r"1,000,000 × 1,000,000 distances needs 8,000\.0 GB"):
        wp.pairwise_distances(many, metric=lambda a, b: pytest.fail("work began"))


@pytest.fixture
def watched(monkeypatch):
    """The desks of the kernels that had a thread of their own, and how to halt them as they start."""
    desks, watch = [], measure._watch

    def spy(halt):
        def spied(work, desk, cells):
            desks.append(desk)
            desk.signals[0] = halt
            watch(work, desk, cells)

        monkeypatch.setattr(measure, "_watch", spied)
        return desks

    return spy


@pytest.mark.parametrize("metric", METRICS)
def test_a_pair_of_50_000_points_takes_little_memory_and_can_be_halted(metric, watched):
    desks, (a, b) = watched(halt=True), walks([50_000, 50_000])
    parameters = {"radius": 100} if metric == "fastdtw" else PARAMETERS[metric]
    wp.distance(A, B, metric, **parameters)
    tracemalloc.start()  # kernels allocate nothing, so this sees it all
    wp.distance(a, np.vstack([a[:1], b[2:], a[-1:]]), metric, **parameters)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6
    assert len(desks) == ("landmarks" not in parameters)
    assert all(desk.signals[1] < len(a) * len(b) / 100 for desk in desks)


def test_ctrl_c_stops_one_long_pair(watched):
    def interrupt(task, done, total):
        raise KeyboardInterrupt

    desks, (a, b) = watched(halt=False), walks([300_000, 300_000])
    with progress(interrupt), pytest.raises(KeyboardInterrupt):
        wp.distance(a, b)
    assert desks[0].signals[1] < len(a) * len(b) / 2


def test_a_matrix_reports_progress_and_stops_between_tiles():
    steps = []

    def interrupt(task, done, total):
        steps.append((done, total))
        if done == 2:
            raise KeyboardInterrupt

    with progress(interrupt), pytest.raises(KeyboardInterrupt):
        wp.pairwise_distances(walks([300] * 2000), n_jobs=2)
    assert [done for done, _ in steps] == [0, 1, 2]
    assert steps[0][1] > 1000
