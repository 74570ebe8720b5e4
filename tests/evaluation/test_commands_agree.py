"""Whatever scores a model decides as `parse` does, and its report harms no other file."""

import json
import shutil

import pytest
from results import RELEASED_MODEL, labelled
from samples import ROOT, write_jsonl

import meant
from meant.evaluation.compare import compare
from meant.evaluation.requests import STAND_IN_NOW, requests_for
from meant.formats.logs import LoggedRequest
from meant.traffic.candidates import parse_logged

TEXTS = ["please wake me at noon tomorrow", "now wake me at seven am"]


@pytest.mark.parametrize("now", [None, "2031-05-09T22:00:00-05:00"])
def test_relative_dates_are_decided_as_in_service(now):
    parser, examples = meant.load(RELEASED_MODEL), [labelled(text, "alarm", now=now) for text in TEXTS]
    served = [parser.parse(text, now=now or STAND_IN_NOW) for text in TEXTS]
    assert all(slot.value for result in served for slot in result.slots)
    assert served[1].slots[0].value != parser.parse(TEXTS[1]).slots[0].value

    assert [found[0] for _, found in meant.evaluate(parser, examples).answers["text"]] == served
    assert [pair.new.result for pair in compare(parser, parser, examples).sections["text"].pairs] == served
    assert parser.parse_many(request for _, request in requests_for(parser, examples)) == served
    logged = [LoggedRequest(text, "log", now=now) for text in TEXTS]
    assert [result for _, result in parse_logged(parser, logged)] == served


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_a_report_replaces_only_a_report(run, tmp_path, command):
    model = shutil.copytree(RELEASED_MODEL, tmp_path / "model")
    data, other = (
        write_jsonl(tmp_path / n, [{"text": TEXTS[0], "intent": "alarm"}]) for n in ("a.jsonl", "b.jsonl")
    )

    def status(report, *options):
        return run(command, *[model] * (1 + (command == "compare")), data, "--report", report, *options)[0]

    before = [path.read_bytes() for path in (data, other, model / "meant.json")]
    assert [status(other), status(data, "--force"), status(model / "meant.json", "--force")] == [2, 2, 2]
    assert [path.read_bytes() for path in (data, other, model / "meant.json")] == before
    assert [status(tmp_path / "report.html"), status(tmp_path / "report.html"), status(other, "--force")] == [
        0
    ] * 3
    assert (tmp_path / "report.html").stat().st_mode & 0o077 == 0


def test_whole_calls_are_scored_with_a_dialogue(run, tutorial, tmp_path):
    booking, report = ROOT / "examples" / "booking", tmp_path / "report.html"
    command = ("evaluate", tutorial[0], booking / "test.csv", "--min", "dialogue.done=101")
    status, out, err = run(*command, "--dialogue", booking / "dialogue.toml", "--json", "--report", report)
    calls = json.loads(out)["dialogue"]
    assert (status, f"dialogue.done is {calls['done']:g}" in err, calls["turns"] > 1) == (1, True, True)
    assert f"{calls['done']:.1f}%" in report.read_text(encoding="utf-8").partition("Tasks done")[2]
    assert run(*command)[0] == 2
