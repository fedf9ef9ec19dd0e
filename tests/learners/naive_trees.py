"""What a tree should do, by trying everything."""

import numpy as np


def purity(left, labels, weights):
    sides = [np.bincount(labels[side], weights[side]) for side in (left, ~left)]
    return sum(side @ side / side.sum() for side in sides)


def best_purity(X, labels, weights, least):
    """Over all features, thresholds and sides for missing values; 0 if no split is allowed."""
    splits = [
        (x <= value) | (np.isnan(x) & missing)
        for x in X.T
        for value in set(x[x == x])
        for missing in (False, True)
    ]
    return max((purity(s, labels, weights) for s in splits if least <= s.sum() <= len(s) - least), default=0)


def visits(trees, node, X, rows):
    """Each node below this one, with its parent, the rows that reach it, and which of them go left."""
    stack = [(node, None, rows)]
    while stack:
        node, parent, rows = stack.pop()
        left = None
        if trees.features[node] >= 0:
            values = X[rows, trees.features[node]]
            left = np.where(np.isnan(values), trees.missing_left[node], values <= trees.thresholds[node])
            stack += [(node + 1, node, rows[left]), (trees.rights[node], node, rows[~left])]
        yield node, parent, rows, left


def predict_proba(trees, X, n_classes):
    shares = np.zeros((len(X), n_classes))
    for root in trees.roots[:-1]:
        for node, _, rows, left in visits(trees, root, X, np.arange(len(X))):
            if left is None:
                own = slice(trees.starts[node], trees.starts[node + 1])
                shares[rows] += (
                    np.bincount(trees.classes[own], trees.weights[own], n_classes) / trees.weights[own].sum()
                )
    return shares / len(trees)
