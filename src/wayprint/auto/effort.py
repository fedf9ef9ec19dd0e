"""How much work each effort does. All limits count work, never seconds, so results are the same anywhere."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Effort:
    most_tracks: int  # beyond this, training uses a sample
    folds: tuple[int, int]  # of a small set, where every track counts, and of a large one
    scores: int  # that an expert keeps for validation, at most: tracks times classes
    strides: tuple[int, ...]  # of the motion features
    trees: int  # in the forest of a small set; a large one gets fewer
    tried: float  # the share of the columns that a node of the forest tries
    centres: int  # of each kernel; 0 for no kernels, patterns or courses
    rounds: int  # of boosting, at most
    visits: int  # points that tallies read of a track, at most
    search: float  # tokens and scores that the search for views may go through
    movelets: float  # the budget of each search for movelets; 0 for none


EFFORTS = {
    "quick": Effort(20_000, (4, 3), 200_000, (1, 4), 60, 0.06, 0, 150, 32, 1e7, 0),
    "normal": Effort(100_000, (10, 5), 2_000_000, (1, 4, 16), 800, 0.15, 1400, 700, 512, 3e8, 0),
    "thorough": Effort(200_000, (10, 10), 3_000_000, (1, 2, 4, 8, 16), 2000, 0.15, 2500, 1400, 1024, 1e9, 5),
}
# For the spare committee, which judges tracks that come without times.
SPARE = replace(EFFORTS["quick"], most_tracks=5_000, rounds=0)
