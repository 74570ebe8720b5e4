"""What is sent for each thing that a model may make of a sentence, its mistakes above all."""

import copy
import re
from dataclasses import replace

import pytest

from meant.home_assistant import Assistant, Dialogue, Home
from meant.home_assistant.dialogue import SECONDS_TO_ANSWER, _answer
from meant.home_assistant.templates import load_grammar
from meant.parse.result import RankedIntent, Result, Slot
from meant.reasons import Reason
from meant.values.entries import check_lists

HOME = Home(
    floors=[{"name": "Ground Floor", "aliases": ["downstairs"]}],
    areas=[{"name": "Kitchen", "floor": "Ground Floor"}, "Hall", "Bedroom"],
    entities=[
        {"name": "Bedroom Lamp", "domain": "light", "area": "Bedroom"},
        {"name": "Spot", "domain": "light", "area": "Bedroom"},
        {"name": "Spot", "domain": "light", "area": "Hall"},
        {"name": "Smart Plug", "domain": "switch"},
        {"name": "Front Door", "domain": "lock"},
        {"name": "Front Door", "domain": "binary_sensor"},
        {"name": "Carport", "domain": "cover", "device_class": "garage"},
        {"name": "Rover", "domain": "vacuum"},
        {"name": "TV", "domain": "media_player"},
    ],
)
MARK = re.compile(r"\[([^]]+)\]\((\w+)(?::(\w+))?\)")
LIGHTS = {"domain": "light"}


def result(marked, intent, ranking=None, **fixed):
    """`[words](slot)` or `[words](slot:role)`. A name of the home is matched, and a number is read."""
    text, slots = MARK.sub(r"\1", marked), [Slot(name, "", 0, 0, value, 1.0) for name, value in fixed.items()]
    listed = {
        (kind, name.lower()): e.value
        for kind, found in HOME.lists().items()
        for e in found
        for name in e.names
    }
    for mark in MARK.finditer(marked):
        (said, name, role), start = mark.groups(), len(MARK.sub(r"\1", marked[: mark.start()]))
        value = listed.get((name, said), float(said) if said[0].isdigit() else said)
        match = "exact" if (name, said) in listed else None
        slots.append(Slot(name, said, start, start + len(said), value, 1.0, role, match=match))
    ranked = tuple(RankedIntent(*one) for one in (ranking or {intent: 0.95}).items())
    return Result(text, intent, ranked[0].confidence, "accept", tuple(slots), ranked)


@pytest.fixture(scope="module")
def assistant_in(parser):
    about, model = {"templates": load_grammar("en").templates, "home": {}}, parser.model
    taught = copy.copy(parser)
    taught.model = replace(
        model, identity="scripted", manifest=model.manifest.model_copy(update={"home_assistant": about})
    )
    return lambda home: Assistant(taught, home)


@pytest.fixture(scope="module")
def assistant(assistant_in):
    return assistant_in(HOME)


@pytest.fixture
def understand(assistant, monkeypatch):
    """The model gives these results, one for each time that it is asked."""

    def understand(*results, area="Bedroom"):
        answers = iter(results)
        monkeypatch.setattr(assistant.parser, "parse", lambda *_, **__: next(answers))
        return assistant.understand(results[0].text, area)

    return understand


def sent(outcome, decision="accept"):
    assert outcome.decision == decision, outcome
    return [(call.intent, call.slots) for call in outcome.calls]


@pytest.mark.parametrize(
    ("found", "slots"),
    [
        (result("kill the [kitchen](area) lights", "HassTurnOff", **LIGHTS), [LIGHTS | {"area": "Kitchen"}]),
        (result("kill the lights", "HassTurnOff", **LIGHTS), [LIGHTS | {"area": "Bedroom"}]),
        # The model lost the domain, had the wrong one, lost the area, or cut a name down to its area.
        (result("kill the [kitchen](area) lights", "HassTurnOff"), [LIGHTS | {"area": "Kitchen"}]),
        (result("kill the [hall](area) fans", "HassTurnOff", **LIGHTS), [{"domain": "fan", "area": "Hall"}]),
        (result("kill the kitchen lights", "HassTurnOff", **LIGHTS), [LIGHTS | {"area": "Kitchen"}]),
        (result("kill the [bedroom](area) lamp", "HassTurnOff", **LIGHTS), [{"name": "Bedroom Lamp"}]),
        (result("kill the [kitchen lamps](name)", "HassTurnOff"), [LIGHTS | {"area": "Kitchen"}]),
        (result("kill the [spot](name)", "HassTurnOff"), [{"name": "Spot", "area": "Bedroom"}]),
        (
            result("kill the [kitchen](area) and [hall](area) lights", "HassTurnOff", **LIGHTS),
            [LIGHTS | {"area": "Kitchen"}, LIGHTS | {"area": "Hall"}],
        ),
        (
            result("kill the [tv](name) and the [hall](area) lights", "HassTurnOff"),
            [{"name": "TV"}, LIGHTS | {"area": "Hall"}],
        ),
        (
            result("kill the [tv](name) and the [smart plug](name)", "HassTurnOff"),
            [{"name": "TV"}, {"name": "Smart Plug"}],
        ),
        (result("kill the [tv](name)", "HassTurnOff", {"HassTurnOff": 0.65}), [{"name": "TV"}]),
        (result("start vacuuming", "HassVacuumStart"), [{"name": "Rover"}]),
        (result("give me a timer for [1.5](hours) hours", "HassStartTimer"), [{"hours": 1, "minutes": 30}]),
        (
            result(
                "um [tv](name) volume [down](volume_step) by [20](volume_step:volume_step_down)",
                "HassSetVolumeRelative",
            ),
            [{"name": "TV", "volume_step": -20}],
        ),
    ],
)
def test_sent(understand, found, slots):
    assert sent(understand(found)) == [(found.intent, one) for one in slots]


