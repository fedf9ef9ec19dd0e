"""Clean, cut, resample and label tracks.

Each function returns new tracks, counts what it dropped in their ``remarks`` and adds itself to their
``recipe``, so that a model trained on them prepares new data in the same way.
"""

from wayprint.prepare.cleaning import drop_speed_outliers, drop_stationary, filter_by_length
from wayprint.prepare.copies import add_noisy_copies
from wayprint.prepare.editing import keep_points
from wayprint.prepare.labelling import label_by_intervals, split_on_label
from wayprint.prepare.resampling import resample_by_distance, resample_by_time
from wayprint.prepare.splitting import split_at_gaps, split_into_windows
from wayprint.prepare.steps import OPTIONS, apply, steps_from_options

__all__ = [
    "OPTIONS",
    "add_noisy_copies",
    "apply",
    "drop_speed_outliers",
    "drop_stationary",
    "filter_by_length",
    "keep_points",
    "label_by_intervals",
    "resample_by_distance",
    "resample_by_time",
    "split_at_gaps",
    "split_into_windows",
    "split_on_label",
    "steps_from_options",
]
