"""Values from the whole n-best list, and answers to a question, on the tutorial's model."""

import pytest

import meant

NOW = "2027-01-06T10:00:00+00:00"
GUESTS = {"name": ["Katherine Marshall", "Karl Dennis", "Carol Denning", "Ann Richardson", "Anne Richardson"]}


@pytest.fixture(scope="module")
def booking(tutorial):
    return meant.load(tutorial[0])


def answer(parser, slot, *hypotheses, **more):
    return parser.parse(hypotheses=hypotheses, expect={"intent": "book", "slots": [slot]}, now=NOW, **more)


def values(result):
    return {slot.name: slot.value for slot in result.slots}


def codes(result):
    return {reason.code for reason in result.reasons}


@pytest.mark.parametrize("wording", ["a table for {} at {}", "we'd like to eat at {1}, a table for {0}"])
def test_only_the_context_tells_a_count_from_an_hour(booking, wording):
    words = ["one", "two", "three", "four", "five", "six"]
    for people, hour in [(4, 6), (6, 4), (3, 1), (5, 5), (2, 3)]:
        for said in ((people, hour), (words[people - 1], words[hour - 1])):
            assert values(booking.parse(wording.format(*said))) == {
                "people": people,
                "time": f"{hour + 12}:00:00",
            }


def test_hypotheses_that_mean_one_value_agree(booking):
    same = booking.parse(
        hypotheses=["A table for 2 at 9.", "a table for two at nine", "a table for to at nine"]
    )
    assert (same.decision, same.slots[0].alternatives) == ("accept", ())
    differing = booking.parse(hypotheses=["a table for two at nine", "a table for ten at nine"])
    people, time = differing.slots
    assert (people.value, people.alternatives, people.doubt.code, time.doubt) == (2, (10,), "misheard", None)


def test_a_type_picks_the_hypothesis_that_it_can_read(booking):
    result = answer(booking, "day", "fry they", "Friday", "on Friday", "Thursday")
    (day,) = result.slots
    assert (result.text, day.value, day.alternatives) == ("Friday", "2027-01-08", ("2027-01-07",))
    assert day.support == (0.4, 0.12)


def test_a_bound_is_not_outvoted_in_silence(booking):
    assert answer(booking, "time", "after seven", "at seven", "seven").decision == "confirm"


def test_a_listed_name_is_found_by_all_hypotheses_and_accepted_if_it_is_clearly_nearest(booking):
    clear = answer(booking, "name", "Catherine Marshall", "Katherine Marshall", lists=GUESTS)
    assert (values(clear), clear.decision) == ({"name": "Katherine Marshall"}, "accept")
    tied = answer(booking, "name", "Ann Richardson", "Anne Richardson", lists=GUESTS)
    assert (tied.slots[0].alternatives, codes(tied) >= {"ambiguous"}) == (("Anne Richardson",), True)
    assert answer(booking, "name", "Mohammed Iqbal", lists=GUESTS).decision == "confirm"


@pytest.mark.parametrize(
    ("slot", "text", "expected"),
    [
        ("people", "no, I said sixteen", {"people": 16}),
        ("people", "um, it'll be nine of us I think", {"people": 9}),
        ("people", "at six", {"time": "18:00:00"}),
        ("people", "how about Friday", {"day": "2027-01-08"}),
        ("time", "six", {"time": "18:00:00"}),
        ("name", "yeah it's Oyelaran, thanks", {"name": "Oyelaran"}),
        ("name", "April Fenwick", {"name": "April Fenwick"}),
        ("name", "Shaw, S-H-A-W", {"name": "Shaw"}),
        ("name", "Thursday", {"day": "2027-01-07"}),
    ],
)
def test_an_answer_goes_to_the_slot_that_its_words_fit(booking, slot, text, expected):
    result = answer(booking, slot, text)
    assert (result.intent, values(result)) == ("book", expected)
    assert result.decision == "accept" or slot not in expected


@pytest.mark.parametrize(
    ("slot", "text"),
    [
        ("name", "pardon"),
        ("name", "very funny"),
        ("people", "no one"),
        ("people", "a few dogs"),
    ],
)
def test_talk_is_no_value(booking, slot, text):
    assert answer(booking, slot, text).decision != "accept"


def test_a_caller_may_change_the_subject(booking):
    result = answer(booking, "name", "cancel everything")
    assert (result.intent, result.slots) == ("cancel", ())
