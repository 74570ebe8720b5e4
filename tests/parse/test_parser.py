import json
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import example, home

import meant
from meant.reasons import Reason


def test_the_json_of_a_result(parser):
    found = json.loads(json.dumps(parser.parse("Wake me at NINE!").to_dict()))
    (slot,), ranking = found.pop("slots"), found.pop("ranking")
    assert 0.5 < found.pop("overall_confidence") < found["confidence"]
    assert found == {"text": "Wake me at NINE!", "intent": "alarm", "decision": "accept", **ranking[0]}
    assert 0.5 < slot.pop("confidence") <= 1
    assert slot == {"name": "time", "text": "NINE", "start": 11, "end": 15, "value": "NINE"}
    chances = [item["confidence"] for item in ranking]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1, abs=0.02)


def test_offsets_count_code_points(parser):
    (slot,) = parser.parse("🙂 play jazz").slots
    assert (slot.start, slot.end) == (7, 11)


def test_accents_give_one_value_however_they_are_composed(parser):
    texts = [unicodedata.normalize(form, "book a train to crème") for form in ("NFC", "NFD")]
    found = [parser.parse(text, expect={"intent": "train", "slots": ["city"]}) for text in texts]
    assert [slot.value for result in found for slot in result.slots] == ["crème", "crème"]


def test_capitals_and_punctuation_change_nothing(parser):
    plain, marked = parser.parse("turn off the hall lights"), parser.parse("Turn off, the hall lights.")
    assert plain.ranking == marked.ranking
    assert [slot.text for slot in marked.slots] == ["hall"]


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=8), st.text(max_size=8))
def test_slots_slice_the_callers_text(parser, before, after):
    text = f"{before} play jazz {after}"
    result = parser.parse(text)
    assert result.text == text
    assert all(text[slot.start : slot.end] == slot.text for slot in result.slots)


@pytest.mark.parametrize("text", ["", "  ", "...", "🙂"])
def test_no_words_is_a_rejection(parser, text):
    assert parser.parse(text) == meant.Result(text, None, 0.0, "reject", reasons=(Reason("no_words"),))


def test_an_answer_does_not_depend_on_its_neighbours_or_thread(parser):
    requests = [{"text": e.text, "profile": e.profile} for e in home(seed=4)]
    alone = [parser.parse(**request) for request in requests]
    assert parser.parse_many(requests) == alone
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda request: parser.parse(**request), requests)) == alone


def test_hypotheses_vote_and_slots_come_from_the_best_with_words(parser):
    guesses = [
        {"text": "lights off", "score": -9},
        {"text": "", "score": 0},
        {"text": "play soul", "score": -1},
    ]
    result = parser.parse(hypotheses=guesses)
    assert (result.text, result.intent, result.slots[0].text) == ("play soul", "music", "soul")
    assert parser.parse(hypotheses=["play soul"]) == parser.parse("play soul")


def test_slots_come_from_a_hypothesis_that_agrees_with_the_vote(parser):
    outvoted = {"text": "play soul in the kitchen", "score": -1.0}
    result = parser.parse(hypotheses=[outvoted, *[{"text": "turn off the hall lights", "score": -2.4}] * 9])
    assert (result.intent, [slot.value for slot in result.slots]) == ("lights", ["hall"])
    assert (result.text, result.decision) == ("turn off the hall lights", "confirm")


@pytest.mark.parametrize("text", ["[BLANK_AUDIO]", "[Music]", "(phone ringing)"])
def test_a_non_speech_mark_is_no_words(parser, text):
    assert parser.parse(text) == meant.Result(text, None, 0.0, "reject", reasons=(Reason("no_words"),))
    marked = parser.parse(f"{text} play jazz")
    assert (marked.ranking, marked.slots[0].start) == (parser.parse("play jazz").ranking, len(text) + 6)


def test_silence_outvotes_an_unlikely_command(parser):
    for hypotheses in ([], [{"text": "", "score": -0.01}, {"text": "lights off", "score": -30}]):
        assert parser.parse(hypotheses=hypotheses).decision == "reject"


