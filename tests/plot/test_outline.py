from itertools import pairwise

import numpy as np
import pytest
from pyproj import Geod

import wayprint as wp
from wayprint.plot.outline import BEND, START, is_sparse, outline
from wayprint.plot.projection import Projection
from wayprint.plot.thinning import LONGEST_PIECE, thin

GLOBE = Geod(ellps="WGS84")


def gaps(points, first, last):
    """From complex points to the segment between two."""
    share = ((points - first) / (last - first)).real.clip(0, 1) if last != first else 0
    return np.abs(points - first - share * (last - first))


def naive_thin(points, first, last, tolerance):
    away = gaps(points[first + 1 : last], points[first], points[last])
    if away.max(initial=0) <= tolerance:
        return {first, last}
    cut = first + 1 + away.argmax() if last - first <= LONGEST_PIECE else (first + last) // 2
    return naive_thin(points, first, cut, tolerance) | naive_thin(points, cut, last, tolerance)


def outlined(*arrays):
    tracks = wp.Trajectories.from_arrays(arrays, geographic=True)
    return outline(tracks, Projection.suiting(*tracks.coordinates, True))


@pytest.mark.parametrize("most", [3, 60, 900])
def test_thinning_equals_its_naive_twin(most):
    offsets = np.array([0, 1, 3, 400, 3400, 3500])
    points = (np.random.default_rng(most).normal(size=(3500, 2)) @ [1, 1j]).cumsum()
    points[399], points[3400:] = points[3], 7  # a loop, and a track that stands still
    kept, tolerance = thin(points.real, points.imag, offsets, most)
    expected = [
        naive_thin(points, start, stop - 1, tolerance * (1 + 1e-9)) for start, stop in pairwise(offsets)
    ]
    assert kept.tolist() == sorted(set().union(*expected))
    assert 0.9 * most <= len(kept) <= max(most, 9)
    for first, last in pairwise(kept):
        assert gaps(points[first:last], points[first], points[last]).max() <= tolerance * (1 + 1e-9)


@pytest.mark.parametrize(
    ("lon", "lat", "kind", "width"),
    [
        ([-122, 18, 100, 150, -60], [37, 59, 13, -33, -30], "mercator", 272),
        ([179, -179], [0, 0], "mercator", 2),
        ([179, 181], [0, 0], "mercator", 2),
        ([359, 1], [0, 0], "mercator", 2),
        ([179.5, 180], [0, 0], "mercator", 0.5),
        ([0, 90, 180], [65, 70, 65], "north", None),
        ([0, 10], [-90, -70], "south", None),
    ],
)
def test_the_projection_suits_the_data(lon, lat, kind, width):
    projection = Projection.suiting(np.array(lon, float), np.array(lat, float), True)
    assert projection.kind == kind
    assert width is None or np.ptp(projection.forward(lon, lat)[0]) == width


@pytest.mark.parametrize(("kind", "lat"), [("mercator", 0), ("mercator", 50), ("north", 88), ("south", -60)])
def test_a_circle_on_the_map_is_the_circle_on_the_ground(kind, lat):
    projection = Projection(kind, 20)
    x, y, radius = projection.circle(30, lat, 500e3)
    edge = projection.forward(*GLOBE.fwd(*np.broadcast_arrays(30.0, lat, np.arange(0.0, 360, 30), 500e3))[:2])
    assert np.hypot(edge[0] - x, edge[1] - y) == pytest.approx(radius, rel=0.01)


def test_long_legs_follow_great_circles():
    lines = outlined([(1, 1)], [(-74, 41), (0, 51), (0.1, 51)], [(2, 2)])
    assert lines.n_points == 5
    assert lines.y.max() > lines.y[lines.flags & BEND == 0].max() + 2
    assert np.flatnonzero(lines.flags & START).tolist() == lines.offsets[:-1].tolist()


def test_a_line_around_the_world_breaks_at_the_edge():
    lines = outlined(
        [(lon, 10) for lon in (0, 90, 170, -170, -90, 0)], [(lon, 0) for lon in range(-180, 180)]
    )
    assert np.abs(np.diff(lines.x))[lines.flags[1:] & START == 0].max() < 2
    assert lines.n_points == 366


def test_a_pause_is_not_drawn():
    tracks = wp.Trajectories.from_arrays([[(0, 0), (1, 0), (5, 5), (6, 5)]]).replace(breaks=[0, 0, 1, 0])
    assert outline(tracks, Projection("plane")).flags.tolist() == [START, 0, START, 0]


def test_visits_are_told_from_ways(city):
    assert not is_sparse(city)
    assert is_sparse(wp.Trajectories.from_arrays(list(np.random.default_rng(0).random((9, 12, 2)))))
