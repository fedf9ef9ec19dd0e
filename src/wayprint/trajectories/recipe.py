"""How a collection was made from its files, so that new data can be made in the same way."""

from dataclasses import dataclass, field
from typing import Any

from wayprint.runtime.state import stored

# These steps are on record, but they need labels or only enlarge a training set.
NOT_REPEATED = ("split_on_label", "label_by_intervals", "add_noisy_copies")


@stored("trajectories.Recipe")
@dataclass(frozen=True)
class Recipe:
    """Plain JSON values only, since a recipe is saved with every model.

    ``options`` are keywords of ``read``, as they were resolved. ``steps`` are the preparation, in order:
    each holds the name of a ``wayprint.prepare`` function under ``"step"``, and its arguments.
    """

    options: dict[str, Any] = field(default_factory=dict)
    steps: tuple[dict[str, Any], ...] = ()

    @property
    def changes(self) -> set[str]:
        """The names of the steps that new tracks need too, since they cut them or move their points."""
        return {str(step.get("step")) for step in self.steps} - {*NOT_REPEATED, "filter_by_length"}


@dataclass(frozen=True)
class Remark:
    """One kind of row or track that was dropped or changed: how many, and where the first one was."""

    code: str
    what: str
    count: int
    first: str

    def __str__(self) -> str:
        return f"{self.what}: {self.count:,} (first at {self.first})"
