"""Rasa and Home Assistant act on the intent that they get, and know nothing of negation or of `commands`."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from meant import Result, Slot
from meant.parse.result import RankedIntent
from meant.serving.app import create_app
from meant.serving.home_assistant import Agent
from meant.serving.service import Service

HALL, KITCHEN = Slot("room", "hall", 0, 4, "hall", 0.9), Slot("room", "kitchen", 5, 12, "kitchen", 0.9)
JAZZ = Slot("genre", "jazz", 13, 17, "jazz", 0.9)


def command(intent, *slots, **more):
    result = Result("hall kitchen jazz", intent, 0.9, "accept", slots, (RankedIntent(intent, 0.9),))
    return replace(result, **more)


def several(*commands):
    return replace(commands[0], decision="confirm", commands=commands)


LIGHTS, MUSIC = command("lights", HALL), command("music", JAZZ)
NOT_PLAIN = [
    command("lights", HALL, negated=True, decision="confirm"),
    command("faq/hours", negated=True, decision="confirm"),
    command("lights", excluded=(HALL,), decision="confirm"),
    command("music", JAZZ, excluded=(HALL,), decision="confirm"),
    several(LIGHTS, LIGHTS),
    several(LIGHTS, MUSIC, MUSIC),
    several(LIGHTS, MUSIC, replace(MUSIC, intent=None, decision="reject")),
    several(LIGHTS, replace(MUSIC, negated=True, decision="confirm")),
    several(command("lights", excluded=(HALL,), decision="confirm"), MUSIC),
]


def answering(result):
    manifest = SimpleNamespace(multi_intents=(("music", "lights"),), profile=(), home_assistant=None)
    model = SimpleNamespace(identity="ab")
    return Service(
        SimpleNamespace(parse_request=lambda _: result, manifest=manifest, model=model, intents=())
    )


def to_rasa(result):
    return TestClient(create_app(answering(result))).post("/model/parse", json={"text": "a"}).json()


def to_wyoming(result):
    (event,) = Agent(answering(result))._recognise({"text": "a"})
    return event


@pytest.mark.parametrize("result", NOT_PLAIN)
def test_rasa_gets_a_fallback_with_nothing_to_act_on(result):
    message = to_rasa(result)
    assert [item["name"] for item in (message["intent"], *message["intent_ranking"])] == ["nlu_fallback"] * 2
    assert (message["entities"], message["response_selector"]) == ([], {"all_retrieval_intents": []})
    for key in "negated", "excluded", "commands":
        assert message.get(key) == result.to_dict().get(key)


@pytest.mark.parametrize("result", [*NOT_PLAIN, several(LIGHTS, MUSIC)])
def test_home_assistant_gets_no_intent_whatever_the_decision(result):
    assert to_wyoming(replace(result, decision="accept")).type == "not-recognized"


@pytest.mark.parametrize(
    ("commands", "decision"),
    [((LIGHTS, MUSIC), "accept"), ((replace(MUSIC, decision="confirm"), LIGHTS), "confirm")],
)
def test_commands_that_the_examples_had_get_their_label_in_any_order(commands, decision):
    message = to_rasa(several(*commands))
    assert (message["intent"], message["decision"]) == (
        {"name": "music+lights", "confidence": 0.81},
        decision,
    )
    assert {entity["value"] for entity in message["entities"]} == {"hall", "jazz"}


def test_a_value_that_replaces_an_excluded_one_is_passed_on_alone():
    result = command("lights", KITCHEN, excluded=(HALL,))
    assert [entity["value"] for entity in to_rasa(result)["entities"]] == ["kitchen"]
    assert to_wyoming(result).data["entities"] == [{"name": "room", "value": "kitchen"}]
