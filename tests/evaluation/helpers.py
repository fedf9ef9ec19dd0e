import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline, make_union

import wayprint as wp


def plain_method():
    """Quick, and made of scikit-learn's parts, as a user's own method would be."""
    return make_pipeline(make_union(wp.MotionFeatures(), wp.EndpointFeatures()), ExtraTreesClassifier(20))


def walks(count=60, seed=0, apart=1.0, intervals=(1, 1), extra_points=0, **options):
    """Random walks of two classes, which differ only as the arguments say."""
    random, codes = np.random.default_rng(seed), np.arange(count) % 2
    sizes = random.integers(15, 25, count) + extra_points * codes
    curves = [
        random.normal(size=(size, 2)).cumsum(axis=0) + 30 * apart * code
        for size, code in zip(sizes, codes, strict=True)
    ]
    times = [np.arange(size) * intervals[code] for size, code in zip(sizes, codes, strict=True)]
    return wp.Trajectories.from_arrays(curves, times, labels=np.array(["a", "b"])[codes], **options)


def codes_of(evaluation):
    return {warning.code for warning in evaluation.warnings}
