"""Time every command, estimator and function: python -m benchmarks.doors [WORD ...]

Each runs on one thread, on the plane and on the globe, on a small input and on one a hundred times larger.
Words choose the rows whose names hold them.
"""

import io
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from functools import cached_property
from pathlib import Path

import joblib
import numpy as np

import wayprint as wp
from benchmarks.common import print_header, print_row
from wayprint import cli
from wayprint.cli.specs import FEATURES, METHODS
from wayprint.distances import METRICS
from wayprint.learners import ESTIMATORS
from wayprint.trajectories import Aspect

SMALL, LARGE = 20, 2000
FEW = 10  # the other side of a distance matrix, so that every job is linear in the input
PARAMETERS = {"eps": 50.0, "gamma": 1e4, "radius": 500.0}


def wanderers(count, geographic):
    """Animals of three kinds, whose tracks differ widely in length. Nothing was tuned on them."""
    random, codes = np.random.default_rng(count), np.arange(count) % 3
    curves, times = [], []
    for code, size in zip(codes, np.resize([3, 250, 40, 90, 20, 120, 60, 300, 15, 102], count), strict=True):
        headings = random.vonmises(0, 1 + code, size).cumsum()
        steps = random.gamma(2, (20 + 5 * code) * random.lognormal(0, 0.2), size) * np.exp(1j * headings)
        places = steps.cumsum() + random.normal(300 * code, 900, 2) @ [1, 1j]
        curves.append(
            np.c_[places.real / 7e4 + 23, places.imag / 11e4 - 50]
            if geographic
            else places[:, None].view(float)
        )
        times.append(1.7e9 + random.integers(20, 200, size).cumsum())
    labels = np.array(["fox", "hare", "deer"])[codes]
    tracks = wp.Trajectories.from_arrays(curves, times, labels=labels, geographic=geographic)
    return tracks.replace(dated=True), Aspect(
        "cover", "nominal", random.integers(4, size=tracks.n_points), tuple("abcd")
    )


class Input:
    """Tracks, their file, and models. Whatever a job needs is made before it is timed."""

    def __init__(self, folder, count, geographic, small=None):
        self.tracks, cover = wanderers(count, geographic)
        self.with_aspect, self.frame = self.tracks.replace(aspects=(cover,)), self.tracks.to_frame()
        self.small, self.few, self._models = small or self, self.tracks[:FEW], {}
        self.points = np.concatenate(self.few.to_arrays())[::50]
        self.file, self.output, self.model_file = (
            folder / f"{count}{geographic}{n}" for n in (".csv", "-out.csv", ".wayprint")
        )
        self.frame.to_csv(self.file, index=False)

    def model(self, method):
        """Fitted to the small input, so that only the number of predictions grows."""
        if method not in self.small._models:
            self.small._models[method] = make(METHODS[method]).fit(self.small.tracks)
        return self.small._models[method]

    @cached_property
    def saved(self):
        wp.save(self.model("auto"), self.model_file)
        return self.model_file

    @cached_property
    def evaluation(self):
        return wp.evaluate(self.tracks, wp.LandmarkClassifier(), folds=2)

    def parameters(self, metric):
        known = PARAMETERS | {"gap": self.points[0], "landmarks": self.points}
        return {p.name: known[p.name] for p in METRICS[metric].missing({})}

    def read(self, **options):
        return wp.read(self.file, **options)


def make(name):
    estimator = getattr(wp, name)()
    return estimator.set_params(random_state=0) if "random_state" in estimator.get_params() else estimator


