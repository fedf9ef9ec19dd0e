"""An evaluation as plain text."""

import numpy as np

from wayprint.evaluation.results import Evaluation, Result
from wayprint.runtime.text import table

# Beyond this a confusion table no longer fits a terminal, and only the worst classes are listed.
_MOST_CLASSES_SHOWN = 12


def describe(evaluation: Evaluation) -> str:
    """The scores of all methods, then the classes and confusions of the best."""
    best = evaluation.best
    parts = [evaluation.heading, _scores(evaluation)]
    parts.append("\n".join(comparison["message"] for comparison in evaluation.comparisons))
    parts += [what_mattered(best.families), _classes(best), _confusions(best)]
    return "\n\n".join(part for part in parts if part)


def what_mattered(families: dict[str, float]) -> str:
    used = [f"{name} {weight:.0%}" for name, weight in families.items() if weight >= 0.005]
    return f"What mattered: {', '.join(used)}." if used else ""


def _percent(share: float) -> str:
    return "-" if np.isnan(share) else f"{share:.1%}"


def _scores(evaluation: Evaluation) -> str:
    names = {"accuracy": "accuracy (95% interval)", "balanced_accuracy": "balanced", "macro_f1": "macro F1"}
    if len(evaluation.classes) > 5:
        names["top5_accuracy"] = "top 5"

    def cell(result: Result, name: str) -> str:
        low, high = result.intervals[name]
        return f"{getattr(result, name):.1%} ({100 * low:.1f}-{100 * high:.1f})"

    rows = [[r.method, *(cell(r, name) for name in names), f"{r.seconds:.1f}"] for r in evaluation.results]
    rows.append(["majority baseline", *(cell(evaluation.baseline, name) for name in names), ""])
    return table(["method", *names.values(), "seconds"], rows)


def _classes(result: Result) -> str:
    scores, classes = result.class_scores, result.protocol.classes
    many = len(classes) > _MOST_CLASSES_SHOWN
    shown = np.argsort(scores["f1"], kind="stable")[:_MOST_CLASSES_SHOWN] if many else np.arange(len(classes))
    sizes = np.bincount(result.protocol.codes[np.unique(result.predictions.track)], minlength=len(classes))
    rows = [
        [
            classes[code],
            f"{sizes[code]:,}",
            *(_percent(scores[name][code]) for name in ("precision", "recall", "f1")),
        ]
        for code in shown
    ]
    return table(["hardest classes" if many else "class", "tested", "precision", "recall", "F1"], rows)


def _confusions(result: Result) -> str:
    classes = result.protocol.classes
    if len(classes) <= _MOST_CLASSES_SHOWN:
        rows = [
            [label, *(f"{n:,}" for n in row)] for label, row in zip(classes, result.confusion, strict=True)
        ]
        return table(["true \\ predicted", *classes], rows)
    pairs, counts = (values[:_MOST_CLASSES_SHOWN] for values in result.commonest_confusions)
    rows = [[*classes[pair], f"{count:,}"] for pair, count in zip(pairs, counts, strict=True)]
    return table(["true class", "taken for", "times"], rows) if rows else ""
