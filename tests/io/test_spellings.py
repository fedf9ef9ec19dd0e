"""Every ordinary way of saving one table gives the same tracks, or names the option that settles it."""

import gzip
import io
import sys
import unicodedata
from datetime import UTC, datetime, timedelta, timezone
from types import SimpleNamespace

import pytest

import wayprint as wp
from tests.io.samples import HEADER, ROWS, assert_is_the_table, dropped, notices, read, save, text


def comma(value):
    return str(value).replace(".", ",")


def quoted(cell):
    return f'"{cell}"'


def epoch(time):
    return int(time.replace(tzinfo=UTC).timestamp())


def dated(pattern):
    return text(time=lambda time: time.strftime(pattern), cell=quoted)


def zoned(time, hours):
    return time.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=hours)))


def degrees(value, sides):
    minutes, seconds = divmod(abs(value) * 3600, 60)
    return f"{minutes // 60:.0f}°{minutes % 60:.0f}′{seconds:.5f}″{sides[value < 0]}"


CLEAN = text()
SPELLINGS = {
    "clean": CLEAN,
    "semicolons and decimal commas": text(separator=";", number=comma),
    "quoted decimal commas": text(number=comma, cell=quoted),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "spaces": text(separator=" ", cell=quoted),
    "stray spaces": text(cell=lambda cell: f"  {cell} "),
    "no-break spaces": text(cell=lambda cell: f"{cell}\xa0"),
    "crlf": text(end="\r\n"),
    "cr": text(end="\r"),
    "cr cr lf": text(end="\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "ctrl-z": CLEAN + "\x1a",
    "trailing separators": text(end=",\n"),
    "blank rows": text(end="\n\n,,,,\n  \n"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": text(separator="\t", end="\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "cp1252": CLEAN.encode("cp1252"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "gzip": gzip.compress(CLEAN.encode()),
    "title rows": 'Trips, by mode and time,,,,\n"Exported\non Monday"\n\n' + CLEAN,
    "excel's hint": "sep=;\n" + text(separator=";"),
    "comments": "# made by hand\n" + CLEAN + "# the end\n",
    "a row of units": text([["", "", "UTC", "deg", "deg"], *ROWS]),
    "a row of totals": CLEAN + "Total,,,1.5,2.5\n",
    "joined files": text(ROWS[:6]) + text(ROWS[6:]),
    "other names": text(header=["Trip ID", "MODE", "Time (UTC)", "Longitude [deg]", "latitude_dd"]),
    "other order": text([row[::-1] for row in ROWS], HEADER[::-1]),
    "an index": text([[k, *row] for k, row in enumerate(ROWS)], ["", *HEADER]),
    "a key": text([[k, *row] for k, row in enumerate(ROWS)], ["id", "user_id", *HEADER[1:]]),
    "notes": text([[*row, '"a, ""b""\nc"'] for row in ROWS], [*HEADER, "note"]),
    "interleaved": text(ROWS[::4] + ROWS[1::4] + ROWS[2::4] + ROWS[3::4]),
    "newest first": text(ROWS[::-1]),
    "exponents": text(number=lambda value: f"{value:.9E}"),
    "true minus signs": text(number=lambda value: str(value).replace("-", "−")),
    "degrees and minutes": text([[*row[:3], degrees(row[3], "EW"), degrees(row[4], "NS")] for row in ROWS]),
    "offsets": text(time=lambda time: zoned(time, time.second % 9 - 3.5).isoformat()),
    "offsets without a colon": text(time=lambda time: f"{zoned(time, 2):%Y-%m-%d %H:%M:%S %z}"),
    "javascript": text(time=lambda time: f"{zoned(time, 1):%a %b %d %Y %H:%M:%S GMT%z} (CET)"),
    "date and time apart": text(header=[*HEADER[:2], "Date", *HEADER[2:]], time="{0:%d.%m.%Y},{0:%X}".format),
    "spreadsheet dates and times apart": text(
        header=[*HEADER[:2], "Date", *HEADER[2:]], time="{0:%F} 00:00:00,{0:%I:%M:%S %p}".format
    ),
    **{f"epoch times {n}": text(time=lambda time, n=n: epoch(time) * n) for n in (1, 10**3, 10**6, 10**9)},
    **{
        pattern: dated(pattern)
        for pattern in (
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y-%m-%d %H:%M:%S.%f UTC",
            "%Y/%m/%d %H:%M:%S",
            "%d/%m/%Y %H:%M:%S",
            "%m/%d/%Y %I:%M:%S %p",
            "%d.%m.%y, %H:%M:%S",
            "%Y%m%dT%H%M%S",
            "%Y%m%d%H%M%S",
            "%m/%d/%y, %I:%M:%S\u202f%p",
            "%d-%b-%Y %H:%M:%S",
            "%d %b %y %I:%M:%S %p",
            "%a %b %d %H:%M:%S +0000 %Y",
            "%a, %d %b %Y %H:%M:%S GMT",
            "%B %d, %Y %I:%M:%S %p",
        )
    },
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_gives_the_same_tracks(tmp_path, name):
    assert_is_the_table(read(save(tmp_path, SPELLINGS[name])))


@pytest.mark.parametrize("name", ["clean", "gzip", "utf-16"])
def test_standard_input(monkeypatch, name):
    content = SPELLINGS[name]
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=stream))
    assert_is_the_table(read("-"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("label", ["é", "Fußgänger", "à pied", "ônibus", "ÅÄÖ", "£5 – “bus”", "µ°"])
def test_a_single_accent_survives(tmp_path, encoding, label):
    path = save(tmp_path, f"id,label,x,y\n1,{label},0,0\n".encode(encoding))
    assert read(path).labels[0] == label


def test_another_encoding_can_be_named(tmp_path):
    path = save(tmp_path, "id,label,x,y\n1,автобус,0,0\n".encode("cp1251"))
    assert read(path, encoding="cp1251").labels[0] == "автобус"
    with pytest.raises(wp.InputError, match="--encoding"):
        read(path, encoding="utf-8")


def test_day_and_month_are_never_guessed(tmp_path):
    path = save(tmp_path, "id,time,x,y\n1,03/04/2024 08:00,0,0\n1,03/05/2024 08:00,1,1\n")
    with pytest.raises(wp.InputError, match=r"'03/04/2024 08:00' at .*line 2.*--date-order dmy"):
        read(path)
    with pytest.raises(wp.InputError, match="does not fit --date-order ymd"):
        read(path, date_order="ymd")
    assert read(path, date_order="dmy").times[0] == epoch(datetime(2024, 4, 3, 8))
    assert read(path, date_order="mdy").times[0] == epoch(datetime(2024, 3, 4, 8))


def test_one_late_date_settles_day_and_month_for_all_files(tmp_path):
    early = save(tmp_path, "id,time,x,y\n1,03/04/2024,0,0\n", "early.csv")
    late = save(tmp_path, "id,time,x,y\n2,03/25/2024,0,0\n", "late.csv")
    assert read([early, late]).times[0] == epoch(datetime(2024, 3, 4))
    with pytest.raises(wp.InputError, match="mix day first"):
        read([late, save(tmp_path, "id,time,x,y\n3,25/03/2024,0,0\n")])


def test_spreadsheet_day_numbers_need_their_unit(tmp_path):
    path = save(tmp_path, text(time=lambda time: epoch(time) / 86400 + 25569))
    with pytest.raises(wp.InputError, match="--time-unit excel"):
        read(path)
    assert_is_the_table(read(path, time_unit="excel"))


@pytest.mark.parametrize(
    "cells", ["1,234.5;2,000", "1.234,5;2.000", "1 234,5;2 000", "1'234.5;2'000", "1234,5;2000"]
)
def test_thousands(tmp_path, cells):
    tracks = read(save(tmp_path, f"id;x;y\n1;{cells}\n"))
    assert (tracks.x[0], tracks.y[0]) == (1234.5, 2000)


def test_a_comma_that_could_be_either_needs_the_option(tmp_path):
    path = save(tmp_path, "id;x;y\n1;1,234;2,500\n")
    with pytest.raises(wp.InputError, match=r"line 2.*--decimal"):
        read(path)
    assert read(path, decimal=",").x[0] == 1.234
    assert read(path, decimal=".").x[0] == 1234


def test_a_point_that_turns_out_to_be_doubtful_needs_the_option(tmp_path):
    path = save(tmp_path, "id;x;y;t\n1;1.234;2.000;0,5\n")
    with pytest.raises(wp.InputError, match=r"line 2.*'1.234'.*--decimal"):
        read(path)


def test_a_later_cell_settles_the_comma(tmp_path):
    assert read(save(tmp_path, "id;x;y\n1;1,234;2,5\n")).x[0] == 1.234
    assert read(save(tmp_path, "id;x;y\n1;1.234;2,5\n")).x[0] == 1234


@pytest.mark.parametrize(("scale", "unit"), [(1, "s"), (1000, "ms")])
def test_the_unit_of_an_epoch_is_found_and_can_be_set(tmp_path, scale, unit):
    path = save(tmp_path, f"id,t,x,y\n1,{1700000000 * scale},0,0\n1,{1700000010 * scale},50,0\n")
    tracks = read(path)
    assert 50 / (tracks.times[1] - tracks.times[0]) == 5
    assert tracks.recipe.options["time_unit"] == unit
    assert ("read as ms" in notices(path)) == (unit == "ms")
    assert read(path, time_unit="min").times[0] == 1700000000 * scale * 60


def test_a_header_can_state_the_unit(tmp_path):
    assert read(save(tmp_path, "id,time (ms),x,y\n1,0,0,0\n1,250,1,1\n")).times.tolist() == [0, 0.25]


@pytest.mark.parametrize(
    "seconds", [[1.5, 49 * 3600], [0, 86400, 3 * 86400], [-5, 0.5], [1.7e9, 1.8e9], [0, 86000, 86500]]
)
def test_timedeltas_as_pandas_writes_them(tmp_path, seconds):
    frame = wp.Trajectories.from_arrays([[(0, 0)] * len(seconds)], times=[seconds]).to_frame()
    assert read(save(tmp_path, frame.to_csv(index=False))).times.tolist() == seconds


@pytest.mark.parametrize(
    "cell", ["14 Mar 2024 08:10 EST", "2024-03-14 08:10 EST", "March 2024", "14 Mar 08:10"]
)
def test_a_time_that_is_only_partly_known_is_refused(tmp_path, cell):
    with pytest.raises(wp.InputError, match="cannot be read"):
        read(save(tmp_path, f"id,time,x,y\n1,{cell},0,0\n"))


def test_a_column_that_may_be_the_time_is_pointed_out(tmp_path):
    assert "If 'created_at' holds them" in notices(save(tmp_path, "id,created_at,x,y\n1,5,0,0\n"))
    assert notices(save(tmp_path, "id,x,y\n1,0,0\n")) == ""


def test_times_of_day_run_past_midnight(tmp_path):
    tracks = read(save(tmp_path, "id,time,x,y\n1,23:59:50,0,0\n1,00:00:10,1,1\n"))
    assert tracks.times.tolist() == [86390, 86410]
    assert dropped(tracks) == {"clock": 1}


def test_local_times_run_through_the_hour_that_clocks_repeat(tmp_path):
    rows = "".join(f"1,2024-10-27 {clock},{k},0\n" for k, clock in enumerate(["02:40", "02:10", "03:00"]))
    tracks = read(save(tmp_path, "id,time,x,y\n" + rows), timezone="Europe/Berlin")
    assert tracks.x.tolist() == [0, 1, 2]
    assert (tracks.times - epoch(datetime(2024, 10, 27))).tolist() == [2400, 4200, 7200]
