"""Keep a file of every kind of model in a new format: python -m tests.storage.keep

Run it once, when the format's number rises. The files of earlier formats never change.
"""

import json
from pathlib import Path

import wayprint as wp
from tests.models import MODELS, NEW, fitted, output
from wayprint.storage import FORMAT

KEPT = Path(__file__).with_name("formats")
TRACKS = NEW[:3]

if __name__ == "__main__":
    folder = KEPT / str(FORMAT)
    folder.mkdir(parents=True)
    for name in MODELS:
        wp.save(fitted(name), folder / f"{name.replace(' ', '-')}.wayprint")
    outputs = {name.replace(" ", "-"): output(fitted(name), TRACKS).round(7).tolist() for name in MODELS}
    (folder / "outputs.json").write_text(json.dumps(outputs) + "\n")
