"""The playground and the report, in Chromium."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright
from samples import home

import meant
from meant.evaluation.report import render_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = '<img src=x onerror="document.title=1">'
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        microphone = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=microphone)


@pytest.fixture
def page(browser):
    """As wide as a phone."""
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", errors.append)
    yield page
    assert not errors
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("img").count() == 0
    page.close()


def test_the_profile_moves_the_intent_by_keyboard(page, serving, demo):
    with serving(demo[0], "--recogniser", "openai/whisper-tiny") as (_, port):
        page.goto(f"http://127.0.0.1:{port}/")
        plane, train = (page.get_by_role("slider", name=name) for name in ("plane", "train"))
        expect(plane).to_be_visible()
        page.keyboard.type("book a ticket to Hanoi")
        train.press("End")
        expect(page.locator("#intent")).to_have_text("book_train")
        expect(page.locator("mark")).to_contain_text("Hanoi")
        train.press("Home")
        plane.press("End")
        expect(page.locator("#intent")).to_have_text("book_flight")

        page.get_by_role("button", name="Record").press("Enter")  # The made-up microphone beeps.
        expect(page.locator("#status")).to_have_text("Recording…")
        page.wait_for_timeout(1200)
        page.get_by_role("button", name="Stop").press("Enter")
        expect(page.locator("#decision")).to_have_text("reject", timeout=120_000)


def test_markup_stays_text_behind_a_token(page, serving, train):
    def marked(e):
        slots = tuple(replace(span, name=MARKUP + span.name) for span in e.slots)
        return replace(
            e, intent=MARKUP + e.intent, slots=slots, profile={MARKUP: MARKUP + e.profile["transport"]}
        )

    parser = train([marked(example) for example in home()], batch_size=16)
    with serving(parser.path, MEANT_TOKEN="key") as (_, port):
        page.goto(f"http://127.0.0.1:{port}/")
        page.get_by_label("token").fill("key")
        page.keyboard.press("Enter")
        expect(page.locator("legend")).to_have_text(MARKUP)
        page.get_by_label("What was said").fill("🙂 play jazz")
        expect(page.locator("mark")).to_have_text(f"jazz{MARKUP}genre")
        page.get_by_label("What was said").fill(MARKUP)
        expect(page.locator("#sentence")).to_contain_text("<")


def test_the_report_with_150_intents_and_markup(page, parser):
    rows = [
        replace(e, intent=f"{MARKUP}{i}", text=f"{e.text} <img>")
        for i, e in enumerate(home(each=30, heard=True))
    ]
    page.set_content(render_report(meant.evaluate(parser, rows), MARKUP))
    assert page.title() == f"Evaluation of {MARKUP}"
    assert page.get_by_role("img").count() == 3
    assert page.locator(".matrix").first.locator("tbody tr").count() <= 25
    assert page.locator("details .matrix").first.locator("tbody tr").count() == 150
    expect(page.locator(".pair", has=page.locator("del", has_text="lights")).first).to_have_text(
        "lightslikes"
    )
