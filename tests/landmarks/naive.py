"""The feature maps from their definitions, in exact fractions."""

import math
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np


def cross(a, b):
    return a[0] * b[1] - a[1] * b[0]


def nearest(track, landmark):
    """The nearest point, the distance, and the signed distance."""
    points = [np.array([Fraction(v) for v in p]) for p, _ in groupby(np.asarray(track, float).tolist())]
    q = np.array([Fraction(float(v)) for v in landmark])
    if len(points) == 1:
        return points[0].astype(float), math.dist(points[0], q), 0.0
    edges = [b - a for a, b in pairwise(points)]
    shares = [min(max((q - a) @ e / (e @ e), 0), 1) for a, e in zip(points, edges, strict=False)]
    ways = [q - a - t * e for a, t, e in zip(points, shares, edges, strict=False)]
    i = min(range(len(ways)), key=lambda i: ways[i] @ ways[i])
    w, e, vertex = ways[i], edges[i], i + int(shares[i])
    d = math.sqrt(w @ w)
    if d == 0 or 0 < shares[i] < 1:
        signed = np.sign(float(cross(e, w))) * d
    elif vertex in (0, len(edges)) and (points[0] != points[-1]).any():
        h, u = cross(e, w) / math.sqrt(e @ e), e @ w / math.sqrt(e @ e)
        signed = h / d * max(abs(h), abs(u))
    else:
        arriving, leaving = edges[vertex - 1], edges[vertex % len(edges)]
        if turn := cross(arriving, leaving):
            signed = -math.copysign(d, turn)
        else:
            signed = d if arriving @ leaving < 0 else math.copysign(d, cross(e, w))
    return (q - w).astype(float), d, signed
