"""One small table, and what the tests of reading share."""

from datetime import datetime, timedelta

import numpy as np

import wayprint as wp
from wayprint.io.summary import summarize
from wayprint.runtime.errors import collecting

HEADER = ["id", "label", "time", "lon", "lat"]
ROWS = [
    [name, label, datetime(2024, 3, 14 + k, 8 + 5 * k, 10, 30) + timedelta(seconds=37 * j), lon, lat]
    for k, (name, label) in enumerate([("007", "walk"), ("b 2", "vélo"), ("c", "01")])
    for j in range(4)
    for lon, lat in [(round(-13.4 + 0.00123 * j * j + k, 5), round(52.5 + 0.125 * j + k, 5))]
]


def text(rows=ROWS, header=HEADER, separator=",", time=str, number=str, cell=str, end="\n"):
    """The table as delimited text, with each kind of value spelled by a function."""
    spell = {datetime: time, float: number}
    lines = (separator.join(cell(spell.get(type(v), str)(v)) for v in row) for row in [header, *rows])
    return end.join(lines) + end


def save(folder, content, name="tracks.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(source, **options):
    """The tracks, without the warnings."""
    with collecting():
        return wp.read(source, **options)


def notices(source, **options):
    with collecting() as told:
        wp.read(source, **options)
    return " ".join(notice.message for notice in told)


def dropped(tracks):
    """The counts of the remarks, by their codes."""
    return {remark.code: remark.count for remark in tracks.remarks}


def length(tracks):
    """How far the longest track travels."""
    return summarize([tracks])["spread"]["length"]["max"]


def assert_is_the_table(tracks):
    points = {(name, label): [] for name, label, *_ in ROWS}
    for name, label, time, lon, lat in ROWS:
        points[name, label].append([(time - datetime(1970, 1, 1)).total_seconds(), lon, lat])
    assert tracks.geographic
    assert tracks.dated
    assert sorted(zip(tracks.ids, tracks.labels, strict=True)) == sorted(points)
    for track in tracks:
        found = np.column_stack([track.times, track.x, track.y])
        np.testing.assert_allclose(found, points[track.ids[0], track.labels[0]], rtol=0, atol=1e-7)
