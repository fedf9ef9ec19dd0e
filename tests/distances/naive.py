"""Each distance as its definition reads, for curves that are (n, 2) or (n, 3) arrays."""

import itertools
import math

import numpy as np

COSTS = {
    "squared": lambda offsets: (offsets**2).sum(axis=-1),
    "euclidean": lambda offsets: np.linalg.norm(offsets, axis=-1),
    "manhattan": lambda offsets: abs(offsets).sum(axis=-1),
}


def costs(a, b, cost="euclidean"):
    return COSTS[cost](a[:, None] - b[None]).tolist()


def last_cell(a, b, cell, down=None, across=None):
    """``cell(i, j, corner, above, left)`` fills the table, whose borders are sums of tolls or infinite."""
    down = [math.inf] * len(a) if down is None else np.cumsum(down).tolist()
    row = [0.0, *([math.inf] * len(b) if across is None else np.cumsum(across).tolist())]
    for i in range(len(a)):
        above, row = row, [down[i]]
        for j in range(len(b)):
            row.append(cell(i, j, above[j], above[j + 1], row[j]))
    return row[-1]


def dtw(a, b, cost="squared"):
    c = costs(a, b, cost)
    total = last_cell(a, b, lambda i, j, *before: c[i][j] + min(before))
    return math.sqrt(total) if cost == "squared" else total


def discrete_frechet(a, b):
    c = costs(a, b)
    return last_cell(a, b, lambda i, j, *before: max(c[i][j], min(before)))


def soft_dtw(a, b, gamma, debias=False):
    if debias:
        return soft_dtw(a, b, gamma) - (soft_dtw(a, a, gamma) + soft_dtw(b, b, gamma)) / 2
    c = costs(a, b, "squared")

    def cell(i, j, *before):
        least = min(before)
        return c[i][j] + least - gamma * math.log(sum(math.exp((least - v) / gamma) for v in before))

    return last_cell(a, b, cell)


def edits(a, b, prices, down, across):
    def cell(i, j, corner, above, left):
        return min(corner + prices[i][j], above + down[i], left + across[j])

    return last_cell(a, b, cell, down, across)


def erp(a, b, gap):
    return edits(a, b, costs(a, b), *(np.linalg.norm(c - gap, axis=1).tolist() for c in (a, b)))


def edr(a, b, eps):
    misses = (np.array(costs(a, b)) > eps).tolist()
    return edits(a, b, misses, [1] * len(a), [1] * len(b)) / max(len(a), len(b))


def lcss(a, b, eps):
    c, n, m = costs(a, b), len(a), len(b)

    def cell(i, j, corner, above, left):
        return corner + 1 if c[i][j] <= eps else max(above, left)

    return 1 - last_cell(a, b, cell, [0] * n, [0] * m) / min(n, m)


def fastdtw(a, b, radius=1, cost="squared"):
    total = _coarse_to_fine(a, b, radius, cost)[0]
    return math.sqrt(total) if cost == "squared" else total


def _coarse_to_fine(a, b, radius, cost):
    n, m = len(a), len(b)
    cells = set(itertools.product(range(n), range(m)))
    if min(n, m) >= radius + 2:
        halves = [(c[: len(c) - 1 : 2] + c[1::2]) / 2 for c in (a, b)]
        steps = range(-2 * radius, 2 * radius + 2)
        path = _coarse_to_fine(*halves, radius, cost)[1]
        cells &= {(2 * i + p, 2 * j + q) for i, j in path for p in steps for q in steps}
    c, table = costs(a, b, cost), {(-1, -1): (0.0, [])}
    for i, j in sorted(cells):
        ways = [table[k] for k in ((i - 1, j), (i, j - 1), (i - 1, j - 1)) if k in table]
        total, path = min(ways, key=lambda way: way[0] + c[i][j])
        table[i, j] = total + c[i][j], [*path, (i, j)]
    return table[n - 1, m - 1]


def _feet(points, line):
    """For each point and segment: the share at its foot, its squared height, and the squared length."""
    line = line if len(line) > 1 else line[[0, 0]]
    offsets, directions = points[:, None] - line[:-1], np.diff(line, axis=0)
    lengths = (directions**2).sum(axis=1)
    feet = (offsets * directions).sum(axis=2) / np.where(lengths, lengths, 1)
    return feet, ((offsets - feet[..., None] * directions) ** 2).sum(axis=2), lengths


def to_polyline(points, line):
    feet, heights, lengths = _feet(points, line)
    return np.sqrt((heights + (feet - feet.clip(0, 1)) ** 2 * lengths).min(axis=1))


def hausdorff(a, b):
    return max(to_polyline(a, b).max(), to_polyline(b, a).max())


def sspd(a, b):
    return (to_polyline(a, b).mean() + to_polyline(b, a).mean()) / 2


def _free(points, line, leash):
    """The interval of each segment that lies within the leash of each point; empty if it runs backwards."""
    feet, heights, lengths = _feet(points, line)
    halves = np.sqrt(np.maximum(leash**2 - heights, 0) / np.where(lengths, lengths, 1))
    halves = np.where(heights > leash**2, -2, np.where(lengths, halves, 2))
    return np.maximum(feet - halves, 0).tolist(), np.minimum(feet + halves, 1).tolist()


def within_leash(a, b, leash):
    """Whether the Fréchet distance is at most this: Alt and Godau's decision."""
    if min(len(a), len(b)) == 1 or max(math.dist(a[0], b[0]), math.dist(a[-1], b[-1])) > leash:
        return discrete_frechet(a, b) <= leash
    (a_low, a_high), (b_low, b_high) = _free(a, b, leash), _free(b, a, leash)
    floors = [0.0] + [None] * (len(b) - 2)
    for i in range(len(a) - 1):
        side = None
        for j, floor in enumerate(floors):
            if floor is None and side is None:
                continue
            up = max(a_low[i + 1][j], floor if side is None else 0)
            right = max(b_low[j + 1][i], side if floor is None else 0)
            floors[j] = up if up <= a_high[i + 1][j] else None
            side = right if right <= b_high[j + 1][i] else None
    return floors[-1] is not None
