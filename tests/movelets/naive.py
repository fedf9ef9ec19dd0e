"""MasterMovelets as it is defined, with nothing skipped, and tracks to try it on."""

from itertools import combinations

import numpy as np
from scipy.stats import rankdata

import wayprint as wp
from wayprint.trajectories import Aspect


def squared_distances(tracks):
    """For each aspect, the squared distance between every two points."""
    found = []
    if tracks.has_position:
        found.append(np.sqrt(sum((axis[:, None] - axis) ** 2 for axis in tracks.axes)))
    for aspect in tracks.aspects:
        a, b = aspect.values[:, None], aspect.values
        distances = {
            "numeric": abs(a - b),
            "clock": np.minimum(abs(a - b), 1440 - abs(a - b)),
            "nominal": a != b,
            "weekday": (a >= 5) != (b >= 5),
        }[aspect.kind]
        found.append(np.where(np.isnan(a - b), np.inf, distances))
    return np.square(found)


def windows(squares, offsets, point, length):
    """For each track that is long enough, the sums and their ranks by aspect and offset."""
    found = []
    for start, stop in zip(offsets[:-1], offsets[1:] - length + 1, strict=True):
        if stop <= start:
            found.append(None)
            continue
        sums = sum(squares[:, point + step, start + step : stop + step] for step in range(length))
        found.append((sums, rankdata(sums, axis=1)))
    return found


def aligned(tracks, aspects, length):
    """The offset and the distance vector in each track."""
    offsets, vectors = np.full(len(tracks), -1), np.full((len(tracks), len(aspects)), np.inf)
    for number, track in enumerate(tracks):
        if track is not None:
            offsets[number] = track[1][aspects].sum(axis=0).argmin()
            vectors[number] = np.sqrt(track[0][aspects, offsets[number]] / length)
    return offsets, vectors


def covered(split, vectors):
    return ((vectors < split) | (vectors == 0)).all(axis=-1)


def best_split(positives, negatives):
    finite = negatives[np.isfinite(negatives).all(axis=1)]
    front = finite[~(finite[:, None] > finite).all(axis=2).any(axis=1)]
    front = front[np.lexsort((front * (-1) ** np.arange(front.shape[1])).T[::-1])]
    counts = covered(front[:, None], positives).sum(axis=1)
    return front[counts.argmax()] if counts.any() else np.zeros(positives.shape[1])


def discover(tracks, lengths, max_aspects=None, sources=None):
    """Rows of source, start, length, aspects, split, quality and, by track, 1 + the offset of a match."""
    squares, movelets = squared_distances(tracks), []
    sets = [
        list(s)
        for size in range(max_aspects or len(squares))
        for s in combinations(range(len(squares)), size + 1)
    ]
    for source in range(len(tracks)) if sources is None else sources:
        own, scored, taken = tracks.labels == tracks.labels[source], [], set()
        for length in lengths:
            for start in range(tracks.lengths[source] - length + 1):
                ranked = windows(squares, tracks.offsets, tracks.offsets[source] + start, length)
                for aspects in sets:
                    offsets, vectors = aligned(ranked, aspects, length)
                    split = best_split(vectors[own], vectors[~own])
                    inside = covered(split, vectors)
                    if (hits := inside[own].sum()) > 1:
                        quality = 2 * hits / (inside.sum() + own.sum())
                        order = (-quality, length, len(aspects), start, sum(2**k for k in aspects))
                        row = (
                            source,
                            start,
                            length,
                            aspects,
                            split.tolist(),
                            quality,
                            ((offsets + 1) * inside).tolist(),
                        )
                        scored.append((order, row))
        for _, row in sorted(scored):
            if taken.isdisjoint(points := range(row[1], row[1] + row[2])):
                taken.update(points)
                movelets.append(row)
    return movelets


def as_rows(features, tracks):
    """The fitted movelets in the form that ``discover`` gives."""
    pieces, matches = features.pieces_, features.locate(tracks).toarray().T.tolist()
    aspects = [np.flatnonzero(~np.isnan(row)).tolist() for row in pieces.thresholds]
    splits = [row[~np.isnan(row)].tolist() for row in pieces.thresholds]
    columns = (pieces.sources, pieces.starts, pieces.lengths, aspects, splits, pieces.quality, matches)
    return list(zip(*columns, strict=True))


def tied_tracks(seed, kinds, sizes, classes=3, missing=0.0):
    """Tracks on so few values that ties are everywhere. Each class leans to some of them."""
    random, labels = np.random.default_rng(seed), np.arange(len(sizes)) % classes
    own = np.repeat(labels, sizes)

    def draw(count):
        return np.where(random.random(len(own)) < 0.3, own % count, random.integers(count, size=len(own)))

    values = {
        "nominal": lambda: draw(5),
        "weekday": lambda: draw(4) + 3,
        "clock": lambda: (draw(9) * 170 + 1300) % 1440,
        "small": lambda: draw(4) - 1,
        "whole": lambda: draw(30) * 7,
        "tenths": lambda: 7 + draw(12) / 10,  # sums of these differ in the last bit, and their roots may not
        "real": lambda: random.normal(own),
        "extreme": lambda: np.array([0, 1e-30, 3e-30, 1e30, 2e30, 1e200])[draw(6)],
    }
    aspects = tuple(
        Aspect(
            f"{kind}{number}",
            kind if kind in ("nominal", "weekday", "clock") else "numeric",
            np.where(random.random(len(own)) < missing, np.nan, values[kind]()),
            tuple("abcde") if kind == "nominal" else (),
        )
        for number, kind in enumerate(kinds)
        if kind in values
    )
    places = np.split(np.column_stack([draw(5), draw(4)]) / 10, np.cumsum(sizes)[:-1])
    tracks = wp.Trajectories.from_arrays(places, labels=labels, geographic="globe" in kinds)
    tracks = tracks.replace(aspects=aspects)
    return tracks if {"plane", "globe"} & set(kinds) else tracks.replace(x=None, y=None)
