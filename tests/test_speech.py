"""The demo model on what people say. Its examples are plain, and have none of these sentences."""

import pytest

import meant
from meant.cli.demo import BY_TRAIN


@pytest.fixture(scope="module")
def assistant(demo):
    return meant.load(demo[0])


def meaning(result):
    assert all(result.text[s.start : s.end] == s.text for s in (*result.slots, *result.excluded))
    return result.intent, {slot.name: slot.value for slot in result.slots}


@pytest.mark.parametrize(
    "text",
    [
        "don't set an alarm for seven",
        "I no longer want a flight to Lima",
        "you are not to play jazz",
        "turn off the kitchen lights, actually never mind",
    ],
)
def test_a_negated_command_is_never_accepted(assistant, text):
    result = assistant.parse(text)
    assert (result.negated, result.decision == "accept") == (True, False)


@pytest.mark.parametrize(
    ("said", "bare"),
    [
        ("book a flight to Lima, no sorry, Oslo", "book a flight to Oslo"),
        ("wake me at six oh hang on at eight", "wake me at eight"),
        ("turn on, I mean off, the hall lights", "turn off the hall lights"),
        (
            "um yeah hi so I was just wondering, book a, book a flight to Oslo, thanks",
            "book a flight to Oslo",
        ),
        ("don't forget to wake me at eight", "wake me at eight"),
        ("turn off the, turn off the hall lights", "turn off the hall lights"),
        ("book a flight to um New York", "book a flight to New York"),
        ("book a flight to New um York", "book a flight to New York"),
        ("wake me at half past uh six", "wake me at half past six"),
    ],
)
def test_only_what_was_meant_in_the_end_counts(assistant, said, bare):
    result = assistant.parse(said)
    assert meaning(result) == meaning(assistant.parse(bare))
    assert (result.negated, result.commands, result.excluded) == (False, (), ())


@pytest.mark.parametrize("text", ["book a flight to Lima uh Oslo", "play some jazz, um, rock"])
def test_two_values_with_a_hesitation_between_are_not_both_accepted(assistant, text):
    result = assistant.parse(text)
    assert result.decision == "confirm" or [slot.text for slot in result.slots] in (["Oslo"], ["rock"])


def test_a_polite_negation_is_no_preamble(assistant):
    texts = "i'd prefer it if you didn't play jazz", "if you don't mind play jazz"
    assert [result.decision for result in assistant.parse_many(texts)] == ["confirm", "accept"]


def test_a_negative_word_that_is_no_known_cue_is_asked_about(assistant):
    result = assistant.parse("why can't I book a flight to Oslo")
    assert (result.intent, result.decision) == ("book_flight", "confirm")


@pytest.mark.parametrize("text", ["not Friday", "Friday is no good", "I can't do Friday"])
def test_an_answer_that_rules_a_value_out_is_not_accepted(assistant, text):
    assert assistant.parse(text, expect={"intent": "book_flight", "slots": ["date"]}).decision != "accept"


def test_an_excluded_value_is_accepted_only_with_another_in_its_place(assistant):
    alone, replaced = assistant.parse_many(
        ["book a flight to anywhere but Lima", "wake me at seven, not eight"]
    )
    assert [[slot.text for slot in result.excluded] for result in (alone, replaced)] == [["Lima"], ["eight"]]
    assert (alone.slots, alone.decision) == ((), "confirm")
    assert ([slot.text for slot in replaced.slots], replaced.decision) == (["seven"], "accept")


def test_each_command_has_a_result_and_the_whole_is_not_accepted(assistant):
    parts = ["turn off the hall lights", "book a ticket to Oslo", "don't play jazz"]
    result = assistant.parse(text := "{}, and after that {} and {}".format(*parts), profile=BY_TRAIN)
    first, second, third = result.commands
    assert [text[command.start : command.end] for command in result.commands] == parts
    assert (meaning(result), result.decision, first.decision) == (meaning(first), "confirm", "accept")
    assert (meaning(second)[0], second.negated, third.negated) == ("book_train", False, True)


@pytest.mark.parametrize("text", ["turn off the hall and kitchen lights", "play some rhythm and blues"])
def test_not_every_and_starts_a_command(assistant, text):
    assert not assistant.parse(text).commands


def test_hypotheses_vote_on_negation(assistant):
    def parsed(score):
        guesses = [{"text": "play some jazz", "score": 0}, {"text": "don't play some jazz", "score": score}]
        return (result := assistant.parse(hypotheses=guesses)).negated, result.decision

    assert list(map(parsed, (-9, -0.5, 9))) == [(False, "accept"), (False, "confirm"), (True, "confirm")]


