import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from wayprint import InputError, Notice, datasets
from wayprint.datasets import downloads
from wayprint.datasets.catalogue import SOURCES

pytestmark = pytest.mark.filterwarnings("ignore::wayprint.Notice")

RIDES = {
    "go_track_tracks.csv": "id,id_android,car_or_bus\n1,0,1\n2,7,2\n",
    "go_track_trackspoints.csv": "id,latitude,longitude,track_id,time\n"
    + "".join(f"{k},-10.{k:02},-37,{1 + k % 2},2014-09-13 07:24:{k:02}\n" for k in range(20)),
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A made-up Car-Bus on a server of this machine: its folder, the requests, and a call that loads it."""
    folder, requests = tmp_path / "served/car_bus", []
    folder.mkdir(parents=True)
    for name, text in RIDES.items():
        (folder / name).write_text(text, newline="")
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in RIDES.items()}
    monkeypatch.setattr(downloads, "checksums", lambda name: digests)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("WAYPRINT_CACHE", str(tmp_path / "cache"))

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, requests, partial(datasets.load, mirror=f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_a_set_is_downloaded_once_and_its_terms_are_told(served):
    _, requests, load = served
    with pytest.warns(Notice, match="Licence: Not stated"):
        rides = load("car_bus")
    assert (rides.labels.tolist(), rides.groups.tolist()) == (["car", "bus"], ["0", "7"])
    assert rides.y[:2].tolist() == [-10, -10.02]
    copies = load("car_bus_simulated")
    assert copies.groups.tolist() == ["1"] * 3 + ["2"] * 5
    assert len(set(copies.ids)) == 8
    assert len(requests) == 2


def test_a_file_damaged_in_the_cache_is_fetched_again(served, tmp_path):
    _, requests, load = served
    load("car_bus")
    (tmp_path / "cache/car_bus/go_track_tracks.csv").write_text("id,id_android,car_or_bus\n1,0,2\n2,0,2\n")
    assert load("car_bus").labels.tolist() == ["car", "bus"]
    assert requests[2:] == ["/car_bus/go_track_tracks.csv"]


@pytest.mark.parametrize("fault", ["checksum", "404"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(served, tmp_path, fault):
    folder, _, load = served
    last = folder / "go_track_trackspoints.csv"
    last.write_text("half a fi") if fault == "checksum" else last.unlink()
    with pytest.raises(InputError, match=f"{fault}.*by hand from https://archive.ics.uci.edu.*folder="):
        load("car_bus")
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_folder_needs_no_download_and_a_wrong_one_is_refused(served, tmp_path):
    folder, requests, load = served
    assert len(load("car_bus", folder.parent)) == 2
    with pytest.raises(InputError, match="holds no person"):
        load("two_persons", folder)
    with pytest.raises(InputError, match="not a folder"):
        load("car_bus", tmp_path / "absent")
    (folder / "go_track_tracks.csv").write_text("<html>")
    with pytest.raises(InputError, match="does not hold car_bus as published"):
        load("car_bus", folder)
    assert requests == []


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("geolife", {}, "microsoft.com"),
        ("tdrive", {}, "microsoft.com"),
        ("carbus", {}, "Did you mean 'car_bus'"),
        ("car_bus", {"taxis": [1]}, "unexpected keyword"),
    ],
)
def test_what_cannot_be_loaded_is_refused_before_any_request(served, name, options, message):
    _, requests, load = served
    with pytest.raises(InputError, match=message):
        load(name, **options)
    assert requests == []


def test_commutes_with_negative_hours_cut_lines_and_no_times(tmp_path):
    (tmp_path / "person1/0530").mkdir(parents=True)
    line = " 4130.0000 | 08745.0000 | {} | 221.000000 | 358.500000 \r\r\n"
    (tmp_path / "person1/0530/a.txt").write_text(
        line.format("18:00:01") + line.format("-5:00:02") + line[:30]
    )
    (tmp_path / "person1/0530/b.txt").write_text(line.format(8))
    tracks = datasets.load("two_persons", tmp_path)
    assert (tracks.ids[0], tracks.x[0], tracks.y[0]) == ("person1/0530/a", -87.75, 41.5)
    np.testing.assert_array_equal(tracks.times, [18 * 3600 + 1, 19 * 3600 + 2, np.nan])
    assert [remark.code for remark in tracks.remarks] == ["bad-row", "untimed"]


def test_the_publishers_layout_of_characters(tmp_path):
    strokes = np.empty(2, object)
    strokes[:] = [np.ones((3, 3)), -np.ones((3, 2))]
    consts = {"charlabels": [2, 1], "key": np.array(["a", "b"], object)}
    savemat(tmp_path / "mixoutALL_shifted.mat", {"mixout": strokes, "consts": consts})
    tracks = datasets.load("characters", tmp_path)
    assert (tracks.labels.tolist(), tracks.x.tolist()) == (["b", "a"], [0, 1, 2, 0, -1])


@pytest.mark.parametrize("name", [name for name, source in SOURCES.items() if source.download])
def test_the_publishers_files_give_the_known_tables_and_checksums(data, name):
    tracks, table = datasets.load(name, data / "raw"), pd.read_parquet(data / f"{name}.parquet")
    table = table.sort_values("tid", kind="stable")
    assert tracks.per_point(tracks.labels).tolist() == table["label"].astype(str).tolist()
    assert tracks.lengths.tolist() == table.groupby("tid").size().tolist()
    if tracks.has_position:
        np.testing.assert_allclose(tracks.x, table["lon" if tracks.geographic else "x"], atol=1e-7)
    if "fold" in table:
        assert tracks.per_point(tracks.columns["fold"]).tolist() == table["fold"].tolist()
    files = [file for file in (data / "raw").rglob("*") if file.is_file() and name in str(file)]
    known = {hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    assert set() < set(downloads.checksums(name).values()) <= known