def test_a_template_said_word_for_word_needs_no_model(understand):
    outcome = understand(result("unlock the front door", "HassRespond"))
    assert sent(outcome) == [("HassTurnOff", {"name": "Front Door", "domain": "lock"})]
    assert outcome.calls[0].speech == "Unlocking"


@pytest.mark.parametrize(
    ("found", "question"),
    [
        (result("kill the attic lights", "HassTurnOff", **LIGHTS), "turn off the lights in the Bedroom"),
        (
            result("kill the [hall](area) lights tonight", "HassTurnOff", **LIGHTS),
            "turn off the lights in the Hall",
        ),
        (result("kill the lights in the", "HassTurnOff", **LIGHTS), "turn off the lights in the Bedroom"),
        (result("kill the [kitchin](name) lights", "HassTurnOff"), "turn off the lights in the Kitchen"),
        (result("turn it off", "HassTurnOff", **LIGHTS), "turn off the lights in the Bedroom"),
        (result("turn off the [hall](area)", "HassTurnOff", **LIGHTS), "turn off the lights in the Hall"),
        (
            result("kill all the lights", "HassTurnOff", response="light_all", **LIGHTS),
            "turn off all the lights everywhere",
        ),
        (result("kill the [plug](name)", "HassTurnOff"), "turn off the Smart Plug"),
        (result("unlock the [front door](name) now", "HassTurnOff"), "unlock Front Door"),
        (result("open the [carport](name) now", "HassTurnOn"), "open Carport"),
        (result("kill the [tv](name)", "HassTurnOff", {"HassTurnOff": 0.4}), "turn off the TV"),
    ],
)
def test_asked(understand, found, question):
    outcome = understand(found)
    assert (outcome.decision, outcome.speech) == ("confirm", f"Did you mean: {question}?")


@pytest.mark.parametrize(
    ("found", "speech"),
    [
        (result("kill the [attic](area) lights", "HassTurnOff", **LIGHTS), "any area called attic"),
        (
            result("kill the [kitchen sink light](name)", "HassTurnOff"),
            "any device called kitchen sink light",
        ),
        (
            result("kill the [bedroom lamp](name) in the [hall](area)", "HassTurnOff"),
            "Bedroom Lamp in the Hall",
        ),
        (result("close the [front door](name)", "HassTurnOff"), "couldn't understand"),
        (result("lock the [carport](name)", "HassTurnOn"), "couldn't understand"),
        (result("set the [tv](name) to [red](color)", "HassLightSet"), "couldn't understand"),
        (result("put the lights at [250](brightness)", "HassLightSet", **LIGHTS), "couldn't understand"),
        (
            result("the lights went out during last winter's storm", "HassTurnOff", **LIGHTS),
            "couldn't understand",
        ),
        (
            result("play chess", "HassMediaSearchAndPlay", {"HassMediaSearchAndPlay": 0.1}),
            "couldn't understand",
        ),
        (replace(result("don't kill the lights", "HassTurnOff", **LIGHTS), negated=True), "I won't"),
        (
            replace(
                result("lights off but not hall", "HassTurnOff"),
                excluded=(Slot("area", "hall", 19, 23, "Hall", 1),),
            ),
            "couldn't understand",
        ),
    ],
)
def test_declined(understand, found, speech):
    outcome = understand(found if found.confidence > 0.3 else replace(found, intent=None))
    assert (outcome.decision, outcome.calls) == ("reject", ())
    assert speech in outcome.speech


@pytest.mark.parametrize(
    "found",
    [
        result("kill the [hall](area) lights", "HassTurnOff", **LIGHTS),
        result("play [jazz](search_query)", "HassMediaSearchAndPlay"),
    ],
)
@pytest.mark.parametrize("code", ["condition", "cut_off", "correction", "range"])
def test_what_the_model_holds_back_is_not_sent(understand, found, code):
    assert understand(found).decision == "accept"
    held = replace(found, decision="confirm", reasons=(Reason(code, found.slots[-1].name),))
    assert understand(held).decision == "confirm"


def test_the_whole_result_must_reach_the_threshold(understand):
    found = result("kill the [hall](area) lights", "HassTurnOff", **LIGHTS)
    decisions = [understand(replace(found, overall_confidence=one)).decision for one in (0.94, 0.5)]
    assert decisions == ["accept", "confirm"]


