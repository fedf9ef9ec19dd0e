import json
import re

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import wayprint as wp
from tests.explanation import planted
from tests.models import CLASSIFIERS, NEW, TRAINING, fitted

MAIN = ("auto", "forest", "neighbors", "movelets", "pipeline")
HOSTILE = ("</script><b>", '"$x$" [bold]{0}', "公交\x1b[2J")

pytestmark = pytest.mark.filterwarnings("ignore::wayprint.Notice")


def check(explanations, model, tracks):
    """What holds of any explanations."""
    assert [one.predicted for one in explanations] == [str(label) for label in model.predict(tracks)]
    assert [one.id for one in explanations] == list(tracks.ids)
    for one, length in zip(explanations, tracks.lengths, strict=True):
        assert one.runner_up != one.predicted
        assert one.confidence >= one.runner_up_confidence
        assert one.evidence == one.supporting + one.opposing
        assert sum(abs(part.weight) for part in one.evidence) <= 1.001
        assert len({part.text for part in one.supporting}) == len(one.supporting)
        for part in one.evidence:
            assert not re.search(r"\b(nan|inf|None)\b", part.text)
            assert part.points is None or 0 <= part.points[0] < part.points[1] <= length
    json.dumps(explanations.to_dict(), allow_nan=False)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_classifier_is_explained_and_described(name):
    model = fitted(name)
    explanations, description = wp.explain(model, NEW, TRAINING), wp.explain(model)
    check(explanations, model, NEW)
    assert np.mean([bool(one.supporting) for one in explanations]) > 0.85
    assert [one.confidence for one in explanations] == pytest.approx(model.predict_proba(NEW).max(axis=1))
    assert all(len(one.similar) == 3 for one in explanations)
    assert [marks.label for marks in description.marks] == list(model.classes_)
    assert any(marks.evidence for marks in description.marks)
    json.dumps(description.to_dict(), allow_nan=False)


@pytest.mark.parametrize("name", MAIN)
def test_a_loaded_model_gives_the_same_reasons_one_track_at_a_time(name, tmp_path):
    wp.save(fitted(name), tmp_path / "model.wayprint")
    loaded = wp.load(tmp_path / "model.wayprint")
    together = wp.explain(fitted(name), NEW, TRAINING, n_jobs=2)
    assert [str(wp.explain(loaded, track, TRAINING)) for track in NEW] == list(map(str, together))
    assert str(wp.explain(loaded)) == str(wp.explain(fitted(name)))


def test_shares_in_the_words_are_those_of_the_training_tracks():
    training = planted.place(80, seed=0)
    model = wp.LandmarkClassifier(landmarks=6, placement="tracks", random_state=0).fit(training)
    tracks = planted.place(10, seed=1)
    for one, track in zip(wp.explain(model, tracks), tracks, strict=True):
        for part in one.evidence:
            gaps = wp.LandmarkFeatures([part.place]).fit(training).transform
            within = part.text.startswith("passes within")
            assert (gaps(track)[0, 0] <= part.radius) == within
            for percent, label in re.findall(r"(\d+)% of (\w+)", part.text):
                alike = (gaps(training[training.labels == label]) <= part.radius) == within
                assert int(percent) == pytest.approx(100 * alike.mean(), abs=0.51)


def test_a_near_copy_is_the_most_similar_track_but_a_track_is_not_its_own():
    training = planted.speed(40, seed=0)
    model = wp.LandmarkClassifier(motion=True, random_state=0).fit(training)
    copies = training.replace(x=training.x + 1e-6, ids=[f"copy {name}" for name in training.ids])
    assert [one.similar[0].index for one in wp.explain(model, copies, training)] == list(range(40))
    assert all(one.id not in [s.id for s in one.similar] for one in wp.explain(model, training, training))
    assert wp.explain(model, copies)[0].similar == ()


def test_neighbours_list_their_own_tracks_and_the_nearest_other_class():
    lanes = [[(0, y), (9, y)] for y in [*np.linspace(0, 1, 30), 90, 50]]
    model = wp.NeighborsClassifier("dtw", 3).fit(lanes, ["near"] * 30 + ["a far one", "the next"])
    (one,) = wp.explain(model, [[(0, -1), (9, -1)]])
    assert (one.predicted, one.runner_up) == ("near", "the next")
    assert (one.similar[0].index, one.similar[0].distance) == (
        0,
        wp.distance([(0, -1), (9, -1)], lanes[0], "dtw"),
    )
    assert one.evidence[0].text.startswith("all its 3 nearest training tracks are near")


@pytest.mark.parametrize("name", MAIN)
def test_hostile_text_appears_as_typed_and_steers_nothing(name):
    codes = np.unique(TRAINING.labels, return_inverse=True)[1]
    tracks = TRAINING.replace(labels=np.array(HOSTILE)[codes], ids=[f"<i>{k}$" for k in range(len(TRAINING))])
    model = CLASSIFIERS[name]().fit(tracks, tracks.labels)
    for result in (wp.explain(model, tracks[:5], tracks), wp.explain(model)):
        text, page = str(result), result._repr_html_()
        assert all(label in text for label in (*HOSTILE[:2], "公交\\x1b[2J"))
        assert "\x1b" not in text + repr(result)
        assert "&lt;/script&gt;&lt;b&gt;" in page
        assert "</script>" not in page
        assert "<i>" not in page


