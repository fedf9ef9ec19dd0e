"""The size of reports, and the time to write and to open them.

    python -m benchmarks.report_size [small] [city] [world] [timeline]

Opening is timed in headless Chromium, without a graphics card, until the map is fully drawn.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import wayprint as wp
from benchmarks.common import best_time, print_header, print_row
from wayprint.trajectories.aspects import Aspect

TRACKS, POINTS = 10_000, 500


def small():
    return wp.evaluate(wp.datasets.make_city(300), {"auto": wp.AutoClassifier()})


def city():
    """The made-up city's trips, with points added between theirs, and a receiver's noise on each."""
    trips, random = wp.datasets.make_city(TRACKS), np.random.default_rng(0)
    at = np.linspace(trips.offsets[:-1], trips.offsets[1:] - 1, POINTS, axis=1).ravel()
    x, y, times = (np.interp(at, np.arange(trips.n_points), a) for a in (trips.x, trips.y, trips.times))
    noise = random.normal(0, 3e-5, (2, len(at)))
    tracks = trips.replace(
        offsets=np.arange(TRACKS + 1) * POINTS, x=x + noise[0], y=y + noise[1], times=times
    )
    return _evaluated(tracks, wp.AutoClassifier(effort="quick"))


def world():
    """Random walks of 300 classes all over the globe, which neither thin nor compress well."""
    random, codes = np.random.default_rng(0), np.arange(TRACKS) % 300
    homes = random.uniform((-180, -55), (180, 55), (300, 2))[codes, None]
    walks = homes + random.normal(0, 0.3, (TRACKS, POINTS, 2)).cumsum(axis=1)
    tracks = wp.Trajectories.from_arrays(
        list(walks.clip((-360, -79), (360, 79))), labels=codes, geographic=True
    )
    return _evaluated(tracks, wp.LandmarkClassifier())


def timeline():
    """Visits without positions, to places that each of 300 classes favours in its own way."""
    random, codes = np.random.default_rng(0), np.arange(TRACKS) % 300
    places = (codes.repeat(POINTS) + random.geometric(0.05, TRACKS * POINTS)) % 500
    aspects = (
        Aspect("place", "nominal", places, tuple(f"place {k}" for k in range(500))),
        Aspect("spent", "numeric", random.lognormal(2, 1, TRACKS * POINTS)),
    )
    names = {"ids": np.arange(TRACKS).astype(str), "labels": codes.astype(str), "groups": [None] * TRACKS}
    tracks = wp.Trajectories(np.arange(TRACKS + 1) * POINTS, aspects=aspects, **names)
    return _evaluated(tracks, wp.AutoClassifier(effort="quick"))


def _evaluated(tracks, method):
    """Every track but a thousand is tested, so the page has its full load without a long training."""
    return wp.evaluate(tracks[:1000], {"method": method}, test=tracks[1000:])


def seconds_to_open(browser, path):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector("html[data-ready]")
    page.wait_for_selector("[aria-busy=true]", state="detached")
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def main(names):
    print_header("data", "tracks", "points", "classes", "MB", "write, s", "open, s")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for name in names or SETS:
            evaluation, path = SETS[name](), Path(folder, f"{name}.html")
            writing = best_time(lambda: wp.report.write(evaluation, path), repeats=1)  # noqa: B023
            sizes = len(evaluation.tracks), evaluation.tracks.n_points, len(evaluation.classes)
            figures = path.stat().st_size / 1e6, writing, seconds_to_open(browser, path)
            print_row(name, *(f"{size:,}" for size in sizes), *figures)


SETS = {make.__name__: make for make in (small, city, world, timeline)}

if __name__ == "__main__":
    main(sys.argv[1:])
