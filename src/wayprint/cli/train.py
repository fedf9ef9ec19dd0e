"""``wayprint train``."""

from pathlib import Path
from typing import Annotated, Any

import wayprint
from wayprint.cli.inputs import Reading
from wayprint.cli.printing import print_json, print_text
from wayprint.cli.session import Output, Running
from wayprint.cli.specs import METHODS, build_all
from wayprint.runtime.errors import counted, listed, notify


def train(
    files: list[Path],
    /,
    *,
    output: Annotated[Path, Output],
    method: str = "auto",
    checkpoint: Path | None = None,
    json: bool = False,
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Fit a model to all the labelled tracks, and save it. `wayprint evaluate` says how good it will be.

    Parameters
    ----------
    files
        Files or folders of labelled tracks.
    output
        The model file to write, such as model.wayprint.
    method
        auto, landmarks, neighbors or movelets, with parameters as in neighbors:metric=dtw.
    checkpoint
        A folder in which a movelet search keeps its finished blocks, so that it can resume.
    json
        Print the summary as JSON.
    """
    with running.session([*files, reading.labels], [output]):
        (model,) = build_all("--method", [method], METHODS, running.seed, checkpoint).values()
        tracks = reading.read(files)
        wayprint.save(model.fit(tracks), output)
        holds_points = bool(getattr(model, "holds_training_points", False))
        if holds_points:
            notify(
                "holds_training_points",
                f"{output} holds places or values from the training tracks, because its predictions need "
                "them. Share it only with those who may see the tracks.",
            )
    summary: dict[str, Any] = {
        "model": str(output),
        "method": method,
        "trajectories": int(tracks.labelled.sum()),
        "classes": model.classes_.tolist(),
        "families": getattr(model, "families_", {}),
        "holds_training_points": holds_points,
    }
    if json:
        print_json(summary)
        return
    from wayprint.evaluation.text import what_mattered

    print_text(
        f"Wrote {output}: {method}, trained on {counted(summary['trajectories'], 'track')} of the classes "
        f"{listed(model.classes_)}. {what_mattered(summary['families'])}".strip()
    )
