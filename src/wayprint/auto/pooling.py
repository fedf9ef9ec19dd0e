"""One opinion from many: a weighted sum of the experts' scores, fitted to tracks that they had not seen.

The weights minimise the log loss, so the pool's probabilities are calibrated as they come.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.trial import Trial
from wayprint.learners.base import Floats
from wayprint.runtime.blocks import report_progress

Scores = NDArray[np.float32]

# Penalties, in nats of the whole validation set, so they matter only where that set is small. Weights are
# drawn towards parts of the usual total, which go to the experts by how well each does alone.
WEIGHT_PENALTY, BIAS_PENALTY, USUAL_TOTAL = 3.0, 3.0, 3.0
_NEGLIGIBLE = 0.005
_STEPS = 50
_TASK = "Weighing experts"


def centred(scores: NDArray[np.floating]) -> Scores:
    return (scores - scores.mean(axis=1, keepdims=True)).astype(np.float32, copy=False)


def votes_as_scores(votes: Floats) -> Floats:
    """Logarithms, with a floor: that nobody voted for a class does not rule it out."""
    return np.log(votes + 0.02)


def support(scores: NDArray[np.floating], truth: NDArray[np.int64]) -> float:
    """How much higher tracks score for their own class than for that of another track, on average."""
    chance = scores.mean(axis=0, dtype=np.float64)[truth].mean()
    return float(scores[np.arange(len(truth)), truth].mean(dtype=np.float64) - chance)


def standardised(scores: NDArray[np.floating]) -> tuple[Scores, float]:
    """Scores with rows centred and a spread of 1, and the factor that this took."""
    standard = centred(scores)
    spread = float(np.sqrt(np.vdot(standard, standard) / standard.size))
    factor = 1 / spread if spread > 1e-4 else 0.0
    standard *= factor
    return standard, factor


@dataclass(frozen=True)
class Pool:
    """The logits are ``bias`` plus each expert's scores times its factor and its weight."""

    weights: Floats
    factors: Floats
    bias: Floats
    credits: Floats
    truth: NDArray[np.int64]
    probabilities: Scores
    loss: float

    @classmethod
    def fit(
        cls,
        scores: Sequence[NDArray[np.floating]],
        trial: Trial,
        start: Floats | None = None,
        seats: Any = 1.0,
    ) -> Pool:
        """An expert with several ``seats`` is weighed as so many copies of it would be."""
        from scipy.optimize import minimize

        problem, count = _Problem(scores, trial, seats), len(scores)
        weights = problem.usual / USUAL_TOTAL if start is None else start
        point = np.concatenate([weights, np.zeros(trial.n_classes + 1)])
        if trial.validated:
            bounds = [(0, None)] * count + [(None, None)] * (trial.n_classes + 1)
            options = {"maxiter": _STEPS, "ftol": 1e-4, "gtol": 1e-3}
            point = minimize(problem, point, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
            report_progress(_TASK, 1, 1)
        else:  # nothing says how far the experts favour large classes, so none is favoured
            logits = (weights @ problem.flat).reshape(len(trial.truth), -1)
            point[count + 1 :] = -np.average(
                logits, axis=0, weights=1 / np.bincount(trial.truth)[trial.truth]
            )
        weights, bias = point[:count], problem.bias(point[count:])
        credits = weights * problem.supports
        return cls(weights, problem.factors, bias, credits, problem.truth, *problem.predict(weights, bias))

    @property
    def useful(self) -> NDArray[np.bool_]:
        """The experts that are worth asking."""
        return (self.weights > _NEGLIGIBLE * self.weights.sum()) & (self.factors > 0)

    def promise(self, scores: Scores) -> float:
        """About how many nats the loss would fall if these standardised scores joined the pool."""
        weighted = self.probabilities * scores
        expected = weighted.sum(axis=1)
        slope = float((scores[np.arange(len(scores)), self.truth] - expected).sum())
        curvature = float(np.vdot(weighted, scores) - expected @ expected)
        return max(slope, 0.0) ** 2 / (2 * (max(curvature, 0.0) + WEIGHT_PENALTY))


class _Problem:
    """The penalised log loss and its gradient, at the weights followed by the parameters of the bias."""

    def __init__(self, scores: Sequence[NDArray[np.floating]], trial: Trial, seats: Any) -> None:
        self.truth = trial.truth
        self.flat = np.empty((len(scores), len(self.truth) * trial.n_classes), np.float32)
        self.factors, self.supports = np.empty((2, len(scores)))
        for k, raw in enumerate(scores):
            standard, self.factors[k] = standardised(raw)
            self.flat[k], self.supports[k] = standard.ravel(), max(support(standard, self.truth), 0)
        merits = seats * self.supports**4
        self.usual = USUAL_TOTAL * merits / (merits.sum() + 1e-3)
        of_weights = np.full(len(scores), WEIGHT_PENALTY) / seats
        self.penalties = np.concatenate([of_weights, np.full(trial.n_classes + 1, BIAS_PENALTY)])
        sizes = np.log(np.bincount(trial.codes))
        self.sizes = sizes - sizes.mean()

    def bias(self, parameters: Floats) -> Floats:
        # Experts may each count the sizes of the classes, or not at all, so the say of size is fitted too.
        return parameters[0] * self.sizes + parameters[1:]

    def predict(self, weights: Floats, bias: Floats) -> tuple[Scores, float]:
        logits = (weights.astype(np.float32) @ self.flat).reshape(len(self.truth), -1)
        logits += bias.astype(np.float32)
        logits -= logits.max(axis=1, keepdims=True)
        own = logits[np.arange(len(logits)), self.truth]
        shares = np.exp(logits.clip(min=-30, out=logits), out=logits)
        totals = shares.sum(axis=1)
        shares /= totals[:, None]
        return shares, float((np.log(totals) - own).sum(dtype=np.float64))

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        report_progress(_TASK, 0, 1)
        weights, rest = np.split(point, [len(self.flat)])
        errors, loss = self.predict(weights, self.bias(rest))
        errors[np.arange(len(errors)), self.truth] -= 1
        by_class = errors.sum(axis=0, dtype=np.float64)
        slope = np.concatenate([self.flat @ errors.ravel(), [by_class @ self.sizes], by_class])
        away = np.concatenate([weights - self.usual, rest])
        pull = away * self.penalties
        return loss + pull @ away / 2, slope + pull
