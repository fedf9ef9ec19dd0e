"""The values on a plane: golden ones, naive twins, and what users met in other tools."""

import itertools
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import wayprint as wp
from tests.distances import naive
from tests.distances.cases import PARAMETERS, on_a_grid, walks
from wayprint.distances import METRICS

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


def golden_metrics(given, landmarks):
    return {
        "frechet_continuous": ("frechet", {}),
        "frechet_discrete": ("discrete_frechet", {}),
        "hausdorff_vertex_to_segment": ("hausdorff", {}),
        "sspd": ("sspd", {}),
        "dtw_root_sum_sq": ("dtw", {}),
        "dtw_sum_l2": ("dtw", {"cost": "euclidean"}),
        "dtw_sum_l1": ("dtw", {"cost": "manhattan"}),
        "fastdtw_l1_radius1": ("fastdtw", {"cost": "manhattan"}),
        "fastdtw_l2_radius1": ("fastdtw", {"cost": "euclidean"}),
        **{f"soft_dtw_gamma_{gamma}": ("soft_dtw", {"gamma": gamma}) for gamma in (1, 0.1, 1e-15)},
        "lcss_le": ("lcss", {"eps": given["eps"]}),
        "edr_le": ("edr", {"eps": given["eps"]}),
        "erp_origin": ("erp", {"gap": (0, 0)}),
        "erp_gap": ("erp", {"gap": given["erp_gap"]}),
        "d_Q": ("landmark", {"landmarks": landmarks}),
        "d_Q_signed": ("landmark", {"landmarks": landmarks, "kind": "signed", "scale": given["sigma"]}),
        "d_Q_pi_mean": ("nearest_point", {"landmarks": landmarks}),
        "lsh_hamming": ("lsh", {"landmarks": landmarks, "radius": given["lsh_radius"]}),
    }


def check_golden(pair, landmarks):
    a, b, metrics = (
        pair["a"],
        pair["b"],
        golden_metrics(pair["params"], landmarks[pair["params"]["landmarks"]]),
    )
    assert {metric for metric, _ in metrics.values()} == set(METRICS)
    for key, (metric, parameters) in metrics.items():
        found = [
            wp.distance(a, b, metric, **parameters),
            wp.pairwise_distances([a, b], metric=metric, **parameters)[0, 1],
            *wp.pairwise_distances([a], [b] * 9, metric, **parameters)[0],
        ]
        expected = pair["distances"][key]["expected"]
        assert_allclose(found, expected, rtol=1e-9, atol=1e-12, err_msg=f"{pair['name']}: {key}")


@pytest.mark.parametrize("pair", GOLDEN["pairs"], ids=lambda pair: pair["name"])
def test_golden_values(pair):
    check_golden(pair, GOLDEN["landmarks"])


def test_golden_values_of_real_tracks(reference):
    golden = json.loads((reference / "distance-golden.json").read_text())
    for pair in golden["pairs"]:
        check_golden(pair, golden["landmarks"])


TWINS = [
    *((metric, PARAMETERS[metric]) for metric in METRICS if hasattr(naive, metric)),
    ("dtw", {"cost": "euclidean"}),
    ("dtw", {"cost": "manhattan"}),
    ("fastdtw", {"radius": 2, "cost": "manhattan"}),
    ("soft_dtw", {"gamma": 1e-3}),
    ("soft_dtw", {"gamma": 1e3, "debias": True}),
    ("lcss", {"eps": 0}),
    ("edr", {"eps": 6}),
]


@pytest.mark.parametrize(("metric", "parameters"), TWINS, ids=str)
def test_naive_twins(metric, parameters):
    # The lengths lie on both sides of a vector, a word of bits and a branch of boxes.
    rows = [*on_a_grid([1, 8, 65]), *walks([2, 33])]
    columns = [*on_a_grid([1, 3, 9, 25, 64], seed=1), *walks([2, 7, 16, 26, 70], seed=1)]
    expected = [[getattr(naive, metric)(a, b, **parameters) for b in columns] for a in rows]
    assert_allclose(wp.pairwise_distances(rows, columns, metric, **parameters), expected, 1e-10, 1e-9)


@pytest.mark.parametrize("metric", ["dtw", "erp", "soft_dtw", "lcss", "edr", "hausdorff", "sspd"])
def test_naive_twins_on_long_curves(metric):
    a, b = walks([131, 403])
    expected = getattr(naive, metric)(a, b, **PARAMETERS[metric])
    assert wp.distance(a, b, metric, **PARAMETERS[metric]) == pytest.approx(expected, rel=1e-10)