def test_a_negation_reaches_a_command_that_is_a_templates(understand):
    whole = result("mute the tv or unlock the front door", "HassTurnOff")
    first, second = replace(whole, start=0, end=11), replace(whole, start=15, end=len(whole.text))
    assert len(understand(replace(whole, commands=(first, second))).calls) == 2
    assert understand(replace(whole, commands=(first, replace(second, negated=True)))).calls == ()


def test_without_the_satellites_area_it_does_not_guess(understand):
    outcome = understand(result("turn off the lights", "HassTurnOff"), area=None)
    assert (outcome.decision, outcome.speech) == ("confirm", "Did you mean: turn off lights everywhere?")
    assert "multiple devices" in understand(result("turn off the spot", "HassTurnOff"), area=None).speech
    assert sent(understand(result("what is the temperature", "HassRespond"), area=None))[0][1] == {}


def test_a_devices_domain_settles_the_intent(understand):
    torn = {"HassLawnMowerStartMowing": 0.5, "HassVacuumStart": 0.45}
    first, second = (result("run [rover](name)", intent, torn) for intent in torn)
    assert sent(understand(first, second)) == [("HassVacuumStart", {"name": "Rover"})]


def test_several_commands_are_all_done_or_none(understand):
    def both(text, second, join="and"):
        whole = result(f"mute the tv {join} {text}", second, **LIGHTS)
        parts = replace(whole, start=0, end=11), replace(whole, start=16, end=len(whole.text))
        return understand(replace(whole, commands=parts))

    assert [intent for intent, _ in sent(both("kill the hall lights", "HassTurnOff"))] == [
        "HassMediaPlayerMute",
        "HassTurnOff",
    ]
    assert sent(both("order me two large pizzas", "HassTurnOff"), "reject") == []
    assert len(sent(both("kill the hall lights", "HassTurnOff", join="not"), "confirm")) == 2
    assert len(sent(both("dim it", "HassLightSet"), "confirm")) == 2


def test_a_delayed_command_is_checked_and_put_in_home_assistants_words(understand, assistant):
    timer = result("[kill the hall lights](conversation_command) in [5](minutes) minutes", "HassStartTimer")
    ((_, slots),) = sent(understand(timer, result("kill the [hall](area) lights", "HassTurnOff", **LIGHTS)))
    again = understand(result(slots["conversation_command"], "HassRespond"))
    assert (slots["minutes"], sent(again)) == (5, [("HassTurnOff", LIGHTS | {"area": "Hall"})])
    assert understand(timer, result("kill the [hall lights](area)", "HassBroadcast")).decision == "reject"


def test_a_name_from_a_list_is_sent_with_the_domains_that_the_words_allow(assistant_in):
    home = HOME.with_lists(check_lists({"name": ["Gizmo", {"value": "TV", "synonyms": ["telly"]}]}))
    assert [(one.name, one.aliases) for one in home.entities[-2:]] == [("TV", ("telly",)), ("Gizmo", ())]
    found = result("turn off the gizmo", "HassTurnOff")
    ((_, slots),) = sent(assistant_in(home).understand(found.text, parse=lambda _: found))
    assert ("switch" in slots["domain"], "lock" in slots["domain"]) == (True, False)


def test_a_complete_home_knows_what_an_area_lacks(assistant_in):
    assistant = assistant_in(HOME.model_copy(update={"complete": True}))
    assert assistant.understand("turn off the hall fans").speech.endswith("any fan in the Hall area")
    assert assistant.understand("turn off the hall lights").decision == "accept"


def test_a_question_is_answered_once_in_its_own_conversation_and_in_time(assistant, monkeypatch):
    monkeypatch.setattr(
        assistant.parser, "parse", lambda text: result(text, "HassRespond", {"HassRespond": 0.1})
    )
    now = [0.0]
    dialogue = Dialogue(lambda: now[0])

    def after_question(*texts, conversation="a", seconds=1):
        assert dialogue.respond(assistant, "a", "turn off the lights").decision == "confirm"
        now[0] += seconds
        return [dialogue.respond(assistant, conversation, text) for text in texts][-1]

    assert sent(after_question("Yes, please.")) == [("HassTurnOff", LIGHTS)]
    assert after_question("no").speech == "Okay, I won't"
    for late in (
        after_question("yes", "yes"),
        after_question("what time is it", "yes"),
        after_question("yes but not the hall"),
        after_question("maybe"),
        after_question("yes", conversation="b"),
        after_question("yes", seconds=SECONDS_TO_ANSWER),
    ):
        assert late.decision == "reject"
    assert dialogue.respond(assistant, "a", "turn off the lights", asks=False).decision == "reject"


@pytest.mark.parametrize(
    ("language", "yes", "no"),
    [("de-CH", "ja bitte", "nein"), ("it", "Sì, grazie", "non va bene"), ("nl", "doe maar", "laat maar")],
)
def test_a_question_is_answered_in_its_language(language, yes, no):
    assert [_answer(language, text) for text in (yes, no, f"{yes} lamp")] == [True, False, None]
