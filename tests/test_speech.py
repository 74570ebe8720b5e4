"""The demo model on what people say. Its examples are plain, and have none of these sentences."""

import re

import pytest

import meant
from meant.cli.demo import BY_TRAIN, EXAMPLES

ASKED_FOR_A_DAY = {"intent": "book_flight", "slots": ["date"]}
UNSURE = {"out_of_scope", "unsure_intent", "unsure_slot"}


@pytest.fixture(scope="module")
def assistant(demo):
    return meant.load(demo[0])


def meaning(result):
    assert all(result.text[s.start : s.end] == s.text for s in (*result.slots, *result.excluded))
    return result.intent, {slot.name: slot.value for slot in result.slots}


def codes(result):
    return {reason.code for reason in result.reasons}


def left_over(result, code="unused_words"):
    """The words that the reasons with this code point to."""
    found = (reason for reason in result.reasons if reason.code == code and reason.start is not None)
    return " ".join(result.text[reason.start : reason.end] for reason in found)


def both_ways(assistant, marked):
    """With the words in brackets, and without them, which must be accepted."""
    bare = assistant.parse(" ".join(re.sub(r"\[.*?\]", "", marked).split()))
    assert (bare.decision, bare.reasons) == ("accept", ())
    result = assistant.parse(re.sub(r"[\[\]]", "", marked))
    assert result.decision != "accept", marked
    return result


@pytest.mark.parametrize(
    "marked",
    [
        "[don't] set an alarm for seven",
        "[don't] wake me up at half past five",
        "I [no longer] want a flight to Lima",
        "[you are not to] play jazz",
        "[I would loathe for you to] play jazz",
        "turn off the kitchen lights[, actually never mind]",
    ],
)
def test_a_negated_command_is_never_accepted(assistant, marked):
    result = both_ways(assistant, marked)
    assert (result.negated, "negated" in codes(result)) == (True, True)


@pytest.mark.parametrize(
    "why", ["I'm not going to be at the house", "we won't be back till late", "I can't find the switch"]
)
def test_a_negative_reason_does_not_negate_the_request(assistant, why):
    result = assistant.parse(f"{why}, can you turn on the porch lights")
    assert (meaning(result), result.negated) == (("lights_on", {"room": "porch"}), False)
    assert "negated" not in codes(result)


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
    assert codes(result) & {"correction", "ambiguous"} or [slot.text for slot in result.slots] in (
        ["Oslo"],
        ["rock"],
    )


def test_a_polite_negation_is_no_preamble(assistant):
    assert "negated" in codes(assistant.parse("i'd prefer it if you didn't play jazz"))
    assert assistant.parse("if you don't mind play jazz").decision == "accept"


def test_a_negative_word_that_is_no_known_cue_is_asked_about(assistant):
    result = both_ways(assistant, "[why can't I] book a flight to Oslo")
    assert (result.intent, bool(codes(result) & {"negated", "unused_words"})) == ("book_flight", True)


@pytest.mark.parametrize(
    "marked",
    [
        "[not] Friday",
        "[I can't do] Friday",
        "[I'm away] Friday",
        "Friday['s no good]",
        "tomorrow [is bad]",
        "Thursday [is hopeless]",
        "[no chance on] Friday",
        "Tuesday [wouldn't really suit us]",
    ],
)
def test_an_answer_that_turns_a_day_down_rules_it_out(assistant, marked):
    day = re.sub(r"\[.*?\]", "", marked).strip()
    result = assistant.parse(re.sub(r"[\[\]]", "", marked), expect=ASKED_FOR_A_DAY)
    assert (result.decision, left_over(result, "excluded")) == ("confirm", day)
    assert "date" not in meaning(result)[1]
    assert assistant.parse(f"{day} is good", expect=ASKED_FOR_A_DAY).decision == "accept"


def test_a_day_that_is_offered_after_one_that_is_turned_down_is_the_answer(assistant):
    result = assistant.parse("I'm working on Friday, could we do Monday", expect=ASKED_FOR_A_DAY)
    assert [slot.text for slot in result.slots] == ["Monday"]


def test_an_excluded_value_is_accepted_only_with_another_in_its_place(assistant):
    alone, replaced = assistant.parse_many(
        ["book a flight to anywhere but Lima", "wake me at seven, not eight"]
    )
    assert [[slot.text for slot in result.excluded] for result in (alone, replaced)] == [["Lima"], ["eight"]]
    assert (alone.slots, left_over(alone, "excluded")) == ((), "Lima")
    assert ([slot.text for slot in replaced.slots], replaced.decision) == (["seven"], "accept")


def test_each_command_has_a_result_and_the_whole_is_not_accepted(assistant):
    parts = ["turn off the hall lights", "book a ticket to Oslo", "don't play jazz"]
    result = assistant.parse(text := "{}, and after that {} and {}".format(*parts), profile=BY_TRAIN)
    first, second, third = result.commands
    assert [text[command.start : command.end] for command in result.commands] == parts
    assert (meaning(result), result.decision, first.decision) == (meaning(first), "confirm", "accept")
    assert "several_commands" in codes(result) - codes(first)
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
        ("no, I said Quito", "book_flight", "destination", "Quito"),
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
    ("near", "own"),
    [
        ("turn off my direct debit", "turn off my bedroom lights"),
        ("call off the strike", "call my sister"),
        ("turn off notifications", "turn off the lights"),
        ("what happens when I turn off the porch lights", "turn off the porch lights"),
    ],
)
def test_what_is_only_close_to_an_intent_is_not_accepted(assistant, near, own):
    assert codes(assistant.parse(near)) & {"out_of_scope", "unsure_intent", "unused_words", "condition"}
    assert assistant.parse(own).decision == "accept"


