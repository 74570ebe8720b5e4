"""Rasa and Home Assistant act on the intent that they get, and know nothing of decisions or negation."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from meant import Result, Slot
from meant.parse.result import RankedIntent
from meant.reasons import Reason
from meant.serving.app import create_app
from meant.serving.home_assistant import Agent
from meant.serving.service import Service

HALL, KITCHEN = Slot("room", "hall", 0, 4, "hall", 0.9), Slot("room", "kitchen", 5, 12, "kitchen", 0.9)
JAZZ = Slot("genre", "jazz", 13, 17, "jazz", 0.9)


def command(intent, *slots, **more):
    result = Result("hall kitchen jazz", intent, 0.9, "accept", slots, (RankedIntent(intent, 0.9),))
    return replace(result, **more)


def several(*commands):
    return replace(commands[0], decision="confirm", commands=commands, reasons=(Reason("several_commands"),))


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
    manifest = SimpleNamespace(
        multi_intents=(("music", "lights"),),
        profile=(),
        home_assistant=None,
        accept_from=0.75,
        overall_from=0.75,
    )
    model = SimpleNamespace(identity="ab", manifest=manifest)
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


def names(message):
    assert message["intent"] == message["intent_ranking"][0]
    return [item["name"] for item in message["intent_ranking"]]


@pytest.mark.parametrize("commands", [(LIGHTS, MUSIC), (MUSIC, LIGHTS)])
def test_commands_that_the_examples_had_get_their_label_in_any_order(commands):
    message = to_rasa(several(*commands))
    assert (message["intent"], message["decision"]) == (
        {"name": "music+lights", "confidence": 0.81},
        "accept",
    )
    assert {entity["value"] for entity in message["entities"]} == {"hall", "jazz"}


@pytest.mark.parametrize(
    "result",
    [
        several(replace(MUSIC, decision="confirm"), LIGHTS),
        several(replace(MUSIC, confidence=0.8), LIGHTS),
        several(replace(MUSIC, overall_confidence=0.8), LIGHTS),
    ],
)
def test_commands_in_doubt_are_a_fallback_with_their_label_second(result):
    message = to_rasa(result)
    assert (names(message), message["entities"]) == (["nlu_fallback", "music+lights"], [])


@pytest.mark.parametrize(
    ("decision", "reasons", "values"),
    [
        ("confirm", [Reason("unsure_intent")], ["hall", "jazz"]),
        ("confirm", [Reason("unsure_intent"), Reason("unsure_slot", "genre")], ["hall"]),
        ("confirm", [Reason("condition")], []),
        ("confirm", [Reason("unsure_slot")], []),
        ("reject", [Reason("unsure_intent")], []),
    ],
)
def test_what_is_not_accepted_is_a_fallback_with_only_the_entities_that_are_sure(decision, reasons, values):
    accepted = command("music", HALL, JAZZ)
    assert (names(to_rasa(accepted)), len(to_rasa(accepted)["entities"])) == (["music"], 2)
    message = to_rasa(replace(accepted, decision=decision, reasons=tuple(reasons)))
    assert (names(message), message["decision"]) == (["nlu_fallback", "music"], decision)
    assert [entity["value"] for entity in message["entities"]] == values
    assert message["reasons"] == [reason.to_dict() for reason in reasons]


def test_a_value_that_replaces_an_excluded_one_is_passed_on_alone():
    result = command("lights", KITCHEN, excluded=(HALL,))
    assert [entity["value"] for entity in to_rasa(result)["entities"]] == ["kitchen"]
    assert to_wyoming(result).data["entities"] == [{"name": "room", "value": "kitchen"}]
