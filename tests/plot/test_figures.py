import io
import warnings

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import wayprint as wp
from tests.report.pages import evaluated, lanes
from wayprint.plot.colours import CLASSES, OTHERS
from wayprint.trajectories.aspects import Aspect

AWKWARD = ["$5 and $6", r"$\nonsense{$", "_first", "</script> [bold] 'Ж' \"β\""]


@pytest.fixture
def ax():
    return Figure(layout="constrained").subplots()


def drawn(ax):
    """Draw the figure without a warning, and return its texts."""
    with warnings.catch_warnings(action="error"):
        ax.figure.savefig(io.BytesIO(), format="raw")
    return [text.get_text() for text in ax.figure.findobj(Text) if text.get_visible()]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(("lon", "lat"), [(10, 60), (180, 0)])
def test_a_square_is_square_and_the_scale_bar_is_true(ax, lon, lat):
    half = 5000 / 111_320
    across = half / np.cos(np.radians(lat))
    corners = [
        ((lon + dx * across + 180) % 360 - 180, lat + dy * half) for dx, dy in [(-1, -1), (1, -1), (1, 1)]
    ]
    wp.plot.tracks(wp.Trajectories.from_arrays([corners], geographic=True), ax=ax)
    assert "2 km" in drawn(ax)
    width, height = np.ptp(ax.transData.transform(ax.collections[0].get_segments()[0]), axis=0)
    assert width == pytest.approx(height, rel=0.01)
    assert ax.artists[0].line.get_window_extent().width == pytest.approx(width / 5, rel=0.01)

    ax.set(
        xlim=np.mean(ax.get_xlim()) + np.array([-0.1, 0.1]) * across, ylim=(lat - half / 10, lat + half / 10)
    )
    assert "200 m" in drawn(ax)


def test_tracks_are_coloured_by_class(ax):
    wp.plot.tracks(lanes(["b", None, "a"]), ax=ax)
    lines = ax.collections[0]
    colours = {
        line[0, 1]: to_hex(colour)
        for line, colour in zip(lines.get_segments(), lines.get_colors(), strict=True)
    }
    assert colours == {0: CLASSES[1], 10: OTHERS, 20: CLASSES[0]}
    assert legend(ax) == ["a", "b", "no label"]
    assert "20 units" in drawn(ax)


def test_of_many_classes_the_largest_get_colours(ax):
    labels = [f"c{code}" for code in (*range(300), *range(10, 16))]
    wp.plot.tracks(lanes([None] * 306), labels, ax=ax)
    assert legend(ax) == [*(f"c{code}" for code in range(10, 16)), "294 other classes"]


@pytest.mark.parametrize("arrays", [[[(3, 4)]], [[(0, 0), (0, 0)]], [[(0, 90), (10, 85)]], []], ids=str)
def test_odd_tracks_are_drawn(ax, arrays):
    wp.plot.tracks(wp.Trajectories.from_arrays(arrays, geographic=True), ax=ax)
    drawn(ax)
    assert len(ax.collections) == 2 * len(arrays)


def test_the_landmark_that_parts_the_classes_is_the_largest(ax):
    arrays = [[(0, 0), (50, 0), (100, side + k / 10)] for side in (-40, 40) for k in range(10)]
    tracks = wp.Trajectories.from_arrays(arrays, labels=np.repeat(["south", "north"], 10))
    model = wp.LandmarkClassifier("logistic", [(-9, 0), (100, 45)]).fit(tracks)
    for given in (tracks, None):
        idle, cited = wp.plot.landmarks(model, given, ax=ax).collections[-2:]
        assert idle.get_offsets().tolist() == [[-9, 0]]
        assert cited.get_offsets().tolist() == [[100, 45]]
    assert "100% of the weight" in drawn(ax)
    assert len(ax.artists) == 1


