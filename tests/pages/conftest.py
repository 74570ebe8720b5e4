"""The pages are tested in Chromium, as wide as a phone."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--use-fake-device-for-media-stream"]
        )


@pytest.fixture
def open_tab(browser):
    """No test may leave an error, a page wider than the phone, or an image made from a user's text."""
    context, errors = browser.new_context(viewport=PHONE, has_touch=True, timezone_id="Europe/Oslo"), []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page
    assert not errors
    for page in context.pages:
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert page.locator("img").count() == 0
    context.close()


@pytest.fixture
def page(open_tab):
    return open_tab()
