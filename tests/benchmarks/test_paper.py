"""The protocol and the cleaning that docs/paper.md rests on."""

import numpy as np
import pytest

import wayprint as wp
from benchmarks.paper import protocol, sets
from benchmarks.paper.authors import authors_eta, authors_motion


def test_a_study_that_is_cut_short_and_resumed_finds_what_a_whole_one_does(city, tmp_path):
    def errors(splits=3, **options):
        study = protocol.Study(tmp_path / "errors.json", splits, **options)
        return study.published_method("Car-Bus", "Rand v_Q", "KNN", of={"a": city[:40], "b": city[40:]})

    whole = errors()
    np.testing.assert_array_equal(errors(seconds=0), whole[:, :1])
    np.testing.assert_array_equal(errors(resume=True), whole)
    assert whole.shape == (2, 3)


def test_a_window_loses_the_point_before_each_cut():
    log = wp.Trajectories.from_arrays([[(x, 0) for x in range(7)]], times=[range(0, 2800, 400)])
    assert [piece.x.tolist() for piece in sets.windows(log, 1, 9)] == [[0, 1], [3, 4], [6]]


def test_car_bus_is_cleaned_and_measured_as_by_the_authors(data):
    rides = sets.as_plane(sets.tasks("Car-Bus")[""])
    assert (np.unique(rides.labels, return_counts=True)[1].tolist(), rides.n_points) == ([44, 76], 16_560)
    assert authors_eta(rides, rides.labels) == pytest.approx(0.013264, abs=1e-6)
    assert authors_motion(rides)[0] == pytest.approx([4.37105e-4, 6.69598, 1.04790, 16569.9], rel=1e-5)
