import csv
import json

import geopandas
import numpy as np
import pandas as pd
import pytest

import wayprint as wp
from tests.io.samples import read
from wayprint.io import write_geojson, write_table

FORMULAS = ["=1+1", "+cmd", "-a", "@SUM(A1)", "\t=1", " =1", "＝1", '=A1,"b"']
HARMLESS = ["-3", "+1.5e3", "01", "a=b", 'say "hi",\nthen; go', "é"]


def test_formulas_stay_text_in_csv(tmp_path):
    words = [*FORMULAS, *HARMLESS]
    write_table({"=id": words, "n": np.full(len(words), -1.5)}, path := tmp_path / "a.csv")
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=id", "n"]
    assert rows == [[word, "-1.5"] for word in [*(f"'{word}" for word in FORMULAS), *HARMLESS]]


@pytest.mark.parametrize("name", ["a.json", "it's [a]*.parquet"])
def test_json_and_parquet_keep_the_exact_text(tmp_path, name):
    batches = [{'"id", *': words, "n": np.arange(len(words))} for words in (FORMULAS, [*HARMLESS, None])]
    write_table(batches, path := tmp_path / name)
    with path.open("rb") as file:
        frame = pd.DataFrame(json.load(file)) if name.endswith("json") else pd.read_parquet(file)
    assert frame['"id", *'].fillna("none").tolist() == [*FORMULAS, *HARMLESS, "none"]


@pytest.mark.parametrize("last", [np.nan, -np.inf])
@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_numbers_come_back_exactly(tmp_path, name, separator, last):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(50, 3)) * 10.0 ** random.integers(-30, 30, (50, 3))
    matrix[-1, 1] = last
    write_table({"id": np.arange(50), ("a", "b", "c"): matrix}, tmp_path / name)
    frame = pd.read_csv(tmp_path / name, sep=separator, index_col="id", dtype=str)
    np.testing.assert_equal(frame.to_numpy(float), matrix)


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.parquet", "a.geojson"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_a_failed_write_leaves_the_earlier_file(tmp_path, name, fault):
    def batches():
        yield (None, {"id": ["a"]}) if name == "a.geojson" else {"id": ["a"]}
        raise fault

    (path := tmp_path / name).write_text("earlier")
    with pytest.raises(wp.InputError if fault is OSError else fault):
        (write_geojson if name == "a.geojson" else write_table)(batches(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_geojson_opens_in_a_gis_and_reads_back(tmp_path):
    arrays = [[(10, 60), (350, 61)], [(1, 1)], [(179, 0), (-179, 1), (-178, 1)]]
    tracks = wp.Trajectories.from_arrays(arrays, geographic=True)
    columns = {"id": list("abc"), "label": ["=1", "bus", "car"], "confidence": np.array([1, 0.5, np.nan])}
    write_geojson([(tracks, columns), (None, {"id": ["lost"]})], path := tmp_path / "a.geojson")
    frame = geopandas.read_file(path)
    assert frame.geom_type.fillna("").tolist() == ["LineString", "Point", "MultiLineString", ""]
    assert frame["label"][0] == "=1"
    back = read(path)
    assert list(back.ids) == ["a", "b", "c"]
    assert back[0].x.tolist() == [10, -10]


def test_geojson_needs_the_globe(tmp_path):
    with pytest.raises(wp.InputError, match="--crs"):
        write_geojson([(wp.Trajectories.from_arrays([[(0, 0)]]), {"id": ["a"]})], tmp_path / "a.geojson")
    assert not list(tmp_path.iterdir())
