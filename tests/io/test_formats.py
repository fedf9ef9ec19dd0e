import sys
from datetime import date, time

import geopandas
import numpy as np
import openpyxl
import pandas as pd
import pytest
import shapely

import wayprint as wp
from tests.io.formats import FRAME, WRITERS, collection, feature, gpx, points
from tests.io.samples import assert_is_the_table, dropped, length, notices, read, save
from wayprint.io import lost_ids


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_tracks_under_any_name(tmp_path, name):
    WRITERS[name](tmp_path / name)
    for file in list(tmp_path.iterdir()):
        file.rename(tmp_path / f"it's [1]*?;!{file.name}")
    assert_is_the_table(read(tmp_path / f"it's [1]*?;!{name}"))


@pytest.mark.parametrize(
    ("name", "tracks", "points", "left_out"),
    [
        ("around-visnjan-with-car.gpx", 1, 104, {}),
        ("cerknicko-jezero.gpx", 7, 296, {"skipped": 7, "lost-track": 1}),
        ("cerknicko-without-times.gpx", 7, 296, {"skipped": 7, "lost-track": 1, "untimed": 7}),
        ("korita-zbevnica.gpx", 3, 871, {"skipped": 2, "lost-track": 1, "untimed": 1}),
        ("304 to UL 2019-02-18 0745.gpx", 1, 2144, {}),
        ("201901.en-trajectory.json", 1, 19, {}),
        ("201901.en-movingpoint.json", 1, 19, {}),
        ("fishers.csv.gz", 8, 47_347 - 14_443, {"no-position": 14_443}),
        ("test_data_noaa_20230101.csv", 1000, 1000, {}),
        ("boat-positions.csv", 256, 22_287, {}),
        ("Libras_TRAIN.ts", 180, 180 * 45, {}),
        ("Libras_TEST.ts", 180, 180 * 45, {}),
    ],
)
def test_published_samples_need_no_options(data, name, tracks, points, left_out):
    found = read(data / "raw" / "formats" / name)
    assert (len(found), found.n_points, dropped(found)) == (tracks, points, left_out)
    assert found.times is not None


def test_movebank_and_ais_times_are_utc_whatever_the_local_zone(tmp_path):
    movebank = (
        "event-id,timestamp,location-long,location-lat,tag-local-identifier,individual-local-identifier"
    )
    ais = "SOG,BaseDateTime,LON,LAT,VesselName,MMSI"
    for header in (movebank, ais):
        tracks = read(save(tmp_path, f"{header}\n1,1970-01-02 00:00:00,10,60,t,F1\n"), timezone="Asia/Tokyo")
        assert (tracks.ids[0], tracks.x[0], tracks.times[0]) == ("F1", 10, 86400)


def test_movebank_rows_of_other_sensors_may_be_most(tmp_path):
    content = "individual-local-identifier,location-long,location-lat\nF1,10,60\n" + "F1,,\n" * 50
    assert dropped(read(save(tmp_path, content))) == {"no-position": 50}


def fixes(*longitudes, tag="trkpt"):
    return "".join(f'<{tag} lat="0" lon="{lon}"/>' for lon in longitudes)


def test_a_pause_between_gpx_segments_is_not_travel(tmp_path):
    body = f"<trk><trkseg>{fixes(0, 0.001)}</trkseg><trkseg>{fixes(0.5, 0.501)}</trkseg></trk>"
    tracks = read(save(tmp_path, gpx(body), "ride.gpx"))
    assert (list(tracks.ids), length(tracks)) == (["ride"], pytest.approx(222.6, abs=0.05))


def test_a_gpx_route_keeps_file_order(tmp_path):
    tracks = read(save(tmp_path, "  " + gpx(f"<rte>{fixes(3, 1, 2, tag='rtept')}</rte>"), "a.gpx"))
    assert (tracks.x.tolist(), tracks.times) == ([3, 1, 2], None)


def test_a_gpx_point_without_a_time_is_dropped_and_counted(tmp_path):
    extension = '<extensions><g:a xmlns:g="g"><g:hr>90</g:hr></g:a></extensions>'
    inside = ["" if k == 1 else f"<time>2024-01-01T00:00:0{k}Z</time>{extension}" for k in range(4)]
    body = "".join(f'<trkpt lat="0" lon="{k}">{more}</trkpt>' for k, more in enumerate(inside))
    tracks = read(save(tmp_path, gpx(f"<trk><trkseg>{body}</trkseg></trk>"), "a.gpx"), aspects="hr:numeric")
    assert (tracks.x.tolist(), dropped(tracks)) == ([0, 2, 3], {"no-time": 1})
    assert tracks.aspect("hr").values.tolist() == [90] * 3


