"""Faults that users of similar tools have met, on one small model with the real encoder."""

import unicodedata

import pytest
from samples import example

import meant

SENTENCES = {
    "call": (
        ["call [_](contact)", "phone [_](contact) please", "ring [_](contact) for me"],
        ["mum", "Peter", "Anna Lee", "Ravi", "the office", "Tom"],
    ),
    "play": (["play [_](genre)", "put on some [_](genre)"], ["jazz", "rock", "soul", "hip hop", "folk"]),
    "order": (
        ["order [_](item)", "order [_](item) now"],
        ["crème brûlée", "AB1234", "two pizzas", "XK9", "soup"],
    ),
    "dim": (
        ["dim to [_](level)", "set brightness to [_](level)"],
        ["ten percent", "50%", "forty five percent", "fifteen", "20"],
    ),
    "off": (
        ["turn off [_](device)", "switch off the [_](device)"],
        ["desk lamp", "fan", "hall light", "heater"],
    ),
    "raise": (
        ["raise the [_](cover)", "pull up the [_](cover)"],
        ["awning", "patio awning", "kitchen blind", "garage door"],
    ),
    "start": (["start [_](station)", "tune in to [_](station)"], ["Radio 1", "Jazz FM", "radio two", "Kiss"]),
    "open": (["open [_](app)", "launch [_](app)"], ["maps", "spotify", "chrome", "notes", "camera"]),
    "remind": (
        ["remind me [_](time)", "set a reminder for [_](time)"],
        ["tomorrow", "Friday", "tonight", "noon"],
    ),
    "sum": (
        ["what is 14 _ 6", "work out 9 _ 3"],
        ["[-](op)", "[/](op)", "[+](op)", "[times](op)"],
    ),
    "yes": (["_"], ["yes", "yeah", "sure", "yes please", "that's right", "correct"]),
    "no": (["_"], ["no", "nope", "no thanks", "not that", "wrong", "cancel that"]),
}
LISTS = {
    "contact": ["Siobhan", "John", "Jon", "Peter", {"value": "id-7", "synonyms": ["mum"]}],
    "station": ["Radio 4", "Radio 1", "Jazz FM"],
    "cover": ["awning", "patio awning", "kitchen blind"],
    "item": ["AB1234"],
}
SLOTS = {"level": {"type": "number"}, "time": {"type": "datetime"}, "item": {"open": True}}


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    examples = [
        example(template.replace("_", value), intent)
        for intent, (templates, values) in SENTENCES.items()
        for template in templates
        for value in values
    ]
    examples.append(
        meant.Example("play r and b", "play", [{"name": "genre", "start": 5, "end": 12, "value": "rnb"}])
    )
    output = tmp_path_factory.mktemp("faults") / "model"
    return meant.train(examples, output, meant.Config(slots=SLOTS), lists=LISTS, progress=False)


def values(result):
    return [(slot.name, slot.value) for slot in result.slots]


def test_offsets_count_code_points(parser):
    (slot,) = parser.parse("🙂 play jazz").slots
    assert (slot.start, slot.end) == (7, 11)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_do_not_cut_a_value(parser, form):
    text = unicodedata.normalize(form, "order crème brûlée now")
    (slot,) = parser.parse(text).slots
    assert (text[slot.start : slot.end], slot.value) == (text[6:-4], "crème brûlée")


@pytest.mark.parametrize("text", ["qzxv plorf", "x", "asdf", "who won the battle of hastings"])
def test_gibberish_and_other_topics_are_not_accepted(parser, text):
    assert parser.parse(text).decision != "accept"


@pytest.mark.parametrize("mark", ["<unk>", "[unk]", "< UNK >"])
def test_a_word_that_the_recogniser_did_not_know_is_no_value(parser, mark):
    result = parser.parse(f"play {mark}")
    assert values(result) == [("genre", None)]
    assert result.decision != "accept"


