"""Whether explanations cite what the model goes by, and how long they take.

python -m benchmarks.explanations faithfulness [MODEL ...]
python -m benchmarks.explanations speed [MODEL ...]
"""

import sys
import time
from functools import partial

import numpy as np
from scipy import sparse

import wayprint as wp
from benchmarks.common import best_time, data_folder, print_header, print_row
from wayprint.explanation.pipelines import taken_apart
from wayprint.explanation.tokens import title
from wayprint.explanation.votes import voice_name
from wayprint.learners.base import softmax

SETS = {
    "car_bus": {},
    "vehicles": {},
    "characters": {},
    "foursquare": {"position": False, "aspects": {"minute": "clock", "day": "weekday", "poi": "nominal"}},
}
MODELS = {
    "auto": partial(wp.AutoClassifier, random_state=0),
    "landmarks": partial(wp.LandmarkClassifier, placement="tracks", random_state=0),
    "movelets": partial(wp.MoveletClassifier, max_length=3, search="bounded", budget=2, random_state=0),
}
CITED, DRAWS = 2, 5


def split(tracks, most_tested=100):
    tested = np.random.default_rng(0).random(len(tracks)) < 0.3
    return tracks[~tested], tracks[tested][:: max(1, tested.sum() // most_tested)]


def inputs_of(model, tracks):
    """The model's inputs as one table, the name of each column, and the probabilities of any such table."""
    if isinstance(model, wp.AutoClassifier):
        committee = model.committee_
        tables, names = committee.measure(tracks), []
        for source, table in zip(committee.sources, tables, strict=True):
            if source.named:
                names += list(source.reader.get_feature_names_out())
            elif hasattr(source.reader, "view"):
                names += [title(source.reader.view, committee.traits, tracks.geographic)] * table.shape[1]
            else:
                names += [voice_name(source.reader)] * table.shape[1]

        def score(tables):
            return softmax(committee.logits(tables, len(tables[0])))
    else:
        steps = taken_apart(model)
        tables, score = steps.measure(tracks), steps.score
        names = [column.name for part in range(len(tables)) for column in steps.columns(part)]
    names = np.array(names)
    cuts = np.cumsum([table.shape[1] for table in tables])[:-1]
    whole = np.hstack([table.toarray() if sparse.issparse(table) else table for table in tables])
    return whole, names, lambda table: score(np.split(table, cuts, axis=1))


def falls(model, training, tracks):
    """The mean fall in the predicted class's probability when the cited inputs are removed, and when as many
    random ones are.

    A removed input takes its value from a random training track of another class, which explaining never
    sees. A movelet is flipped, and as many random ones are drawn from the matched and the unmatched.
    """
    random, explanations = np.random.default_rng(0), wp.explain(model, tracks)
    table, titles, score = inputs_of(model, tracks)
    known, names = np.unique(titles, return_inverse=True)
    matches = isinstance(model, wp.MoveletClassifier)
    quoted = ({name for part in one.supporting[:CITED] for name in part.features} for one in explanations)
    cited = np.array([[name in own for name in known.tolist()] for own in quoted])[:, names]
    before, found = score(table), []
    best = np.arange(len(table)), before.argmax(axis=1)
    for _ in range(DRAWS):
        donors = [random.choice(np.flatnonzero(training.labels != one.predicted)) for one in explanations]
        blank = 1 - table if matches else inputs_of(model, training[donors])[0]
        drawn = np.zeros_like(cited)
        for row, values in enumerate(table):
            for pool in (values > 0, values == 0) if matches else (np.ones(len(names), bool),):
                count = len(set(names[cited[row] & pool]))
                drawn[row] |= np.isin(names, random.choice(np.unique(names[pool]), count, replace=False))
        found.append([(before - score(np.where(gone, blank, table)))[best].mean() for gone in (cited, drawn)])
    return np.mean(found, axis=0).tolist()


def faithfulness(names):
    print_header("data", "model", "cited", "random")
    for name in SETS:
        training, tracks = split(wp.read(data_folder() / f"{name}.parquet", **SETS[name]))
        for method, make in MODELS.items():
            if method in (names or MODELS) and (method != "landmarks" or tracks.has_position):
                cited, drawn = falls(make().fit(training), training, tracks)
                print_row(name, method, f"{cited:.3f}", f"{drawn:.3f}")


def speed(names):
    city = wp.datasets.make_city(1400)
    training, tracks = city[:400], city[400:]
    print_header("model", "one track, ms", "1,000 tracks, s", "predicting them, s", "describing, ms")
    for method, make in (MODELS | {"neighbors": wp.NeighborsClassifier}).items():
        if not names or method in names:
            model = make(n_jobs=1).fit(training)
            explain, measure = (
                partial(wp.explain, model, n_jobs=1),
                partial(best_time, clock=time.process_time),
            )
            one, whole = measure(partial(explain, tracks[0])), measure(explain)
            many, predicting = (measure(partial(call, tracks), 1) for call in (explain, model.predict))
            print_row(method, 1000 * one, many, predicting, 1000 * whole)


if __name__ == "__main__":
    {"faithfulness": faithfulness, "speed": speed}[sys.argv[1]](sys.argv[2:])
