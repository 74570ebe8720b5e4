"""A client that is generated from the spec can send what the server takes, and read what it gives."""

from dataclasses import fields
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from starlette.testclient import TestClient

import meant
from meant.data.request import Request
from meant.dialogue.line import Dialogue
from meant.serving.app import create_app
from meant.serving.service import Service


@pytest.fixture(scope="module")
def client(parser):
    return TestClient(
        create_app(Service(parser, dialogue=Dialogue(parser, Path(__file__).with_name("lights.toml"))))
    )


@pytest.fixture(scope="module")
def components(client):
    return client.get("/openapi.json").json()["components"]


def fits(components, name, value):
    schema = {"$ref": f"#/components/schemas/{name}", "components": components}
    return Draft202012Validator(schema).is_valid(value)


def test_the_spec_has_every_key_of_a_request_and_a_result(components):
    keys = {name: list(schema.get("properties", ())) for name, schema in components["schemas"].items()}
    assert (keys["Request"], keys["Hypothesis"]) == (
        list(Request.model_fields),
        ["text", "score", "confidence"],
    )
    assert (keys["Entry"], keys["Reason"]) == (
        ["value", "synonyms", "intents"],
        ["code", "slot", "start", "end"],
    )
    for kind in meant.Result, meant.Slot:
        assert keys[kind.__name__] == [field.name for field in fields(kind)]


@pytest.mark.parametrize(
    ("body", "is_valid"),
    [
        (
            {"text": "don't play jazz and lights off in the hall", "id": 1, "intents": ["music", "lights"]},
            True,
        ),
        ({"text": "yes", "expect": {"yes_no": True}, "now": "2027-01-04T22:00:00+01:00[Europe/Oslo]"}, True),
        ({"text": "lights off", "lists": {"room": ["hall", 7, {"value": "a", "intents": ["lights"]}]}}, True),
        ({"hypotheses": ["play jazz", {"text": "play chess"}], "profile": {"transport": {"train": 1}}}, True),
        ({"asr": {"text": "lights off"}, "id": "a"}, True),
        ({}, False),
        ({"text": "a", "hypotheses": ["a"]}, False),
        ({"text": "a" * 2001}, False),
        ({"hypotheses": ["a"] * 101}, False),
        ({"text": "a", "lists": {"room": [{"value": "a", "synonym": ["b"]}]}}, False),
        ({"text": "a", "now": 7}, False),
        ({"text": "a", "profile": {"transport": ["train"]}}, False),
    ],
    ids=range(12),
)
def test_the_spec_and_the_server_agree(client, components, body, is_valid):
    response = client.post("/v1/parse", json=body)
    assert (fits(components, "Request", body), response.status_code == 200) == (is_valid, is_valid)
    assert fits(components, "Result" if is_valid else "Error", response.json())


def test_a_dialogues_events_and_turns_fit_the_spec(client, components):
    first = client.post("/v1/dialogue", json={}).json()
    event = {"state": first["state"], "hypotheses": ["lights off"]}
    turn = client.post("/v1/dialogue", json=event).json()
    assert list(turn) == list(components["schemas"]["Turn"]["properties"])
    assert all(fits(components, *pair) for pair in [("Event", {}), ("Event", event), ("Turn", turn)])
    assert not fits(components, "Event", {**event, "keys": "four"})
