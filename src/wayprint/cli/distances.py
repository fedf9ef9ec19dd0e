"""``wayprint distances``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import wayprint
from wayprint.cli.inputs import Reading
from wayprint.cli.session import Output, Running
from wayprint.cli.specs import parse_spec
from wayprint.runtime.errors import notify

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories


def distances(
    files: list[Path],
    /,
    *,
    metric: str = "dtw",
    output: Annotated[Path | None, Output] = None,
    json: bool = False,
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Measure the distance between every two tracks: a square matrix, with ids on both sides.

    Parameters
    ----------
    files
        Files or folders of tracks.
    metric
        One of frechet, discrete_frechet, hausdorff, sspd, dtw, fastdtw, soft_dtw, lcss, edr, erp, landmark,
        nearest_point and lsh, with parameters as in lcss:eps=50 or landmark:landmarks=20. Lengths on the
        globe are in metres.
    output
        Write the matrix here: CSV, Parquet or JSON by its ending.
    json
        Print JSON, one object a track.
    """
    with running.session([*files, reading.labels], [output]):
        from wayprint.distances.table import look_up
        from wayprint.io import write_table

        name, parameters = parse_spec(metric)
        look_up(name, parameters)
        tracks = reading.read(files)
        if isinstance(parameters.get("landmarks"), int):
            parameters["landmarks"] = _drawn(tracks, parameters["landmarks"], running.seed)
        values = wayprint.pairwise_distances(tracks, metric=name, **parameters)
        names = _names(tracks)
        write_table({"id": names, tuple(names): values}, output, as_json=json)


def _drawn(tracks: Trajectories, count: int, seed: int) -> Any:
    from wayprint.landmarks import random_landmarks

    landmarks = random_landmarks(tracks, count, seed)
    notify("drawn_landmarks", "The landmarks were drawn around these tracks, so other files will get others.")
    return landmarks


def _names(tracks: Trajectories) -> list[str]:
    """The ids. Pieces of a track share its id, so they are numbered, as in ``17#2``."""
    if "piece" not in tracks.columns:
        return tracks.ids.tolist()
    return [f"{track}#{piece}" for track, piece in zip(tracks.ids, tracks.columns["piece"], strict=True)]