def test_gpx_tracks_of_one_name_stay_apart(tmp_path):
    track = f"<trk><name>Log</name><trkseg>{fixes(1)}</trkseg></trk>"
    save(tmp_path, gpx(f"{fixes(1, tag='wpt')}{track}{track}<trk><name>none</name></trk>"), "a.gpx")
    save(tmp_path, gpx(track), "b.gpx")
    tracks = read(tmp_path)
    assert (list(tracks.ids), lost_ids(tracks)) == (["a/1", "a/2", "b"], ["none"])


def test_geojson_is_longitude_first(tmp_path):
    line = {"type": "LineString", "coordinates": [[10, 60], [10.01, 60]]}
    tracks = read(save(tmp_path, str(line).replace("'", '"'), "a.geojson"))
    assert length(tracks) == pytest.approx(558.0, abs=0.05)


@pytest.mark.parametrize(("given", "expected"), [("storm-7", "storm-7"), ("0", "ride")])
def test_a_lone_line_keeps_its_id_unless_that_is_a_mere_number(tmp_path, given, expected):
    line = feature("LineString", [[0, 0], [1, 1]]) | {"id": given}
    assert read(save(tmp_path, collection([line]), "ride.geojson")).ids[0] == expected


def test_geojson_lines_parts_and_other_shapes(tmp_path):
    parts = [[[0, 0], [0.001, 0]], [[0.5, 0], [0.501, 0]]]
    features = [
        feature("MultiLineString", parts, user="ann", coordinateProperties={"times": [[0, 1], [5, 6]]}),
        feature("Point", [1, 1]),
        feature("LineString", parts[0], user="ann", date="2024-01-01"),
        {"type": "Feature", "geometry": None, "properties": None},
    ]
    path = save(tmp_path, collection(features), "a.geojson")
    tracks = read(path)
    assert (list(tracks.ids), lost_ids(tracks)) == (["a/1", "a/3"], ["a/4"])
    assert length(tracks) == pytest.approx(222.6, abs=0.05)
    np.testing.assert_equal(tracks.times, [0, 1, 5, 6, np.nan, np.nan])
    assert dropped(tracks)["skipped"] == 1
    assert "Each line is a track" in notices(path)
    assert list(read(path, id="user", time="").ids) == ["ann"]


def test_mf_json_values_belong_to_their_times_or_segments(tmp_path):
    WRITERS["moving.json"](tmp_path / "a.json")
    wind = read(tmp_path / "a.json", aspects="wind:numeric")[0].aspect("wind")
    np.testing.assert_equal(wind.values, [np.nan, 1, 2, 3])
    line = feature("LineString", [[0, 0], [1, 0], [2, 0]], mode=["walk", "bus"])
    path = save(tmp_path, collection([line]), "b.json")
    assert read(path).labels[0] is None
    assert list(read(path, label="mode", split_on_label=True).labels) == ["walk", "bus"]


def test_a_declared_system_beats_the_one_that_a_model_remembers(tmp_path):
    trained = read(save(tmp_path, "x,y\n500000,0\n"), crs="EPSG:32633")
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}
    for position, members, lon in [([7, 0], {}, 7), ([500000, 0], {"crs": crs}, 9), ([500000, 0], {}, 15)]:
        path = save(tmp_path, collection([feature("Point", position)], **members), "a.geojson")
        assert read(path, like=trained).x[0] == pytest.approx(lon)


def test_uea_series(tmp_path):
    path = save(tmp_path, "# a\n@classLabel true a 01\n@data\n1,2,?:3, 4,5:7,8,9:a\n6:7:8:01\n", "s.ts")
    tracks = read(path, aspects="dim_2:numeric")
    assert (list(tracks.ids), list(tracks.labels), tracks.geographic) == (["s/1", "s/2"], ["a", "01"], False)
    assert np.array([tracks.x, tracks.y, tracks.times]).tolist() == [[1, 2, 6], [3, 4, 7], [0, 1, 0]]
    assert tracks.aspects[0].values.tolist() == [7, 8, 8]
    assert "dim_0 and dim_1 of 3" in notices(path)