def library_doors():
    """Each door's name and its call."""
    yield "read", Input.read
    yield "read_batches", lambda i: list(wp.read_batches(i.file, batch_points=50_000))
    yield "from_frame", lambda i: wp.Trajectories.from_frame(i.frame)
    yield "from_arrays", lambda i: wp.Trajectories.from_arrays(i.tracks.to_arrays())
    yield "to_frame", lambda i: i.tracks.to_frame()
    steps = {
        "drop_stationary": lambda t: (5,),
        "drop_speed_outliers": lambda t: (3,),
        "filter_by_length": lambda t: (10,),
        "split_at_gaps": lambda t: ("3min",),
        "split_into_windows": lambda t: ("1h",),
        "split_on_label": lambda t: (np.arange(t.n_points) // 30 % 2,),
        "label_by_intervals": lambda t: (
            t.ids,
            np.full(len(t), 1.7e9),
            np.full(len(t), 1.7e9 + 5e3),
            t.labels,
        ),
        "resample_by_time": lambda t: ("2min",),
        "resample_by_distance": lambda t: (50,),
        "add_noisy_copies": lambda t: (1, 5, 1),
    }
    for name, arguments in steps.items():
        yield name, lambda i, n=name, a=arguments: getattr(wp.prepare, n)(i.tracks, *a(i.tracks))
    for name in FEATURES.values():
        yield (
            name,
            lambda i, n=name: make(n).fit_transform(i.with_aspect if n == "AspectFeatures" else i.tracks),
        )
    yield "distance, dtw", lambda i: [wp.distance(track, i.few[3], "dtw") for track in i.tracks]
    for name in METRICS:
        yield (
            f"pairwise_distances, {name}",
            lambda i, n=name: wp.pairwise_distances(i.tracks, i.few, n, **i.parameters(n)),
        )
    for method, name in METHODS.items():
        yield f"{name}.fit", lambda i, n=name: make(n).fit(i.tracks)
        yield f"{name}.predict", lambda i, m=method: i.model(m).predict(i.tracks)
        yield f"explain, {method}", lambda i, m=method: wp.explain(i.model(m), i.tracks)
    for name in ESTIMATORS:
        yield f"estimator={name}", lambda i, n=name: wp.LandmarkClassifier(n, random_state=0).fit(i.tracks)
    yield "evaluate, landmarks", lambda i: wp.evaluate(i.tracks, wp.LandmarkClassifier())
    yield "save and load", lambda i: (wp.save(i.evaluation.best.models[0], i.output), wp.load(i.output))
    yield "report.write", lambda i: wp.report.write(i.evaluation, i.output)
    yield "plot.tracks", lambda i: wp.plot.tracks(i.tracks).figure.savefig(io.BytesIO())


def command_doors():
    """Each command's name, its arguments, and the library calls that it wraps, reading included."""

    def loaded(i):
        model = wp.load(i.saved)
        return model, i.read(like=model)

    def predict(model, tracks):
        return model.predict_proba(tracks)

    quick = "auto:effort=quick"
    yield "inspect", lambda i: [i.file], Input.read
    yield (
        "evaluate",
        lambda i: [i.file, "--method", "landmarks"],
        lambda i: wp.evaluate(i.read(), wp.LandmarkClassifier()),
    )
    yield (
        "train",
        lambda i: [i.file, "--method", quick, "-o", i.output],
        lambda i: wp.save(wp.AutoClassifier("quick", 0).fit(i.read()), i.output),
    )
    yield "predict", lambda i: [i.saved, i.file], lambda i: predict(*loaded(i))
    yield "explain", lambda i: [i.saved, i.file], lambda i: wp.explain(*loaded(i))
    yield "features", lambda i: [i.file], lambda i: wp.MotionFeatures().fit_transform(i.read())
    yield (
        "distances",
        lambda i: [i.file, "--metric", "dtw"],
        lambda i: wp.pairwise_distances(i.read(), metric="dtw"),
    )


def run_command(name, arguments):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())), redirect_stderr(io.StringIO()) as errors:
        status = cli.run([name, *map(str, arguments), "--jobs", "1"])
    assert status == 0, errors.getvalue()


def milliseconds(call, given):
    """CPU time: the least of as many runs as fit in half a second, three at most."""
    times = []
    while len(times) < 3 and sum(times) < 0.5:
        start = time.process_time()
        call(given)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def measure(call, inputs):
    for given in inputs[::2]:
        call(given)  # compile
    return [milliseconds(call, given) for given in inputs]


def in_turns(calls, inputs):
    """Each call's least times. Taking turns lets a slow spell of the machine hit all alike."""
    return np.min([[measure(call, inputs) for call in calls] for _ in range(3)], axis=0)


def cells(times):
    return [f"{value:,.1f}" if value < 100 else f"{value:,.0f}" for value in times]


def main(folder, words):
    inputs = []
    for geographic in (False, True):
        inputs.append(Input(folder, SMALL, geographic))
        inputs.append(Input(folder, LARGE, geographic, small=inputs[-1]))
    sizes = [f"{space}, {count:,}" for space in ("plane", "globe") for count in (SMALL, LARGE)]

    def chosen(name):
        return not words or any(word in name for word in words)

    print_header("library, ms", *sizes)
    for name, call in library_doors():
        if chosen(name):
            print_row(name, *cells(measure(call, inputs)))
    print()
    print_header("command, ms", *sizes, "start-up", "2,000: times the library")
    for name, arguments, wrapped in command_doors():
        if chosen(f"command {name}"):
            own, bare = in_turns([lambda i, n=name, a=arguments: run_command(n, a(i)), wrapped], inputs)
            start = min((own - bare)[::2])  # parsing the arguments, mostly
            print_row(name, *cells([*own, start]), f"{max((own[1::2] - start) / bare[1::2]):.2f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", wp.Notice)
    with tempfile.TemporaryDirectory() as folder, joblib.parallel_config(n_jobs=1):
        main(Path(folder), sys.argv[1:])
