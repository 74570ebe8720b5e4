"""The profile prior, and slots shared between intents."""

import random
from dataclasses import replace

import pytest
from samples import VALUES, example, home, plan

import meant


@pytest.mark.parametrize("transport", ["train", "plane"])
def test_the_profile_settles_only_what_the_words_leave_open(plain_parser, transport):
    def intent(text):
        return plain_parser.parse(text, profile={"transport": transport}).intent

    assert intent("book a ticket to lima") == transport
    assert [intent(f"book a {word} to lima") for word in ("train", "flight")] == ["train", "plane"]
    assert intent("play jazz") == "music"


@pytest.mark.parametrize("profile", [None, {"transport": "boat"}, {"transport": None}])
def test_with_nothing_known_an_open_request_is_not_accepted(parser, profile):
    result = parser.parse("book a ticket to lima", profile=profile)
    assert {item.intent for item in result.ranking[:2]} == {"train", "plane"}
    assert result.decision == "confirm"


def test_a_profile_of_noise_changes_nothing(train, caplog):
    rng = random.Random(0)

    def noise():
        return {
            "mood": rng.choice("abcdef"),
            "age": rng.gauss(40, 9),
            "taste": [rng.random() for _ in range(9)],
        }

    examples = [replace(e, profile=noise()) for e in home()]
    noisy, plain = train(examples, "noisy", epochs=3), train(examples, "plain", epochs=3, profile="none")
    assert "says nothing about the intent" in caplog.text
    for e in examples[::10]:
        assert noisy.parse(e.text, profile=noise()) == plain.parse(e.text)


def test_fields_can_be_left_out():
    examples = [replace(e, profile={**e.profile, "room": "hall"}) for e in home(each=2)]
    assert [field.name for field in plan(examples, leave_out=["Transport"]).schema.fields] == ["room"]
    with pytest.raises(meant.MeantError, match="no profile field 'colour'"):
        plan(examples, leave_out=["colour"])


def trips():
    """The labels say nothing of their parts: a and d are origins, b and c destinations."""
    cities = list(zip(VALUES["city"], VALUES["city"][::-1], strict=True))
    return [
        *(example(f"train from [{x}](a) to [{y}](b)", "train") for x, y in cities),
        *(example(f"flight from [{x}](d) to [{y}](c)", "plane") for x, y in cities),
        *(example(f"set the alarm to [{time}](e)", "alarm") for time in VALUES["time"] * 2),
    ]


def tied(made):
    return sorted("".join(sorted(made.labels.slots[s].name for s in tag.members)) for tag in made.tags)


def test_slots_are_shared_by_their_use_and_not_their_names():
    assert tied(plan(trips())) == ["ad", "bc", "e"]
    assert tied(plan(trips(), share_slots=False)) == list("abcde")


def test_slots_of_one_intent_are_never_shared():
    both = example("flight from [oslo](a) to [rome](c)", "plane")
    assert tied(plan([*trips(), both])) == ["a", "bc", "d", "e"]


def test_a_shared_slot_takes_its_name_from_the_intent(train):
    parser = train(trips() * 4, mishear=0.0)
    assert [slot.name for slot in parser.parse("train from oslo to rome").slots] == ["a", "b"]
    assert [slot.name for slot in parser.parse("flight from oslo to rome").slots] == ["d", "c"]
