import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

import pytest
from playwright.sync_api import expect
from results import MARKUP, RELEASED_MODEL, result, several

import meant
from meant.pages.wording import REASONS, REPLIES
from meant.parse.result import Reply
from meant.reasons import CODES, Reason

MODEL = {
    "name": "bot",
    "model": "1",
    "intents": ["book"],
    "slots": ["day"],
    "profile": [],
    "accept_from": 0.7,
    "audio": True,
}
TRANSPORT = {"name": "transport", "kind": "options", "options": ["plane", "train"]}


@pytest.fixture(scope="module")
def address(serving):
    with serving(RELEASED_MODEL) as (_, port):
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture
def mocked(page, address):
    """Opens the page on a made-up model. Without an `answer`, requests wait in the list that is returned."""

    def mocked(answer=None, **model):
        routes = []

        def parse(route):
            routes.append(route)
            if answer:
                route.fulfill(json=answer.to_dict())

        page.route("**/v1/model", lambda route: route.fulfill(json=MODEL | model))
        page.route(re.compile("/v1/parse"), parse)
        page.goto(address)
        expect(page.locator("#empty")).to_contain_text("Type a sentence")
        return routes

    return mocked


def say(page, text):
    page.get_by_label("What was said").fill(text)


def test_the_profile_moves_the_intent_by_keyboard_and_is_reset(page, address):
    page.goto(address)
    plane, train = (page.get_by_role("slider", name=name) for name in ("plane", "train"))
    expect(page.locator("#profile")).to_contain_text("Not known")
    page.keyboard.type("book a ticket to lima")
    train.press("End")
    expect(page.locator("#intent")).to_have_text("train")
    expect(page.locator("#profile")).to_contain_text("The favourite is train")
    expect(page.locator("mark")).to_contain_text("lima")
    train.press("Home")
    plane.press("End")
    expect(page.locator("#intent")).to_have_text("plane")
    expect(page.locator("#verdict")).to_be_in_viewport()
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#json")).to_contain_text('"profile": {}')


def test_dates_are_counted_in_the_browsers_zone(page, address):
    page.clock.set_fixed_time(datetime(2027, 3, 27, 20, tzinfo=UTC))  # The clocks go forward that night.
    page.goto(address)
    say(page, "wake me at noon")
    expect(page.locator(".slot code").first).to_have_text('"2027-03-28T12:00:00+02:00"')
    assert page.locator("#verdict").bounding_box()["y"] < page.locator("#profile").bounding_box()["y"]


def test_a_null_value_has_its_reason(page, address):
    page.goto(address)
    say(page, "wake me at half past")
    expect(page.locator(".slot").first).to_contain_text(
        re.compile("time = no value.*Doubt: is not read as a")
    )


def test_text_that_is_too_long_is_refused_and_not_cut(page, address):
    page.goto(address)
    page.keyboard.insert_text("x" * 2001)
    expect(page.locator("#status")).to_contain_text("2,001 characters is past the limit")


def test_an_old_answer_never_stands_under_a_new_sentence(page, address):
    page.goto(address)
    say(page, "play jazz")
    expect(page.locator("#intent")).to_have_text("music")
    hanging = []
    page.route("**/v1/parse", lambda route: hanging.append(route))
    say(page, "lights off")
    assert page.locator("#decision").text_content() != "accept"
    expect(page.locator("#intent")).to_have_text("Waiting for the server…")
    expect(page.locator("#details")).to_be_hidden()

    hanging[0].abort()
    expect(page.locator("#status")).to_contain_text("cannot be reached. Is `meant serve` still running?")
    page.unroute("**/v1/parse")
    expect(page.locator("#intent")).to_have_text("lights")  # It tries again by itself.


def test_a_slow_reply_leaves_the_slider_under_the_finger(page, mocked):
    fields = [TRANSPORT, *({"name": f"field {i}", "kind": "boolean"} for i in range(4))]
    routes, slider = mocked(profile=fields), page.get_by_role("slider", name="train")
    with page.expect_request("**/v1/parse"):
        say(page, DAY.text)
    expect(page.locator("#empty")).to_contain_text("Waiting")
    routes[-1].fulfill(json=several(DAY, DAY).to_dict())
    expect(page.locator("#intent")).to_have_text("book, then book")
    slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
    place = slider.bounding_box()["y"]
    slider.press("End")
    expect(page.locator("#intent")).to_have_text("Waiting for the server…")
    assert slider.bounding_box()["y"] == pytest.approx(place, abs=2)
    routes[-1].fulfill(json=DAY.to_dict())
    expect(page.locator("#intent")).to_have_text("book")
    assert slider.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_the_page_names_its_model_and_answers_anew_after_a_reload(page, mocked):
    mocked(DAY)
    say(page, DAY.text)
    expect(page.locator("#intent")).to_have_text("book")
    expect(page.get_by_role("heading", level=1)).to_contain_text("bot, version 1")
    page.route("**/v1/parse", lambda route: route.fulfill(json=result(DAY.text, "cancel").to_dict()))
    page.route("**/v1/model", lambda route: route.fulfill(json=MODEL | {"model": "2"}))
    expect(page.locator("#intent")).to_have_text("cancel", timeout=10_000)
    expect(page.get_by_role("heading", level=1)).to_contain_text("version 2")


