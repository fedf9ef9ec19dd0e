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
    kernels: tuple[tuple[str, ...], ...]  # the families by which each compares tracks
    centres: int  # of each kernel
    rounds: int  # of boosting, at most
    visits: int  # points that tallies read of a track, at most
    search: float  # tokens and scores that the search for views may go through
    movelets: float  # the budget of each search for movelets; 0 for none


_FAMILIES = ("motion", "places", "shape", "patterns", "aspects")
_MAIN = ("motion", "places", "aspects")

QUICK = Effort(
    most_tracks=20_000,
    folds=(6, 3),
    scores=200_000,
    strides=(1, 4, 16),
    trees=60,
    tried=0.06,
    kernels=(("motion",), ("places",), _MAIN),
    centres=200,
    rounds=150,
    visits=32,
    search=1.5e7,
    movelets=0,
)
NORMAL = Effort(
    most_tracks=100_000,
    folds=(10, 5),
    scores=2_000_000,
    strides=(1, 4, 16),
    trees=800,
    tried=0.15,
    kernels=(*((family,) for family in _FAMILIES), _MAIN, _FAMILIES),
    centres=1400,
    rounds=700,
    visits=512,
    search=3e8,
    movelets=0,
)
THOROUGH = replace(
    NORMAL,
    most_tracks=200_000,
    folds=(10, 10),
    strides=(1, 2, 4, 8, 16),
    trees=2000,
    centres=2500,
    rounds=1400,
    visits=1024,
    search=1e9,
    movelets=5,
)
EFFORTS = {"quick": QUICK, "normal": NORMAL, "thorough": THOROUGH}
# For the spare committee, which judges tracks that come without times.
SPARE = replace(QUICK, most_tracks=5_000, strides=(1, 4), kernels=(), rounds=0, search=0)
