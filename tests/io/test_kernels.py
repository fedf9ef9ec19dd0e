"""The kernels that scan text, against the standard library."""

import csv
import io
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from tests.io.samples import save
from wayprint.io import dates, delimited, streams
from wayprint.io.cells import Cells
from wayprint.io.numbers import Numbers
from wayprint.io.options import Options
from wayprint.io.vocabulary import Vocabulary


@pytest.mark.parametrize(("separator", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r\n")])
def test_fields_are_those_of_the_csv_module_wherever_a_block_ends(tmp_path, monkeypatch, separator, end):
    random, header = np.random.default_rng(0), ["id", "x", "y", "label"]
    letters = list('abcdefgh0123é,;\t"\n ')
    rows = [["k" + "".join(random.choice(letters, random.integers(20))) for _ in header] for _ in range(400)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows([header, *rows])
    monkeypatch.setattr(streams, "BLOCK_BYTES", 97)
    table = delimited.open_table(save(tmp_path, text.getvalue()), Options(encoding="utf-8"))
    chunks = list(table.chunks(header))
    for k, name in enumerate(header):
        found = [word for chunk in chunks for word in chunk.columns[name].texts()]
        assert found == [row[k].strip() for row in rows]
    last_line = text.getvalue().count("\n") - "".join(rows[-1]).count("\n")
    assert chunks[-1].where(len(chunks[-1]) - 1).endswith(f"line {last_line}")


def test_numbers_are_exactly_those_of_float():
    random = np.random.default_rng(0)
    values = (random.normal(size=3000) * 10.0 ** random.integers(-8, 12, 3000)).tolist()
    words = [format(value, spec) for value in values for spec in ("", ".6f", ".17g", ".3e", "+.0f", ".15f")]
    found, others = Numbers().read(Cells.of(words), str)
    assert found.tolist() == list(map(float, words))
    assert len(others) == 0


@pytest.mark.parametrize(
    "pattern", ["%Y-%m-%d %X", "%Y-%m-%dT%XZ", "%d/%m/%Y %I:%M:%S %p", "%Y-%m-%d %X.000"]
)
def test_dates_are_those_of_datetime(pattern):
    seconds = np.random.default_rng(0).integers(-(2 * 10**9), 5 * 10**9, 3000).tolist()
    words = [(datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=s)).strftime(pattern) for s in seconds]
    assert dates.read_dates(Cells.of(words)).seconds.tolist() == seconds


def test_a_date_with_any_one_byte_changed_is_read_rightly_or_not_at_all():
    sound = "2024-02-19 18:40:35"
    words = [sound[:k] + chr(code) + sound[k + 1 :] for k in range(19) for code in [*range(47, 66), 92]]
    for word, seconds in zip(words, dates.read_dates(Cells.of(words)).seconds, strict=True):
        try:
            expected = datetime.strptime(word, "%Y-%m-%d %H:%M:%S").replace(tzinfo=UTC).timestamp()
        except ValueError:
            expected = np.nan
        np.testing.assert_equal(seconds, expected, word)


def test_words_are_numbered_as_a_dict_would():
    random = np.random.default_rng(0)
    words = ["x" * random.integers(20) + str(random.integers(300)) for _ in range(6000)]
    vocabulary, numbers = Vocabulary(), {}
    found = [*vocabulary.codes(Cells.of(words[:100])), *vocabulary.codes(Cells.of([*words[100:], ""]))]
    assert found == [*(numbers.setdefault(word, len(numbers)) for word in words), -1]