CHANGED = [
    ("turn off the hall lights [tomorrow]", "tomorrow"),
    ("turn off the hall lights [in an hour]", "hour"),
    ("turn off the hall lights [after dinner]", "after dinner"),
    ("turn off the hall lights [every Friday]", "every Friday"),
    ("[on Thursday evening] turn on the porch lights", "Thursday evening"),
    ("turn on the porch lights [for a couple of hours]", "couple"),
    ("switch off the bedroom lights [at about eleven]", "eleven"),
    ("play some jazz [until the guests leave]", "until"),
    ("book a flight to Oslo [before Friday]", "before"),
    ("turn off the hall lights [except the lamp]", "lamp"),
    ("turn off the hall lights [but not the lamp]", "lamp"),
    ("[cancel] the alarm for seven", "cancel"),
    ("[I changed my mind about] a flight to Oslo", "changed my mind"),
    ("[I already did] book a flight to Oslo", "already"),
    ("[leave the] hall lights on", "leave the"),
    ("[I might] book a flight to Oslo", "I might"),
    ("[maybe I should] turn off the hall lights", "maybe I should"),
    ("[I nearly] set an alarm for seven", "I nearly"),
    ("[did I] set an alarm for seven", "did I"),
    ("[how do I] turn off the hall lights", "how do I"),
    ("[I'll call back later to] book a flight to Oslo", ""),
]


def test_words_that_would_change_the_command_are_not_left_over(assistant):
    """None is accepted. The network may take a few for another thing that needs a question."""
    found = {marked: (words, left_over(both_ways(assistant, marked))) for marked, words in CHANGED}
    unnamed = [marked for marked, (words, left) in found.items() if not left or words not in left]
    assert len(unnamed) <= 2, unnamed


@pytest.mark.parametrize(
    "text",
    [
        "turn off the hall lights now",
        "turn off the hall lights for me, thanks a lot",
        "good evening, turn on the porch lights",
        "I got back yesterday, anyway, turn on the hall lights",
        "book a flight to Oslo on Friday",
        "what's the weather in Oslo tomorrow",
        "set a timer for ten minutes",
        "wake me at seven if you can",
        "if you don't mind turn off the hall lights",
        "I was wondering if you could play some jazz",
        "when you get a chance turn off the hall lights",
        "tell me if it will rain in Oslo",
        "I changed my mind, book a flight to Oslo",
        "should I take an umbrella in Oslo",
        "disable the hall lights, switch them off",
    ],
)
def test_small_talk_politeness_and_what_the_examples_have_are_accounted_for(assistant, text):
    result = assistant.parse(text)
    assert result.intent
    assert codes(result) <= UNSURE


@pytest.mark.parametrize(
    "marked",
    [
        "[if it rains] turn on the porch lights",
        "turn on the porch lights [unless it rains]",
        "book a flight to Oslo [if it's cheap]",
        "turn off the kitchen lights [when I leave]",
        "could you, um, turn on the hall lights [as soon as we get home]",
        "play jazz [if you can find my old playlist, but only if nobody is asleep]",
        "[If the weather in Lima is good on Friday,] book a flight to Lima.",
        "[check the weather in Oslo and if so] book a flight to Oslo",
        "[When I get home, turn on the hall lights and] play some jazz",
    ],
)
def test_a_condition_bears_on_every_command(assistant, marked):
    result = both_ways(assistant, marked)
    acting = [one for one in result.commands or [result] if one.ranking[0].intent != "get_weather"]
    assert acting
    assert all("condition" in codes(one) for one in acting)


CUT_OFF = [
    ("turn off the lights [in the]", "the"),
    ("turn off the hall lights [and]", "and"),
    ("turn on the porch lights [but, um...]", "but"),
    ("set an alarm [for my]", "my"),
    ("what's the weather in Oslo [or]", "or"),
    ("turn on the porch lights[, hang on]", "hang on"),
]


def test_a_command_that_is_cut_off_is_not_accepted(assistant):
    unnamed = [text for text, end in CUT_OFF if left_over(both_ways(assistant, text), "cut_off") != end]
    assert len(unnamed) <= 1, unnamed


def test_a_listed_name_may_end_as_a_cut_off_text_does(assistant):
    parsers = assistant, assistant.with_lists({"room": ["studio a", "hall"]})
    found = ["cut_off" in codes(parser.parse("turn off the lights in studio a")) for parser in parsers]
    assert found == [True, False]


def test_only_the_last_command_can_be_cut_off(assistant):
    first, last = assistant.parse("book a flight to Oslo and turn off the lights in the").commands
    assert (first.decision, "cut_off" in codes(last)) == ("accept", True)


def test_the_examples_parse_as_they_were_labelled_with_no_look_up(assistant, monkeypatch):
    monkeypatch.delattr(type(assistant.model), "was_trained_on")
    examples = [example for example in meant.read_examples(EXAMPLES / "train.jsonl") if example.intent]
    results = [assistant.parse(example.text, profile=example.profile) for example in examples]
    assert sum(bool(codes(one) - UNSURE) for one in results) <= 0.01 * len(results)
    right = [one.intent == example.intent for one, example in zip(results, examples, strict=True)]
    assert sum(right) >= 0.99 * len(right)


def test_a_doubtful_slot_lowers_the_overall_confidence_and_says_why(assistant):
    sure = assistant.parse("wake me at nine")
    unsure = assistant.parse(hypotheses=["wake me at nine", "wake me at five"])
    assert unsure.overall_confidence < sure.overall_confidence <= sure.confidence
    assert (sure.decision, "misheard" in codes(unsure)) == ("accept", True)
