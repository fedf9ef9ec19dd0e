import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal

import wayprint as wp
from wayprint.features import ExtentFeatures, PatternFeatures, patterns
from wayprint.features.stations import along_points

tracks_of = wp.Trajectories.from_arrays
CURVES = [
    np.random.default_rng(n).normal(size=(n, 2)).cumsum(axis=0).repeat(2, axis=0) for n in (2, 5, 30, 90)
]


def test_an_outline_lies_at_equal_distances_along_its_track():
    table = wp.ShapeFeatures(7, position=True).fit_transform(CURVES)
    for curve, row in zip(CURVES, table, strict=True):
        stations = shapely.LineString(curve).interpolate(np.linspace(0, 1, 7), normalized=True)
        outline = shapely.get_coordinates(stations).T
        assert_allclose(row[:14], outline.ravel(), atol=1e-9)
        assert_allclose(row[14:], (np.diff(outline) / np.hypot(*np.diff(outline))).ravel(), atol=1e-9)


def test_position_and_size_count_only_when_asked_for():
    moved = [3 * curve + (500, -70) for curve in CURVES]
    plain, sized = wp.ShapeFeatures().fit(CURVES), wp.ShapeFeatures(size=True).fit(CURVES)
    assert_allclose(plain.transform(moved), plain.transform(CURVES), atol=1e-9)
    assert_allclose(sized.transform(moved)[:, :32], 3 * sized.transform(CURVES)[:, :32], atol=1e-9)


def test_an_outline_on_the_globe_is_in_metres_east_and_north():
    eastward = tracks_of([[(179.99, 60), (-179.99, 60)]], geographic=True)
    assert_allclose(
        wp.ShapeFeatures(2, size=True).fit_transform(eastward), [[-558, 558, 0, 0, 1, 0]], atol=0.1
    )


def test_places_do_not_jump_at_the_date_line():
    crossing = tracks_of([[(179, 0), (-179, 0)]], geographic=True)
    assert_allclose(ExtentFeatures().fit_transform(crossing)[0, :5], [179, 181, 180, 179, 181])
    assert_allclose(wp.ShapeFeatures(3, position=True).fit_transform(crossing)[0, :3], [179, 180, 181])


def test_a_track_that_never_moves_has_no_shape():
    assert not wp.ShapeFeatures().fit_transform([[(7, 7)], [(0.1, 0.3)] * 5]).any()


def test_endpoints_are_the_first_point_and_then_the_last():
    table = wp.EndpointFeatures().fit_transform([[(3, 4)], *CURVES])
    assert_array_equal(table, [(3, 4, 3, 4), *([*curve[0], *curve[-1]] for curve in CURVES)])


def test_stations_by_points_skip_the_rests_at_either_end():
    tracks = tracks_of([[(0, 0)] * 4 + [(1, 0), (5, 0)] + [(6, 0)] * 3, [(9, 9)]])
    assert_allclose(along_points(tracks, 4).read(tracks.x), [[0, 1, 5, 6], [9, 9, 9, 9]])


def test_patterns_equal_plain_convolutions():
    tracks = tracks_of(CURVES)
    model = PatternFeatures(random_state=0).fit(tracks)
    padded = model._padded(model._series(tracks)).astype(float)
    expected = np.empty((len(tracks), *model.levels_.shape))
    for k, (series, blend, levels) in enumerate(
        zip(model.series_, model.blends_, model.levels_, strict=True)
    ):
        blended = np.einsum("s,tsi->ti", blend, padded[:, series])
        taps = zip(patterns._STARTS[k], patterns._WEIGHTS[k], strict=True)
        response = sum(weight * blended[:, start : start + patterns.LENGTH] for start, weight in taps)
        expected[:, k] = (response[:, None] > levels[:, None]).mean(axis=2)
    assert_array_equal(model.transform(tracks), expected.reshape(len(tracks), -1))


@pytest.mark.parametrize("points", [1, 10_001, 2.5])
def test_an_unusable_number_of_points_is_refused(points):
    with pytest.raises(wp.InputError, match="points must be"):
        wp.ShapeFeatures(points).fit(CURVES)
