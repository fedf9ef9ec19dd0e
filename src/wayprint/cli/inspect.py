"""``wayprint inspect``."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wayprint.cli.inputs import Reading
from wayprint.cli.printing import print_json, print_text
from wayprint.cli.session import Running
from wayprint.runtime.errors import collecting, counted
from wayprint.runtime.text import table

_MOST_CLASSES_SHOWN = 20


def inspect(
    files: list[Path],
    /,
    *,
    json: bool = False,
    reading: Reading = Reading(),
    running: Running = Running(),
) -> None:
    """Show what was read, in what units, and what was dropped.

    Parameters
    ----------
    files
        Files or folders of tracks; - is standard input.
    json
        Print everything as JSON.
    """
    with running.session(files), collecting() as notices:
        from wayprint.cli.display import say
        from wayprint.io.summary import summarize

        try:
            summary = summarize(reading.batches(files))
        finally:  # a guess may explain the error that follows it
            for notice in notices:
                if json or notice.code != "dropped":
                    say(f"note: {notice}")
    if json:
        print_json(summary | {"warnings": [{"code": each.code, "message": each.message} for each in notices]})
    else:
        parts = _overview(summary), _spreads(summary), _classes(summary), _dropped(summary)
        print_text("\n\n".join(map("\n".join, parts)))


def _overview(summary: dict[str, Any]) -> Iterator[str]:
    yield f"{counted(summary['trajectories'], 'track')}, {counted(summary['points'], 'point')}"
    columns = ", ".join(f"{role} = {name!r}" for role, name in summary["columns"].items())
    yield f"Columns:   {columns or 'fixed by the format'}"
    yield f"Position:  {_position(summary)}"
    yield f"Time:      {_time(summary)}"
    if summary["aspects"]:
        yield "Aspects:   " + ", ".join(f"{name} ({kind})" for name, kind in summary["aspects"].items())
    if summary["groups"]:
        yield f"Groups:    {summary['groups']:,}"


def _position(summary: dict[str, Any]) -> str:
    if not summary["extent"]:
        return "none"
    axes = zip(("lon", "lat") if summary["geographic"] else "xy", summary["extent"].values(), strict=True)
    extent = ", ".join(f"{axis} {low:.7g} to {high:.7g}" for axis, (low, high) in axes)
    if summary["geographic"]:
        return f"on the globe, measured in metres; {extent}"
    return f"on a plane, in the input's own unit; {extent}"


def _time(summary: dict[str, Any]) -> str:
    if summary["time_span"] is None or None in summary["time_span"]:
        return "none"
    first, last = (end if isinstance(end, str) else f"{end:,.10g} s" for end in summary["time_span"])
    settings = [
        f"--{name.replace('_', '-')} {summary[name]}"
        for name in ("time_unit", "date_order", "timezone")
        if summary[name]
    ]
    return f"{first} to {last}" + (f"; read as with {' '.join(settings)}" if settings else "")


def _spreads(summary: dict[str, Any]) -> Iterator[str]:
    spreads = summary["spread"]
    titles = {
        "points": "points a track",
        "length": f"length ({summary['unit']})",
        "duration": "duration (s)",
        "interval": "sampling interval (s)",
    }
    rows = [
        [titles[name], *(f"{value:,.0f}" if value >= 1000 else f"{value:.4g}" for value in spread.values())]
        for name, spread in spreads.items()
    ]
    yield table(["", *spreads["points"]], rows)


def _classes(summary: dict[str, Any]) -> Iterator[str]:
    rows = [[label, f"{count:,}"] for label, count in summary["classes"].items()]
    if not rows:
        yield "No labels. To train, name their column with --label, or their file with --labels."
        return
    yield table(["class", "tracks"], rows[:_MOST_CLASSES_SHOWN])
    if len(rows) > _MOST_CLASSES_SHOWN:
        yield f"and {len(rows) - _MOST_CLASSES_SHOWN:,} more; --json lists them all"
    if summary["unlabelled"]:
        yield f"{counted(summary['unlabelled'], 'track')} without a label"


def _dropped(summary: dict[str, Any]) -> Iterator[str]:
    yield "Dropped or changed:" if summary["dropped"] else "Nothing was dropped."
    for remark in summary["dropped"]:
        yield f"  {remark['what']}: {remark['count']:,} (first at {remark['first']})"
