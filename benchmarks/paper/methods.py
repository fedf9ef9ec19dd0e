"""The paper's methods, under the names that its figures give them."""

from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

import wayprint as wp
from benchmarks.paper.authors import WithAuthorsMotion, WithAuthorsRules, authors_motion
from benchmarks.paper.sets import MODES_SET

CLASSIFIERS = {
    "LSVM": ("linear_svm", {"C": 100, "class_weight": "balanced", "standardize": False}),
    "GSVM": ("gaussian_svm", {"C": 100}),
    "PSVM": ("polynomial_svm", {"C": 10, "coef0": 0}),
    "DT": ("tree", {"smoothing": 0}),
    "RF": ("forest", {"n_estimators": 50}),
    "KNN": ("knn", {"standardize": False}),
    "LR": ("logistic", {"standardize": False}),
    "CNN": ("cnn", {"standardize": False, "alpha": 0}),
}
# The caption of Table 2 has settings of its own.
_FOR_MODES = {
    "LSVM": {"C": 1e10, "class_weight": None, "standardize": True},
    "GSVM": {"C": 1000, "gamma": 1000},
    "PSVM": {"C": 1000},
    "RF": {"n_estimators": 100},
}
# Where the authors' runs depart from the stated C, by set, classifier and whether mistakes drive the choice.
_PENALTIES = {
    ("Two Persons", "LSVM", False): 1000,
    ("Two Persons", "LSVM", True): 1,
    ("Two Persons", "GSVM", True): 1,
    ("T-drive", "PSVM", False): 1000,
    **{
        (name, "PSVM", True): 100
        for name in ("Car-Bus", "Simulated Car-Bus", "Characters", "T-drive", "Geolife")
    },
}

_MISTAKES = {"selection": "mistakes", "out_of_bag": False, "revisit": True}
_SINGLE = {
    "Rand v_Q": {},
    "Rand v_Q^exp": {"kind": "exp"},
    "Rand v_Q^sigma": {"kind": "signed"},
    "MD v_Q^exp": _MISTAKES,
}
_LANDMARKS = {
    **_SINGLE,
    **{f"Vote({name})": {**settings, "voters": 11} for name, settings in _SINGLE.items()},
    "MD^+": {**_MISTAKES, "motion": True},
}
FEATURES = ("Endpoints", *list(_LANDMARKS)[:-1])
PHYSICAL = ("Physical only", "Rand v_Q^+", "Rand v_Q^sigma+", "MD^+")

# For each set: the signed map's scale, soft-DTW's gamma, and the threshold of LCSS and EDR.
_SCALES = {
    "Car-Bus": (1, 1e-15, 0.02),
    "Simulated Car-Bus": (1, 1e-15, 0.02),
    "Two Persons": (100, 1e-10, 0.1),
    "Characters": (100, 0.1, 1),
    "T-drive": (10, 1e-14, 0.005),
    "Geolife": (1, 1e-15, 0.001),
    MODES_SET: (1, None, None),
}

DISTANCES = {
    "distance: continuous Frechet": "frechet",
    "distance: discrete Frechet": "discrete_frechet",
    "distance: Hausdorff": "hausdorff",
    "distance: DTW": "dtw",
    "distance: soft-DTW": "soft_dtw",
    "distance: FastDTW": "fastdtw",
    "distance: SSPD": "sspd",
    "distance: LCSS": "lcss",
    "distance: EDR": "edr",
    "distance: ERP": "erp",
    "distance: d_Q^pi": "nearest_point",
    "distance: LSH": "lsh",
}

# The least published error on each set.
BEST = {
    "Car-Bus": ("Vote(MD v_Q^exp)", "RF"),
    "Simulated Car-Bus": ("Vote(MD v_Q^exp)", "GSVM"),
    "Two Persons": ("MD v_Q^exp", "LSVM"),
    "Characters": ("distance: ERP", "KNN"),
    "T-drive": ("Vote(MD v_Q^exp)", "RF"),
    "Geolife": ("Vote(MD v_Q^exp)", "RF"),
    MODES_SET: ("Rand v_Q^+", "RF"),
}


def best(name):
    """The paper's best method on a set, for its tracks as a plane."""
    return method(name, *BEST[name])


def method(name, features, classifier, landmarks=20):
    """One bar of the paper's figure for a set."""
    if features in DISTANCES:
        return _neighbors(name, DISTANCES[features])
    learner, settings = CLASSIFIERS[classifier]
    settings = settings | (_FOR_MODES.get(classifier, {}) if name == MODES_SET else {})
    if C := _PENALTIES.get((name, classifier, "MD" in features)):
        settings["C"] = C
    if classifier == "CNN" and features in ("Endpoints", "Physical only"):
        settings["width"] = 2
    estimator = wp.make_estimator(learner, **settings)

    # For transport modes the authors drew landmarks in a box that they put over Beijing.
    placing = {"landmarks": landmarks, "placement": "tracks" if name == MODES_SET else "extents"}
    if "sigma" in features:
        placing |= {"kind": "signed", "scale": _SCALES[name][0]}
    if features in _LANDMARKS:
        model = wp.LandmarkClassifier(estimator, **_LANDMARKS[features] | placing)
        if features == "MD^+":
            return WithAuthorsMotion(model)
        return WithAuthorsRules(model, "scale") if "Rand v_Q^exp" in features else model
    if features == "Endpoints":
        return make_pipeline(wp.EndpointFeatures(), estimator)
    motion = FunctionTransformer(authors_motion)
    if features == "Physical only":
        return make_pipeline(motion, estimator)
    return make_pipeline(make_union(wp.LandmarkFeatures(**placing), motion), estimator)


def _neighbors(name, metric):
    _, gamma, eps = _SCALES[name]
    parameters = {
        "soft_dtw": {"gamma": gamma, "debias": False},
        "fastdtw": {"radius": 1, "cost": "manhattan"},
        "lcss": {"eps": eps},
        "edr": {"eps": eps},
        "erp": {"gap": (0, 0)},
    }
    model = wp.NeighborsClassifier(metric=metric, n_neighbors=5, **parameters.get(metric, {}))
    if metric in ("nearest_point", "lsh"):
        return WithAuthorsRules(model, "radius" if metric == "lsh" else None, landmarks=20)
    return model
