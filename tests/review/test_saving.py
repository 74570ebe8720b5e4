import errno
import json
import os
import threading
from http.client import HTTPConnection

import numpy as np
import pytest
from results import RELEASED_MODEL, labelled, result

import meant
from meant.formats.logs import LoggedRequest
from meant.review.labels import LabelFile
from meant.review.server import ReviewServer
from meant.review.session import Session
from meant.traffic.candidates import Candidate

ANSWER = {"requests": [[0, "play"]], "intent": "music"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def test_answers_follow_a_last_line_with_no_end_and_undo_spares_other_edits(path):
    path.write_text('{"text": "mine", "intent": "a"}')
    labels = LabelFile(path)
    labels.append([labelled("one", "a")])
    labels.append([labelled("two", "a"), labelled("three", None)])
    labels.undo()
    path.write_text(path.read_text() + '{"text": "mine too", "intent": "a"}\n')
    with pytest.raises(meant.MeantError, match="changed by something else"):
        labels.undo()
    assert [example.text for example in meant.read_examples(path)] == ["mine", "one", "mine too"]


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
def call(path):
    def call(route, body=None, **headers):
        connection = HTTPConnection(*server.server_address)
        headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
        connection.request("POST" if body else "GET", route, body and json.dumps(body), headers)
        with connection.getresponse() as response:
            return response.status

    candidate = Candidate(LoggedRequest("play", "log:1"), result("play", "music"), np.ones(1))
    session = Session(meant.load(RELEASED_MODEL), [candidate], LabelFile(path))
    with ReviewServer(0) as server:
        assert server.server_address[0] == "127.0.0.1"
        threading.Thread(target=server.serve, args=[session]).start()
        yield call
        server.shutdown()


def test_other_origins_are_refused(call, path):
    """The names stand only in headers. Every request goes to the test's own server."""
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}):
        assert call("/state", **headers) == call("/answer", ANSWER, **headers) == 403
    assert call("/answer", ANSWER, Host="localhost:1", Origin="http://localhost:2") == 403
    assert call("/answer", ANSWER, Content_Type="text/plain") == 403
    assert not path.read_text()
    assert call("/answer", ANSWER, Host="localhost:1", Origin="http://localhost:1") == 200


def test_a_bad_or_repeated_answer_saves_nothing(call, path):
    long = {"name": "x", "start": 0, "end": 99}
    for change in (
        {"requests": [[0, "other"]]},
        {"requests": [[-1, "play"]]},
        {"intent": " "},
        {"slots": [long]},
    ):
        assert call("/answer", ANSWER | change) == 422
    assert [call("/answer", ANSWER) for _ in range(2)] == [200, 422]
    assert len(meant.read_examples(path)) == 1
