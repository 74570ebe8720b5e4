from types import SimpleNamespace

import pytest
from samples import example, plan

import meant
from meant.lang.cues import every, read_cues
from meant.parse.commands.clauses import Clause
from meant.parse.commands.command import Command
from meant.parse.leftovers.modifiers import doubt_modified, find_modified
from meant.parse.result import Slot
from meant.parse.slots.reader import Reading
from meant.text.words import split_words, word_forms
from meant.training.plain_words import find_wording

NOW = "2027-01-04T09:00:00+00:00"


@pytest.fixture(scope="module")
def booking(tutorial):
    return meant.load(tutorial[0])


@pytest.mark.parametrize(
    "text",
    [
        "book a table for two on Friday before eight",
        "book a table for two on Friday after, um, 7 pm",
        "book a table for two before Friday",
        "book a table for two every Friday at eight",
        "book a table for two on Friday until nine",
        "book a table for two on Friday from seven onwards",
        "book a table for at least six people on Friday at eight",
    ],
)
def test_a_limit_or_a_repeat_is_not_accepted_as_the_value_itself(booking, text):
    result = booking.parse(text, now=NOW)
    assert result.decision == "confirm"
    assert any(slot.doubt for slot in result.slots)


@pytest.mark.parametrize(
    "text",
    [
        "book a table for two on Friday at eight",
        "book a table for two the day after tomorrow at eight",
        "book a table for two on Friday at ten after eight",
    ],
)
def test_a_word_that_the_value_takes_in_is_no_modifier(booking, text):
    assert [slot.doubt for slot in booking.parse(text, now=NOW).slots] == [None] * 3


@pytest.mark.parametrize(
    ("marked", "doubts"),
    [
        ("away until [Friday](end)", ["is only part of 'until Friday'"]),
        ("away from [Monday](start) until [Friday](end)", [None, None]),
        ("away from [Monday](start) to before [Friday](end)", [None, "is only part of 'before Friday'"]),
        ("send someone over [Friday](end)", [None]),
        ("away on [Monday](start), home before [Friday](due)", [None, None]),
        ("away [before](way) [Friday](end)", [None, None]),
    ],
)
def test_a_modifier_counts_unless_it_is_taught_ends_a_range_or_is_a_slot(marked, doubts):
    taught = example("away [from](way) [Monday](start) to [Friday](end), back before [Sunday](due)", "away")
    types = {"start": "date", "end": "date", "due": "date"}
    made = plan([taught], language="en", slots={n: {"type": t} for n, t in types.items()})
    model = SimpleNamespace(
        manifest=made.manifest(512),
        wording=find_wording(made),
        intent_numbers={"away": 0},
        was_trained_on=lambda text: False,
    )
    said = example(marked, "away")
    command = Command(said.text, Clause.whole(split_words(said.text)), encoded=None)
    slots = tuple(Slot(s.name, "", s.start, s.end, "", 1.0, type=types.get(s.name)) for s in said.slots)
    reading = doubt_modified(model, command, Reading(slots, 1.0), "away")
    assert [slot.doubt for slot in reading.slots] == doubts


def test_a_modifier_is_plain_only_for_the_intent_and_slot_whose_examples_have_it():
    examples = [
        example("pay it before [Friday](due), say on [Monday](day)", "pay"),
        example("put it off until [Monday](day)", "postpone"),
        example("cancel [Monday](day)", "cancel"),
    ]
    made = plan(examples, language="en", slots={"due": {"type": "date"}, "day": {"type": "date"}})
    manifest = made.manifest(512)

    def plain(*wording):
        (kind,) = (kind for kind in find_wording(made).modifiers if wording in kind.wordings)
        return {(manifest.intents[intent], slot.name) for intent, slot in kind.plain}

    assert plain("before", "*") == plain("*", "at", "the", "latest") == {("pay", "due")}
    assert (plain("until", "*"), plain("after", "*")) == ({("postpone", "day")}, set())


@pytest.mark.parametrize(
    ("language", "modified", "plain"),
    [
        ("en", "come before the |fifth|", "before that, come on the |fifth|"),
        ("de", "komm spätestens am |Freitag|", "komm am |Freitag|"),
        ("es", "ven antes de las |tres|", "ven a las |tres|"),
        ("fr", "viens jusqu'à |midi|", "viens à |midi|"),
        ("zh", "|周五|之前来", "|周五|来"),
    ],
)
def test_each_language_tells_a_limit_from_a_plain_value(language, modified, plain):
    def is_modified(text):
        before, value, after = map(word_forms, text.split("|"))
        span = range(len(before), len(before + value))
        return bool(find_modified(before + value + after, span, every(read_cues(language).time_modifiers)))

    assert (is_modified(modified), is_modified(plain)) == (True, False)