@pytest.mark.parametrize(
    ("text", "intent", "slot", "value"),
    [
        ("Thursday", "book_flight", "date", "Thursday"),
        ("eleven", "set_alarm", "time", "eleven"),
        ("erm, Quito would be good", "book_flight", "destination", "Quito"),
        ("Tuesday no Friday", "book_flight", "date", "Friday"),
    ],
)
def test_an_answer_gets_what_was_asked_for(assistant, text, intent, slot, value):
    result = assistant.parse(text, expect={"intent": intent, "slots": [slot]})
    assert (meaning(result), result.decision) == ((intent, {slot: value}), "accept")
    assert assistant.parse(text).decision != "accept"


def test_a_change_of_subject_is_understood(assistant):
    expect, text = {"intent": "book_flight", "slots": ["date"]}, "what's the weather like on Thursday"
    assert meaning(assistant.parse(text, expect=expect)) == meaning(assistant.parse(text))
    assert assistant.parse("who painted the Mona Lisa", expect=expect).decision != "accept"


@pytest.mark.parametrize(
    "text",
    [
        "turn off my direct debit",
        "call off the strike",
        "turn off notifications",
        "what happens when I turn off the porch lights",
        "did I set an alarm for seven",
        "cancel the alarm for seven",
        "skip the alarm at seven",
        "I changed my mind about the flight to Oslo",
        "I already booked a flight to Oslo",
        "leave the hall lights on",
    ],
)
def test_what_is_only_close_to_an_intent_is_not_accepted(assistant, text):
    assert assistant.parse(text).decision != "accept"


@pytest.mark.parametrize(
    "text",
    [
        "if it rains turn on the porch lights",
        "turn on the porch lights unless it rains",
        "book a flight to Oslo if it's cheap",
        "turn off the kitchen lights when I leave",
        "could you, um, turn on the hall lights as soon as we get home",
        "play jazz if you can find my old playlist, but only if nobody is asleep",
        "If the weather in Lima is good on Friday, book a flight to Lima.",
        "check the weather in Oslo and if so book a flight to Oslo",
        "When I get home, turn on the hall lights and play some jazz",
    ],
)
def test_a_command_with_a_condition_is_not_accepted(assistant, text):
    result = assistant.parse(text)
    assert {one.intent for one in (result, *result.commands) if one.decision == "accept"} <= {"get_weather"}


@pytest.mark.parametrize(
    "text",
    [
        "wake me at seven if you can",
        "if you don't mind turn off the hall lights",
        "I was wondering if you could play some jazz",
        "when you get a chance turn off the hall lights",
        "tell me if it will rain in Oslo",
        "I changed my mind, book a flight to Oslo",
    ],
)
def test_politeness_and_a_question_are_no_condition(assistant, text):
    assert assistant.parse(text).decision == "accept"


@pytest.mark.parametrize(
    "text",
    [
        "I might book a flight to Oslo",
        "maybe I should turn off the hall lights",
        "we're thinking about booking a train to Lima",
        "I nearly set an alarm for seven",
        "I turned on the porch lights by mistake",
        "has my alarm been set for seven",
        "how do I turn off the hall lights",
        "I'll call back later to book a flight to Oslo",
    ],
)
def test_a_command_that_is_only_considered_or_reported_is_not_accepted(assistant, text):
    assert assistant.parse(text).decision != "accept"


@pytest.mark.parametrize(
    "text", ["I might as well book a flight to Oslo", "should I take an umbrella in Oslo"]
)
def test_a_decision_and_a_question_are_no_hedge(assistant, text):
    assert not [warning for warning in assistant.parse(text).warnings if "seldom" in warning]


@pytest.mark.parametrize(
    "text",
    [
        "turn off the lights in the",
        "turn off the hall lights and",
        "turn on the porch lights but, um...",
        "set an alarm for my",
        "what's the weather in Oslo or",
        "turn on the porch lights, hang on",
    ],
)
def test_a_command_that_is_cut_off_is_not_accepted(assistant, text):
    assert assistant.parse(text).decision != "accept"


def test_a_listed_name_may_end_as_a_cut_off_text_does(assistant):
    parser = assistant.with_lists({"room": ["studio a", "hall"]})
    assert parser.parse("turn off the lights in studio a").warnings == ()


def test_only_the_last_command_can_be_cut_off(assistant):
    first, last = assistant.parse("book a flight to Oslo and turn off the lights in the").commands
    assert (first.decision, last.warnings) == ("accept", ("the text breaks off after 'the'",))


def test_a_guard_word_is_plain_in_an_intent_whose_examples_have_one_of_its_kind(assistant):
    result = assistant.parse("disable the hall lights, switch them off")
    assert (result.intent, [text for text in result.warnings if "seldom" in text]) == ("lights_off", [])


def test_a_doubtful_slot_lowers_the_overall_confidence_and_says_why(assistant):
    sure = assistant.parse("wake me at nine")
    unsure = assistant.parse(hypotheses=["wake me at nine", "wake me at five"])
    assert unsure.overall_confidence <= 0.5 < sure.overall_confidence <= sure.confidence
    assert (unsure.decision, "wake me at five" in unsure.slots[0].doubt) == ("confirm", True)
