"""Metres on WGS84, checked against PROJ's geodesics and earth-centred coordinates."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pyproj import Geod, Transformer

import wayprint as wp
from tests.distances import naive
from tests.distances.cases import walks

WGS84 = Geod(ellps="WGS84")
TO_SPACE = Transformer.from_crs("EPSG:4979", "EPSG:4978", always_xy=True)
PLACES = [(10, 60), (179.999, -17), (-70, 89.99), (0, 0)]


def on_globe(*curves):
    return wp.Trajectories.from_arrays(curves, geographic=True)


def in_space(curve):
    return np.column_stack(TO_SPACE.transform(*np.transpose(curve), np.zeros(len(curve))))


def around(place, metres):
    """Steps east and north of a place, as (lon, lat)."""
    east, north = np.transpose(metres)
    start = np.full((len(east), 2), place).T
    return np.column_stack(WGS84.fwd(*start, np.degrees(np.arctan2(east, north)), np.hypot(east, north))[:2])


@pytest.mark.parametrize("metric", ["dtw", "erp", "fastdtw", "edr", "hausdorff", "sspd"])
def test_naive_twins_across_the_antimeridian(metric):
    curves = [around(PLACES[1], 100 * curve) for curve in walks([1, 2, 9, 10, 11, 12, 13, 14, 35, 70])]
    given = {"edr": {"eps": 300}, "erp": {"gap": PLACES[1]}}.get(metric, {})
    twins = {"gap": in_space([PLACES[1]])} if metric == "erp" else given
    expected = [[getattr(naive, metric)(in_space(a), in_space(b), **twins) for b in curves] for a in curves]
    assert_allclose(wp.pairwise_distances(on_globe(*curves), metric=metric, **given), expected, 1e-8, 1e-6)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("metric", ["frechet", "hausdorff", "landmark", "nearest_point", "lsh"])
def test_a_town_anywhere_is_a_plane_in_metres(metric, place):
    curves, landmarks = [100 * curve for curve in walks([1, 5, 20, 40])], 200 * walks([6], seed=1)[0]

    def parameters(places):
        radius = {"radius": 300} if metric == "lsh" else {}
        return {} if metric in ("frechet", "hausdorff") else {"landmarks": places, **radius}

    tracks = on_globe(*(around(place, curve) for curve in curves))
    found = wp.pairwise_distances(tracks, metric=metric, **parameters(around(place, landmarks)))
    assert_allclose(found, wp.pairwise_distances(curves, metric=metric, **parameters(landmarks)), 1e-5)


def test_points_up_to_1000_km_apart_are_within_a_tenth_of_a_percent_anywhere():
    random = np.random.default_rng(0)
    lon, lat, bearing, metres = random.uniform([-180, -90, 0, 1], [180, 90, 360, 1e6], (50, 4)).T
    starts, ends = np.column_stack([lon, lat]), np.column_stack(WGS84.fwd(lon, lat, bearing, metres)[:2])
    found = wp.pairwise_distances(on_globe(*starts[:, None]), on_globe(*ends[:, None]))
    assert_allclose(found.diagonal(), metres, rtol=1.1e-3)


@pytest.mark.parametrize("metric", ["frechet", "hausdorff", "sspd"])
def test_a_long_leg_follows_the_surface(metric):
    ends = [(0, 0), (9, 0)]  # the straight line between them runs 20 km underground
    tracks = on_globe(ends, np.linspace(*ends, 50))
    assert wp.distance(tracks[0], tracks[1], metric) < 1


def test_sspd_is_the_mean_of_the_two_directions():
    tracks = on_globe([(0, 0), (0.01, 0)], [(0, 0.01), (0.01, 0.01)])
    assert wp.distance(tracks[0], tracks[1], "sspd") == pytest.approx(WGS84.inv(0, 0, 0, 0.01)[2])


def test_what_makes_no_sense_on_the_globe_is_refused():
    track = on_globe([(10, 60)])
    with pytest.raises(wp.InputError, match="needs a plane"):
        wp.distance(track, track, cost="manhattan")
    with pytest.raises(wp.InputError, match="latitude from -90 to 90"):
        wp.distance(track, track, "erp", gap=(0, 120))
    with pytest.raises(wp.InputError, match="geographic=True"):
        wp.distance(track, [(10, 60)])
    with pytest.raises(wp.InputError, match="geographic=True"):
        wp.pairwise_distances([[(10, 60)]], track)
