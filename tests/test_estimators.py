"""What every public estimator promises."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import wayprint as wp
from tests.models import CLASSIFIERS, FEATURES, MODELS, NEW, TRAINING, fit, fitted, output
from wayprint.trajectories import Aspect


@pytest.mark.parametrize("name", MODELS)
def test_a_clone_a_pickle_and_a_model_file_give_the_same(name, tmp_path):
    model = fitted(name)
    wp.save(model, tmp_path / "model")
    refitted = fit(clone(model), name)
    for copy in (refitted, pickle.loads(pickle.dumps(model)), wp.load(tmp_path / "model")):
        np.testing.assert_array_equal(output(copy), output(model))


@pytest.mark.parametrize("name", MODELS)
def test_a_result_does_not_depend_on_its_batch(name):
    alone = np.vstack([output(fitted(name), track) for track in NEW])
    np.testing.assert_allclose(alone, output(fitted(name)), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", ["auto", "neighbors", "movelets", "voters", "forest"])
def test_a_result_does_not_depend_on_the_threads(name):
    one, two = (MODELS[name]().set_params(n_jobs=n).fit(TRAINING) for n in (1, 2))
    np.testing.assert_array_equal(output(one), output(two))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_labels_come_back_as_they_came(name):
    model = fitted(name)
    assert model.classes_.tolist() == ["01", "tram", "walk"]
    np.testing.assert_allclose(output(model).sum(axis=1), 1, rtol=1e-6)
    assert model.predict(NEW).tolist() == model.classes_[output(model).argmax(axis=1)].tolist()


@pytest.mark.parametrize("name", FEATURES)
def test_every_column_has_its_own_name(name):
    names = fitted(name).get_feature_names_out()
    assert len(set(names)) == len(names) == output(fitted(name)).shape[1]
    assert output(fitted(name), NEW[:0]).shape == (0, len(names))


@pytest.mark.parametrize("name", MODELS)
def test_an_unfitted_model_says_so(name):
    with pytest.raises(NotFittedError):
        output(MODELS[name]())


@pytest.mark.parametrize("name", ["auto", "neighbors", "movelets", "forest", "landmark features"])
def test_a_plane_is_never_taken_for_the_globe(name):
    with pytest.raises(wp.InputError, match="trained on the globe"):
        output(fitted(name), NEW.replace(geographic=False))


@pytest.mark.parametrize("name", ["auto", "neighbors", "movelets", "forest"])
def test_cross_validation_takes_a_list_of_arrays_and_numbers_as_labels(name):
    codes = np.arange(36) % 3
    arrays = [curve + code for curve, code in zip(TRAINING.to_arrays(), codes, strict=True)]
    assert cross_val_score(MODELS[name](), arrays, codes, cv=2, error_score="raise").mean() > 0.9


def test_a_grid_search_runs_over_a_pipeline(city):
    pipeline = make_pipeline(wp.MotionFeatures(), wp.make_estimator("forest", random_state=0))
    search = GridSearchCV(pipeline, {"forest__max_depth": [1, 8]}, cv=2, error_score="raise")
    assert search.fit(city, city.labels).best_score_ > 0.6
    assert set(search.predict(city)) == set(city.labels)


@pytest.mark.parametrize("name", ["auto", "movelets", "aspects"])
def test_an_aspect_of_another_kind_is_refused(name):
    numbers = Aspect("poi", "numeric", NEW.aspects[0].values)
    with pytest.raises(wp.InputError, match="'poi'"):
        output(fitted(name), NEW.replace(aspects=(numbers, *NEW.aspects[1:])))


def test_tracks_that_skipped_the_models_preparation_are_noticed(city):
    prepared = wp.prepare.resample_by_time(city, "30s")
    model = wp.LandmarkClassifier().fit(wp.prepare.filter_by_length(prepared, min_points=3))
    with pytest.warns(wp.Notice, match="'resample_by_time'"):
        model.predict(city)
    with warnings.catch_warnings(action="error"):
        model.predict(wp.prepare.apply(city, model.schema_.recipe.steps, False))