def test_another_model_brings_its_own_controls(page, address):
    page.route("**/v1/model", lambda route: route.fulfill(json=MODEL))
    page.goto(address)
    page.get_by_text("What the line has asked for").click()
    page.get_by_label("day").check()
    page.unroute("**/v1/model")
    say(page, "play jazz")
    expect(page.locator("#intent")).to_have_text("music")
    expect(page.get_by_role("slider", name="train")).to_be_visible()
    expect(page.get_by_label("day")).to_have_count(0)


def test_a_wrong_token_is_called_wrong_and_the_right_one_needs_no_button(page, serving):
    with serving(RELEASED_MODEL, MEANT_TOKEN="key") as (_, port):
        page.goto(f"http://127.0.0.1:{port}/")
        for token in ("lock", "ключ"):
            page.get_by_label("token").fill(token)
            page.keyboard.press("Enter")
            expect(page.locator("#status")).to_contain_text("That token is wrong")
        page.get_by_label("token").fill("key")
        say(page, "play jazz")
        expect(page.locator("#intent")).to_have_text("music")
        expect(page.get_by_role("slider", name="train")).to_be_visible()
        expect(page.locator("#sign-in")).to_be_hidden()


def with_slot(found, **fields):
    return replace(found, slots=(replace(found.slots[0], **fields),))


def because(code, found, *about):
    return replace(found, reasons=(Reason(code, *about),))


DAY = result("book [friday](day=2027-01-08)", "book", "confirm", overall_confidence=0.41)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (
            because("unsure_intent", result("x", "book", "confirm", 0.698)),
            ["69%, and this model accepts from 70%"],
        ),
        (because("out_of_scope", result("x", "book", "reject", 0.1)), ["the best guess, book, has 10%"]),
        (
            because("negated", result("don't", "book", "confirm", negated=True)),
            ["not book", "says not to do this"],
        ),
        (result("don't", "book", "reject", negated=True), [re.compile("^no intent")]),
        (
            because("excluded", result("🙂 not [friday](!day)", "book", "confirm"), "day", 6, 12),
            ["rules something out: day “friday”", 'day is not "friday"'],
        ),
        (
            with_slot(DAY, doubt="two may be meant", alternatives=(1,), unit="days", match="sound"),
            ["two may be meant", "or perhaps 1", "unit: days", "match: sound", "together, 41%"],
        ),
        (with_slot(DAY, value={"from": None, "to": 8}), ["day = up to 8"]),
        (replace(DAY, reply="yes", warnings=("no slot took 4",)), ["says yes", "Warning: no slot took 4"]),
        (
            several(result("a and b", "cancel", start=0, end=1), result("a and b", "book", start=6, end=7)),
            ["cancel, then book", "holds 2 commands", "book accept"],
        ),
    ],
)
def test_it_says_why_a_result_is_not_accept(page, mocked, answer, shown):
    mocked(answer)
    say(page, answer.text)
    for part in shown:
        expect(page.locator("#result")).to_contain_text(part, use_inner_text=True)


def test_every_code_has_its_words():
    assert (tuple(REASONS), set(REPLIES)) == (CODES, set(get_args(Reply)))


def test_a_slot_that_no_word_carries_repeats_no_words(page, mocked):
    first, second = (result("开灯然后关门", "book", start=start, end=end) for start, end in ((0, 2), (4, 6)))
    mocked(several(first, replace(second, slots=(meant.Slot("state", "", 0, 0, "off", 0.9),))))
    say(page, first.text)
    expect(page.locator(".sentence")).to_have_text(["开灯", "关门"])
    expect(page.locator(".slot")).to_contain_text("No word carries it")


