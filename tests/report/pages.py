"""Made-up results whose every detail is known, and what tests ask of a page."""

import base64
import json
import re
import zlib

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

import wayprint as wp
from wayprint.explanation import Evidence, Explanation, Explanations

AWKWARD = [
    "</script><script>document.title = 'run'</script>",
    "\"quoted\" 'twice' &amp;  <img src=x>",
    "$5 and $6 [bold]{{ 7 * 7 }}",
    "巴士 حافلة 🚌",
]


class ByName(ClassifierMixin, BaseEstimator):
    """A user's own classifier, which cannot be explained. It reads its answer off each id."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return np.array([name.partition(":")[2] for name in X.ids], object)


def lanes(labels, ids=None):
    """Level lines on a plane, one above the other."""
    arrays = [np.c_[np.linspace(0, 100, 11), np.full(11, 10.0 * k)] for k in range(len(labels))]
    return wp.Trajectories.from_arrays(arrays, ids=ids, labels=labels)


def evaluated(labels, answers, **options):
    ids = [f"{number}:{answer}" for number, answer in enumerate(answers)]
    return wp.evaluate(lanes(labels, ids), {"own": ByName()}, n_jobs=1, **(options or {"folds": 2}))


def explained(tracks, predicted, evidence=None, classes=None):
    """Explanations that give every track the same evidence."""
    classes = classes or sorted({*predicted, *tracks.labels[tracks.labelled]})
    evidence = (Evidence("is quick", "motion", 0.6),) if evidence is None else tuple(evidence)
    items = [
        Explanation(name, label, answer, 0.9, classes[classes.index(answer) - 1], 0.1, evidence)
        for name, label, answer in zip(tracks.ids, tracks.labels, predicted, strict=True)
    ]
    return Explanations(tuple(items), tracks, classes)


def data_of(path):
    packed = re.search(r'id="data">([^<]*)<', path.read_text(encoding="utf-8"))[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def settle(page):
    page.wait_for_selector("[aria-busy=true]", state="detached")


def listed(page):
    return page.locator("#panel .name").all_text_contents()


def painted(page, colour):
    """The box around the map's pixels of a colour, as (left, top, right, bottom), or None."""
    settle(page)
    return page.evaluate(
        """(wanted) => {
            const canvas = document.getElementById("map");
            const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            let box = null;
            for (let i = 0; i < data.length; i += 4) {
                if (data[i + 3] < 60 || wanted.some((v, k) => Math.abs(data[i + k] - v) > 8)) continue;
                const [x, y] = [(i / 4) % width, Math.floor(i / 4 / width)];
                box = box ? [Math.min(box[0], x), box[1], Math.max(box[2], x), y] : [x, y, x, y];
            }
            return box;
        }""",
        list(bytes.fromhex(colour[1:])),
    )


def pixels_a_unit(page):
    """What the scale bar says: the pixels that a metre, or a unit of the plane, is long."""
    settle(page)
    length, unit = page.locator("#scale").text_content().split()
    width = page.locator("#scale").bounding_box()["width"]
    return width / float(length.replace(",", "")) / (1000 if unit == "km" else 1)