def noisy_copies(seed):
    """Curves so alike that the order of their points decides the Fréchet distance."""
    random, (base,) = np.random.default_rng(seed), walks([12], seed)
    shares = [np.r_[0, np.sort(random.uniform(0, 11, size)), 11] for size in (3, 10, 20, 30, 45)]
    copies = [np.column_stack([np.interp(s, range(12), axis) for axis in base.T]) for s in shares]
    return [copy + random.normal(0, 0.3, copy.shape) for copy in copies]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("offset", [0, 4e6])
def test_the_frechet_distance_is_the_shortest_leash_that_will_do(seed, offset):
    loops = [np.vstack([curve, [0, 0]]) for curve in on_a_grid([2, 4, 6, 9, 14, 22], seed)]
    on_a_line = [curve * [1, 0] for curve in walks([2, 5, 9, 17], seed)]
    for group in (loops, on_a_line, noisy_copies(seed), walks([1, 2, 8, 40], seed)):
        for a, b in itertools.combinations([curve + offset for curve in group], 2):
            leash = wp.distance(a, b, "frechet")
            assert naive.within_leash(a, b, leash * (1 + 1e-8) + 1e-12)
            assert leash < 1e-12 or not naive.within_leash(a, b, leash * (1 - 1e-8))


@pytest.mark.parametrize("radius", [0, 1, 10**30])
def test_fastdtw_is_never_below_dtw_and_meets_it_in_a_wide_corridor(radius):
    curves = walks([1, 2, 3, 5, 18, 31, 77])
    exact = wp.pairwise_distances(curves, metric="dtw")
    rough = wp.pairwise_distances(curves, metric="fastdtw", radius=radius)
    assert np.isfinite(rough).all()
    assert (rough >= exact).all()
    assert (rough == exact).all() == (radius > 100)


def test_unequal_lengths():
    a, b = [(0, 0), (8, 0)], [(0, 3), (4, 3), (8, 3)]
    assert wp.distance(a, b, "frechet") == 3
    assert wp.distance(a, b, "discrete_frechet") == 5
    assert wp.distance(a, b, "dtw", cost="euclidean") == 11


@pytest.mark.parametrize("repeats", [1, 3])
def test_one_point_and_a_track_that_never_moves(repeats):
    a, b = [(0, 0)] * repeats, [(3, 4), (6, 8)]
    assert wp.distance(a, b, "frechet") == 10
    assert wp.distance(a, b, "sspd") == 6.25


def test_inputs_on_which_other_packages_go_wrong():
    assert wp.distance([(0, 0), (1, 5), (2, 0)], [(0, 0), (2, 0)], "frechet") == 5
    assert wp.distance([(0, 0), (2, 0), (1, 0), (3, 0)], [(0, 0), (3, 0)], "frechet") == pytest.approx(0.5)
    assert wp.distance([(0, 0), (10, 0)] * 2, [(0, 0), (10, 0)], "frechet") == pytest.approx(5)
    assert wp.distance([(9, 9), (8, 8), (0, 0), (1, 0)], [(0, 0), (1, 0)], "edr", eps=0.1) == 0.5
    assert wp.distance([(1, 0), (5, 0)], [(5, 0)], "erp", gap=(0, 0)) == 1
    soft = wp.distance([(0, 0), (0, 0)], [(0, 0.1), (0, 0)], "soft_dtw", gamma=1)
    assert soft == pytest.approx(-1.085, abs=1e-3)


def test_raw_soft_dtw_prefers_a_stranger_and_its_divergence_does_not():
    x, y = ([(step, 0) for step in np.linspace(0, 2, size)] for size in (3, 5))
    assert_allclose(wp.pairwise_distances([x], [x, y], "soft_dtw", gamma=1), [[-1.190428, -2.148678]], 1e-6)
    assert_allclose(
        wp.pairwise_distances([x], [x, y], "soft_dtw", gamma=1, debias=True), [[0, 0.698771]], 1e-6
    )


def test_the_whole_table_is_never_in_memory():
    a = np.column_stack([np.arange(30_000), np.zeros(30_000)])
    wp.distance(a[:2], a[:2], cost="euclidean")
    tracemalloc.start()
    value = wp.distance(a, a + np.array([0, 1]), cost="euclidean")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == 30_000
    assert peak < 6e6
