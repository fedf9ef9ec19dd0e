"""Which families of evidence a committee's decisions rest on."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.committee import Blocks, Committee
from wayprint.auto.pooling import support
from wayprint.auto.tallies import Tally
from wayprint.auto.views import families_of
from wayprint.learners.base import Floats

MOST_TRACKS = 100


def family_shares(
    committee: Committee, credits: Floats, blocks: Blocks, codes: NDArray[np.int64]
) -> dict[str, float]:
    """Each expert's credit, earned on held-out tracks, divided among the families that it reads.

    A family's part is how far the expert's support for the true class falls when that family's columns
    come from another track; a tally's families get equal parts. ``blocks`` and ``codes`` are those of some
    tracks in random order.
    """
    shares: Counter[str] = Counter()
    sources = committee.sources
    for expert, credit in zip(committee.experts, credits, strict=True):
        families = list(dict.fromkeys(sources[k].family for k in expert.sources))
        falls = np.ones(1)
        if isinstance(tally := sources[expert.sources[0]].reader, Tally):
            families = families_of(tally.view, committee.traits)
            falls = np.ones(len(families))
        elif len(families) > 1:
            swapped = (
                [
                    np.roll(b, 1, axis=0) if s.family == family else b
                    for s, b in zip(sources, blocks, strict=True)
                ]
                for family in families
            )
            whole = support(expert.scores(blocks), codes)
            falls = np.array([max(whole - support(expert.scores(other), codes), 1e-12) for other in swapped])
        shares.update(dict(zip(families, credit * falls / falls.sum(), strict=True)))
    total = sum(shares.values()) or 1.0
    return {family: float(share / total) for family, share in shares.most_common()}
