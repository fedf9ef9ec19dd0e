"""From what the user gives (files, folders or a frame) to tables, each opened by the module of its format."""

import gc
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from wayprint.io import names
from wayprint.io.options import Options
from wayprint.io.streams import STANDARD_INPUT, bare, ending_of, name_of
from wayprint.io.tables import Table, Tally
from wayprint.runtime.errors import InputError, listed, suggestion
from wayprint.trajectories import Remark

# Each module has `open_table(path, options)`. A file with any other ending is taken as delimited text.
FORMATS = {
    ending: module
    for module, endings in {
        "delimited": ".csv .tsv .tab .txt",
        "parquet": ".parquet .pq",
        "excel": ".xlsx .xlsm",
        "gpx": ".gpx",
        "geojson": ".geojson .json .mfjson .geojsonl .jsonl .ndjson",
        "uea": ".ts",
        "gis": ".gpkg .shp",
    }.items()
    for ending in endings.split()
}
_REFUSED = {
    **dict.fromkeys(
        (".zip", ".7z", ".tar", ".bz2", ".xz", ".zst"), "Unpack it, and give the file or folder."
    ),
    **dict.fromkeys((".xls", ".ods"), "Save it as xlsx or CSV."),
    **dict.fromkeys((".kml", ".kmz", ".fit", ".tcx"), "Convert it to GPX."),
    ".wayprint": "It is a model. Give a file of points here.",
}
_SIDECARS = (".dbf", ".shx", ".prj", ".cpg", ".qix", ".crc")


@dataclass(frozen=True)
class Source:
    """A file or a frame. If it is one track, that is called ``name``, or ``full_name`` to tell it apart."""

    content: Any
    name: str
    full_name: str
    label: str | None = None
    alone: bool = False

    def open(self, options: Options) -> Table:
        # A parsed document is millions of objects, none of them garbage: looking for some triples the time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return open_one(self.content, options)
        finally:
            if collecting:
                gc.enable()


def paths_in(given: Any) -> list[Path] | None:
    """The paths that the user gave, once they are known to exist; ``None`` for a frame."""
    if isinstance(given, str | os.PathLike):
        given = [given]
    if not isinstance(given, list | tuple | set | Iterator):
        return None
    given = sorted(given) if isinstance(given, set) else list(given)
    if not given or not all(isinstance(path, str | os.PathLike) for path in given):
        raise InputError("Give a file, a folder or a list of them. For arrays, use Trajectories.from_arrays.")
    return list(map(_existing, given))


def _existing(given: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path's raises for ~name)
    if path != STANDARD_INPUT and not os.path.exists(path):  # noqa: PTH110 (Path's raises for long names)
        beside = [other.name for other in path.parent.glob("*")] if os.path.isdir(path.parent) else []  # noqa: PTH112
        raise InputError(
            f"There is no file or folder {path}. Check the path.{suggestion(path.name, beside[:2000])}"
        )
    return path


def sources_of(paths: list[Path], options: Options, tally: Tally) -> list[Source]:
    """Each file once, with those of a folder in the order of their names."""
    labels = options.labels if isinstance(options.labels, str | os.PathLike) else None
    found: dict[Path, Source] = {}
    for path in paths:
        if not path.is_dir():
            sources = [Source(path, bare(path).name, bare(path).as_posix(), alone=len(paths) == 1)]
        elif not (sources := list(_in_folder(path, labels and Path(labels).resolve(), tally))):
            raise InputError(
                f"The folder {path} holds no file of tracks. Such files end in {listed(FORMATS, 20)}."
            )
        for source in sources:
            if found.setdefault(source.content.resolve(), source) is not source:
                tally.add(Remark("skipped", "files given twice, read once", 1, str(source.content)))
    return list(found.values())


def _in_folder(folder: Path, labels: Any, tally: Tally) -> Iterable[Source]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        hidden = any(part.startswith((".", "__", "~$")) for part in parts)
        if hidden or path.is_dir() or ending_of(path) in _SIDECARS or (labels and path.resolve() == labels):
            continue
        if (
            ending_of(path) not in FORMATS
            or not path.is_file()
            or bare(path).name.lower() in ("readme", "license")
        ):
            tally.add(Remark("skipped", "files of other kinds, skipped", 1, str(path)))
            continue
        # A partition such as "year=2024" is no label, but "mode=bus" is.
        column, partition, label = parts[0].rpartition("=")
        labelled = len(parts) > 1 and (not partition or names.usual("label", [column]))
        name = bare(Path(*parts))
        yield Source(path, name.name, name.as_posix(), label if labelled else None)


def open_one(content: Any, options: Options) -> Table:
    """The table of one file or frame."""
    if not isinstance(content, str | os.PathLike):
        from wayprint.io.frames import table_of

        return table_of(content, options)
    path = _existing(content)
    if advice := _REFUSED.get(ending_of(path)):
        raise InputError(f"{name_of(path)} cannot be read as tracks. {advice}")
    return import_module(f"wayprint.io.{FORMATS.get(ending_of(path), 'delimited')}").open_table(path, options)
