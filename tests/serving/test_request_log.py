import json
import resource
from contextlib import contextmanager
from datetime import datetime
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

import meant
from meant.data.hypotheses import Hypothesis
from meant.serving.app import create_app
from meant.serving.request_log import RequestLog
from meant.serving.service import Service


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


@pytest.fixture
def client(parser, log):
    recogniser = SimpleNamespace(
        with_hypotheses=lambda _, __, keys: {**keys, "hypotheses": [Hypothesis("lights off", -1.0)]}
    )
    service = Service(parser, "secret", recogniser, log=RequestLog(log))
    return TestClient(create_app(service), headers={"Authorization": "Bearer secret"})


def lines(log):
    return [json.loads(line, parse_constant=pytest.fail) for line in log.read_text().splitlines()]


def test_every_route_is_logged_without_its_token_its_audio_or_rasas_sender(client, parser, log):
    request = {"text": "play jazz\n\u2028", "id": 0}
    result = client.post("/v1/parse", json=request).json()
    client.post("/v1/parse/batch", json={"items": [{"text": "a"}, {"token": "secret"}]})
    client.post("/model/parse?token=secret", json={"text": "b", "token": "secret", "message_id": "m"})
    heard = client.post("/v1/parse/audio", files={"audio": b"secret"}, data={"request": '{"id": 2}'}).json()
    assert heard["hypotheses"] == [{"text": "lights off", "score": -1.0}]
    client.post("/v1/parse", content='{"asr": {"text": "c", "duration": NaN}}')
    first, *rest = lines(log)
    assert datetime.fromisoformat(first.pop("time")).tzinfo
    assert first == {"id": 0, "model": parser.model.identity, "request": request, "result": result}
    assert [line["request"] for line in rest] == [
        {"text": "a"},
        {"text": "b"},
        {"text": "lights off", "id": 2},
        {"asr": {"text": "c", "duration": None}},
    ]
    assert ["id" in line for line in rest] == [False, False, True, False]


def test_the_log_is_its_owners_alone_and_can_be_rotated(client, log):
    for rotate in lambda: log.rename(log.with_suffix(".1")), lambda: (log.write_text(""), log.chmod(0o644)):
        rotate()
        client.post("/v1/parse", json={"text": "a"})
        assert (len(lines(log)), log.stat().st_mode & 0o777) == (1, 0o600)


@contextmanager
def files_up_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_costs_whole_lines_and_one_warning(client, log, caplog):
    client.post("/v1/parse", json={"text": "before"})
    with files_up_to(log.stat().st_size + 50):
        statuses = [client.post("/v1/parse", json={"text": "lost"}).status_code for _ in range(3)]
    client.post("/v1/parse", json={"text": "after"})
    assert (statuses, caplog.text.count("requests are not logged")) == ([200] * 3, 1)
    assert [line["request"]["text"] for line in lines(log)] == ["before", "after"]


def test_a_log_that_cannot_be_made_is_refused_at_the_start(run, parser, tmp_path):
    code, _, err = run("serve", parser.path, "--port", 0, "--log", tmp_path / "none" / "log.jsonl")
    assert (code, "cannot write the log" in err) == (2, True)


@pytest.mark.parametrize("content", ["text,intent\nhi,greet\n", '{"text": "hi", "intent": "greet"}\n'])
def test_only_a_log_is_appended_to(client, log, tmp_path, content):
    (other := tmp_path / "other").write_text(content)
    with pytest.raises(meant.MeantError, match="not a request log"):
        RequestLog(other)
    assert other.read_text() == content
    client.post("/v1/parse", json={"text": "a"})
    RequestLog(log).append({"request": {"text": "b"}})
    assert [line["request"]["text"] for line in lines(log)] == ["a", "b"]