@pytest.mark.parametrize("text", ["", "  ", "..."])
def test_text_without_words_is_rejected(parser, text):
    assert parser.parse(text) == meant.Result(text, None, 0.0, "reject", reasons=(meant.Reason("no_words"),))


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("order AB1234", ("item", "AB1234")),
        ("dim to seventy five percent", ("level", 75)),
        ("dim to 75%", ("level", 75)),
        ("Turn off, desk lamp.", ("device", "desk lamp")),
        ("start Radio-4", ("station", "Radio 4")),
        ("start radio four", ("station", "Radio 4")),
        ("call john", ("contact", "John")),
        ("call mum", ("contact", "id-7")),
        ("play r and b", ("genre", "rnb")),
        ("play blues", ("genre", "blues")),
        ("what is 21 - 7", ("op", "-")),
        ("what is 21/7", ("op", "/")),
        ("dim to 19 point 5", ("level", 19.5)),
    ],
)
def test_one_slot_with_the_right_value(parser, text, slot):
    result = parser.parse(text)
    assert (values(result), result.decision) == ([slot], "accept")


def test_a_misheard_name_is_its_entry(parser):
    (slot,) = parser.parse("call shiv on").slots
    assert (slot.text, slot.value) == ("shiv on", "Siobhan")


def test_a_requests_list_is_forgotten(parser):
    before = parser.parse("open walrus")
    assert values(parser.parse("open walrus", lists={"app": [{"value": 9, "synonyms": ["walrus"]}]})) == [
        ("app", 9)
    ]
    assert values(parser.parse("call john", lists={"contact": []})) == [("contact", None)]
    assert parser.parse("open walrus") == before


def test_dates_are_the_callers(parser):
    (slot,) = parser.parse("remind me tomorrow", now="2027-01-07T23:30:00-05:00").to_dict()["slots"]
    assert (slot["value"], slot["type"]) == ("2027-01-08", "datetime")
    result = parser.parse("remind me tomorrow")
    assert (values(result), result.decision) == ([("time", None)], "confirm")


def test_an_unlisted_name_stays_a_slot_and_is_not_accepted(parser):
    result = parser.parse("raise the gazebo awning")
    assert [(slot.text, slot.value) for slot in result.slots] == [("gazebo awning", None)]
    assert result.decision == "confirm"


def test_a_tie_between_entries_is_confirmed(parser):
    result = parser.parse("call jahn")
    assert (result.slots[0].value in ("John", "Jon"), result.decision) == (True, "confirm")


@pytest.mark.parametrize(
    ("other", "score", "decision"),
    [("fifty", -0.5, "confirm"), ("fifty", -6.0, "accept"), ("15", -0.5, "accept")],
)
def test_close_hypotheses_that_disagree_on_a_slot_are_confirmed(parser, other, score, decision):
    result = parser.parse(
        hypotheses=[{"text": "dim to fifteen", "score": -0.4}, {"text": f"dim to {other}", "score": score}]
    )
    assert (values(result), result.decision) == ([("level", 15)], decision)


def test_allowed_intents_are_not_renormalised(parser):
    result = parser.parse("no", intents=["yes"])
    assert (result.decision, [item.intent for item in result.ranking]) == ("reject", ["yes"])
    assert parser.parse("no", intents=["yes", "no"]).confidence == parser.parse("no").confidence


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"intents": []}, "intents: is empty"),
        ({"intents": ["maybe"]}, "no intent 'maybe'"),
        ({"intents": "yes"}, "should be a list"),
        ({"lists": {"colour": ["red"]}}, "no slot 'colour'"),
        ({"lists": {"app": ["a"] * 100_001}}, "limit of 100,000"),
        ({"now": "2027-01-04T22:00"}, "now: needs a date and time with an offset"),
    ],
)
def test_bad_requests_are_refused_even_without_words(parser, keys, cause):
    with pytest.raises(meant.MeantError, match=cause):
        parser.parse("", **keys)
