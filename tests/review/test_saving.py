import errno
import json
import os
import threading
from http.client import HTTPConnection

import numpy as np
import pytest
from results import RELEASED_MODEL, labelled, result

import meant
from meant.data.examples import Expect
from meant.formats.logs import LoggedRequest
from meant.review.labels import LabelFile
from meant.review.server import ReviewServer
from meant.review.session import Session
from meant.traffic.candidates import Candidate

ANSWER = {"step": "one", "requests": [0], "intent": "music"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def test_answers_follow_a_last_line_with_no_end_and_undo_spares_other_edits(path):
    path.write_text('{"text": "mine", "intent": "a"}')
    labels = LabelFile(path)
    labels.append([labelled("one", "a")])
    labels.append([labelled("two", "a"), labelled("three", None)])
    path.write_text(path.read_text().replace("three", "drei") + '{"text": "mine too", "intent": "a"}\n')
    labels.remove([labelled("one", "a")])
    with pytest.raises(meant.MeantError, match="changed by something else"):
        labels.remove([labelled("two", "a"), labelled("three", None)])
    assert [example.text for example in meant.read_examples(path)] == ["mine", "two", "drei", "mine too"]


def test_one_command_owns_a_file_by_any_link(path):
    first, link = LabelFile(path), path.with_name("link.jsonl")
    link.symlink_to(path)
    with pytest.raises(meant.MeantError, match="another `meant review`"):
        LabelFile(link)
    first.close()
    LabelFile(link).close()


def test_a_request_is_not_asked_again_for_its_expect_in_another_order(path):
    path.write_text('{"text": "Six.", "intent": "a", "expect": {"slots": ["time", "day"], "intent": "a"}}')
    asked = [LoggedRequest("six", "log", expect=Expect("a", slots)) for slots in (("day", "time"), ("day",))]
    candidates = [Candidate(request, result("six", "a"), np.ones(1)) for request in asked]
    assert Session(meant.load(RELEASED_MODEL), candidates, LabelFile(path)).state()["answered"] == [0]


def test_a_full_disk_leaves_the_file_whole(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left")

    (labels := LabelFile(path)).append([labelled("one", "a")])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(meant.MeantError, match="No space left"):
        labels.append([labelled("two", "a")])
    assert len(meant.read_examples(path)) == 1
    assert path.stat().st_mode & 0o077 == 0


@pytest.fixture
def server(path):
    candidate = Candidate(LoggedRequest("play", "log:1"), result("play", "music"), np.ones(1))
    session = Session(meant.load(RELEASED_MODEL), [candidate], LabelFile(path))
    with ReviewServer(0) as server:
        assert server.server_address[0] == "127.0.0.1"
        threading.Thread(target=server.serve, args=[session]).start()
        yield server
        server.shutdown()


def call(server, route, body=None, token=None, **headers):
    connection = HTTPConnection(*server.server_address)
    address = f"/{server.token if token is None else token}{route}"
    connection.request("POST" if body else "GET", address, body and json.dumps(body), headers)
    with connection.getresponse() as response:
        return response.status


def test_nothing_is_read_or_written_without_the_token(server, path):
    for token in ("", "0" * 32, server.token[:-1]):
        assert call(server, "/state", token=token) == call(server, "/answer", ANSWER, token) == 403
    assert call(server, "", token="state") == 403
    assert not path.read_text()
    assert call(server, "/state") == call(server, "/answer", ANSWER) == 200


def test_other_origins_are_refused(server):
    """The names stand only in headers. Every request goes to the test's own server."""
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}):
        assert call(server, "/state", **headers) == call(server, "/answer", ANSWER, **headers) == 403
    assert call(server, "/answer", ANSWER, Host="localhost:1", Origin="http://localhost:1") == 200


def test_the_address_that_a_browser_is_started_with_works_once(server):
    ticket = server.one_time_address().rpartition("/")[2]
    assert [call(server, "", token=ticket) for _ in range(2)] == [303, 403]


def test_a_bad_answer_saves_nothing(server, path):
    long = {"name": "x", "start": 0, "end": 99}
    for change in ({"requests": []}, {"requests": [-1]}, {"intent": " "}, {"slots": [long]}):
        assert call(server, "/answer", ANSWER | change) == 422
    assert not path.read_text()


def test_every_change_may_come_twice_or_late(server, path):
    def lines_after(route, body):
        return call(server, route, body), path.read_text().count("\n")

    other = ANSWER | {"step": "two"}
    assert [lines_after("/answer", body) for body in (ANSWER, ANSWER, other)] == [
        (200, 1),
        (200, 1),
        (422, 1),
    ]
    assert [lines_after("/undo", {"step": "one"}), lines_after("/answer", ANSWER)] == [(200, 0), (200, 0)]
    assert [lines_after("/answer", other), lines_after("/undo", {"step": "one"})] == [(200, 1), (200, 1)]
