"""Splits that respect groups, and scores with their uncertainty."""

from wayprint.validation.splits import Split, folds, random_splits
from wayprint.validation.units import KEEP_TOGETHER, single_group_classes, units

__all__ = ["KEEP_TOGETHER", "Split", "folds", "random_splits", "single_group_classes", "units"]
