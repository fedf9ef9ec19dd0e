"""``wayprint explain``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import wayprint
from wayprint.cli.inputs import Reading
from wayprint.cli.predict import load_classifier
from wayprint.cli.printing import print_json, print_text
from wayprint.cli.session import Output, Running
from wayprint.runtime.errors import InputError, check_count, listed

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories


def explain(
    model: Path,
    files: list[Path] | None = None,
    /,
    *,
    trajectory: list[str] | None = None,
    training: list[Path] | None = None,
    evidence: int = 5,
    json: bool = False,
    report: Path | None = None,
    tiles: str | None = None,
    output: Annotated[Path | None, Output] = None,
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Show the evidence for and against each prediction. Without files, show what marks each class.

    Parameters
    ----------
    model
        A file from `wayprint train`.
    files
        Files or folders of tracks.
    trajectory
        Explain only the track with this id. Repeatable.
    training
        The training tracks, among which to find the most similar. Repeatable.
    evidence
        The most pieces of evidence for a class.
    json
        Print everything as JSON.
    report
        Write one self-contained HTML page, in place of the text.
    tiles
        A map tile address for the report, with {z}, {x} and {y}. Without it the page makes no request.
    output
        Write one row a piece of evidence, in place of the text: CSV, Parquet or JSON by its ending.
    """
    if tiles and not report:
        raise InputError("--tiles is for the map of a report. Add --report FILE.")
    if trajectory and not files:
        raise InputError("--trajectory picks from the tracks to explain. Name their file after the model.")
    check_count("--evidence", evidence)
    with running.session([model, *(files or ()), *(training or ()), reading.labels], [report, output]):
        from wayprint.io import write_table

        if tiles:
            wayprint.report.check_tiles(tiles)
        classifier = load_classifier(model)
        tracks = _chosen(reading, files, classifier, trajectory) if files else None
        known = reading.read(training, like=classifier) if training else None
        result = wayprint.explain(classifier, tracks, known, evidence=evidence)
        if json:
            print_json(result.to_dict())
        elif not (report or output):
            print_text(str(result))
        if output:
            write_table(result.to_columns(), output)
        if report:
            title = ", ".join(path.name for path in files or [model])
            wayprint.report.write(result, report, title=title, tiles=tiles)


def _chosen(reading: Reading, files: list[Path], model: Any, wanted: list[str] | None) -> Trajectories:
    tracks = reading.read(files, like=model)
    if not wanted:
        return tracks
    present = dict.fromkeys(tracks.ids)
    if missing := [name for name in wanted if name not in present]:
        raise InputError(
            f"No usable track has the id {listed(missing)}. The ids are {listed(present, most=5)}."
        )
    return tracks[[name in wanted for name in tracks.ids]]
