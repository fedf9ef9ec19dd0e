"""Putting a page together."""

import math
import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

import wayprint
from wayprint.evaluation import Evaluation
from wayprint.explanation import Description, Explanations
from wayprint.plot import colours
from wayprint.report import exhibit, figures, held_out
from wayprint.report.mapping import Map
from wayprint.report.payload import packed, plain_cases
from wayprint.report.policy import check_tiles, content_policy
from wayprint.report.timeline import Timeline
from wayprint.runtime.errors import InputError, notify
from wayprint.runtime.files import writing

_STYLES = ("base", "verdict", "tables", "explorer", "timeline")
# They share one scope, and each may use what the earlier ones define.
_SCRIPTS = (
    *("dom", "data", "scene", "labels", "panel", "timeline"),
    *("lines", "view", "gestures", "grid", "tiles", "layer", "strokes", "marks", "map"),
    *("explorer", "main"),
)
_MOST_DOUBTS = 50


def write(
    result: Evaluation | Explanations | Description,
    path: str | os.PathLike[str],
    title: str | None = None,
    tiles: str | None = None,
) -> None:
    """Write one HTML page that holds everything it needs.

    Parameters
    ----------
    result : Evaluation, Explanations or Description
        What :func:`wayprint.evaluate` or :func:`wayprint.explain` returned. The page holds its tracks.
    path : path
        The file is written whole or not at all.
    title : str, optional
    tiles : str, optional
        The address of map tiles, with ``{z}``, ``{x}`` and ``{y}``. Each reader's browser then asks that
        server for the places in view. Without it, the page makes no request.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> evaluation = wp.evaluate(wp.datasets.make_city(40), wp.LandmarkClassifier(), folds=2)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wp.report.write(evaluation, f"{folder}/report.html", title="A made-up city")
    ...     pathlib.Path(folder, "report.html").read_text(encoding="utf-8")[:15]
    '<!doctype html>'
    """
    if tiles is not None:
        check_tiles(tiles)
    with writing(path) as partial:
        subject, shown, values = _read(result)
        values |= {"subject": subject, "classes": shown.classes, "colours": colours.CLASSES}
        values |= _explorer(subject, shown, tiles) if shown.cases else {}
        _save(partial, values | {"title": title or subject.capitalize()})


def _read(result: Any) -> tuple[str, exhibit.Exhibit, dict[str, Any]]:
    if isinstance(result, Evaluation):
        return "evaluation", held_out.of_result(result.best), figures.of_evaluation(result)
    if isinstance(result, Explanations):
        return "predictions", exhibit.of_explanations(result), figures.of_explanations(result)
    if isinstance(result, Description):
        return "model", exhibit.of_description(result), figures.of_description(result)
    raise InputError(
        "A report is made from what wayprint.evaluate or wayprint.explain returns; got "
        f"{type(result).__name__}. For one of several explanations, take a slice, such as explanations[3:4]."
    )


def _explorer(subject: str, shown: exhibit.Exhibit, tiles: str | None) -> dict[str, Any]:
    """The templates' values for the map or timeline, and the list beside it."""
    tracks = shown.tracks
    if tiles is not None and not (tracks.has_position and tracks.geographic):
        notify("tiles_unused", "The report has no tiles, since the tracks have no longitude and latitude.")
        tiles = None
    picture = Map(tracks, tiles) if tracks.has_position else Timeline(tracks)
    cases = plain_cases(shown, picture)
    data: dict[str, Any] = {"subject": subject, "classes": shown.classes, "cases": cases}
    data |= {"colours": colours.CLASSES, "others": colours.OTHERS}
    data["map" if tracks.has_position else "timeline"] = picture.to_dict()
    return {
        "data": packed(data),
        "timeline": data.get("timeline"),
        "tile_server": tiles and check_tiles(tiles),
        "labelled": any(None not in (case.label, case.predicted) for case in shown.cases),
        "doubts": [
            plain for plain, case in zip(cases[:_MOST_DOUBTS], shown.cases, strict=False) if case.wrong
        ],
        "thinned": bool(picture.notes),
        "notes": [*shown.notes, *picture.notes, *(f"When reading, {remark}." for remark in tracks.remarks)],
    }


def _save(path: Path, values: dict[str, Any]) -> None:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("wayprint.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters |= {
        "percent": _percent,
        "length_of": lambda share: "0" if math.isnan(share) else f"{share:.1%}",
        "grouped": "{:,}".format,
    }
    script = _joined("scripts/{}.js", _SCRIPTS)
    text = pages.get_template(f"{values['subject']}.html").render(
        values,
        script=script,
        style=_joined("styles/{}.css", _STYLES),
        policy=content_policy(script, values.get("tile_server")),
        first_rows=figures.FIRST_ROWS,
        version=wayprint.__version__,
    )
    path.write_text(text, encoding="utf-8", errors="replace")


def _percent(share: float, digits: int = 1) -> str:
    return "–" if math.isnan(share) else f"{share:.{digits}%}"


def _joined(pattern: str, names: tuple[str, ...]) -> str:
    folder = files("wayprint.report")
    return "\n".join(folder.joinpath(pattern.format(name)).read_text(encoding="utf-8") for name in names)
