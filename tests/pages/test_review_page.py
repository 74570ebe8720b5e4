import re
import subprocess
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect
from results import MARKUP, RELEASED_MODEL, result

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
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        expect(page.locator("#request")).to_be_visible()

    with ReviewServer(0) as server:
        yield review
        server.shutdown()


def press(page, keys, then):
    page.keyboard.press(keys)
    expect(page.locator("#progress")).to_contain_text(then)


def saved(labels):
    examples = meant.read_examples(labels)
    return [(e.text, e.intent, *((s.name, e.text[s.start : s.end]) for s in e.slots)) for e in examples]


def test_keys_confirm_choose_mark_out_of_scope_skip_and_undo(page, review, labels):
    marked = ["play [jazz](genre)", "dim it", f"hello {MARKUP}", "hm", "don't wake me"]
    review(*(result(text, "music") for text in marked))
    press(page, "Enter", "1 example")
    page.keyboard.press("i")
    page.keyboard.type("lig")
    press(page, "Enter", "2 examples")
    expect(page.locator("#sentence")).to_have_text(marked[2])
    press(page, "1", "3 examples")
    press(page, "u", "2 examples")
    press(page, "o", "3 examples")
    press(page, "s", "1 waiting")
    page.get_by_role("button", name="Negated").click()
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
    page.get_by_role("button", name="genre", exact=True).click()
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
    page.locator("#groups summary").click()
    page.get_by_label("park life").uncheck()
    page.get_by_role("button", name="Name their intent").click()
    page.keyboard.type("parking\n")
    expect(page.locator("#progress")).to_contain_text("3 examples")
    assert sorted(saved(labels)) == sorted((text, "parking") for text in texts[:3])
    page.keyboard.press("i")
    expect(page.get_by_role("button", name="parking", exact=True)).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "u", "0 examples")
    expect(page.locator("#groups summary")).to_contain_text("and 3 like it")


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
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("Not saved")
    assert len(saved(labels)) == 1
    with running(log, "--output", labels) as address:
        page.goto(address)
        expect(page.locator("#progress")).to_have_text("1 example in labels.jsonl; 3 waiting.")
        expect(page.locator("#sentence")).to_have_text(second)
