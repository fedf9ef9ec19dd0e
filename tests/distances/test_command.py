import io
import json

import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wayprint as wp


@pytest.fixture
def trips(tmp_path):
    path = tmp_path / "trips.csv"
    path.write_text("id,t,x,y\n007,0,0,0\n007,1,8,0\nb,0,0,3\nb,1,4,3\nb,900,8,3\nlone,0,0,6\n")
    return path


def test_it_prints_a_square_matrix_with_ids_on_both_sides(command, trips):
    result = command("distances", trips, "--metric", "hausdorff")
    assert result.status == 0
    header, first, *rest = result.out.splitlines()
    assert (header, first) == ("id,007,b,lone", "007,0.0,3.0,10.0")
    assert [row.split(",")[0] for row in rest] == ["b", "lone"]


@pytest.mark.parametrize(
    ("spec", "metric", "parameters"),
    [
        ("dtw:cost=euclidean", "dtw", {"cost": "euclidean"}),
        ("erp:gap=(1,-2)", "erp", {"gap": (1, -2)}),
        ("lsh:landmarks=[(0,0),(8,3)],radius=1", "lsh", {"landmarks": [(0, 0), (8, 3)], "radius": 1}),
    ],
)
def test_parameters_reach_the_metric(command, trips, spec, metric, parameters):
    rows = json.loads(command("distances", trips, "--metric", spec, "--json").out)
    found = [[row[other["id"]] for other in rows] for row in rows]
    assert_array_equal(found, wp.pairwise_distances(wp.read(trips), metric=metric, **parameters))


@pytest.mark.parametrize("ending", ["csv", "parquet", "json"])
def test_it_writes_a_file(command, trips, tmp_path, ending):
    path = tmp_path / f"matrix.{ending}"
    assert command("distances", trips, "--output", path).out == ""
    assert_allclose(getattr(pd, f"read_{ending}")(path).iloc[:, 1:], wp.pairwise_distances(wp.read(trips)))


def test_a_number_of_landmarks_is_drawn_by_the_seed(command, trips):
    first, again, other = (
        command("distances", trips, "--metric", "landmark:landmarks=5", "--seed", seed) for seed in (1, 1, 2)
    )
    assert first.out == again.out != other.out
    assert "drawn around these tracks" in first.err


def test_pieces_of_a_track_have_names_of_their_own(command, trips):
    table = pd.read_csv(io.StringIO(command("distances", trips, "--split-gap", "5min").out), index_col="id")
    assert table.index.tolist() == table.columns.tolist() == ["007#0", "b#0", "b#1", "lone#0"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("frechett", "Did you mean 'frechet'"),
        ("lcss", "--metric lcss:eps="),
        ("dtw:n_jobs=1", "no parameter"),
    ],
)
def test_a_bad_metric_is_one_clear_message(command, trips, spec, message):
    result = command("distances", trips, "--metric", spec)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
