"""The page as its readers use it."""

from dataclasses import replace

import numpy as np
import pytest

import wayprint as wp
from tests.report.pages import AWKWARD, evaluated, explained, lanes, listed, painted
from wayprint.explanation import Description, Evidence, Marks
from wayprint.plot.colours import CLASSES
from wayprint.trajectories.aspects import Aspect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}


def ids_of(evaluation, chosen):
    return sorted(evaluation.tracks.ids[evaluation.best.predictions.track[chosen]])


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_verdict_comes_first(visit, evaluation):
    page = visit(replace(evaluation, warnings=[wp.Notice("rare_class", "Too few.")]))
    sections = page.locator("main section").evaluate_all("all => all.map(one => one.id)")
    assert sections == ["verdict", "methods", "classes", "confusions", "explorer", "doubts"]
    verdict = page.inner_text("#verdict")
    for share in (evaluation.best.accuracy, *evaluation.best.interval, evaluation.baseline.accuracy):
        assert f"{share:.1%}" in verdict
    assert "Too few." in verdict
    assert evaluation.comparisons[0]["message"] in page.inner_text("#methods")


def test_filters_choose_the_list_and_the_map(visit, evaluation):
    page, made = visit(evaluation), evaluation.best.predictions
    assert all(painted(page, colour) for colour in CLASSES[:4])
    page.select_option("[name=label]", label="bus")
    assert sorted(listed(page)) == ids_of(evaluation, made.truth == 1)
    assert [bool(painted(page, colour)) for colour in CLASSES[:4]] == [False, True, False, False]
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Mistakes").check()
    assert sorted(listed(page)) == ids_of(evaluation, made.right == 0)
    page.get_by_label("Find an id").fill("no such track")
    assert "No track" in page.inner_text("#panel")
    page.get_by_role("button", name="Clear").click()
    page.click("#more")
    assert sorted(listed(page)) == sorted(evaluation.tracks.ids)


def test_a_confusion_leads_to_its_tracks_and_their_held_out_evidence(visit, evaluation):
    page, made = visit(evaluation), evaluation.best.predictions
    mistakes = evaluation.best.confusion * (1 - np.eye(4))
    label, predicted = np.unravel_index(mistakes.argmax(), mistakes.shape)
    page.click(f"#confusions [data-label='{label}'][data-predicted='{predicted}']")
    assert sorted(listed(page)) == ids_of(evaluation, (made.truth == label) & (made.predicted == predicted))

    page.locator("#panel button").first.click()
    track = list(evaluation.tracks.ids).index(page.inner_text("#chosen"))
    split = made.split[made.track == track][0]
    training = evaluation.tracks[evaluation.protocol.splits[split][0]]
    why = wp.explain(evaluation.best.models[split], evaluation.tracks[track], training)[0]
    assert page.locator(".reasons .typed").all_text_contents() == [one.text for one in why.evidence]
    assert listed(page) == [other.id for other in why.similar]
    page.locator(".detail .row").first.click()
    assert page.inner_text("#chosen") == why.similar[0].id


def test_the_surest_mistakes_are_worth_checking(visit, evaluation):
    page, made = visit(evaluation), evaluation.best.predictions
    surest = np.flatnonzero(made.right == 0)[np.argsort(-made.confidence[made.right == 0])]
    names = list(evaluation.tracks.ids[made.track[surest]])
    assert page.locator("#doubts tbody button").all_text_contents() == names
    page.locator("#doubts tbody button").nth(1).click()
    assert page.inner_text("#chosen") == names[1]


def test_the_keyboard_reaches_everything(visit):
    page = visit(evaluated(list("aaaabbbb"), list("aabbbbbb")))

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#confusions .wrong")
    page.keyboard.press("Enter")
    assert listed(page) == ["2:b", "3:b"]
    tab_to("#panel button")
    page.keyboard.press("Enter")
    assert page.inner_text("#chosen:focus") == "2:b"
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    assert page.inner_text("#chosen") == "3:b"
    page.keyboard.press("Escape")
    assert page.inner_text("#panel :focus .name") == "3:b"
    tab_to("[name=result]")
    page.keyboard.press("ArrowLeft")
    assert "No track" in page.inner_text("#panel")
    tab_to("[name=predicted]")
    page.keyboard.press("ArrowUp")
    assert listed(page) == ["0:a", "1:a"]


