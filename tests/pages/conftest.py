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
def page(browser):
    """No test may leave an error, a page wider than the phone, or an image made from a user's text."""
    page, errors = browser.new_page(viewport=PHONE, timezone_id="Europe/Oslo"), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator("img").count() == 0
    page.close()
