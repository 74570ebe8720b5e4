import gzip
import json

import pytest
from samples import write_jsonl

import meant
from meant.data.examples import Expect
from meant.formats import logs
from meant.formats.logs import read_logs


def counted(*paths):
    return [(request.text, request.count) for request in read_logs(*paths)]


def test_the_servers_log_requests_and_results(tmp_path):
    def logged(request, text, **more):
        return {
            "time": "t",
            **more,
            "model": "m",
            "request": request,
            "result": {"text": text, "intent": "a"},
        }

    rows = [
        logged({"text": "Play jazz!", "profile": {"room": "hall"}}, "Play jazz!", id=7),
        logged({"hypotheses": [{"text": "pay jazz"}, {"text": "play jazz"}]}, "play jazz"),
        logged({}, "from a recording"),
        logged({"text": "..."}, "..."),
        {"text": "four", "expect": {"slots": ["time"]}, "id": "x"},
        {"text": "four", "intent": "count", "confidence": 0.9, "slots": []},
        {"hypotheses": [{"text": "lights of", "score": -3}, {"text": "lights off", "score": -1}]},
    ]
    found = read_logs(write_jsonl(tmp_path / "requests.log", rows))
    assert [(r.text, r.count, r.id) for r in found] == [
        ("Play jazz!", 2, 7),
        ("from a recording", 1, None),
        ("four", 1, "x"),
        ("four", 1, None),
        ("lights off", 1, None),
    ]
    assert (found[0].profile, found[2].expect) == ({"room": "hall"}, Expect(slots=("time",)))


def test_plain_lines_a_sheet_and_rotated_files(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffplay jazz\r\n\r\n{curly} text\r\n".encode())
    (tmp_path / "b.csv").write_text('id;Text\n5;"stop; now"\n6;play jazz\n')
    (tmp_path / "c.jsonl.2.gz").write_bytes(gzip.compress(b'{"text": "play jazz"}\n'))
    assert counted(tmp_path) == [("play jazz", 3), ("{curly} text", 1), ("stop; now", 1)]


@pytest.mark.parametrize("name", ["a.csv.gz", "a.CSV.1", "a.csv-20270104.gz", "a.log", "2027/01/04/a.csv"])
def test_a_sheet_is_one_under_any_name_and_at_any_depth(tmp_path, name):
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    content = b'id,text\n5,"stop, now"\n'
    path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert [(request.text, request.id) for request in read_logs(tmp_path)] == [("stop, now", "5")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "hi\rho\r"),
        ("a.json", json.dumps([{"text": "hi", "intents": ["a"]}, {"text": "ho"}], indent=1)),
    ],
)
def test_other_line_ends_and_an_array_beside_an_empty_sheet(tmp_path, caplog, name, content):
    (tmp_path / name).write_bytes(content.encode())
    (tmp_path / "new.csv").touch()
    assert (counted(tmp_path), caplog.text) == ([("hi", 1), ("ho", 1)], "")


def test_a_dialogues_turns(tmp_path, caplog):
    def turn(**expect):
        request = {"text": "four", "expect": expect, "now": "2027-01-04T10:00:00Z"}
        return {"request": request, "result": {"text": "four"}, "turn": {"do": "ask"}}

    rows = [turn(intent="a", slots=["x", "y"]), {"turn": {"do": "ask"}, "event": {"keys": "4"}}]
    rows += [
        turn(slots=["y", "x"], intent="a"),
        turn(yes_no=True),
        {"text": "four", "expect": {"slots": []}, "turn": 3},
    ]
    found = read_logs(write_jsonl(tmp_path / "log.jsonl", rows))
    assert [(r.expect, r.count) for r in found] == [
        (Expect("a", ("x", "y")), 2),
        (Expect(yes_no=True), 1),
        (None, 1),
    ]
    assert (found[0].now, caplog.text) == ("2027-01-04T10:00:00Z", "")


def test_bad_lines_are_passed_over_with_a_few_warnings(tmp_path, caplog):
    bad = [b'ult": {"text": "cut"}}', b"\xff", b"x" * 2_500_000, b"[1]", b'{"error": "no"}', b'{"text": 5}']
    bad += [json.dumps({"text": "a", "expect": 3}).encode(), json.dumps({"text": "a " * 2000}).encode()]
    (log := tmp_path / "log").write_bytes(b"\n".join([*bad, b'{"text": "good"}', b'{"text": "ha']))
    assert counted(log) == [("good", 1)]
    assert read_logs(log)[0].place == f"{log}:9"
    assert "log:2: not UTF-8" in caplog.messages[1]
    assert "4 more bad lines" in caplog.messages[5]


def test_no_requests_and_too_many_are_refused(tmp_path, monkeypatch):
    (log := tmp_path / "log.txt").write_text("\n")
    with pytest.raises(meant.MeantError, match="holds no requests"):
        read_logs(log)
    monkeypatch.setattr(logs, "MAX_LINES", 3)
    log.write_text("a\n" * 4)
    with pytest.raises(meant.MeantError, match=r"log\.txt:4: the logs are past the limit of 3 lines"):
        read_logs(log)