def test_users_text_appears_as_typed(visit):
    labels = np.repeat(AWKWARD, 4)
    evaluation = evaluated(labels, np.roll(labels, 1))
    evaluation = replace(
        evaluation,
        results=[replace(evaluation.best, method=AWKWARD[0])],
        warnings=[wp.Notice("duplicates", AWKWARD[1])],
    )
    page = visit(evaluation, title=" ".join(AWKWARD), **PHONE)
    assert page.inner_text("h1") == " ".join(AWKWARD)
    assert page.inner_text("#verdict .method") == AWKWARD[0]
    assert page.inner_text(".warning span") == AWKWARD[1]
    for selector in ("#classes tbody bdi", ".matrix tbody bdi", "#legend bdi"):
        assert page.locator(selector).all_inner_texts() == sorted(AWKWARD)
    assert sorted(listed(page)) == sorted(evaluation.tracks.ids)
    assert page.locator("script, img").count() == 2
    assert page.title().startswith(AWKWARD[0])
    assert fits_its_screen(page)

    evidence = [Evidence(text, "aspect", 0.2) for text in AWKWARD]
    page = visit(explained(lanes(AWKWARD[:1], ids=AWKWARD[1:2]), AWKWARD[2:3], evidence))
    assert page.inner_text("#chosen") == AWKWARD[1]
    assert page.locator(".reasons .typed").all_inner_texts() == AWKWARD


def test_a_phone_shows_the_whole_width(visit, evaluation):
    page = visit(evaluation, **PHONE)
    page.locator("#doubts tbody button").first.tap()
    assert fits_its_screen(page)
    assert page.locator("#map").bounding_box()["width"] > 320
    assert 0 < page.locator("#map").bounding_box()["y"] < 370
    assert page.locator(".reasons li").first.is_visible()


def test_three_hundred_classes(visit):
    labels = [f"c{code:03}" for code in range(300) for _ in range(2)]
    answers = [{"c250": "c007", "c100": "c101"}.get(label, label) for label in labels]
    page = visit(evaluated(labels, answers))
    assert page.locator("#classes tbody th:visible").all_inner_texts()[:2] == ["c100", "c250"]
    assert page.locator("#classes tbody tr:visible").count() == 8
    page.click("#classes .unfold")
    assert page.locator("#classes tbody tr:visible").count() == 300
    assert page.locator("#legend bdi").all_inner_texts() == ["right", "mistakes"]
    page.get_by_role("button", name="c250 taken for c007").first.click()
    assert listed(page) == ["500:c007", "501:c007"]
    assert page.locator("#legend bdi").all_inner_texts() == ["c250", "c007"]


def test_tracks_without_positions_get_a_timeline(visit):
    aspects = (
        Aspect("day", "weekday", [0, 2, 6, 1, 1, 3]),
        Aspect("hour", "clock", [0, 720, 0, 60, 120, 180]),
        Aspect(AWKWARD[0], "nominal", [0, 1, np.nan, 2, 2, 3], tuple(AWKWARD)),
    )
    names = {"ids": ["first", "second"], "labels": ["a", "b"], "groups": [None, None]}
    tracks = wp.Trajectories([0, 3, 6], aspects=aspects, **names)
    page = visit(explained(tracks, ["a", "b"], [Evidence("lunches", "aspect", 1, points=(1, 2))]))
    assert page.locator("canvas").count() == 0
    assert page.locator("#legend bdi").first.inner_text() == AWKWARD[2]
    lane = page.locator(".lane", has_text="first")
    assert lane.locator(".strip i").evaluate_all("all => all.map(one => one.style.left)") == [
        "0%",
        "35.7%",
        "85.7%",
    ]
    lane.click()
    assert page.locator("tr.cited td").all_inner_texts() == ["2", "Wednesday", "12:00", AWKWARD[1], "1"]
    page.get_by_label("Show evidence 1").click()
    page.select_option("#aspect", "class")
    assert "a" in page.locator("#legend bdi").all_inner_texts()


@pytest.mark.parametrize("place", [(-37.06, -10.9), None])
def test_a_model_is_described_without_data(visit, place):
    marks = Marks("bus", "car", (Evidence(AWKWARD[0], "place", 1, place, 40.0),)), Marks("car", None, ())
    page = visit(Description(marks, geographic=True))
    assert page.locator("#marks li").all_inner_texts() == [AWKWARD[0], "Nothing stands out."]
    assert page.locator("#map").count() == page.locator(".reasons .badge").count() == (place is not None)


def test_the_scores_need_no_script(browser, evaluation, tmp_path):
    wp.report.write(evaluation, tmp_path / "report.html")
    page = browser.new_page(java_script_enabled=False)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text(".score strong") == f"{evaluation.best.accuracy:.1%}"
    assert page.locator("#explorer").is_hidden()
    page.close()
