"""``wayprint features``."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from wayprint.cli.inputs import Reading
from wayprint.cli.printing import identity
from wayprint.cli.session import Output, Running
from wayprint.cli.specs import FEATURES, build_all
from wayprint.runtime.errors import notify

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories

_MOST_CELLS_AT_ONCE = 10_000_000


def features(
    files: list[Path],
    /,
    *,
    features: list[str] | None = None,
    output: Annotated[Path | None, Output] = None,
    checkpoint: Path | None = None,
    json: bool = False,
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Turn each track into a row of named numbers. The input may be larger than memory, except for movelets.

    Parameters
    ----------
    files
        Files or folders of tracks.
    features
        motion (the default), endpoints, shape, aspects, landmarks or movelets, with parameters as in
        landmarks:landmarks=50,kind=exp. Repeat it to put several side by side.
    output
        Write the rows here: CSV, Parquet or JSON by its ending.
    checkpoint
        A folder in which a movelet search keeps its finished blocks, so that it can resume.
    json
        Print the rows as JSON.
    """
    with running.session([*files, reading.labels], [output]):
        from wayprint.io import write_table
        from wayprint.trajectories.batches import fitting

        families = build_all("--features", features or ["motion"], FEATURES, running.seed, checkpoint)
        if any(family.learns_from_labels for family in families.values()):
            notify(
                "features_saw_labels",
                "Movelets are chosen by the labels of these tracks, so a score on these rows will be too "
                "high. `wayprint evaluate --method movelets` finds them afresh for each split.",
            )
        write_table(_rows(families, fitting(families.values(), reading.batches(files))), output, as_json=json)


def _rows(families: dict[str, Any], batches: Iterable[Trajectories]) -> Iterator[dict[Any, Any]]:
    for batch in batches:
        names = {spec: tuple(family.get_feature_names_out()) for spec, family in families.items()}
        uses = Counter(name for own in names.values() for name in own)
        step = max(1, _MOST_CELLS_AT_ONCE // (uses.total() or 1))
        for start in range(0, len(batch), step):
            tracks = batch[start : start + step]
            columns = identity(tracks)
            for spec, family in families.items():
                values = family.transform(tracks)
                own = tuple(f"{spec}:{n}" if uses[n] > 1 or n in columns else n for n in names[spec])
                columns[own] = values.toarray() if hasattr(values, "toarray") else values
            yield columns
