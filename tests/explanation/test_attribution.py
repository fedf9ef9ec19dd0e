from itertools import permutations

import numpy as np
import pytest

from wayprint.auto.ranks import Ranks
from wayprint.auto.ridge import KernelRidge
from wayprint.explanation.attribution import each_alone, effects_of_swaps, in_turn
from wayprint.explanation.kernels import kernel_effects
from wayprint.explanation.reasoning import NEVER, Case, Clues, with_runner_up
from wayprint.explanation.results import Evidence

RANDOM = np.random.default_rng(0)
TABLE, BLANK = RANDOM.normal(size=(2, 6, 5))
PLAYERS, PAIRS = np.array([[0, 1, 1, 2, 3]]), np.tile([0, 1], (6, 1))


def pairwise(X):
    return np.column_stack([X[:, 0] * X[:, 1] + X[:, 2] * X[:, 3], X[:, 3] * X[:, 4] - X[:, 0]])


def tangled(X):
    return np.column_stack([np.tanh(X.sum(axis=1)), X.prod(axis=1)])


def lead(score, kept):
    scores = score(np.where(np.isin(PLAYERS, kept), TABLE, BLANK))
    return scores[:, 0] - scores[:, 1]


def naive_shapley(score):
    values = np.zeros((6, 4))
    for order in permutations(range(4)):
        for turn, player in enumerate(order):
            values[:, player] += (lead(score, order[: turn + 1]) - lead(score, order[:turn])) / 24
    return values


def test_one_order_and_its_reverse_are_exact_where_players_interact_in_pairs():
    found = effects_of_swaps(pairwise, TABLE, [(BLANK, in_turn(4))], PLAYERS, PAIRS)
    assert found == pytest.approx(naive_shapley(pairwise))


def test_many_orders_approach_shapley_values_and_any_number_adds_up():
    swaps = [(BLANK, in_turn(4, seed)) for seed in range(1000)]
    few, many = (effects_of_swaps(tangled, TABLE, swaps[:n], PLAYERS, PAIRS) for n in (1, 1000))
    assert many == pytest.approx(naive_shapley(tangled), abs=0.08)
    assert few.sum(axis=1) == pytest.approx(lead(tangled, range(4)) - lead(tangled, []))


def test_each_alone_is_the_fall_without_that_player():
    found = effects_of_swaps(tangled, TABLE, [(BLANK, each_alone(4))], PLAYERS, PAIRS)
    falls = [lead(tangled, range(4)) - lead(tangled, np.delete(range(4), gone)) for gone in range(4)]
    assert found == pytest.approx(np.transpose(falls))


def test_the_shortcut_for_kernels_equals_asking_them():
    random = np.random.default_rng(1)
    centres, coefficients = random.integers(256, size=(9, 5), dtype=np.uint8), random.normal(size=(9, 6))
    ridge = KernelRidge(Ranks.of(TABLE, 4), random.uniform(0.002, 0.01, 5), centres, coefficients)
    pairs = np.array([[0, 1], [5, 3], [3, 0], [1, 0], [0, 1], [3, 5]])
    swaps = [(BLANK[classes], each_alone(4)) for classes in pairs.T]
    asked = effects_of_swaps(ridge.scores, TABLE, swaps, PLAYERS, pairs)
    assert kernel_effects(ridge, TABLE, BLANK, PLAYERS[0], pairs) == pytest.approx(asked, abs=1e-6)


def test_evidence_is_ranked_merged_and_cut_short():
    texts = ["a", "b", "a", "unsaid", "slight", "against"]
    least = np.array([[0.02, 0.02, 0.02, NEVER, 0.02, 0.02]])
    clues = Clues(np.array([[20.0, 30, 15, 24, 1, -10]]), lambda _, k: Evidence(texts[k], "feature"), least)
    (found,) = Case(np.array([1]), [clues]).evidence(5, 3)
    assert [(one.text, one.weight) for one in found] == [("a", 0.35), ("b", 0.3), ("against", -0.1)]


def test_likeness_settles_a_tie_for_runner_up():
    scores = np.array([[1.0, 0, 0], [0.6, 0.3, 0.1]])
    assert with_runner_up(np.array([0, 0]), scores, lambda _: np.array([9, 1, 2])).tolist() == [
        [0, 2],
        [0, 1],
    ]
