"""One self-contained HTML page about an evaluation, some predictions or a model."""

from wayprint.report.page import write
from wayprint.report.policy import check_tiles

__all__ = ["check_tiles", "write"]
