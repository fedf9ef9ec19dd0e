"""The search gives exactly what the whole matrix would."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wayprint as wp
from tests.distances.cases import PARAMETERS, on_a_grid, walks
from wayprint.distances import bounds
from wayprint.distances.measure import Measure
from wayprint.distances.table import make_measure
from wayprint.neighbors import search

SIZES = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
# Copies and a grid make many distances equal.
TRAINING = [*on_a_grid(SIZES * 3), *walks(SIZES * 3, seed=1), *on_a_grid(SIZES), *walks([420], seed=2)]
NEW = [*on_a_grid(SIZES[:6]), *on_a_grid(SIZES, seed=3), *walks(SIZES, seed=4)]
VARIANTS = [*PARAMETERS.items(), ("dtw", {"cost": "euclidean"}), ("dtw", {"cost": "manhattan"})]


@pytest.fixture(autouse=True)
def _always_search(monkeypatch):
    monkeypatch.setattr(search, "_WORTH_SEARCHING_NANOSECONDS", 0)
    monkeypatch.setattr(search, "_MOST_VALUES_HELD", 500)


def fitted(metric, tracks, **parameters):
    return wp.NeighborsClassifier(metric, **parameters).fit(tracks, np.arange(len(tracks)) % 2)


def check(found, matrix, k):
    positions = np.argsort(matrix, axis=1, kind="stable")[:, :k]
    assert_array_equal(found[1], positions)
    assert_array_equal(found[0], np.take_along_axis(matrix, positions, axis=1))


@pytest.mark.parametrize(("metric", "parameters"), VARIANTS, ids=lambda v: v if isinstance(v, str) else "")
def test_the_search_equals_brute_force(metric, parameters):
    model = fitted(metric, TRAINING, **parameters)
    matrix = wp.pairwise_distances(NEW, TRAINING, metric, **model.parameters_)
    for k in (1, 5, 12, len(TRAINING)):
        check(model.kneighbors(NEW, k), matrix, k)
    own = wp.pairwise_distances(TRAINING, metric=metric, **model.parameters_)
    np.fill_diagonal(own, np.inf)
    check(model.kneighbors(), own, 5)


@pytest.mark.parametrize("metric", ["dtw", "frechet", "hausdorff", "sspd", "edr"])
def test_the_search_equals_brute_force_on_the_globe_with_long_legs(metric):
    training, new = (
        wp.Trajectories.from_arrays([curve / 4 + (180, 60) for curve in curves], geographic=True)
        for curves in (TRAINING[:-1], NEW)
    )
    model = fitted(metric, training)
    check(model.kneighbors(new), wp.pairwise_distances(new, training, metric, **model.parameters_), 5)


@pytest.mark.parametrize(("metric", "parameters"), VARIANTS, ids=lambda v: v if isinstance(v, str) else "")
def test_a_bound_is_never_above_the_distance(metric, parameters):
    bound = make_measure(metric, parameters, geographic=False).bound
    assert (bound is None) == (metric in ("soft_dtw", "erp") or "landmarks" in parameters)
    for pieces in (1, 5, 16) if bound else ():
        outlines = bounds.outlines(wp.Trajectories.from_arrays(TRAINING), pieces)
        floors = np.array([bounds.lower_bounds(bound, outlines, k, outlines) for k in range(len(TRAINING))])
        assert (
            floors[:, : len(TRAINING)] <= wp.pairwise_distances(TRAINING, None, metric, **parameters)
        ).all()
        assert floors.max() > 0


@pytest.mark.parametrize("metric", ["dtw", "discrete_frechet"])
def test_characters_need_few_pairs_to_be_measured(metric, data, monkeypatch):
    tracks = wp.read(data / "characters.parquet")
    training, new = tracks[:600], tracks[600:630]
    matrix, tile, pairs = wp.pairwise_distances(new, training, metric), Measure.tile, []

    def counting(self, a, rows, b, columns, **options):
        pairs.append(len(columns))
        return tile(self, a, rows, b, columns, **options)

    monkeypatch.setattr(Measure, "tile", counting)
    check(fitted(metric, training).kneighbors(new), matrix, 5)
    assert 0 < sum(pairs) < matrix.size / 4
