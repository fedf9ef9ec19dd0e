import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import wayprint as wp
from tests.models import MODELS, TRAINING, fitted, output
from tests.storage.damage import outcomes, pack, places, unpack
from tests.storage.keep import KEPT, TRACKS
from wayprint.storage import FORMAT


@pytest.fixture
def saved(tmp_path):
    wp.save(fitted("forest"), tmp_path / "model.wayprint")
    return tmp_path / "model.wayprint"


def refused(path, match):
    with pytest.raises(wp.ModelFileError, match=match) as caught:
        wp.load(path)
    assert path.name in str(caught.value)


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_files_of_every_format_still_predict_the_same(number):
    for name, expected in json.loads((KEPT / str(number) / "outputs.json").read_text()).items():
        found = output(wp.load(KEPT / str(number) / f"{name}.wayprint"), TRACKS)
        np.testing.assert_allclose(found, np.array(expected, dtype=float), rtol=1e-4, atol=1e-6, err_msg=name)


def test_a_new_process_predicts_the_same(saved):
    script = (
        "import sys, wayprint; from tests.models import output; print(output(wayprint.load(sys.argv[1])))"
    )
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", script, saved], text=True, cwd=root)
    assert printed.strip() == str(output(fitted("forest")))


def test_the_same_model_gives_the_same_bytes(saved, tmp_path):
    wp.save(MODELS["forest"]().fit(TRAINING), tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_landmark_model_holds_no_training_point(saved):
    numbers = np.concatenate([array.ravel() for array in unpack(saved)[1].values()])
    assert not np.isin(np.r_[TRAINING.x, TRAINING.y, *TRAINING.axes], numbers).any()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (lambda: wp.LandmarkClassifier(), "not fitted"),
        (
            lambda: wp.LandmarkClassifier(GaussianNB()).fit(TRAINING),
            "cannot hold GaussianNB.*named estimator",
        ),
        (lambda: make_pipeline(wp.MotionFeatures(), fitted("pipeline")[-1]), "not fitted"),
        (lambda: "model.wayprint", "a fitted model, then a path"),
    ],
)
def test_what_cannot_be_saved_leaves_the_earlier_file(saved, model, message):
    before = saved.read_bytes()
    with pytest.raises(wp.ModelFileError, match=message):
        wp.save(model(), saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_refused(saved, share):
    saved.write_bytes(saved.read_bytes()[: int(share * saved.stat().st_size)])
    refused(saved, "cut short")


def test_a_flipped_bit_never_changes_a_prediction(saved):
    whole, expected, refusals = saved.read_bytes(), output(fitted("forest")), 0
    for position in np.random.default_rng(0).integers(len(whole), size=150):
        saved.write_bytes(whole[:position] + bytes([whole[position] ^ 4]) + whole[position + 1 :])
        try:
            np.testing.assert_array_equal(output(wp.load(saved)), expected)
        except wp.ModelFileError:
            refusals += 1
    assert refusals > 100


def test_a_newer_format_asks_for_an_upgrade(saved):
    refused(pack(saved, {"format": FORMAT + 1}, {}), "Upgrade wayprint")


def test_every_bad_index_is_refused(saved):
    manifest, arrays = unpack(saved)
    indices = [name for name, array in arrays.items() if array.dtype.kind == "i" and len(array) > 3]
    assert len(indices) >= 2
    for name in indices:
        refused(pack(saved, manifest, arrays | {name: arrays[name] + 10**6}), "invalid")


@pytest.mark.parametrize("name", ["os.system", "builtins.eval", "runtime.files", "learners.np"])
def test_only_our_own_classes_are_built(saved, name):
    manifest, arrays = unpack(saved)
    manifest["model"]["type"] = name
    refused(pack(saved, manifest, arrays), "invalid class")


def test_a_pickle_is_never_opened(saved):
    manifest, arrays = unpack(saved)
    refused(pack(saved, manifest, dict.fromkeys(arrays, np.array([print], dtype=object))), "allow_pickle")


def test_state_cannot_replace_a_method(saved):
    manifest, arrays = unpack(saved)
    next(node[key] for node, key in places(manifest) if key == "state")["check_state"] = None
    refused(pack(saved, manifest, arrays), "fitted state")


def test_deep_nesting_is_refused(saved):
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("manifest.json", '{"format": 1, "model": ' + "[" * 10**5 + "]" * 10**5 + "}")
    refused(saved, "damaged")


def test_an_archive_that_unpacks_to_too_much_is_refused_unread(saved):
    archive = zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("arrays/999.npy", "w") as member:
        for _ in range(300):
            member.write(bytes(2**20))
    refused(saved, "unpacks to 300 MiB")


def test_an_array_that_claims_to_be_huge_is_refused(saved):
    manifest, arrays = unpack(saved)
    del arrays["arrays/0.npy"]
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (2**31,)})
    with zipfile.ZipFile(pack(saved, manifest, arrays), "a") as archive:
        archive.writestr("arrays/0.npy", header.getvalue())
    refused(saved, "damaged")


@pytest.mark.parametrize("name", MODELS)
def test_a_damaged_model_is_refused_or_works(name, tmp_path):
    seen = outcomes(name, 60, tmp_path)
    assert set(seen) <= {"refused", "worked"}
    assert seen["refused"] > 10
