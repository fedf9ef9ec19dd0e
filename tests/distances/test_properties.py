"""What the table of metrics claims, and that a value depends on nothing but its two curves."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import wayprint as wp
from tests.distances.cases import PARAMETERS, on_a_grid, walks
from wayprint.distances import METRICS, matrix
from wayprint.distances.table import make_measure

CURVES = [*on_a_grid([1, 1, 2, 7, 8, 9, 30, 30, 64, 65]), *walks([1, 3, 12, 12, 16, 41, 130, 405], seed=1)]
CURVES[2:2] = on_a_grid(range(6, 21), seed=1)[6::8]  # FastDTW breaks a tie between these by their order


def all_pairs(metric, curves=CURVES, others=None, **options):
    return wp.pairwise_distances(curves, others, metric, **PARAMETERS[metric] | options)


@pytest.mark.parametrize("metric", METRICS)
def test_the_table_says_which_properties_hold(metric):
    row, values = METRICS[metric], all_pairs(metric, CURVES, list(CURVES))
    moved = all_pairs(metric, [curve + np.array([64, -32]) for curve in CURVES])
    assert (values == values.T).all() == row.symmetric
    assert (values.diagonal() == 0).all() == row.identity
    assert np.allclose(moved, values, rtol=1e-9, atol=1e-9) == row.translation_invariant


@pytest.mark.parametrize("seed", range(3))
def test_hausdorff_is_below_frechet_and_that_below_discrete_frechet(seed):
    curves = [*walks(range(1, 60, 3), seed), *on_a_grid(range(1, 40, 2), seed)]
    low, middle, high = (all_pairs(metric, curves) for metric in ("hausdorff", "frechet", "discrete_frechet"))
    assert (low <= middle * (1 + 1e-12)).all()
    assert (middle <= high * (1 + 1e-12)).all()
    assert ((low < middle) & (middle < high)).any()


@pytest.mark.parametrize("metric", METRICS)
def test_a_value_does_not_depend_on_its_batch_its_tile_or_the_threads(metric, monkeypatch):
    alone = np.array([[wp.distance(a, b, metric, **PARAMETERS[metric]) for b in CURVES] for a in CURVES])
    assert_array_equal(all_pairs(metric), alone)
    assert_array_equal(all_pairs(metric, CURVES[:3], CURVES), alone[:3])
    assert_array_equal(all_pairs(metric, CURVES[:12], CURVES[-2:]), alone[:12, -2:])
    monkeypatch.setattr(matrix, "BLOCK_NANOSECONDS", 2000)
    assert_array_equal(all_pairs(metric, n_jobs=2), alone)
    assert_array_equal(all_pairs(metric, CURVES[::-1], CURVES, n_jobs=2), alone[::-1])


@pytest.mark.parametrize("metric", METRICS)
def test_a_limit_hides_only_values_above_it(metric):
    measure, values = make_measure(metric, PARAMETERS[metric], geographic=False), all_pairs(metric)
    prepared, everyone = measure.prepare(wp.Trajectories.from_arrays(CURVES)), np.arange(len(CURVES))
    hidden = False
    for row in range(len(CURVES)):
        for limit in values[row]:
            found = measure.tile(prepared, everyone[[row]], prepared, everyone, limit=limit)[0]
            assert ((found == values[row]) | (np.isinf(found) & (values[row] > limit))).all()
            hidden |= np.isinf(found).any()
    assert hidden == measure.abandons


@pytest.mark.parametrize("metric", ["frechet", "discrete_frechet", "hausdorff", "sspd", "dtw", "fastdtw"])
@pytest.mark.parametrize("unit", [2.0**-200, 2.0**300])
def test_the_unit_of_length_does_not_matter(metric, unit):
    assert_allclose(all_pairs(metric, [curve * unit for curve in CURVES]) / unit, all_pairs(metric), 1e-9)


@pytest.mark.parametrize("metric", METRICS)
def test_a_measure_reaches_a_cluster_without_a_copy_of_its_kernel(metric):
    assert b"numba" not in pickle.dumps(make_measure(metric, PARAMETERS[metric], geographic=False))


def test_the_docs_follow_the_table():
    page = (Path(__file__).parents[2] / "docs" / "distances.md").read_text()
    for name, row in METRICS.items():
        parameters = ", ".join(
            f"`{one.name}`" if one.default is None else f"`{one.name}={one.default!r}`"
            for one in row.parameters
        )
        claims = [
            "yes" if claim else "no" for claim in (row.symmetric, row.identity, row.translation_invariant)
        ]
        assert f"| `{name}` | {row.summary} | {parameters} | {' | '.join(claims)} |" in page


def test_the_help_names_every_metric(command):
    assert set(METRICS) <= set(re.findall(r"\w+", command("distances", "--help").out))
