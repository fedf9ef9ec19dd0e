"""The public layouts through ``read``, as a user meets them."""

import numpy as np
import pytest

import wayprint as wp
from tests.io.test_geolife import fix, interval, write_user
from tests.io.test_r2 import descriptor, pack
from wayprint import validation

pytestmark = pytest.mark.filterwarnings("ignore::wayprint.Notice")


@pytest.fixture
def users(tmp_path):
    for user in range(4):
        logs = {"a": [fix(second, lat=40 + user) for second in range(0, 200, 10)]}
        write_user(tmp_path / f"00{user}", logs, [interval(0, 90, "walk"), interval(100, 190, "bus")])
    write_user(tmp_path / "009", {"a": [fix(0)]})
    return tmp_path


@pytest.fixture
def taxis(tmp_path):
    (tmp_path / "3.txt").write_text("")
    for taxi in (1, 2):
        lines = [f"{taxi},2008-02-02 08:{minute:02}:00,116.{minute:02},40.{taxi}" for minute in range(60)]
        (tmp_path / f"{taxi}.txt").write_text("\n".join(lines))
    return tmp_path


def test_a_list_of_users_is_read_as_their_folder(users):
    whole, listed = wp.read(users), wp.read([*sorted(users.iterdir()), users / "001"])
    assert (len(whole), whole.ids.tolist(), whole.remarks) == (8, listed.ids.tolist(), listed.remarks)


def test_a_users_pieces_stay_on_one_side_of_every_split(users):
    pieces = wp.read(users, split_window="30s", min_points=2)
    codes = np.unique(pieces.labels, return_inverse=True)[1]
    assert len(pieces) == 24
    for train, test in validation.folds(pieces, codes, 4):
        assert not set(pieces.groups[train]) & set(pieces.groups[test])


def test_a_taxis_pieces_are_split_in_blocks_of_time(taxis):
    pieces = wp.read(sorted(taxis.iterdir()), split_window="5min")
    for _, test in validation.folds(pieces, (pieces.labels == "2").astype(np.int64), 4):
        for taxi in "12":
            assert np.diff(pieces.columns["piece"][test][pieces.labels[test] == taxi]).tolist() == [1, 1]


def test_geolife_keeps_utc(users):
    local = wp.read(users, timezone="Asia/Shanghai", aspects={"time": "clock"})
    assert (local.times[0], local.aspects[0].values[0]) == (wp.read(users).times[0], 19 * 60)


def test_tdrive_keeps_local_time(taxis):
    local = wp.read(taxis, timezone="Asia/Shanghai", aspects={"time": "clock"})
    assert (wp.read(taxis).times[0] - local.times[0], local.aspects[0].values[0]) == (8 * 3600, 8 * 60)


def test_columns_cannot_be_named_in_a_fixed_layout(users):
    with pytest.warns(wp.Notice, match="'--group' changed nothing"):
        wp.read(users, group="day")


def test_r2_files_take_a_descriptor_and_a_plane(tmp_path):
    (tmp_path / "fields.txt").write_text(descriptor())
    tracks = wp.read(pack(tmp_path / "a.zip"), descriptor=tmp_path / "fields.txt", x="x", y="y")
    assert (tracks.unit, tracks.n_points) == ("units", 4)
    assert wp.read(tmp_path / "a.zip", descriptor=tmp_path / "fields.txt", like=tracks).unit == "units"
