"""`meant parse` on pipes and devices."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

MODEL = Path(__file__).parents[1] / "released" / "format-1" / "model"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this needs a full device")
def test_a_full_disk_is_a_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "meant", "parse", MODEL, "lights off", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)


def test_a_pipe_that_says_it_is_seekable_gets_a_reply_for_each_line(run, monkeypatch, capsys):
    replies = []

    class WindowsPipe(io.FileIO):
        def seekable(self):
            return True

        def readline(self, size):
            replies.append(capsys.readouterr().out.count("\n"))
            return super().readline(size)

    reader, writer = os.pipe()
    os.write(writer, b'{"text": "a"}\n' * 2)
    os.close(writer)
    with WindowsPipe(reader) as pipe:
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
        run("parse", MODEL, "--input", "-")
    assert replies == [0, 1, 1]


def test_a_zone_nested_too_deeply_costs_only_its_line(run, tmp_path):
    deep = json.dumps({"text": "hi", "now": f"2027-01-04T22:00:00Z[{'a/' * 900}a]"})
    (requests := tmp_path / "requests.jsonl").write_text(f'{deep}\n{{"text": "hi", "id": 2}}\n')
    code, out, _ = run("parse", MODEL, "--input", requests)
    bad, good = map(json.loads, out.splitlines())
    assert (code, "requests.jsonl:1: now:" in bad["error"], good["id"]) == (2, True, 2)


def test_expect_is_checked_as_a_request_is(run):
    assert run("parse", MODEL, "hall", "--expect", '{"intent": "lights", "slots": ["room"]}')[0] == 0
    assert "expect.slot: unknown key" in run("parse", MODEL, "hall", "--expect", '{"slot": "room"}')[2]
    assert "--expect: not valid JSON" in run("parse", MODEL, "hall", "--expect", "room")[2]
