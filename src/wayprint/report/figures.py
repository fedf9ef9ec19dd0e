"""The figures in a page's tables, by the names that its templates use."""

from typing import Any

import numpy as np

from wayprint.evaluation.results import Evaluation, Result
from wayprint.explanation import Description, Explanations
from wayprint.runtime.errors import counted

FIRST_ROWS = 8
# With more classes, the commonest confusions take the place of the matrix.
_LARGEST_MATRIX = 12
_MOST_CONFUSIONS = 100


def of_evaluation(evaluation: Evaluation) -> dict[str, Any]:
    best = evaluation.best
    return {
        "heading": evaluation.heading,
        "best": best,
        "results": evaluation.results,
        "baseline": evaluation.baseline,
        "warnings": evaluation.warnings,
        "comparisons": evaluation.comparisons,
        "families": {name: share for name, share in best.families.items() if share >= 0.005},
        "class_rows": _class_scores(best),
        "matrix": best.confusion.tolist() if len(evaluation.classes) <= _LARGEST_MATRIX else None,
        "confusions": _commonest_confusions(best),
    }


def of_explanations(explanations: Explanations) -> dict[str, Any]:
    confidences: dict[str, list[float]] = {label: [] for label in explanations.classes}
    for why in explanations:
        confidences[why.predicted].append(why.confidence)
    rows = [
        {"code": code, "size": len(shares), "confidence": float(np.mean(shares))}
        for code, shares in enumerate(confidences.values())
        if shares
    ]
    heading = f"{counted(len(explanations), 'track')}, by a model of {len(explanations.classes):,} classes"
    if judged := [why.label == why.predicted for why in explanations if why.label is not None]:
        heading += f"; it agrees with {sum(judged):,} of {counted(len(judged), 'given label')}"
    rows.sort(key=lambda row: -row["size"])
    return {"heading": heading, "total": len(explanations), "class_rows": rows}


def of_description(description: Description) -> dict[str, Any]:
    return {"heading": f"A model of {len(description.marks):,} classes", "marks": description.marks}


def _class_scores(result: Result) -> list[dict[str, Any]]:
    scores, sizes = result.class_scores, np.bincount(result.protocol.codes)
    order = np.argsort(scores["f1"], kind="stable") if len(sizes) > FIRST_ROWS else range(len(sizes))
    return [
        {"code": int(code), "size": sizes[code]} | {name: values[code] for name, values in scores.items()}
        for code in order
    ]


def _commonest_confusions(result: Result) -> list[tuple[int, int, int, float]]:
    """The label, the prediction, their count, and its share of the label's predictions."""
    pairs, counts = (values[:_MOST_CONFUSIONS] for values in result.commonest_confusions)
    shares = counts / result.class_scores["support"][pairs[:, 0]]
    return list(zip(pairs[:, 0], pairs[:, 1], counts, shares, strict=True))
