import zipfile

import numpy as np
import pytest

import wayprint as wp
from tests.movelets import naive
from wayprint.movelets import search

TRACKS = naive.tied_tracks(0, ("plane", "nominal"), [8] * 30)


@pytest.fixture(autouse=True)
def searched(monkeypatch):
    """The blocks that are searched, which are made small."""
    blocks, original = [], search._search
    monkeypatch.setattr(search, "_BLOCK_SECONDS", 4e-4)
    monkeypatch.setattr(
        search, "_search", lambda span, **shared: blocks.append(span) or original(span, **shared)
    )
    return blocks


def found(tracks=TRACKS, **settings):
    return naive.as_rows(wp.MoveletFeatures(n_jobs=1, **settings).fit(tracks), tracks)


@pytest.mark.parametrize("settings", [{}, {"search": "bounded", "budget": 0.003}], ids=["exact", "bounded"])
def test_an_interrupted_search_resumes_from_its_finished_blocks(settings, searched, tmp_path):
    def interrupt(task, done, total):
        if done == 3:
            raise KeyboardInterrupt

    expected, blocks = found(**settings), searched.copy()
    with pytest.raises(KeyboardInterrupt), wp.progress(interrupt):
        found(checkpoint=tmp_path / "new" / "folder", **settings)
    searched.clear()
    with pytest.warns(wp.Notice, match=f"2 of {len(blocks)} blocks are done"):
        assert found(checkpoint=str(tmp_path / "new" / "folder"), **settings) == expected
    assert searched == blocks[2:]


def test_damaged_and_foreign_blocks_are_searched_again(searched, tmp_path):
    expected = found(checkpoint=tmp_path / "own")
    found(checkpoint=tmp_path / "other", max_length=2)
    cut, flipped, foreign, misplaced, last = sorted((tmp_path / "own").glob("block-*"))[:5]
    cut.write_bytes(cut.read_bytes()[:200])
    flipped.write_bytes(flipped.read_bytes()[:400] + b"x" + flipped.read_bytes()[401:])
    foreign.write_bytes((tmp_path / "other" / "block-000000.npz").read_bytes())
    misplaced.write_bytes(last.read_bytes())
    searched.clear()
    with pytest.warns(wp.Notice, match="4 damaged blocks"):
        assert found(checkpoint=tmp_path / "own") == expected
    assert len(searched) == 4


@pytest.mark.parametrize(
    ("difference", "changes"),
    [
        ("tracks", {"tracks": TRACKS.replace(x=TRACKS.x + (np.arange(240) == 7))}),
        ("labels", {"tracks": TRACKS.replace(labels=TRACKS.labels[::-1])}),
        ("lengths", {"max_length": 3}),
        ("max_aspects", {"max_aspects": 1}),
    ],
)
def test_a_checkpoint_of_another_search_is_refused_and_left_alone(difference, changes, tmp_path):
    found(checkpoint=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(wp.InputError, match=f"other data or settings.*{difference}"):
        found(checkpoint=tmp_path, **changes)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_is_not_a_checkpoint(tmp_path):
    (tmp_path / "trips.csv").write_text("id")
    with pytest.raises(wp.InputError, match="Cannot keep a checkpoint"):
        found(checkpoint=tmp_path / "trips.csv")


def test_the_folder_is_not_saved_with_the_model(tmp_path):
    wp.save(
        wp.MoveletClassifier(checkpoint=str(tmp_path / "private"), n_jobs=1).fit(TRACKS), tmp_path / "model"
    )
    with zipfile.ZipFile(tmp_path / "model") as archive:
        assert b"private" not in archive.read("manifest.json")
