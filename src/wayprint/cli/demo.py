"""``wayprint demo``."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import wayprint
from wayprint.cli.evaluate import show
from wayprint.cli.printing import print_json, print_text
from wayprint.cli.session import Output, Running

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories

_LABELLED, _NEW = 200, 20


def demo(
    *,
    output: Annotated[Path, Output] = Path("wayprint-demo"),
    report: Path | None = None,
    json: bool = False,
    running: Running = Running(),
) -> None:
    """Make up a city's GPS tracks, then score, train, predict, explain and write a report.

    Parameters
    ----------
    output
        The folder for the tracks, the model and the report.
    report
        Write the report here instead.
    json
        Print the evaluation and the files' names as JSON.
    """
    output.mkdir(parents=True, exist_ok=True)
    # Names that no file of the user's own is likely to have.
    files = {
        "trips": output / "made-up-trips.csv",
        "new": output / "made-up-new.csv",
        "model": output / "made-up.wayprint",
        "report": report or output / "made-up-report.html",
    }
    with running.session(outputs=files.values()):
        city = wayprint.datasets.make_city(_LABELLED + _NEW, running.seed)
        _write_points(city[:_LABELLED], files["trips"], labelled=True)
        _write_points(city[_LABELLED:], files["new"], labelled=False)

        trips = wayprint.read(files["trips"])
        method = wayprint.AutoClassifier(random_state=running.seed)
        evaluation = wayprint.evaluate(trips, {"auto": method}, seed=running.seed)
        wayprint.report.write(evaluation, files["report"], title="A made-up city")

        wayprint.save(method.fit(trips), files["model"])
        model = wayprint.load(files["model"])
        explanation = wayprint.explain(model, wayprint.read(files["new"], like=model)[0])

    if json:
        print_json(evaluation.to_dict() | {"files": {name: str(path) for name, path in files.items()}})
        return
    quoted = {name: shlex.quote(str(path)) for name, path in files.items()}
    print_text("Walkers, bikes, buses and cars in a made-up city.\n")
    show(evaluation, json=False)
    print_text(
        f"\nA new track, and the reasons for its label:\n\n{explanation}\n\n"
        f"Open {files['report']} in a browser. To take the same steps yourself:\n\n"
        + (
            "  wayprint evaluate {trips} --report {report}\n"
            "  wayprint train {trips} --output {model}\n"
            "  wayprint predict {model} {new}\n"
            "  wayprint explain {model} {new}"
        ).format(**quoted)
    )


def _write_points(tracks: Trajectories, path: Path, labelled: bool) -> None:
    from wayprint.io import write_table

    frame = tracks.to_frame().drop(columns=[] if labelled else ["label"])
    write_table({name: column.to_numpy() for name, column in frame.items()}, path)
