"""What an evaluation found."""

import html
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.evaluation.protocol import Protocol
from wayprint.runtime.errors import Notice, counted
from wayprint.trajectories import Trajectories
from wayprint.validation import scores

_SCORES = ("accuracy", "balanced_accuracy", "macro_f1", "top5_accuracy")


@dataclass(frozen=True)
class Predictions:
    """One entry for each time that a track was tested. Classes are positions in ``Evaluation.classes``."""

    split: NDArray[np.int64]
    track: NDArray[np.int64]
    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]
    confidence: NDArray[np.float64]
    rank: NDArray[np.int64]

    @classmethod
    def of(cls, split: int, test: NDArray[Any], codes: NDArray[Any], probabilities: Any) -> Predictions:
        rank = scores.rank_of_truth(probabilities, codes[test])
        best, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
        return cls(np.full(len(test), split), test, codes[test], best, confidence, rank)

    @classmethod
    def joined(cls, parts: list[Predictions]) -> Predictions:
        return cls(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)))

    @property
    def right(self) -> NDArray[np.float64]:
        """1 where the prediction was right, otherwise 0."""
        return (self.predicted == self.truth).astype(np.float64)


@dataclass(frozen=True, repr=False)
class Result:
    """One method's scores, from 0 to 1. ``models`` holds fitted models by the number of their split."""

    method: str
    protocol: Protocol
    predictions: Predictions
    seconds: float = 0.0
    models: dict[int, Any] = field(default_factory=dict)

    @cached_property
    def split_accuracies(self) -> NDArray[np.float64]:
        return self._by_split(self.predictions.right)

    @property
    def accuracy(self) -> float:
        """The mean over the splits."""
        return float(self.split_accuracies.mean())

    @property
    def accuracy_std(self) -> float:
        return float(self.split_accuracies.std())

    @property
    def top5_accuracy(self) -> float:
        return float(self._by_split(self.predictions.rank < 5).mean())

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes, over all predictions."""
        return float(np.nanmean(self.class_scores["recall"]))

    @property
    def macro_f1(self) -> float:
        return float(np.nanmean(self.class_scores["f1"]))

    @property
    def calibration_error(self) -> float:
        return scores.calibration_error(self.predictions.confidence, self.predictions.right)

    @cached_property
    def class_scores(self) -> dict[str, NDArray[Any]]:
        """``precision``, ``recall``, ``f1`` and ``support``, each with one value a class."""
        return scores.class_scores(
            self.predictions.truth, self.predictions.predicted, len(self.protocol.classes)
        )

    @property
    def confusion(self) -> NDArray[np.int64]:
        """Counts of predictions, with the true classes as rows."""
        size = len(self.protocol.classes)
        cells = self.predictions.truth * size + self.predictions.predicted
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @property
    def commonest_confusions(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Pairs of a true and a wrongly predicted class, and their counts, the commonest first."""
        made = self.predictions
        mistakes = np.c_[made.truth, made.predicted][made.right == 0]
        pairs, counts = np.unique(mistakes, axis=0, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        return pairs[order], counts[order]

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the accuracy."""
        return self.intervals["accuracy"]

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% interval for each score."""
        made, per_class = self.predictions, self.class_scores
        unit = self.protocol.units[made.track]
        sizes = len(np.unique(unit)), len(np.unique(made.track))
        # Each prediction's first-order effect on the score, whose spread gives the score's.
        effects = [made.right, scores.recall_effects(made.truth, made.right, per_class)]
        effects += [scores.f1_effects(made.truth, made.predicted, per_class), np.where(made.rank < 5, 1.0, 0)]
        return {
            name: scores.share_interval(getattr(self, name), scores.margin_of_error(effect, unit), *sizes)
            for name, effect in zip(_SCORES, effects, strict=True)
        }

    @property
    def families(self) -> dict[str, float]:
        """For the automatic classifier, the mean weight of each feature family over the kept models."""
        weights = [model.families_ for model in self.models.values() if hasattr(model, "families_")]
        names = dict.fromkeys(name for weight in weights for name in weight)
        means = {name: float(np.mean([weight.get(name, 0) for weight in weights])) for name in names}
        return dict(sorted(means.items(), key=lambda item: -item[1]))

    def lead_over(self, other: Result) -> tuple[float, bool]:
        """The difference in accuracy, and whether it is within noise by a paired test at 95%."""
        differences = self.predictions.right - other.predictions.right
        margin = scores.margin_of_error(differences, self.protocol.units[self.predictions.track])
        return self.accuracy - other.accuracy, bool(abs(differences.mean()) <= margin)

    def summary(self) -> dict[str, Any]:
        """The scores as plain values."""
        names = ("method", "accuracy", "accuracy_std", *_SCORES[1:], "calibration_error", "seconds")
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        columns = {name: [None if v != v else v for v in a.tolist()] for name, a in self.class_scores.items()}
        classes = {
            str(label): {name: values[code] for name, values in columns.items()}
            for code, label in enumerate(self.protocol.classes)
        }
        details = {"intervals": self.intervals, "split_accuracies": self.split_accuracies.tolist()}
        details |= {"classes": classes, "confusion": self.confusion.tolist()}
        return self.summary() | details | ({"families": self.families} if self.families else {})

    def __repr__(self) -> str:
        low, high = self.interval
        return f"<Result {self.method}: accuracy {self.accuracy:.1%} ({low:.1%} to {high:.1%})>"

    def _by_split(self, values: NDArray[Any]) -> NDArray[np.float64]:
        return np.bincount(self.predictions.split, weights=values) / np.bincount(self.predictions.split)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The results in the order of the methods, the majority baseline, and the warnings."""

    protocol: Protocol
    results: list[Result]
    baseline: Result
    warnings: list[Notice]

    @property
    def tracks(self) -> Trajectories:
        """The labelled tracks, to which ``Predictions.track`` refers."""
        return self.protocol.tracks

    @property
    def classes(self) -> NDArray[Any]:
        return self.protocol.classes

    @property
    def best(self) -> Result:
        return max(self.results, key=lambda result: result.accuracy)

    @property
    def heading(self) -> str:
        sizes = f"{counted(len(self.tracks), 'track')}, {counted(len(self.classes), 'class', 'classes')}"
        return f"{sizes}; {self.protocol.description}"

    @cached_property
    def comparisons(self) -> list[dict[str, Any]]:
        """The best method against each of the others."""
        best, comparisons = self.best, []
        for other in self.results:
            if other is not best:
                lead, noise = best.lead_over(other)
                verdict = "which is within noise" if noise else "which is more than noise"
                text = f"{best.method} leads {other.method} by {100 * lead:.1f} points, {verdict}."
                pair = {"best": best.method, "other": other.method}
                comparisons.append(pair | {"difference": lead, "within_noise": noise, "message": text})
        return comparisons

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain values, as ``wayprint evaluate --json`` prints it."""
        return {
            "trajectories": len(self.tracks),
            "classes": self.classes.tolist(),
            "protocol": self.protocol.description,
            "results": [result.to_dict() for result in self.results],
            "baseline": self.baseline.summary() | {"intervals": self.baseline.intervals},
            "comparisons": self.comparisons,
            "warnings": [{"code": warning.code, "message": warning.message} for warning in self.warnings],
        }

    def to_frame(self) -> Any:
        """A pandas table with one row a method."""
        import pandas as pd

        return pd.DataFrame([result.summary() for result in self.results])

    def __repr__(self) -> str:
        from wayprint.evaluation.text import describe

        return "\n".join([describe(self), *(f"warning ({w.code}): {w.message}" for w in self.warnings)])

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
