import re
import subprocess
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect
from results import MARKUP, RELEASED_MODEL, result, several

import meant
from meant.formats.logs import LoggedRequest
from meant.review.labels import LabelFile
from meant.review.server import ReviewServer
from meant.review.session import Session
from meant.traffic.candidates import Candidate


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def review(page, labels):
    """Opens the page on these results, in their order. The rejected ones are all alike."""

    def review(*results):
        vectors = np.eye(len(results) + 1)
        candidates = [
            Candidate(LoggedRequest(r.text, "log:1", 100 ** (5 - i)), r, vectors[i if r.intent else -1])
            for i, r in enumerate(results)
        ]
        session = Session(meant.load(RELEASED_MODEL), candidates, LabelFile(labels))
        threading.Thread(target=server.serve, args=[session]).start()
        page.goto(server.address)
        expect(page.locator("#request")).to_be_visible()

    with ReviewServer(0) as server:
        yield review
        server.shutdown()


def read(page):
    """As long as a person takes at the least."""
    expect(page.locator("#progress")).to_contain_text("waiting")
    page.wait_for_timeout(450)


def press(page, keys, then):
    read(page)
    page.keyboard.press(keys)
    expect(page.locator("#progress")).to_contain_text(then)


def tap(page, name, **options):
    read(page)
    page.get_by_role("button", name=name, **options).tap()


def saved(labels):
    examples = meant.read_examples(labels)
    return [(e.text, e.intent, *((s.name, e.text[s.start : s.end]) for s in e.slots)) for e in examples]


def test_keys_confirm_choose_mark_out_of_scope_skip_and_undo(page, review, labels):
    marked = ["play [jazz](genre)", "dim it", f"hello {MARKUP}", "hm", "don't wake me"]
    review(*(result(text, "music") for text in marked))
    press(page, "Enter", "1 example")
    page.keyboard.press("i")
    page.keyboard.type("lig")
    page.keyboard.press("ArrowDown")
    press(page, "Enter", "2 examples")
    expect(page.locator("#sentence")).to_have_text(marked[2])
    press(page, "1", "3 examples")
    press(page, "u", "2 examples")
    press(page, "o", "3 examples")
    press(page, "s", "1 waiting")
    tap(page, "Negated")
    press(page, "Enter", "0 waiting")
    expect(page.locator("#finished")).to_be_visible()
    assert saved(labels) == [
        ("play jazz", "music", ("genre", "jazz")),
        ("dim it", "lights"),
        (marked[2], None),
        (marked[4], "music"),
    ]
    assert [example.negated for example in meant.read_examples(labels)] == [False, False, False, True]


def test_slots_are_marked_by_selecting_words(page, review, labels):
    review(result("🙂 play [hip](room) hop in the hall [now](time)", "music"))
    start, end = (page.locator(".word", has_text=word).bounding_box() for word in ("hip", "hop"))
    page.mouse.move(start["x"] + start["width"] / 2, start["y"] + 10)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] / 2, end["y"] + 10)
    page.mouse.up()
    tap(page, "genre", exact=True)
    expect(page.locator("mark").first).to_have_text("hip hopgenre")

    for key in ("ArrowLeft", "Backspace", "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft", "m"):
        page.keyboard.press(key)
    page.keyboard.type("place\n")
    expect(page.locator("mark").last).to_have_text("the hallplace")
    press(page, "Enter", "1 example")
    assert saved(labels)[0][2:] == (("genre", "hip hop"), ("place", "the hall"))


