"""The evidence for predictions, and what marks each class."""

from wayprint.explanation.explaining import explain
from wayprint.explanation.results import Description, Evidence, Explanation, Explanations, Marks, Similar

__all__ = ["Description", "Evidence", "Explanation", "Explanations", "Marks", "Similar", "explain"]