@pytest.mark.parametrize(
    "model",
    [wp.AutoClassifier("quick", random_state=0), wp.LandmarkClassifier("knn", 6, random_state=0)],
)
def test_three_hundred_classes(model):
    random, codes = np.random.default_rng(0), np.arange(1500) % 300
    homes = random.uniform(0, 1000, (300, 1, 2))
    tracks = wp.Trajectories.from_arrays(
        homes[codes] + random.normal(size=(1500, 3, 2)), labels=codes.astype(str)
    )
    model.fit(tracks[:1200])
    explanations = wp.explain(model, tracks[1200:1230])
    check(explanations, model, tracks[1200:1230])
    assert all(one.supporting and "class " in one.evidence[0].text for one in explanations)
    description = wp.explain(model)
    assert np.mean([bool(marks.evidence) for marks in description.marks]) > 0.9
    assert "295 more classes" in repr(description)


def test_tracks_without_times_are_explained_without_speeds():
    tracks = planted.speed(60, seed=0)
    model = wp.AutoClassifier(random_state=0).fit(tracks)
    mixed = tracks[:6].replace(times=np.where(tracks[:6].per_point([1, 0] * 3), tracks[:6].times, np.nan))
    explanations = wp.explain(model, mixed, tracks)
    check(explanations, model, mixed)
    assert ["km/h" in str(one) for one in explanations] == [True, False] * 3


@pytest.mark.parametrize("name", MAIN)
def test_tracks_that_lack_what_the_model_learned_from(name):
    bare = NEW.replace(times=None, aspects=NEW.aspects if name == "movelets" else ())
    check(wp.explain(fitted(name), bare), fitted(name), bare)


@pytest.mark.parametrize("name", ["auto", "forest", "neighbors", "pipeline"])
def test_classes_of_one_track_are_not_called_typical(name):
    tracks = TRAINING[1:4]
    model = CLASSIFIERS[name]().fit(tracks, tracks.labels)
    explanations = wp.explain(model, NEW, tracks)
    check(explanations, model, NEW)
    assert "typical" not in str(explanations)
    assert len(wp.explain(model).marks) == 3


def test_notices_are_given_once():
    with pytest.warns(wp.Notice) as notices:
        wp.explain(fitted("auto"), NEW.replace(times=None), TRAINING)
    assert [notice.message.code for notice in notices] == ["no_times"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_pipelines_of_foreign_steps_and_searches(output):
    tracks = planted.speed(40, seed=0)
    motion = make_pipeline(wp.MotionFeatures(), StandardScaler())
    union = make_union(motion, wp.EndpointFeatures()).set_params(
        transformer_weights={"endpointfeatures": 0.1}
    )
    union.set_output(transform=output)
    search = GridSearchCV(make_pipeline(union, RidgeClassifier()), {"ridgeclassifier__alpha": [1, 9]}, cv=2)
    search.fit(tracks, tracks.labels == "fast")
    explanations = wp.explain(search, tracks)
    check(explanations, search, tracks)
    assert {one.evidence[0].kind for one in explanations} == {"motion"}


def test_results_as_tables_and_at_a_prompt():
    explanations = wp.explain(fitted("forest"), NEW, evidence=2)
    frame = explanations.to_frame()
    assert frame["text"].dropna().tolist() == [part.text for one in explanations for part in one.evidence]
    assert frame.groupby("id").size().max() <= 3
    assert repr(explanations).endswith("... and 4 more tracks; print shows all.")
    assert list(explanations[2:4].tracks.ids) == [one.id for one in explanations[2:4]]
    assert set(wp.explain(fitted("forest")).to_frame()["label"]) == set(TRAINING.labels)


@pytest.mark.parametrize("name", MAIN)
def test_no_tracks(name):
    explanations = wp.explain(fitted(name), NEW[:0], TRAINING)
    assert len(explanations) == len(explanations.to_frame()) == 0


def test_what_cannot_be_explained_is_refused_with_advice():
    with pytest.raises(NotFittedError, match="Call fit first"):
        wp.explain(wp.AutoClassifier(), NEW)
    with pytest.raises(wp.InputError, match=r"wayprint\.load"):
        wp.explain("model.wayprint", NEW)
    with pytest.raises(wp.InputError, match="evidence must be"):
        wp.explain(fitted("forest"), NEW, evidence=0)
    for name in ("forest", "auto"):
        with pytest.raises(wp.InputError, match="trained on the globe"):
            wp.explain(fitted(name), NEW, [[(0, 0)]])
    lengths = FunctionTransformer(lambda tracks: tracks.lengths[:, None])
    with pytest.raises(wp.InputError, match="reads tracks with FunctionTransformer"):
        wp.explain(make_pipeline(lengths, RidgeClassifier()).fit(TRAINING, TRAINING.labels), NEW)
    features = wp.EndpointFeatures().fit(TRAINING)
    apart = make_pipeline(features, RidgeClassifier().fit(features.transform(TRAINING), TRAINING.labels))
    with pytest.raises(wp.InputError, match="Fit the pipeline as a whole"):
        wp.explain(apart, NEW)
