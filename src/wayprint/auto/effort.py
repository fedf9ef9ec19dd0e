"""How much work each effort does. All limits count work, never seconds, so results are the same anywhere."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Effort:
    most_tracks: int  # beyond this, training uses a sample
    folds: int  # doubled for small sets, where every track counts
    strides: tuple[int, ...]  # of the motion features
    trees: int  # in the forest, for small sets
    centres: int  # of each kernel; 0 for no kernels and no patterns
    rounds: int  # of boosting, at most
    visits: int  # points that tallies read of a track, at most
    search: float  # tokens and scores that the search for views may go through


EFFORTS = {
    "quick": Effort(20_000, 3, (1, 4), trees=60, centres=0, rounds=0, visits=48, search=2e7),
    "normal": Effort(100_000, 5, (1, 4, 16), trees=400, centres=1200, rounds=600, visits=256, search=2e8),
    "thorough": Effort(
        300_000, 10, (1, 2, 4, 8, 16), trees=1200, centres=2500, rounds=1500, visits=512, search=8e8
    ),
}
# For the spare committee, which judges tracks that come without times.
SPARE = replace(EFFORTS["quick"], most_tracks=5_000)
