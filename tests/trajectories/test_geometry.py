import numpy as np
import pytest
from pyproj import Geod, Transformer

import wayprint as wp
from wayprint.trajectories import geometry

WGS84 = Geod(ellps="WGS84")


@pytest.fixture
def places():
    random = np.random.default_rng(0)
    lon, lat = random.uniform(-180, 360, 2000), random.uniform(-90, 90, 2000)
    return np.r_[lon, 180, -180, 0, 0], np.r_[lat, 0, 0, 90, -90]


def test_axes_are_earth_centred_metres(places):
    expected = Transformer.from_crs(4979, 4978, always_xy=True).transform(*places, np.zeros_like(places[0]))
    np.testing.assert_allclose(geometry.to_space(*places, True), expected, atol=1e-6, rtol=0)


def test_places_come_back_from_space(places):
    back = geometry.from_space(geometry.to_space(*places, True))
    assert WGS84.inv(*places, *back)[2].max() < 1e-6


@pytest.mark.parametrize("metres", [1.0, 1e3, 1e6])
def test_chords_are_within_half_a_percent_up_to_1000_km(places, metres):
    bearings = np.linspace(0, 360, len(places[0]))
    there = WGS84.fwd(*places, bearings, np.full(len(bearings), metres))[:2]
    chords = np.linalg.norm(np.subtract(*(geometry.to_space(*p, True) for p in (places, there))), axis=0)
    np.testing.assert_allclose(chords, metres, rtol=0.005)


@pytest.mark.parametrize("leg", [[(179, 10), (-172, 14)], [(0, 85), (180, 85)], [(10, 0), (-170, 0)]])
def test_long_segments_follow_the_surface(leg):
    tracks = wp.Trajectories.from_arrays([[(0, 0)], leg], geographic=True)
    axes, offsets = geometry.follow_surface(tracks.axes, tracks.offsets)
    points = np.array(axes)[:, offsets[1] :]
    steps = np.linalg.norm(np.diff(points), axis=0)
    assert steps.max() <= 1.01 * geometry.LONGEST_CHORD
    assert steps.sum() == pytest.approx(WGS84.inv(*leg[0], *leg[1])[2], rel=0.005)
    np.testing.assert_allclose(
        geometry.to_space(*geometry.from_space(tuple(points)), True), points, atol=1e-6
    )


def test_endless_hops_across_the_world_are_refused():
    tracks = wp.Trajectories.from_arrays([[(0, 0), (170, 0)] * 20_000], geographic=True)
    with pytest.raises(wp.InputError, match="--max-speed"):
        geometry.follow_surface(tracks.axes, tracks.offsets)
