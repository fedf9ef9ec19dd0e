import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wayprint as wp
from wayprint.features.ranges import movement_traits
from wayprint.features.traits import Trait, Visits


def visits(ids, aspects, **columns):
    return wp.Trajectories.from_frame(pd.DataFrame({"id": ids, **columns}), aspects=aspects)


def frame(model, tracks):
    return pd.DataFrame(model.transform(tracks), columns=model.get_feature_names_out())


def test_counts_are_weighted_by_rarity_and_have_unit_length():
    tracks = visits([1, 1, 1, 2], {"poi": "nominal"}, poi=["gym", "cafe", "cafe", "cafe"])
    table = frame(wp.AspectFeatures(transitions=False).fit(tracks), tracks)[["poi cafe", "poi gym"]]
    first = np.array([np.sqrt(2) * np.log(2), np.log(3)])
    assert_allclose(table, [first / np.linalg.norm(first), [1, 0]])


def test_combinations_and_transitions_are_named_and_stay_within_a_track():
    aspects = {"poi": "nominal", "minute": "clock"}
    tracks = visits([1, 1, 2], aspects, poi=["gym", "cafe", "bar"], minute=[490, 750, 1300])
    names = set(wp.AspectFeatures().fit(tracks).get_feature_names_out())
    assert {"poi cafe, minute 12:00 to 13:00", "poi cafe after poi gym", "poi bar after the start"} <= names
    assert "poi bar after poi cafe" not in names


def test_values_are_matched_by_name_and_new_ones_count_for_nothing():
    model = wp.AspectFeatures(transitions=False).fit(visits([1, 2], {"poi": "nominal"}, poi=["gym", "cafe"]))
    table = frame(model, visits([1, 2], {"poi": "nominal"}, poi=["zoo", "gym"]))
    assert table.to_dict("list") == {"poi cafe": [0, 0], "poi gym": [0, 1]}


def test_numbers_are_summarised_without_the_missing_ones():
    tracks = visits([1, 1, 1, 1, 2], {"wind": "numeric"}, wind=[1, 3, np.nan, 8, np.nan])
    table = frame(wp.AspectFeatures().fit(tracks), tracks)
    expected = {"mean": 4, "std": np.std([1, 3, 8]), "min": 1, "max": 8, "mean_change": 2, "missing": 0.25}
    assert {name: table[f"wind_{name}"][0] for name in expected} == pytest.approx(expected)
    assert_array_equal(table.loc[1, ["wind_mean", "wind_missing"]], [np.nan, 1])


def test_the_commonest_values_are_kept():
    tracks = visits([1, 2, 3, 3], {"poi": "nominal"}, poi=["gym", "gym", "bar", "bar"])
    model = wp.AspectFeatures(transitions=False, max_features=1).fit(tracks)
    assert model.get_feature_names_out().tolist() == ["poi gym"]


def test_tracks_without_the_aspects_are_refused(city):
    with pytest.raises(wp.InputError, match="--aspect"):
        wp.AspectFeatures().fit(city)
    with pytest.raises(wp.InputError, match="lack the aspect 'poi'"):
        wp.AspectFeatures().fit(visits([1], {"poi": "nominal"}, poi=["gym"])).transform(city)


def test_the_quantities_of_a_point_come_from_the_steps_to_it():
    tracks = wp.Trajectories.from_arrays([[(0, 0), (0, 4), (6, 4)], [(9, 9)]], [[0, 2, 3], [5]])
    expected = {"step": [4, 6], "gap": [2, 1], "speed": [2, 6], "heading": [0, 90], "turn": [np.nan, 90]}
    for name, values in expected.items():
        assert_allclose(Visits(tracks, [], 9).values(name), [np.nan, *values, np.nan], atol=1e-9)


def test_a_place_is_named_by_its_cell():
    grid = Trait("place", edges=np.zeros(2), width=10.0)
    seen = Visits(wp.Trajectories.from_arrays([[(1, 1), (9, 2), (11, 2)]]), [grid], 9)
    assert sorted(seen.tokens(((0, 0),)).counts) == [1, 2]
    assert seen.describe(((0, 0),), 2) == "within 10 units of x = 15, y = 5"


def test_traits_assume_no_unit(city):
    plane = city.replace(geographic=False)
    scaled = plane.replace(x=plane.x * 1024, y=plane.y * 1024)
    one, other = (Visits(t, movement_traits(t, True, 64), 64) for t in (plane, scaled))
    assert_array_equal([one.codes(t) for t in one.traits], [other.codes(t) for t in other.traits])
