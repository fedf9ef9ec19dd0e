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
    """Each node below this one, with the rows that reach it, and which of them go left."""
    stack = [(node, rows)]
    while stack:
        node, rows = stack.pop()
        left, child = None, trees.children[node]
        if child != node:
            values = X[rows, trees.features[node]]
            left = np.where(np.isnan(values), ~trees.missing_right[node], values <= trees.thresholds[node])
            stack += [(child, rows[left]), (child + 1, rows[~left])]
        yield node, rows, left


def predict_proba(trees, X, n_classes):
    shares = np.zeros((len(X), n_classes))
    for root in trees.roots[:-1]:
        for node, rows, left in visits(trees, root, X, np.arange(len(X))):
            if left is None:
                own = slice(trees.starts[node], trees.stops[node])
                shares[rows] += np.bincount(trees.classes[own], trees.shares[own], n_classes)
    return shares / len(trees)
