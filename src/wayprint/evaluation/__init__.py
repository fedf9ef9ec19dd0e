"""Comparing methods on the same splits, and checking whether a score can be trusted."""

from wayprint.evaluation.comparing import evaluate
from wayprint.evaluation.results import Evaluation, Predictions, Result

__all__ = ["Evaluation", "Predictions", "Result", "evaluate"]
