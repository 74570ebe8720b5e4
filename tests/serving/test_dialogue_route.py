import json
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from starlette.testclient import TestClient

from meant.dialogue.line import Dialogue
from meant.formats.logs import read_logs
from meant.serving.admission import MAX_BODY_BYTES
from meant.serving.app import create_app
from meant.serving.request_log import RequestLog
from meant.serving.service import Service

EVENTS = [
    {"text": "lights off"},
    {"silence": True},
    {"hypotheses": ["lights off in the hall"]},
    {"done": "Done."},
]


@pytest.fixture(scope="module")
def line(parser):
    return Dialogue(parser, Path(__file__).with_name("lights.toml"))


def client_of(line, **settings):
    return TestClient(create_app(Service(line.parser, dialogue=line, **settings)))


def test_a_call_is_the_librarys_and_its_log_can_be_reviewed(line, tmp_path, caplog):
    client, turns = client_of(line, log=RequestLog(log := tmp_path / "log.jsonl")), [line.start()]
    assert client.post("/v1/dialogue", json={}).json() == turns[0].to_dict()
    for event in EVENTS:
        response = client.post("/v1/dialogue", json={"state": turns[-1].state, **event})
        turns.append(line.step(turns[-1].state, **event))
        assert response.json() == turns[-1].to_dict()
        assert response.headers["meant-model"] == line.parser.model.identity
    assert (turns[3].do, turns[3].values) == ("act", {"room": "hall"})

    lines = [json.loads(text) for text in log.read_text().splitlines()]
    assert [one["turn"] | {"state": turn.state} for one, turn in zip(lines, turns, strict=True)] == [
        turn.to_dict() for turn in turns
    ]
    assert [one.get("event") for one in lines] == [{}, None, EVENTS[1], None, EVENTS[3]]
    assert "state" not in log.read_text()
    first, answer = read_logs(log)
    assert (first.text, answer.text, answer.expect.slots) == (
        "lights off",
        "lights off in the hall",
        ("room",),
    )
    assert not caplog.text
    assert 'meant_results_total{decision="accept",intent="lights"} 2.0' in client.get("/metrics").text


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not valid JSON"),
        ('{"state": {"version": 1}, "text": "a"}', 422, "state: is damaged"),
        ('{"state": 7, "text": "a"}', 422, "state:"),
        ('{"text": "a", "keys": "1"}', 422, "one of"),
        ('{"txt": "a"}', 422, "unknown key"),
        (" " * (MAX_BODY_BYTES + 1), 413, "past the limit"),
    ],
    ids=range(6),
)
def test_bad_steps(line, body, status, cause):
    response = client_of(line, zone=ZoneInfo("UTC")).post("/v1/dialogue", content=body)
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_a_server_says_whether_it_has_a_dialogue(line):
    without = TestClient(create_app(Service(line.parser)))
    assert [one.get("/v1/model").json()["dialogue"] for one in (client_of(line), without)] == [True, False]
    response = without.post("/v1/dialogue", json={})
    assert (response.status_code, "--dialogue" in response.json()["error"]) == (404, True)


def test_the_servers_zone_does_not_overrule_the_callers(line):
    client, now = client_of(line, zone=ZoneInfo("Europe/Oslo")), "2027-01-04T22:00:00+09:00"
    assert client.post("/v1/dialogue", json={}).json()["state"]["now"].endswith("[Europe/Oslo]")
    state = client.post("/v1/dialogue", json={"now": now}).json()["state"]
    assert client.post("/v1/dialogue", json={"state": state, "silence": True}).json()["state"]["now"] == now