def test_a_movelet_is_drawn_where_it_matches(ax):
    arcs = [[(0, 0), (1, y), (2, 0)] for y in (5, 5.2, 5.4, -5, -5.2, -5.4)]
    features = wp.MoveletFeatures(max_length=1).fit(arcs, np.repeat(AWKWARD[:2], 3))
    upper = next(k for k in range(len(features.pieces_)) if features.place(k)[1] > 0)
    new = wp.Trajectories.from_arrays([[(9, 9), (8, 8)], [(7, 7), (3, 3), (1, 5.1)]], ids=["far", "near"])
    wp.plot.movelet(features, upper, new, ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[1, 5.1]]
    assert f"class {AWKWARD[0]} matches point 3 of track near" in ax.get_title("left")
    drawn(ax)
    assert "does not match" in wp.plot.movelet(features, upper, new[0], ax=ax).get_title("left")
    with pytest.raises(wp.InputError, match="number must be below"):
        wp.plot.movelet(features, 99, new)


def test_a_movelet_without_positions_is_a_table(ax):
    aspects = (Aspect("$poi$", "nominal", [0, 1] * 3 + [0, 2] * 3, ("home", "$gym$", "pub")),)
    names = {"ids": list("uvwxyz"), "labels": list("aaabbb"), "groups": [None] * 6}
    tracks = wp.Trajectories(np.arange(0, 13, 2), aspects=aspects, **names)
    features = wp.MoveletFeatures(max_length=1).fit(tracks, tracks.labels)
    gym = next(k for k in range(len(features.pieces_)) if "gym" in features.describe(k))
    wp.plot.movelet(features, gym, tracks, ax=ax)
    assert [text.get_text() for text in ax.texts] == ["home", "$gym$", "$gym$"]
    assert "$poi$" in drawn(ax)


def test_the_confusion_matrix_has_true_classes_as_rows(ax):
    wp.plot.confusion(evaluated(list("aaaabb"), list("abbbbb")), ax=ax)
    assert {text.get_position(): text.get_text() for text in ax.texts} == {
        (0, 0): "1",
        (1, 0): "3",
        (0, 1): "0",
        (1, 1): "2",
    }
    assert ax.images[0].get_array().tolist() == [[0.25, 0.75], [0, 1]]


def test_of_many_classes_the_most_confused_are_drawn(ax):
    labels = [f"c{code}" for code in range(30) for _ in range(2)]
    wp.plot.confusion(evaluated(labels, [label.replace("c29", "c7") for label in labels]).best, most=3, ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["c29", "c7", "c0"]
    assert "The 3 most confused of 30 classes" in drawn(ax)


def test_methods_are_drawn_with_their_intervals(ax):
    evaluation = evaluated(list("aaaabb"), list("aaabbb"))
    wp.plot.methods(evaluation, "macro_f1", ax=ax)
    results = evaluation.best, evaluation.baseline
    assert [line.get_xdata()[0] for line in ax.lines] == [result.macro_f1 for result in results]
    assert tuple(ax.collections[0].get_segments()[0][:, 0]) == evaluation.best.intervals["macro_f1"]


@pytest.mark.parametrize("plot", ["tracks", "confusion"])
def test_labels_appear_as_typed(ax, plot):
    evaluation = evaluated(AWKWARD * 2, AWKWARD * 2)
    getattr(wp.plot, plot)(evaluation.tracks if plot == "tracks" else evaluation, ax=ax)
    assert set(AWKWARD) <= set(drawn(ax))
    shown = [text for text in ax.findobj(Text) if text.get_visible() and text.get_text() in AWKWARD]
    assert not any(text.get_parse_math() for text in shown)


def test_other_scripts_find_a_font(ax):
    if not any("CJK" in font.name for font in font_manager.fontManager.ttflist):
        pytest.skip("no font for Chinese is installed")
    assert "巴士" in drawn(wp.plot.tracks(lanes(["巴士"]), ax=ax))


@pytest.mark.parametrize("plot", ["landmarks", "confusion", "methods"])
def test_the_wrong_subject_is_refused(city, plot):
    with pytest.raises(wp.InputError, match="got Trajectories"):
        getattr(wp.plot, plot)(city)
