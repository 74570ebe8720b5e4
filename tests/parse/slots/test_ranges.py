"""Bounds, choices, units and repeats, by what the examples show of a slot."""

import pytest
from tagging import read, values

from meant.model.usage import SlotUse

AFTERNOON = {"type": "time", "between": ["12:00", "22:00"]}
WINDOW = {"from": AFTERNOON, "to": AFTERNOON}
ENDS = {"from": SlotUse(end="from"), "to": SlotUse(end="to")}


def codes(reading):
    return [slot.doubt.code for slot in reading.slots if slot.doubt] + [r.code for r in reading.reasons]


@pytest.mark.parametrize(
    ("setting", "in_examples", "expected"),
    [(True, False, []), (None, True, []), (None, False, ["range"]), (False, True, ["range"])],
)
def test_a_range_is_accepted_where_the_slot_takes_one(setting, in_examples, expected):
    uses = {"a": SlotUse(ranges=in_examples)}
    reading = read("come after [three](a)", {"a": AFTERNOON | {"range": setting}}, uses=uses)
    assert (values(reading), codes(reading)) == ({"a": {"from": "15:00:00", "to": None}}, expected)
    assert reading.slots[0].text == "after three"


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("seats for up to [eight](a)", {"from": None, "to": 8}),
        ("seats for [six](a) or more", {"from": 6, "to": None}),
        ("seats for [four](a) to [six](a)", {"from": 4, "to": 6}),
    ],
)
def test_a_number_widens_to_its_range(marked, value):
    reading = read(marked, {"a": "number"})
    assert (values(reading), codes(reading)) == ({"a": value}, ["range"])


def test_a_bound_that_the_examples_leave_outside_the_slot_stays_outside():
    uses = {"a": SlotUse(leads=("up to",))}
    taught, other = (
        read(f"turn it {bound} [8](a)", {"a": "number"}, uses=uses) for bound in ("up to", "at least")
    )
    assert (values(taught), codes(taught), codes(other)) == ({"a": 8}, [], ["range"])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("any time after [five](to)", {"from": "17:00:00"}),
        ("no later than [three](from)", {"to": "15:00:00"}),
        ("after [two](from) but before [four](to)", {"from": "14:00:00", "to": "16:00:00"}),
        ("come [between two and four](to)", {"from": "14:00:00", "to": "16:00:00"}),
        ("between [two](from) and [four](from)", {"from": "14:00:00", "to": "16:00:00"}),
        ("from [two](from) until [four](from)", {"from": "14:00:00", "to": "16:00:00"}),
    ],
)
def test_the_words_pick_the_end_of_a_window(marked, expected):
    reading = read(marked, WINDOW, uses=ENDS)
    assert (values(reading), codes(reading), reading.probability > 0.9) == (expected, [], True)


def test_slots_that_are_no_bounds_keep_their_range():
    reading = read("start before [five](start)", {"start": AFTERNOON, "end": AFTERNOON})
    assert (values(reading), codes(reading)) == ({"start": {"from": None, "to": "17:00:00"}}, ["range"])


@pytest.mark.parametrize(
    ("marked", "kind", "expected"),
    [
        ("for [six](a) or seven", "number", (6, (7,))),
        ("for [six](a) or maybe for [seven](a)", "number", (6, (7,))),
        ("in [Oslo](a) or [Lima](a)", None, ("Oslo", ("Lima",))),
    ],
)
def test_a_choice_is_one_slot(marked, kind, expected):
    reading = read(marked, {"a": kind}, uses={"a": SlotUse(repeats=True)})
    assert ([(s.value, s.alternatives) for s in reading.slots], codes(reading)) == ([expected], ["ambiguous"])


@pytest.mark.parametrize(
    ("marked", "kind", "repeats", "is_doubted"),
    [
        ("[Oslo](a) and [Lima](a)", None, True, False),
        ("[Oslo](a) and [Lima](a)", None, False, True),
        ("[Oslo](a) and [Lima](a)", None, None, False),
        ("for [four](a) at [six](a)", "number", None, True),
        ("[two](a) adults plus [two](a) children", "number", False, True),
        ("[friday](a), yes [friday](a)", "date", False, False),
    ],
)
def test_a_slot_is_filled_twice_only_where_an_example_does_it(marked, kind, repeats, is_doubted):
    assert (
        codes(read(marked, {"a": kind}, uses={"a": SlotUse(repeats=repeats)}))
        == ["ambiguous"] * 2 * is_doubted
    )


@pytest.mark.parametrize(
    ("marked", "name", "units", "fits"),
    [
        ("for [two guests](a)", "a", ("=person",), True),
        ("for [two](a) minutes", "a", ("=person",), False),
        ("for [two](a) minutes", "a", (), False),
        ("for [two](a) minutes", "a", ("=minute",), True),
        ("for [two](a) hours", "a", ("=minute",), False),
        ("for [two](nights) nights", "nights", (), True),
        ("for [ten](a) dollars", "a", ("=person",), False),
        ("to [ten](a) percent", "a", (), True),
        ("for [two dogs](a)", "a", ("=person",), False),
        ("for [two](a) dogs", "a", ("=person",), False),
        ("for [two](a) please", "a", ("=person",), True),
        ("for [one crate](a)", "a", ("crat",), True),
    ],
)
def test_a_unit_must_be_the_slots(marked, name, units, fits):
    reading = read(marked, {name: "number"}, uses={name: SlotUse(units=units)})
    assert codes(reading) == ["unused_words"] * (not fits)


@pytest.mark.parametrize(("period", "is_doubted"), [("morning", True), ("evening", False)])
def test_the_part_of_the_day_is_not_dropped(period, is_doubted):
    reading = read(f"[tomorrow {period}](day) at [nine](hour)", {"day": "date", "hour": AFTERNOON})
    assert bool(codes(reading)) == is_doubted


def test_wavering_over_an_edge_costs_only_a_slot_whose_value_it_changes():
    typed, plain = (read("[the twelfth of may](a)", {"a": kind}, margin=2) for kind in ("date", None))
    assert typed.probability > 0.8 > 0.6 > plain.probability
