import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from results import RELEASED_MODEL, result, several
from samples import write_jsonl

import meant
from meant.formats.logs import LoggedRequest
from meant.traffic.candidates import Candidate, find_candidates
from meant.traffic.picking import by_worth, find_groups


def candidate(topic, confidence=0.55, count=1):
    decision = "reject" if confidence < 0.3 else "confirm" if confidence < 0.7 else "accept"
    return Candidate(
        LoggedRequest("x", "log:1", count), result("x", "a", decision, confidence), np.eye(9)[topic]
    )


def test_doubtful_and_frequent_requests_come_first():
    assert by_worth([candidate(0, 0.99), candidate(1, 0.02), candidate(2, 0.55)]) == [2, 1, 0]
    assert by_worth([candidate(0), candidate(1, count=9)]) == [1, 0]


def test_a_request_like_one_already_picked_comes_last():
    assert by_worth([candidate(1, 0.8), candidate(0), candidate(0), candidate(0)])[:2] == [1, 0]


def test_groups_are_of_similar_rejected_requests():
    topics = [0, 0, 0, 1, 1, 1, 1, 2, 2]
    groups = find_groups([*(candidate(topic, 0.1) for topic in topics), candidate(0, 0.9), candidate(2, 0.9)])
    assert list(map(sorted, groups)) == [[3, 4, 5, 6], [0, 1, 2]]


def test_the_guess_keeps_negation_and_commands_but_no_values():
    found = several(result("[a](day=1) b", "cancel", negated=True), result("a [b](day=2)", "book"))
    guess = Candidate(LoggedRequest("a b", "log:1"), found, np.ones(1)).guess
    assert (guess.intent, guess.commands, guess.negated) == ("cancel", ("cancel", "book"), True)
    assert [(span.start, span.value) for span in guess.slots] == [(0, None), (2, None)]


def test_a_sample_of_large_logs_keeps_the_frequent_requests(caplog):
    requests = [LoggedRequest(f"song {i}", "log", 10_000 if i == 77 else 1) for i in range(100)]
    found = find_candidates(meant.load(RELEASED_MODEL), requests, limit=5)
    assert len(found) == 5
    assert requests[77] in [one.request for one in found]
    assert "among 5 of them" in caplog.text


def test_pick_prints_examples_with_their_ids_without_the_extras(tmp_path):
    rows = [
        {"text": "play jazz", "id": "trained on"},
        {"text": "play some rock now", "id": 0, "profile": {"transport": "train", "caller": "07700"}},
        {"text": "Play some rock, now!", "id": 1},
        {"text": "z " * 100},
        {"text": "lights \x1b off now", "id": "b"},
    ]
    log = write_jsonl(tmp_path / "log.jsonl", rows)
    absent = dict.fromkeys(["torch", "sklearn", "scipy", "fastapi", "starlette", "uvicorn"])
    program = f"import sys; sys.modules.update({absent}); from meant.cli import main; main()"
    command = [sys.executable, "-c", program, "review", RELEASED_MODEL, log, "--pick", "9"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    picked = {row["id"]: row for row in map(json.loads, done.stdout.splitlines())}
    assert picked.keys() == {0, "b"}
    assert (picked[0]["intent"], picked[0]["count"]) == ("music", 2)
    assert picked[0]["profile"] == {"transport": "train"}
    assert "log.jsonl:4: the text makes" in done.stderr
    (tmp_path / "picked.jsonl").write_text(done.stdout)
    with pytest.raises(meant.MeantError, match=r"picked\.jsonl:1.*guess"):
        meant.read_examples(tmp_path / "picked.jsonl")
    (tmp_path / "picked.jsonl").write_text(done.stdout.replace(', "guess": true', ""))
    assert len(meant.read_examples(tmp_path / "picked.jsonl")) == 2


def test_picked_requests_go_to_a_private_file_and_replace_no_labels(run, tmp_path):
    log, picked = write_jsonl(tmp_path / "log.jsonl", [{"text": "play some rock now"}]), tmp_path / "a.jsonl"
    command = ("review", RELEASED_MODEL, log, "--pick", "1", "--output", picked)
    assert [run(*command)[0], run(*command)[0], run(*command, "--force")[0]] == [0, 2, 0]
    assert (json.loads(picked.read_text())["guess"], picked.stat().st_mode & 0o077) == (True, 0)


def test_the_guess_keeps_a_slot_that_no_word_carries():
    found = replace(result("lights on", "lights"), slots=(meant.Slot("state", "", 0, 0, "on", 0.9),))
    guess = Candidate(LoggedRequest("lights on", "log:1"), several(found, found), np.ones(1)).guess
    assert [(span.name, span.value) for span in guess.fixed] == [("state", "on")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give either --output"),
        (["--output", "log.jsonl"], "is one of the logs"),
        (["--output", "labels.csv", "--port", "0"], "must end in .jsonl"),
        (["--output", "log.jsonl/labels.jsonl", "--port", "0"], "cannot be written"),
    ],
)
def test_bad_usage(run, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    status, _, err = run(
        "review", RELEASED_MODEL, write_jsonl(tmp_path / "log.jsonl", [{"text": "a"}]), *options
    )
    assert (status, message in err) == (2, True)
