"""Input past a limit is refused, and damaged input gives tracks or an InputError."""

import gzip
import json
import os
import zipfile
from contextlib import suppress

import openpyxl
import pytest

import wayprint as wp
from tests.io.damage import damage
from tests.io.formats import WRITERS, gpx
from tests.io.samples import read, save, text
from wayprint.io import limits

ROUNDS = int(os.environ.get("WAYPRINT_FUZZ_ROUNDS", 60))
ENTITIES = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(12))
SWELLING = b"id,x,y\n" + (b"1,0," + b" " * 1000 + b"0\n") * 40_000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gpx", f'<!DOCTYPE gpx [<!ENTITY e0 "a">{ENTITIES}]><gpx>&e12;</gpx>', "declares no entities"),
        ("a.gpx", '<!DOCTYPE gpx [<!ENTITY e SYSTEM "a.gpx">]><gpx>&e;</gpx>', "declares no entities"),
        ("a.gpx", gpx("<a>" * 100_000), "nested more than 100 deep"),
        ("a.json", "[" * 100_000 + "]" * 100_000, "not valid JSON"),
        ("a.json", json.dumps([{k: 0} for k in range(20_000)]), "more than 16,384 columns"),
        ("a.csv", "id,x,y," + "a," * 20_000, "more than 16,384 columns"),
        ("a.csv", 'id,x,y\n"' + "a" * (17 << 20), "limit of 16 MB"),
        ("a.csv.gz", gzip.compress(SWELLING, 4), "unpacks to more than 150 times"),
    ],
    ids=range(8),
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(wp.InputError, match=message):
        read(save(tmp_path, content, name))


def test_a_small_file_may_swell_as_it_likes(tmp_path):
    assert read(save(tmp_path, gzip.compress(SWELLING[: 7 + 1006 * 5000]))).n_points == 5000


def test_a_workbook_that_swells(tmp_path):
    WRITERS["table.xlsx"](path := tmp_path / "a.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/a", SWELLING)
    with pytest.raises(wp.InputError, match="unpacks to more than"):
        read(path)


def test_a_workbook_with_one_far_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(wp.InputError, match="spans 17,179,"):
        read(tmp_path / "a.xlsx")


def with_members(path, **replaced):
    WRITERS["table.xlsx"](path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | replaced).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("<row>" + "<c><v>1</v></c>" * 16_000 + "</row>" + "<row><c><v>1</v></c></row>" * 9000, "spans 144,"),
        ('<row><c t="s"><v>0</v></c></row>' * 40_000, "more than 1 GB"),
    ],
    ids=["cells without places", "one string in every cell"],
)
def test_a_small_workbook_that_would_fill_memory(tmp_path, rows, message):
    members = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 30_000}</t></si></sst>",
    }
    with pytest.raises(wp.InputError, match=message):
        read(with_members(tmp_path / "a.xlsx", **members))


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("MOST_TRACKS", "table.csv"),
        ("MOST_POINTS_IN_MEMORY", "table.csv"),
        ("MOST_DOCUMENT_BYTES", "tracks.gpx"),
    ],
)
def test_sizes(tmp_path, monkeypatch, limit, name):
    WRITERS[name](tmp_path / name)
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(wp.InputError, match="more than"):
        read(tmp_path / name)


MORE = {
    "series.ts": "@classLabel true a b\n@data\n1,2,3:4,5,6:a\n1.5,?:2,3:b\n",
    "timed.ts": "@timeStamps true\n@classLabel true a\n@data\n(0,1),(5,2):(0,3),(5,4):a\n",
    "local.csv": text(separator=";", time="{:%d.%m.%Y %H:%M}".format, cell='"{}"'.format),
    "named.csv": text(time="{:%d %b %Y %X}".format),
    "epoch.csv": text(time="{:%Y%m%d%H%M%S}".format),
}


def sound(tracks):
    tracks.check_state()
    return len(tracks) > 0


@pytest.mark.parametrize("name", [*(name for name in WRITERS if not name.endswith(("gpkg", "shp"))), *MORE])
def test_damaged_files(tmp_path, name):
    path = tmp_path / name
    save(tmp_path, MORE[name], name) if name in MORE else WRITERS[name](path)
    extras = {"timezone": "Europe/Berlin", "aspects": {"time": ["weekday", "clock"]}, "split_on_label": True}
    for number, _ in enumerate(damage([path], ROUNDS // 6 if "parquet" in name else ROUNDS)):
        with suppress(wp.InputError):
            assert sound(read(path, **extras if number % 4 == 0 else {}))


@pytest.mark.parametrize("name", ["points.geojson", "lines.geojson", "moving.json", "kepler.geojson"])
def test_json_with_any_one_value_of_another_type(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    document = json.loads(path.read_bytes())
    del document["features"][2:]

    def places(value):
        for key in value if isinstance(value, dict) else range(isinstance(value, list) and 1):
            yield value, key
            yield from places(value[key])

    for holder, key in list(places(document)):
        kept = holder[key]
        for holder[key] in (None, "a", 1e300, [], [[]], [[["a"]], {}], {"type": []}):
            with suppress(wp.InputError):
                assert sound(read(save(tmp_path, json.dumps(document), name)))
        holder[key] = kept


def test_workbooks_with_damaged_xml(tmp_path):
    WRITERS["table.xlsx"](path := tmp_path / "a.xlsx")
    with zipfile.ZipFile(path) as archive:
        members = {name: save(tmp_path, archive.read(name), name) for name in archive.namelist()}
    for _ in damage([file for name, file in members.items() if "sheet1" in name or "shared" in name], ROUNDS):
        with zipfile.ZipFile(path, "w") as archive:
            for name, file in members.items():
                archive.write(file, name)
        with suppress(wp.InputError):
            assert sound(read(path))
