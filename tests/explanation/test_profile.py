import numpy as np
import pytest
from scipy.stats import trim_mean

import wayprint as wp
from tests.models import TRAINING
from wayprint.trajectories.profile import Profile

TABLE = np.random.default_rng(0).normal(size=(44, 3))
CODES = np.repeat([0, 1, 2, 3], [21, 20, 2, 1])


def test_against_plain_arithmetic():
    profile = Profile.of(TABLE, CODES, 4, shares=True)
    profile.check(3, 4)
    for code in (0, 1):
        rows = TABLE[code == CODES]
        assert profile.typical[code] == pytest.approx(trim_mean(rows, 0.25), abs=1e-6)
        assert profile.percents[code] == pytest.approx(
            100 * (rows[:, None] <= profile.edges).mean(axis=0), abs=0.5
        )


def test_no_value_of_a_single_track_is_kept():
    profile = Profile.of(TABLE, CODES, 4, shares=True)
    assert not np.isin(TABLE.astype(np.float32), np.vstack([profile.typical, profile.edges])).any()
    assert profile.known.tolist() == [True, True, False, False]
    assert (profile.typical[2] == profile.typical[3]).all()
    assert (profile.percents[2] == profile.percents[3]).all()


def test_missing_and_huge_values():
    table = np.column_stack([np.full(6, np.nan), [1, 2, 6, 5, np.nan, np.nan], np.full(6, 1e300)])
    typical = Profile.of(table, np.repeat([0, 1], 3), 2).typical
    assert np.isnan(typical[:, 0]).all()
    assert typical[0, 1] == 3
    assert np.isnan(typical[1, 1])
    assert np.isfinite(typical[:, 2]).all()


def test_features_keep_a_profile_only_of_the_classes_they_were_last_given():
    features = wp.EndpointFeatures()
    features.fit_transform(TRAINING, TRAINING.labels)
    assert features.profile_.typical.shape == (3, 4)
    assert features.fit(TRAINING).profile_ is None
    for targets in (None, np.linspace(0, 1, len(TRAINING)), [None, *TRAINING.labels[1:]]):
        features.fit_transform(TRAINING, targets)
        assert features.profile_ is None