def test_what_the_recogniser_doubts_is_not_accepted(parser):
    assert parser.parse(asr={"text": "lights off"}).decision == "accept"
    result = parser.parse(asr={"partial": "lights off"})
    assert (result.intent, result.decision, "interim" in result.warnings[0]) == ("lights", "confirm", True)


@pytest.mark.parametrize("mark", ["call 7", 0, 2.5])
def test_the_id_comes_back(parser, mark):
    assert [parser.parse(text, id=mark).to_dict()["id"] for text in ("play jazz", "")] == [mark, mark]


def test_a_shared_phrase_goes_to_the_intent_that_is_allowed(train):
    agreeing = [
        example(text, f"yes_{i}") for i in range(4) for text in ("yes", "sure", "go on", "do it", "ok")
    ]
    parser = train([*home(each=8), *agreeing], epochs=60)
    assert parser.parse("yes").decision != "accept"
    allowed = parser.parse("yes", intents=["yes_2", "music"])
    assert (allowed.intent, allowed.decision) == ("yes_2", "accept")
    assert parser.parse("play jazz", intents=["yes_2"]).decision == "reject"


def test_an_unknown_profile_field_warns(parser):
    result = parser.parse("play jazz", profile={"mood": "calm"})
    assert result.intent == "music"
    assert result.warnings == ("unknown profile field 'mood' passed over; known fields: transport",)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, "either `text` or `hypotheses`"),
        ({"text": "a", "hypotheses": ["a"]}, "only one of them"),
        ({"text": 5}, "text: input should be a valid string"),
        ({"text": "a" * 2001}, "past the limit of 2,000"),
        ({"text": "a " * 100}, "limit of 64"),
        ({"text": "\ud800"}, "valid"),
        ({"text": "a", "colour": 1}, "colour: unknown key"),
        ({"hypotheses": ["a", {"text": "b", "score": 1}]}, "every hypothesis a score, or none"),
        ({"hypotheses": [{"text": "b", "score": float("nan")}]}, "finite"),
        ({"text": "a", "profile": {"transport": 3}}, "takes an option's name"),
        ({"text": "a", "profile": {"x": float("inf")}}, "a finite number"),
        (7, "JSON object"),
    ],
)
def test_a_bad_request_is_named_by_its_index(parser, request_, message):
    with pytest.raises(meant.MeantError, match=f"index 1: .*{message}"):
        parser.parse_many(["play jazz", request_])


def test_parsing_needs_no_torch_and_opens_no_socket(parser):
    program = """
import os, sys
events = []
sys.addaudithook(lambda event, _: events.append(event))
import meant
assert meant.load(sys.argv[1]).parse("play jazz").intent == "music"
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
print([name for name in ("torch", "transformers") if name in sys.modules])
print([event for event in events if event.startswith(("socket.", "pickle."))])
"""
    done = subprocess.run(
        [sys.executable, "-c", program, parser.path], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[]\n[]\n"


def test_good_and_bad_requests_keep_their_places_over_many_chunks(parser, monkeypatch):
    monkeypatch.setattr("meant.parse.parser._CHUNK_SIZE", 12)
    requests = [{"txt": "x"}, "play jazz", "?", {"hypotheses": ["lights off", "", "lights of"]}, {}] * 5
    answers = parser.try_many(iter(requests))
    assert [isinstance(a, meant.MeantError) for a in answers] == [True, False, False, False, True] * 5
    good = [answer for answer in answers if isinstance(answer, meant.Result)]
    assert good == list(map(parser.parse_request, requests[1:4])) * 5


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        ({"intent": "fly"}, "expect: no intent 'fly'"),
        ({"slots": ["day"]}, "expect: no slot 'day'"),
        ([], "JSON object"),
    ],
)
def test_expect_must_name_what_the_model_has(parser, expect, cause):
    with pytest.raises(meant.MeantError, match=cause):
        parser.parse("nine", expect=expect)