def test_uea_series_with_times(tmp_path):
    first, second = (
        "(1970-01-01 00:00:05,1),(1970-01-01 00:01:00,2)",
        "(1970-01-01 00:00:05,3),(1970-01-01 00:01:00,4)",
    )
    tracks = read(save(tmp_path, f"@timeStamps true\n@classLabel false\n@data\n{first}:{second}\n", "s.ts"))
    assert (tracks.y.tolist(), tracks.times.tolist(), tracks.labels[0]) == ([3, 4], [5, 60], None)


def test_a_workbook_as_people_lay_it_out(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Fixes")
    for row in [
        ["Survey"],
        [],
        [None, "ID", "Date", "Time", "X", "Y"],
        [None, 12, date(1970, 1, 2), time(0, 1), 1, 2],
        [None, None, date(1970, 1, 2), time(0, 2), "1,5", 2],
        [],
        [None, "bus-a", date(1970, 1, 2), time(0, 3), 3.125, 2],
    ]:
        sheet.append(row)
    sheet.merge_cells("B4:B5")
    book.save(path := tmp_path / "a.xlsx")
    tracks = read(path, labels=save(tmp_path, "id,label\n12,walk\nbus-a,bus\n"))
    assert (list(tracks.ids), list(tracks.labels)) == (["12", "bus-a"], ["walk", "bus"])
    assert (tracks.x.tolist(), tracks.times.tolist()) == ([1, 1.5, 3.125], [86460, 86520, 86580])
    assert "other sheets, skipped" in notices(path)
    with pytest.raises(wp.InputError, match="has the sheets 'Sheet', 'Fixes'"):
        read(path, sheet="points")


def test_parquet_keeps_zones_long_ids_and_odd_names(tmp_path):
    times = FRAME["time"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    FRAME.assign(time=times).rename(columns={"id": '"a", b*'}).to_parquet(path := tmp_path / "a.parquet")
    assert_is_the_table(read(path, id='"a", b*', timezone="Europe/Berlin"))
    pd.DataFrame({"tid": pd.array([2**60, 2**60 + 1, None]), "x": 0, "y": 0}).to_parquet(path)
    assert list(read(path).ids) == [str(2**60), str(2**60 + 1)]


def test_geopackage_layers_and_lines(tmp_path):
    lines = [shapely.MultiLineString([[(0, 0), (0.001, 0)], [(0.5, 0), (0.501, 0)]]), None]
    frame = geopandas.GeoDataFrame({"trip": ["a", "b"], "mode": "bus"}, geometry=lines, crs=4326)
    frame.to_file(path := tmp_path / "a.gpkg", layer="lines")
    points().to_file(path, layer="points")
    with pytest.raises(wp.InputError, match=r"layers 'lines', 'points'.*--sheet"):
        read(path)
    tracks = read(path, sheet="lines")
    assert (tracks.ids[0], tracks.labels[0], lost_ids(tracks)) == ("a", "bus", ["b"])
    assert length(tracks) == pytest.approx(222.6, abs=0.05)


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyogrio", None)
    with pytest.raises(wp.InputError, match=r"wayprint\[geo\]"):
        read(save(tmp_path, "", "a.shp"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gpx", gpx("<trk>\n<trkpt"), "line 4: this is not valid XML"),
        ("a.gpx", "<kml/>", "not GPX, but 'kml'"),
        ("a.gpx", gpx(f"<trk>{fixes('east')}</trk>"), "line 3: 'east' in the column 'lon'"),
        ("a.gpx", gpx(fixes(1, tag="wpt")), "no rows of data.*waypoints"),
        ("a.json", '{"a":\n}', "line 2, column 1: this is not valid JSON"),
        ("a.json", "3", "neither GeoJSON"),
        ("a.json", collection([feature("LineString", [1, 2])]), "feature 1.*coordinates of a LineString"),
        ("a.json", collection([feature("Point", ["a", 2])]), "feature 1: a position must be"),
        ("a.json", collection([feature("LineString", [[0, 0]] * 3, times=[1, 2])]), "3 points, but 2 times"),
        ("a.ts", "export const a = 1", "below a line that says @data"),
        ("a.ts", "@data\n1,2:3,4\n1,2:3\n", "line 3: each series needs 2 dimensions of one length"),
        ("a.xlsx", "id,x,y", "cannot be read as a workbook"),
        ("a.parquet", "id,x,y", "cannot be read as Parquet"),
        ("a.gpkg", collection([feature("Point", [1, 2])]), "is not a .gpkg file"),
        ("a.kml", "", "Convert it to GPX"),
    ],
)
def test_faults(tmp_path, name, content, message):
    with pytest.raises(wp.InputError, match=message):
        read(save(tmp_path, content, name))