def test_a_group_is_named_at_a_stroke(page, review, labels):
    texts = ["where to park", "is there parking", "parking fee", "park life"]
    review(result("play", "music"), *(result(text, "alarm", "reject", 0.1) for text in texts))
    read(page)
    page.locator("#groups summary").click()
    page.get_by_label("park life").uncheck()
    press(page, "s", "4 waiting")
    press(page, "u", "5 waiting")
    tap(page, "Name their intent")
    page.keyboard.type("parking\n")
    expect(page.locator("#progress")).to_contain_text("3 examples")
    assert sorted(saved(labels)) == sorted((text, "parking") for text in texts[:3])
    page.keyboard.press("i")
    expect(page.get_by_role("button", name="parking", exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "u", "0 examples")
    expect(page.locator("#groups summary")).to_contain_text("and 3 like it")
    expect(page.get_by_label("park life")).not_to_be_checked()


def songs(count):
    return [result(f"song {i}", "music") for i in range(count)]


def test_undo_takes_back_this_tabs_own_step_and_returns_it_as_labelled(page, open_tab, review, labels):
    review(result("play hip hop", "music"), *songs(3))
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("mgenre\ni")
    read(page)
    page.keyboard.type("radio\n")
    expect(page.locator("#progress")).to_contain_text("1 example")
    (other := open_tab()).goto(page.url)
    expect(other.locator("#undo")).to_be_disabled()
    press(other, "o", "2 examples")

    page.reload()
    expect(page.locator("#undo")).to_contain_text("“play hip hop” as radio")
    expect(page.locator("#undo")).to_be_in_viewport(ratio=1)
    press(page, "u", "1 example")
    assert saved(labels) == [("song 0", None)]
    press(page, "Enter", "2 examples")
    assert saved(labels)[1] == ("play hip hop", "radio", ("genre", "hop"))


def test_a_request_that_another_tab_has_answered_keeps_that_answer(page, open_tab, review, labels):
    review(*songs(3))
    (other := open_tab()).goto(page.url)
    press(other, "o", "1 example")
    press(page, "Enter", "1 example")
    expect(page.locator("#errors")).to_contain_text("Not saved: “song 0” as music: another tab")
    expect(page.locator("#undo")).to_be_disabled()
    assert saved(labels) == [("song 0", None)]


@pytest.mark.parametrize(("route", "key", "left"), [("answer", "Enter", 3), ("undo", "u", 1)])
def test_a_change_whose_reply_is_lost_is_made_once(page, review, labels, route, key, left):
    review(*songs(4))
    press(page, "Enter", "1 example")
    press(page, "Enter", "2 examples")
    page.route(f"**/{route}", lambda lost: lost.fetch() and lost.abort("timedout"), times=1)
    press(page, key, "Saving 1 more")
    expect(page.locator("#stall")).to_contain_text("Not known to be saved")
    expect(page.locator("#progress")).to_have_text(
        f"{left} example{'s' * (left > 1)} in labels.jsonl; {4 - left} waiting."
    )
    expect(page.locator("#stall")).to_be_hidden()
    assert saved(labels) == [(f"song {i}", "music") for i in range(left)]


def test_a_save_that_times_out_and_arrives_late_is_not_made_again_after_its_undo(page, review, labels):
    review(*songs(2))
    late = []
    page.route("**/answer", lambda route: late.append(route), times=1)
    press(page, "Enter", "Saving 1 more")
    expect(page.locator("#progress")).to_contain_text("1 example", timeout=15_000)
    press(page, "u", "0 examples")
    assert page.request.fetch(late[0].request).ok
    assert not labels.read_text()


def test_keys_during_a_slow_save_go_to_the_requests_that_are_shown(page, review, labels):
    review(*songs(4))
    slow = []
    page.route("**/answer", lambda route: slow.append(route), times=1)
    press(page, "Enter", "Saving 1 more")
    expect(page.locator("#sentence")).to_have_text("song 1")
    press(page, "o", "Saving 2 more")
    slow[0].continue_()
    expect(page.locator("#progress")).to_have_text("2 examples in labels.jsonl; 2 waiting.")
    assert saved(labels) == [("song 0", "music"), ("song 1", None)]


@pytest.mark.parametrize("twice", ["click", "tap", "key"])
def test_the_second_of_two_quick_presses_labels_nothing_and_says_so(page, review, labels, twice):
    review(*songs(3))
    read(page)
    page.evaluate("const now = performance.now(); performance.now = () => now")  # However slow the machine.
    box = page.locator("#confirm").bounding_box()
    x, y = box["x"] + 20, box["y"] + 10
    acts = {
        "click": page.mouse.click,
        "tap": page.touchscreen.tap,
        "key": lambda *_: page.keyboard.press("Enter"),
    }
    acts[twice](x, y)
    expect(page.locator("#progress")).to_contain_text("1 example")
    acts[twice](x, y)
    expect(page.locator("#notice")).to_contain_text("not taken")
    assert saved(labels) == [("song 0", "music")]


@pytest.mark.parametrize(
    ("typed", "intent"),
    [
        ("Out of scope\n", None),
        ("out_of_scope\n", None),
        ("arm\n", "arm"),
        ("LIGHTS\n", "lights"),
        ("light\n\n", "lights"),
    ],
)
def test_a_typed_name_is_not_swapped_for_another_unasked(page, review, labels, typed, intent):
    review(*songs(1))
    read(page)
    page.keyboard.type(f"i{typed}")
    expect(page.locator("#progress")).to_contain_text("1 example")
    assert saved(labels) == [("song 0", intent)]


def test_several_commands_are_kept_added_and_removed(page, review, labels):
    text = "play and dim and wake me"
    review(several(result(text, "music"), result(text, "train")))
    tap(page, "Remove the command train")
    page.keyboard.type("clights\ncalarm\n")
    expect(page.locator("#guess")).to_have_text("music, then lights, then alarm")
    page.keyboard.type("iradio\n")
    expect(page.locator("#progress")).to_contain_text("1 example")
    assert meant.read_examples(labels)[0].commands == ("radio", "lights", "alarm")


def test_a_finger_marks_a_range_and_rules_out_a_word_above_the_save_button(page, review, labels):
    review(result("from six am to seven am not 周五", "alarm"))
    for words, button, slot in (
        (("from", "am"), "Mark as a slot", "time"),
        (("周", "五"), "Rule out", "city"),
    ):
        for word in words:
            page.locator(".word", has_text=word).last.tap()
        tap(page, button)
        tap(page, slot, exact=True)
    expect(page.locator("#slots button")).to_contain_text(["(a range)", "city is not 周五"])
    expect(page.locator("mark s")).to_have_text("周五")
    assert page.locator("#mark").bounding_box()["y"] < page.locator("#confirm").bounding_box()["y"]
    tap(page, "Save as")
    expect(page.locator("#progress")).to_contain_text("1 example")
    (example,) = meant.read_examples(labels)
    assert [(s.name, s.start, s.end) for s in (*example.slots, *example.excluded)] == [
        ("time", 0, 23),
        ("city", 28, 30),
    ]


@contextmanager
def running(*arguments):
    command = [sys.executable, "-m", "meant", "review", RELEASED_MODEL, *arguments, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.kill()


def test_a_killed_review_loses_nothing_and_resumes(page, labels, tmp_path):
    (log := tmp_path / "log.txt").write_text("put on jazz now\nlights lights\nan alarm\nto rome by train\n")
    with running(log, "--output", labels) as address:
        page.goto(address)
        expect(page.locator("#progress")).to_contain_text("4 waiting")
        press(page, "Enter", "1 example")
        second = page.locator("#sentence").text_content()
    press(page, "Enter", "Saving 1 more")
    expect(page.locator("#stall")).to_contain_text("Not known to be saved")
    page.on("dialog", lambda dialog: dialog.accept())
    assert len(saved(labels)) == 1
    with running(log, "--output", labels) as address:
        page.goto(address)
        expect(page.locator("#progress")).to_have_text("1 example in labels.jsonl; 3 waiting.")
        expect(page.locator("#sentence")).to_have_text(second)
