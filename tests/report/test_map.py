"""The map, judged by its pixels."""

import io
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from matplotlib.image import imread, imsave
from pyproj import Geod

import wayprint as wp
from tests.report.pages import explained, lanes, painted, pixels_a_unit, settle
from wayprint.explanation import Evidence
from wayprint.plot.colours import CLASSES

INK = "#17202c"


def ring(lon, lat, metres):
    around = np.linspace(0, 360, 60)
    return np.column_stack(Geod(ellps="WGS84").fwd(*np.broadcast_arrays(lon, lat, around, metres))[:2])


def rings(lon, lat, metres=5000.0):
    arrays = [ring(lon, lat, metres), ring(lon, lat, metres / 2)]
    return explained(wp.Trajectories.from_arrays(arrays, geographic=True), ["a", "b"])


def on_screen(page, left, top):
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    return box["x"] + left, box["y"] + top


@pytest.fixture
def tile_server():
    """The address of a server on this machine, and the paths that it has been asked for."""
    asked, picture = [], io.BytesIO()
    imsave(picture, np.full((8, 8, 3), [1.0, 0, 1]))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(picture.getvalue())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize("place", [(10, 60), (180, -17), (40, 89.99), (-70, -84)], ids=str)
def test_a_circle_is_round_and_the_scale_bar_is_true(visit, place):
    page = visit(rings(*place))
    left, top, right, bottom = painted(page, CLASSES[0])
    assert bottom - top > 400
    assert right - left == pytest.approx(bottom - top, rel=0.01)
    assert (right - left) / pixels_a_unit(page) == pytest.approx(10_000, rel=0.015)


def test_the_map_moves_by_keyboard_mouse_and_buttons(visit):
    page = visit(rings(10, 50))
    start, scale = painted(page, CLASSES[1]), pixels_a_unit(page)
    page.press("#map", "ArrowLeft")
    assert painted(page, CLASSES[1])[0] == start[0] + 80
    page.press("#map", "-")
    assert pixels_a_unit(page) == pytest.approx(scale / 2, rel=0.01)
    page.press("#map", "0")
    assert painted(page, CLASSES[1]) == start

    page.mouse.move(*on_screen(page, 100, 100))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 130, 120), steps=2)
    page.mouse.up()
    assert painted(page, CLASSES[1])[:2] == [start[0] + 30, start[1] + 20]
    before = page.inner_text("#scale")
    page.mouse.wheel(0, -250)
    page.wait_for_selector(f"#scale:not(:text-is('{before}'))")
    assert pixels_a_unit(page) == pytest.approx(2 * scale, rel=0.01)
    page.get_by_label("Zoom out").click()
    assert pixels_a_unit(page) == pytest.approx(scale, rel=0.01)


def test_a_click_on_a_track_draws_its_evidence_in_its_place(visit):
    evidence = [Evidence("passes by", "place", 1, place=(30, 5))]
    page = visit(explained(lanes([None] * 3, ["low", "middle", "high"]), ["a", "b", "a"], evidence))
    left, top, right, _ = painted(page, CLASSES[1])
    assert right - left == pytest.approx(100 * pixels_a_unit(page), rel=0.01)
    page.mouse.click(*on_screen(page, left + 200, top + 3))
    assert page.inner_text("#chosen") == "middle"
    badge = np.reshape(painted(page, INK), (2, 2)).mean(axis=0)
    assert badge == pytest.approx([left + 0.3 * (right - left), top + 0.05 * (right - left)], abs=3)


def test_far_evidence_waits_at_the_edge_until_asked_for(visit):
    page = visit(explained(lanes(["a"]), ["b"], [Evidence("stays away", "place", 1, place=(9000, 0))]))
    assert pixels_a_unit(page) > 5
    assert painted(page, INK)[0] > page.locator("#map").bounding_box()["width"] - 50
    page.get_by_label("Show evidence 1").click()
    assert pixels_a_unit(page) < 0.1


def test_a_stray_track_does_not_shrink_the_rest(visit):
    arrays = [*lanes([None] * 30).to_arrays(), [(1e6, 1e6)]]
    page = visit(explained(wp.Trajectories.from_arrays(arrays), ["a"] * 30 + ["b"]))
    assert pixels_a_unit(page) > 1
    assert page.inner_text("#beyond") == "1 out of view"
    page.get_by_label("Show everything").click()
    assert painted(page, CLASSES[1])


@pytest.mark.parametrize(
    "arrays", [[[(5, 5)]] * 2, [[(1e-9, 0), (2e-9, 1e-9)], [(0, 0)]], [[(1e90, 0)], [(0, 0)]]]
)
def test_planes_of_any_size_are_drawn(visit, arrays):
    page = visit(explained(wp.Trajectories.from_arrays(arrays), ["b", "b"], classes=["a", "b"]))
    assert painted(page, CLASSES[1])


def test_tiles_come_from_the_given_server(visit, tile_server):
    address, asked = tile_server
    page = visit(rings(13.4, 52.5), tiles=address + "/{z}/{x}/{y}.png?key=a&b=c")
    page.wait_for_load_state("networkidle")
    tiles = {
        tuple(map(int, re.fullmatch(r"/(\d+)/(\d+)/(\d+)\.png\?key=a&b=c", path).groups())) for path in asked
    }
    assert (12, 2200, 1343) in tiles  # Berlin
    assert len(tiles) < 30
    red, green, _ = np.median(imread(io.BytesIO(page.locator("#map").screenshot()))[..., :3], axis=(0, 1))
    assert red - green > 0.4


def test_without_tiles_the_browser_itself_refuses_requests(visit, tile_server):
    address, asked = tile_server
    page = visit(rings(13.4, 52.5))
    page.evaluate(
        """(address) => Promise.allSettled(
            [fetch(address), Object.assign(new Image(), { src: address }).decode()])""",
        address,
    )
    settle(page)
    assert asked == []
    assert any("Content Security Policy" in fault for fault in visit.faults)
    visit.faults.clear()


def test_two_fingers_zoom(visit):
    page = visit(rings(10, 50), has_touch=True)
    scale, (x, y), screen = pixels_a_unit(page), on_screen(page, 400, 300), page.context.new_cdp_session(page)
    for kind, gaps in (("touchStart", (-50, 50)), ("touchMove", (-150, 150)), ("touchEnd", ())):
        fingers = [{"x": x + gap, "y": y, "id": finger} for finger, gap in enumerate(gaps)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert pixels_a_unit(page) == pytest.approx(3 * scale, rel=0.01)
    assert page.locator("#chosen").count() == 0
