"""``wayprint predict``."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import wayprint
from wayprint.cli.inputs import Reading
from wayprint.cli.printing import identity
from wayprint.cli.session import Output, Running
from wayprint.runtime.errors import InputError

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories

_MOST_PROBABILITIES_AT_ONCE = 10_000_000


def predict(
    model: Path,
    files: list[Path],
    /,
    *,
    output: Annotated[Path | None, Output] = None,
    probabilities: bool = False,
    json: bool = False,
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Give each track a label and a confidence. The input may be larger than memory.

    The model remembers its columns, units and preparation; flags override them.

    Parameters
    ----------
    model
        A file from `wayprint train`.
    files
        Files or folders of tracks.
    output
        Write the rows here: CSV, Parquet, JSON or GeoJSON by its ending.
    probabilities
        Add a column for the probability of each class.
    json
        Print the rows as JSON.
    """
    with running.session([model, *files, reading.labels], [output]):
        from wayprint import io

        classifier = load_classifier(model)
        batches = _predicted(classifier, reading.batches(files, like=classifier), probabilities)
        if output and output.suffix.lower() == ".geojson":
            io.write_geojson(batches, output)
        else:
            io.write_table((columns for _, columns in batches), output, as_json=json)


def load_classifier(path: Path) -> Any:
    model = wayprint.load(path)
    if not hasattr(model, "predict_proba"):
        raise InputError(f"{path} holds features, not a classifier. Make a model with `wayprint train`.")
    return model


def _predicted(
    model: Any, batches: Iterable[Trajectories], every_class: bool
) -> Iterator[tuple[Trajectories | None, dict[Any, Any]]]:
    """Tracks with their rows; then, without tracks, blank rows for the ids that had no usable point."""
    import numpy as np

    from wayprint.io import lost_ids

    lost, step = [], _MOST_PROBABILITIES_AT_ONCE // len(model.classes_)
    for batch in batches:
        lost += lost_ids(batch)
        for start in range(0, len(batch), step):
            tracks = batch[start : start + step]
            chances = model.predict_proba(tracks)
            columns = identity(tracks)
            columns["label"] = model.classes_.astype(object)[chances.argmax(axis=1)]
            columns["confidence"] = chances.max(axis=1)
            if every_class:
                columns[tuple(f"p_{label}" for label in model.classes_)] = chances
            yield tracks, columns
    if lost:
        blank = {name: _blank(values, len(lost)) for name, values in columns.items()}
        yield None, blank | {"id": np.array(lost, dtype=object)}


def _blank(like: Any, count: int) -> Any:
    import numpy as np

    missing = {"f": np.nan, "M": "NaT", "m": "NaT", "O": None}.get(like.dtype.kind, 0)
    return np.full((count, *like.shape[1:]), missing, like.dtype)
