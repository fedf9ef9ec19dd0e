import numpy as np
import pytest

import wayprint as wp
from wayprint import validation


def points(x, **options):
    return wp.Trajectories.from_arrays([[(value, 0)] for value in x], **options)


def tangled(seed):
    random = np.random.default_rng(seed)
    groups = [None if group > 40 else group for group in random.integers(60, size=150)]
    return points(random.integers(900, size=150), groups=groups), random.integers(3, size=150)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("split", [validation.folds, validation.random_splits])
def test_no_group_and_no_copy_lies_across_a_split(split, seed):
    tracks, codes = tangled(seed)
    for train, test in split(tracks, codes, 5, seed=seed):
        assert sorted([*train, *test]) == list(range(150))
        assert set(tracks.groups[train]) & set(tracks.groups[test]) <= {None}
        assert not set(tracks.x[train]) & set(tracks.x[test])


@pytest.mark.parametrize("seed", range(5))
def test_folds_test_each_track_once_and_share_out_each_class(seed):
    codes = np.random.default_rng(seed).choice(4, 103, p=[0.6, 0.2, 0.1, 0.1])
    tests = [test for _, test in validation.folds(points(range(103)), codes, 5, seed)]
    assert sorted(np.concatenate(tests)) == list(range(103))
    assert np.ptp([np.bincount(codes[test], minlength=4) for test in tests], axis=0).max() <= 1


def test_random_splits_test_the_share_of_each_class_and_leave_a_lone_track_in_training():
    codes = np.repeat([0, 1, 2], [76, 44, 1])
    splits = validation.random_splits(points(range(121)), codes, 4, 0.3)
    assert [np.bincount(codes[test], minlength=3).tolist() for _, test in splits] == [[23, 14, 0]] * 4
    assert len({tuple(test) for _, test in splits}) == 4


def test_what_is_kept_together_can_be_chosen():
    tracks, codes = points([1, 1, 2, 3, 4], groups=list("abbcd")), np.array([0, 0, 0, 1, 1])
    found = [validation.units(tracks, codes, kept).tolist() for kept in validation.KEEP_TOGETHER]
    assert found == [[0, 0, 0, 1, 2], [0, 0, 1, 2, 3], [0, 1, 2, 3, 4]]


def test_a_class_with_one_group_is_cut_into_blocks_of_time():
    starts = np.random.default_rng(0).permutation(40)
    codes = starts // 20
    tracks = points(range(40), times=starts[:, None], groups=codes)
    for _, test in validation.folds(tracks, codes, 5):
        for code in (0, 1):
            block = starts[test][codes[test] == code]
            assert (len(block), np.ptp(block)) == (4, 3)


def test_tracks_that_are_all_tied_together_are_refused():
    with pytest.raises(wp.InputError, match="--keep-together"):
        validation.folds(points([1] * 6), np.arange(6) % 2)
