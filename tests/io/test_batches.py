"""Batches give the same tracks as reading all at once."""

import errno
import tempfile

import numpy as np
import pandas as pd
import pytest

import wayprint as wp
from tests.io.samples import read
from wayprint.io import parquet, streams
from wayprint.runtime.errors import collecting
from wayprint.trajectories import concatenate


@pytest.fixture(scope="module")
def rows():
    random, count = np.random.default_rng(0), 24_000
    ids = (random.random(count) ** 3 * 300).astype(int)
    times = pd.Timestamp("2024-03-01") + pd.to_timedelta(random.integers(0, 20_000, count), "min")
    x = np.where(random.random(count) < 0.01, np.nan, random.random(count).round(4))
    frame = pd.DataFrame(
        {"tid": ids, "time": times, "x": x, "y": 1, "poi": random.choice(list("abc"), count)}
    )
    return frame.assign(label=np.array(["bus", "car", None])[ids % 3])


@pytest.mark.parametrize("form", ["csv", "parquet", "folder"])
@pytest.mark.parametrize("options", [{}, {"aspects": ["poi:nominal"], "split_gap": "1d", "min_points": 3}])
def test_scattered_rows(tmp_path, monkeypatch, rows, form, options):
    expected = read(rows, **options)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(parquet, "_ROWS_AT_ONCE", 11_000)
    path = tmp_path / f"rows.{form}"
    if form == "folder":
        path.mkdir()
        rows[:9000].to_parquet(path / "1.parquet")
        rows[9000:].to_csv(path / "2.csv.gz", date_format="%m/%d/%Y %H:%M")
    else:
        getattr(rows, f"to_{form}")(path)
    with collecting():
        batches = list(wp.read_batches(path, batch_points=3000, **options))
    assert len(batches) > 5
    assert max(batch.n_points - batch.lengths.max() for batch in batches) <= 3000 or options
    for found in (concatenate(batches), read(path, **options)):
        pd.testing.assert_frame_equal(found.to_frame(), expected.to_frame())
        assert {r.what: r.count for r in found.remarks} == {r.what: r.count for r in expected.remarks}


def test_a_fault_in_the_last_row_comes_before_the_first_batch(tmp_path, rows):
    path = tmp_path / "rows.csv"
    path.write_text(rows.to_csv(index=False) + "1,2024-03-01,west,1,a,car\n")
    with pytest.raises(wp.InputError, match="line 24002"):
        next(wp.read_batches(path, batch_points=3000))


def test_a_full_disk_is_explained(monkeypatch, rows):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(wp.InputError, match=r"No space left.*TMPDIR"):
        next(wp.read_batches(rows, batch_points=3000))
