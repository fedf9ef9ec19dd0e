import shutil

import pytest

import wayprint as wp
from tests.report.pages import settle

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since Playwright keeps an event loop running that other tests would meet."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("install Chromium, as chromium on the PATH, to test the report in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Write a report and open it. The test fails if the page logs an error or makes a stray request."""
    faults, pages = [], []

    def open_report(result, title=None, tiles=None, **device):
        path = tmp_path / f"report-{len(pages)}.html"
        wp.report.write(result, path, title, tiles)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 800}} | device)
        pages.append(page)
        allowed = (path.as_uri(), *([wp.report.check_tiles(tiles)] if tiles else []))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector("html[data-ready]")
        settle(page)
        return page

    open_report.faults = faults
    yield open_report
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def evaluation(city):
    methods = {
        "motion": wp.LandmarkClassifier("logistic", motion=True),
        "few": wp.LandmarkClassifier("logistic", 2),
    }
    return wp.evaluate(city, methods, folds=2, n_jobs=1)
