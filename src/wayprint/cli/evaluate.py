"""``wayprint evaluate``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Group, Parameter

import wayprint
from wayprint.cli.inputs import Reading
from wayprint.cli.printing import print_json
from wayprint.cli.session import Output, Running
from wayprint.cli.specs import METHODS, build_all
from wayprint.runtime.errors import InputError

if TYPE_CHECKING:
    from wayprint.evaluation import Evaluation

_SPLITTING = Parameter(group=Group("Splitting", sort_key=1))


def evaluate(
    files: list[Path],
    /,
    *,
    method: list[str] | None = None,
    report: Path | None = None,
    tiles: str | None = None,
    output: Annotated[Path | None, Output] = None,
    checkpoint: Path | None = None,
    json: bool = False,
    folds: Annotated[int | None, _SPLITTING] = None,
    splits: Annotated[int | None, _SPLITTING] = None,
    test_size: Annotated[float | None, _SPLITTING] = None,
    test: Annotated[list[Path] | None, _SPLITTING] = None,
    keep_together: Annotated[Literal["groups", "duplicates", "none"], _SPLITTING] = "groups",
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Score methods on tracks that they have not seen, and check whether the scores can be trusted.

    Parameters
    ----------
    files
        Files or folders of labelled tracks.
    method
        auto (the default), landmarks, neighbors or movelets, with parameters as in neighbors:metric=dtw.
        Repeat it to compare methods on the same splits.
    report
        Write one self-contained HTML page.
    tiles
        A map tile address for the report, with {z}, {x} and {y}. Without it the page makes no request.
    output
        Write the scores, one row a method: CSV, Parquet or JSON by its ending.
    checkpoint
        A folder in which movelet searches keep their finished blocks, so that they can resume.
    json
        Print everything as JSON.
    folds
        Stratified folds. Five of them are the default way of splitting.
    splits
        Independent random splits.
    test_size
        The share of tracks that each random split tests; 0.3 by default.
    test
        Train on all the files, and test on this one.
    keep_together
        What stays on one side of a split: groups and identical tracks, identical tracks, or nothing.
    """
    if tiles and not report:
        raise InputError("--tiles is for the map of a report. Add --report FILE.")
    with running.session([*files, *(test or ()), reading.labels], [report, output]):
        from wayprint.io import write_table

        if tiles:
            wayprint.report.check_tiles(tiles)
        methods = build_all("--method", method or ["auto"], METHODS, running.seed, checkpoint)
        tracks = reading.read(files)
        evaluation = wayprint.evaluate(
            tracks,
            methods,
            folds=folds,
            splits=splits,
            test_size=test_size,
            fold_column=reading.fold_column,
            test=reading.read(test, like=tracks) if test else None,
            keep_together=keep_together,
            seed=running.seed,
            keep_models=report is not None,
        )
        show(evaluation, json)
        if output:
            write_table(_scores(evaluation), output)
        if report:
            wayprint.report.write(evaluation, report, title=", ".join(f.name for f in files), tiles=tiles)


def show(evaluation: Evaluation, json: bool) -> None:
    from wayprint.cli.display import say
    from wayprint.evaluation.text import describe

    if json:
        print_json(evaluation.to_dict())
    else:
        print(describe(evaluation), flush=True)
    for warning in evaluation.warnings:
        say(f"warning ({warning.code}): {warning.message}")


def _scores(evaluation: Evaluation) -> dict[str, Any]:
    import numpy as np

    rows = [result.summary() for result in evaluation.results]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
