import geopandas
import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
import shapely

import wayprint as wp
from tests.io.formats import FRAME, points
from tests.io.samples import assert_is_the_table

from_frame = wp.Trajectories.from_frame
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ZONED = FRAME.assign(time=FRAME["time"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))
FRAMES = {
    "pandas": lambda: FRAME,
    "indexed": lambda: FRAME.set_index(["id", "time"]),
    "zoned": lambda: ZONED,
    "text": lambda: FRAME.astype(str),
    "objects": lambda: FRAME.astype(object),
    "categories": lambda: FRAME.astype("category"),
    "nullable": FRAME.convert_dtypes,
    "arrow-backed": lambda: ZONED.convert_dtypes(dtype_backend="pyarrow"),
    "dict": lambda: FRAME.to_dict("list"),
    "polars": lambda: polars.from_pandas(ZONED),
    "lazy": lambda: polars.from_pandas(FRAME).lazy(),
    "arrow": lambda: pyarrow.Table.from_pandas(ZONED),
    "geopandas": points,
    "projected": lambda: points().to_crs(32628),
    "in feet": lambda: points().to_crs("+proj=merc +datum=WGS84 +units=us-ft"),
}


@pytest.mark.parametrize("name", FRAMES)
def test_every_kind_of_frame_gives_the_same_tracks(name):
    assert_is_the_table(from_frame(FRAMES[name]()))


def test_there_and_back():
    frame = ZONED.assign(poi=list("abc") * 4, speed=np.arange(12.0))
    aspects = {"poi": "nominal", "speed": "numeric"}
    back = from_frame(frame, aspects=aspects).to_frame()
    pd.testing.assert_frame_equal(back.astype({"poi": str}), frame)
    pd.testing.assert_frame_equal(from_frame(back, aspects=aspects).to_frame(), back)


def test_times_without_dates_come_back_as_timedeltas():
    back = from_frame(pd.DataFrame({"id": 1, "t": [0, 1.5], "x": 0, "y": 0})).to_frame()
    assert back["time"].dt.total_seconds().tolist() == from_frame(back).times.tolist() == [0, 1.5]


def test_the_tracks_do_not_change_with_the_frame():
    frame = pd.DataFrame({"id": 1, "t": [0.0, 1.0], "x": [0.0, 1.0], "y": 0.0})
    tracks = from_frame(frame)
    frame.loc[0, "x"] = 9
    assert tracks.x.tolist() == [0, 1]


def test_geometry_without_a_system_is_not_guessed_to_be_degrees_or_not():
    frame = points().set_crs(None, allow_override=True)
    with pytest.raises(wp.InputError, match=r"--crs EPSG:4326.*--x x --y y"):
        from_frame(frame)
    assert_is_the_table(from_frame(frame, crs=4326))
    assert not from_frame(frame, x="x", y="y").geographic
    assert not from_frame(points().to_crs(32628).set_crs(None, allow_override=True)).geographic


def test_a_model_on_a_plane_gets_projected_geometry_as_it_is():
    frame = points().to_crs(32628)
    like = from_frame(frame, x="x", y="y")
    assert from_frame(frame, like=like).x.tolist() == frame.geometry.x.tolist()


def test_tables_shaped_as_trackintel_s():
    fixes = points().rename(columns={"id": "user_id", "time": "tracked_at"}).rename_geometry("geom")
    assert_is_the_table(from_frame(fixes.rename_axis("id")))
    legs = from_frame(fixes.assign(tripleg_id=pd.array([0, 0, 1, 1] + [None] * 8)))
    assert (list(legs.ids), legs.n_points) == (["0", "1"], 4)

    lines = [shapely.LineString([(0, 0), (k, 1)]) for k in range(2)]
    columns = {"user_id": 0, "trip_id": 0, "started_at": FRAME["time"][:2], "mode": ["bus", "walk"]}
    legs = from_frame(geopandas.GeoDataFrame(columns, geometry=lines, crs=4326).rename_axis("id"))
    assert (list(legs.ids), list(legs.labels), legs.times) == (["0", "1"], ["bus", "walk"], None)


def test_trackintel():
    trackintel = pytest.importorskip("trackintel")
    fixes = points().assign(time=ZONED["time"]).rename(columns={"id": "user_id", "time": "tracked_at"})
    assert_is_the_table(from_frame(trackintel.Positionfixes(fixes.rename_axis("id"))))


@pytest.mark.parametrize("times", [FRAME["time"], ZONED["time"]], ids=["plain", "zoned"])
def test_movingpandas(times):
    movingpandas = pytest.importorskip("movingpandas")
    collection = movingpandas.TrajectoryCollection(points().assign(time=times).to_crs(32628), "id", t="time")
    assert_is_the_table(from_frame(collection))
    assert list(from_frame(collection.trajectories[0]).ids) == ["007"]


def test_what_is_no_frame_is_refused():
    with pytest.raises(wp.InputError, match="from_arrays"):
        from_frame(np.zeros((3, 2)))
    with pytest.raises(wp.InputError, match=r"row 1 of the table.*'west'"):
        from_frame(pd.DataFrame({"id": 1, "x": [0, "west"], "y": 0}))