def test_expect_and_every_kind_of_field_are_sent_only_as_given(page, mocked):
    fields = {"place": {"kind": "vector", "length": 2}, "age": {"kind": "number"}, "car": {"kind": "boolean"}}
    routes = mocked(DAY, profile=[TRANSPORT, *({"name": name, **more} for name, more in fields.items())])
    page.get_by_label("place", exact=True).fill("0.9,")
    say(page, "friday")
    expect(page.locator("#status")).to_contain_text("“place” needs 2 numbers")
    assert not routes
    page.get_by_text("What the line has asked for").click()
    page.get_by_label("Inside the intent").select_option("book")
    page.get_by_label("day").check()
    page.get_by_label("yes or no").check()
    page.get_by_role("slider", name="train").press("End")
    page.get_by_label("age").fill("40")
    page.get_by_label("car").select_option("no")
    page.get_by_label("place", exact=True).fill("0.9, -2")
    expect(page.locator("#decision")).to_have_text("confirm")
    sent = json.loads(routes[-1].request.post_data)
    assert sent["profile"] == {"transport": {"train": 1}, "place": [0.9, -2], "age": 40, "car": False}
    assert sent["expect"] == {"intent": "book", "slots": ["day"], "yes_no": True}


def test_markup_and_direction_marks_stay_text(page, mocked):
    field = {"name": MARKUP, "kind": "options", "options": [MARKUP]}
    mocked(
        result(f"🙂\u202e play [jazz](x) {MARKUP}", MARKUP), intents=[MARKUP], slots=[MARKUP], profile=[field]
    )
    say(page, MARKUP)
    expect(page.locator("#intent")).to_have_text(MARKUP)
    expect(page.locator(".sentence")).to_have_text(f"🙂\\u202e play jazzx {MARKUP}")
    expect(page.locator("#fields legend")).to_have_text(MARKUP)


HEARD = [{"text": DAY.text, "score": -1}, {"text": "book monday", "score": -1.1}]


def record(page):
    """Gives the route of the transcription, which waits."""
    waiting = []
    page.route("**/audio", lambda route: waiting.append(route))
    page.context.grant_permissions(["microphone"])
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#listening")).to_have_text("Recording…")
    page.wait_for_timeout(1000)
    with page.expect_request("**/v1/parse/audio"):
        page.get_by_role("button", name="Stop").click()
    expect(page.locator("#listening")).to_contain_text("Transcribing")
    return waiting[0]


def test_a_refused_microphone_is_called_refused(page, mocked):
    mocked()
    page.context.grant_permissions([])
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#listening")).to_contain_text("The microphone was refused")


def test_a_server_that_takes_no_recordings_says_why(page, mocked):
    mocked(audio=False, no_audio="Recordings need the `audio` extra")
    expect(page.get_by_role("button", name="Record")).to_be_disabled()
    expect(page.locator("#ask")).to_contain_text("need the `audio` extra")


def test_a_recording_keeps_its_hypotheses_through_sliders_and_silence_until_it_is_edited(page, mocked):
    routes = mocked(DAY, profile=[TRANSPORT])
    waiting = record(page)
    page.get_by_role("slider", name="train").press("End")
    waiting.fulfill(json=DAY.to_dict() | {"hypotheses": HEARD})
    expect(page.locator("#details")).to_contain_text("book monday")

    record(page).fulfill(json=replace(result("", "book", "reject"), ranking=()).to_dict())
    expect(page.locator("#listening")).to_contain_text("No speech was heard")
    page.get_by_role("slider", name="plane").press("End")
    expect(page.locator("#json")).to_contain_text("plane")
    sent = [json.loads(route.request.post_data) for route in routes]
    assert [(one["hypotheses"], len(one["profile"]["transport"])) for one in sent] == [(HEARD, 1), (HEARD, 2)]

    say(page, "book sunday")
    expect(page.locator("#json")).to_contain_text('"text": "book sunday"')
    expect(page.locator("#details")).not_to_contain_text("book monday")


def test_a_hanging_transcription_is_cancelled_and_a_short_recording_is_called_short(page, mocked):
    mocked()
    record(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#listening")).to_have_text("Cancelled.")
    page.evaluate("const now = performance.now(); performance.now = () => now")  # However slow the machine.
    page.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#listening")).to_contain_text("too short")


def test_a_recording_goes_through_the_real_recogniser(page, serving):
    with serving(RELEASED_MODEL, "--recogniser", "openai/whisper-tiny") as (_, port):
        page.goto(f"http://127.0.0.1:{port}/")
        page.context.grant_permissions(["microphone"])
        expect(page.get_by_role("button", name="Record")).to_be_enabled()  # A key press does not wait for it.
        page.get_by_role("button", name="Record").press("Enter")  # The made-up microphone beeps.
        expect(page.locator("#listening")).to_have_text("Recording…")
        page.wait_for_timeout(1200)
        with page.expect_response("**/v1/parse/audio", timeout=120_000) as answered:
            page.get_by_role("button", name="Stop").press("Enter")
        assert answered.value.ok
        expect(page.get_by_label("What was said")).to_have_value(answered.value.json()["text"])
