"""Damaged model files whose checksums are right, so that only the loader's own checks stand in the way.

For a long run: ``NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d) python -m tests.storage.damage 2000``
"""

import copy
import io
import json
import sys
import tempfile
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

import wayprint as wp
from tests.models import MODELS, fitted, output

ODD_VALUES = [
    None,
    -1,
    0,
    1,
    3,
    2**31,
    2**63,
    -0.5,
    1e308,
    "",
    "os.system",
    True,
    [],
    {},
    [[]],
    {"type": "x"},
]


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        arrays = {n: np.load(io.BytesIO(archive.read(n))) for n in archive.namelist() if n.endswith(".npy")}
        return json.loads(archive.read("manifest.json")), arrays


def pack(path, manifest, arrays):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
        for name, array in arrays.items():
            with archive.open(name, "w") as member:
                np.save(member, array)
    return path


def places(node):
    """Every (container, key) in a tree of JSON values, with long lists cut short."""
    for key in node if isinstance(node, dict) else range(min(len(node), 3)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def damaged(manifest, arrays, random):
    def pick(options):
        return options[random.integers(len(options))]

    if arrays and random.random() < 0.5:
        name = pick(list(arrays))
        array = arrays[name].copy()
        if array.size and random.random() < 0.6:
            value = pick([-1, -2, 0, 1, 2, 40, 10**6, 2**31 - 1, np.nan, np.inf, array.max() + 1])
            array.flat[random.integers(array.size)] = np.array(value).astype(array.dtype)
        else:
            array = np.atleast_1d(array)
            shapes = [array[1:], array[:0], array[::-1], array.T, array[None], array[..., :1], array.ravel()]
            array = pick([*shapes, array.astype(pick([np.int8, np.int64, np.float32, np.float64, bool]))])
        return manifest, arrays | {name: array}
    manifest = copy.deepcopy(manifest)
    every = list(places(manifest))
    (node, key), (donor, donor_key) = pick(every), pick(every)
    if random.random() < 0.2:
        del node[key]
    else:
        node[key] = copy.deepcopy(pick([donor[donor_key], pick(ODD_VALUES), pick(ODD_VALUES)]))
    return manifest, arrays


def outcomes(name, count, folder):
    """How often a damaged file was refused, how often it worked, and whatever else happened."""
    path, random, seen = folder / "model", np.random.default_rng(0), Counter()
    wp.save(fitted(name), path)
    whole = unpack(path)
    for _ in range(count):
        try:
            with warnings.catch_warnings(action="ignore"):
                output(wp.load(pack(path, *damaged(*whole, random))))
            seen["worked"] += 1
        except wp.InputError:
            seen["refused"] += 1
        except Exception as error:
            seen[repr(error)[:100]] += 1
    return seen


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or MODELS:
            print(name, dict(outcomes(name, int(sys.argv[1]), Path(folder))), flush=True)
