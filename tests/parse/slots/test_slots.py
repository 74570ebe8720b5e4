"""What becomes of a tagger's spans."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tagging import MONDAY, is_sure, read, reader, values

DRUGS = {"drug": ["lisinopril", "citalopram", "metformin"]}


def at(day, clock):
    return f"2027-01-{day:02}T{clock}:00+01:00"


@pytest.mark.parametrize(
    ("marked", "kind", "text", "value"),
    [
        ("wait forty [five seconds](a) now", "duration", "forty five seconds", 45),
        ("wait [an hour](a) and a half", "duration", "an hour and a half", 5400),
        ("send [forty](a) [five](a) please", "number", "forty five", 45),
        ("send a [hundred](a) and [twelve](a)", "number", "hundred and twelve", 112),
        ("make it [a million](a) and a half", "number", "a million and a half", 1_500_000),
        ("set it to minus [five](a)", "number", "minus five", -5),
        ("set it to [22](a) degrees", "number", "22", 22),
        ("come at half past [nine](a) pm", "time", "half past nine pm", "21:30:00"),
        ("come the day after [tomorrow](a)", "date", "day after tomorrow", "2027-01-06"),
        ("come on [friday](a) please", "date", "friday", "2027-01-08"),
        ("come on the [23](a)", "datetime", "23", "2027-01-23"),
        ("it is k t [nine oh](a) two three thanks", "code", "k t nine oh two three", "KT9023"),
        (
            "ring oh one six one [four nine six](a) 0753",
            "phone",
            "oh one six one four nine six 0753",
            "01614960753",
        ),
    ],
)
def test_a_span_follows_its_value(marked, kind, text, value):
    reading = read(marked, {"a": kind})
    assert ([(slot.text, slot.value) for slot in reading.slots], is_sure(reading)) == ([(text, value)], True)


@pytest.mark.parametrize(
    ("language", "marked", "kind", "value"),
    [
        ("de", "acht und [zwanzig](a) tabletten", "number", 28),
        ("de", "einen Termin am [3](a). Mai bitte", "date", "2027-05-03"),
        ("es", "una cita a las [nueve](a) de la mañana", "time", "09:00:00"),
        ("fr", "un rendez-vous il y a [trois jours](a)", "date", "2027-01-01"),
        ("zh", "请给我一个二十[五](a)号的", "number", 25),
        ("zh", "明天下午[三点](a)半叫我一下", "datetime", at(5, "15:30")),
    ],
)
def test_a_span_follows_its_value_in_each_language(language, marked, kind, value):
    reading = read(marked, {"a": kind}, language=language)
    assert (values(reading), is_sure(reading)) == ({"a": value}, True)


def test_a_number_that_two_slots_share_is_doubted():
    assert not is_sure(read("[twenty](a) [five](b) inch nails", {"a": "number", "b": "number"}))
    slots = {"a": "number", "b": {"type": "time", "between": ["12:00", "22:00"]}}
    assert not is_sure(read("for [six](a) [fifteen](b)", slots))
    assert not is_sure(read("for [six fifteen](a)", slots))
    assert is_sure(read("for [six](a) at [fifteen](b)", slots))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("for [10](count) pm", {"hour": "22:00:00"}),
        ("for [10pm](count)", {"hour": "22:00:00"}),
        ("for [8](count)/[26/27](hour)", {"day": "2027-08-26"}),
    ],
)
def test_a_number_that_is_part_of_a_time_or_a_date_is_no_count(marked, expected):
    assert values(read(marked, {"count": "number", "hour": "time", "day": "date"})) == expected


def test_a_party_may_end_before_the_speaker():
    assert not is_sure(read("for [five people](a) and I need a chair", {"a": "number"}))
    assert values(read("for [five friends](a) and me", {"a": "number"})) == {"a": 6}


@pytest.mark.parametrize("marked", ["[tomorrow after the match](a)", "[every monday](a)"])
def test_a_span_is_not_cut_down_to_what_is_understood(marked):
    assert values(read(marked, {"a": "datetime"}, margin=2.5)) == {"a": None}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[friday at 3 pm](day)", {"day": "2027-01-08", "hour": "15:00:00"}),
        ("come [friday](hour)", {"day": "2027-01-08"}),
        ("[friday afternoon](day)", {"day": "2027-01-08", "hour": {"from": "12:00:00", "to": "18:00:00"}}),
    ],
)
def test_words_go_to_the_slot_of_their_type(marked, expected):
    reading = read(marked, {"day": "date", "hour": "time"})
    assert values(reading) == expected


@pytest.mark.parametrize(
    ("marked", "kind", "said"),
    [
        ("send [two](a) boxes of thirty", "number", "thirty"),
        ("book me in for the third of may", "date", "third of may"),
        ("wake me at seven thanks", "datetime", "seven"),
        ("cancel AB 4471 for me", "code", "AB 4471"),
        ("ring 555 014 2298", "phone", "555 014 2298"),
    ],
)
def test_a_value_that_no_slot_took_is_named(marked, kind, said):
    assert [reason.warning for reason in read(marked, {"a": kind}).reasons] == [
        f"{said!r} reads as a {kind}, and no slot took it"
    ]


@pytest.mark.parametrize(
    "marked",
    ["good morning may i come", "the one on [friday](day)", "the first visit [friday](day)", "just a second"],
)
def test_everyday_words_are_no_values(marked):
    assert is_sure(read(marked, {"day": "datetime", "count": "number", "wait": "duration", "code": "code"}))


def test_a_number_is_passed_over_where_the_intent_has_no_use_for_one():
    assert is_sure(read("buy two apples [tomorrow](a)", {"a": "datetime"}))


def test_a_value_that_the_tagger_nearly_took_fills_its_slot():
    reading = read("send thirty boxes", {"a": "number"}, margin=2)
    assert (values(reading), reading.probability < 0.5) == ({"a": 30}, True)


WORKING = {"type": "datetime", "between": ["08:00", "18:00"]}


@pytest.mark.parametrize(
    ("marked", "slots", "expected"),
    [
        ("[friday](a) at [ten](b)", {"a": "datetime", "b": WORKING}, ["2027-01-08", at(8, "10:00")]),
        ("[ten am](b) on [monday](a)", {"a": "date", "b": "time"}, ["10:00:00", "2027-01-11"]),
        ("[tonight](a) at [eight](b)", {"a": "date", "b": "time"}, ["2027-01-04", "20:00:00"]),
        (
            "from [friday](start) to [tuesday](end)",
            {"start": "date", "end": "date"},
            ["2027-01-08", "2027-01-12"],
        ),
        (
            "leave [the 2nd](check_out), come [may 30](check_in)",
            {"check_in": "date", "check_out": "date"},
            ["2027-06-02", "2027-05-30"],
        ),
        (
            "[friday](old_day) to [tuesday](day)",
            {"old_day": "date", "day": "date"},
            ["2027-01-08", "2027-01-05"],
        ),
        ("[friday](a) until [tuesday](b)", {"a": "date", "b": "date"}, ["2027-01-08", "2027-01-12"]),
        (
            "[friday 10 pm](a) to [two](b)",
            {"a": "datetime", "b": "datetime"},
            [at(8, "22:00"), at(9, "02:00")],
        ),
        ("from [9 am](a) until [five](b)", {"a": "time", "b": "time"}, ["09:00:00", "17:00:00"]),
        (
            "[friday](day) from [10 pm](a) until [two](b)",
            {"day": "date", "a": "datetime", "b": "datetime"},
            ["2027-01-08", at(8, "22:00"), at(9, "02:00")],
        ),
    ],
)
def test_slots_agree(marked, slots, expected):
    reading = read(marked, slots)
    assert ([slot.value for slot in reading.slots], is_sure(reading)) == (expected, True)


@pytest.mark.parametrize(
    ("marked", "slots", "doubt"),
    [
        ("[friday](a) at [ten](b)", {"a": "datetime", "b": "datetime"}, "am or pm"),
        ("[next week](a) at [ten am](b)", {"a": "datetime", "b": "datetime"}, "is on no one day of a"),
        ("[friday](start) to [tomorrow](end)", {"start": "date", "end": "date"}, "comes before start"),
        ("from [friday](a) to [tuesday](b)", {"a": "date", "b": "date"}, "may come before a"),
        ("i came [yesterday](a) and want [friday](a)", {"a": "date"}, "was given twice"),
        ("come at [to pm](a)", {"a": "time"}, "was read as '2 pm'"),
        ("send [lots](a)", {"a": "number"}, "is not read as a number"),
    ],
)
def test_a_doubt_says_why(marked, slots, doubt):
    assert doubt in read(marked, slots).slots[-1].doubt


def test_a_date_without_the_callers_time_asks_for_it():
    (slot,) = read("[tomorrow](a)", {"a": "date"}, now=None).slots
    assert (slot.value, "`now`" in slot.doubt) == (None, True)


def test_an_unsure_tagger_is_a_doubt():
    assert read("play [blue moon](a)", {"a": None, "b": None}, margin=1).probability < 0.5


@pytest.mark.parametrize(
    ("marked", "text", "value", "sure"),
    [
        ("out of listen a [pril](drug)", "listen a pril", "lisinopril", True),
        ("out of [met](drug) for [men](drug)", "met for men", "metformin", True),
        ("out of met for [men](count)", "met for men", "metformin", False),
        ("out of [escitalopram](drug)", "escitalopram", "citalopram", False),
    ],
)
def test_a_span_follows_its_entry(marked, text, value, sure):
    reading = read(marked, {"drug": None, "count": "number"}, DRUGS)
    assert ([(slot.text, slot.value) for slot in reading.slots], is_sure(reading)) == ([(text, value)], sure)


@pytest.mark.parametrize(
    ("loosest", "expected"),
    [
        (None, ["exact", "spelling", "sound"]),
        ("spelling", ["exact", "spelling", None]),
        ("exact", ["exact", None, None]),
    ],
)
def test_a_slot_says_how_it_matched_and_its_setting_narrows_that(loosest, expected):
    marked = "[Radio 4](a), [radio four](a), [radio for](a)"
    slots = read(marked, {"a": {"match": loosest}}, {"a": ["Radio 4"]}).slots
    assert [slot.match for slot in slots] == expected
    assert [slot.value for slot in slots] == [match and "Radio 4" for match in expected]


def test_close_entries_are_alternatives():
    (slot,) = read("[jahn](a)", {"a": None}, {"a": ["Jon", "John"]}).slots
    assert (slot.value, slot.alternatives, slot.doubt) == ("Jon", ("John",), "fits several entries")


def test_an_entry_counts_under_its_own_intents():
    lists = {"a": [{"value": "margherita", "intents": ["first"]}, {"value": "cola", "intents": ["second"]}]}
    found = [values(read("[margherita](a)", {"a": None}, lists, intent=intent)) for intent in (0, 1)]
    assert found == [{"a": "margherita"}, {"a": None}]


def test_whether_a_text_fits_a_slot():
    value_of = reader({"day": "date", "drug": None, "name": None}, DRUGS).value_of
    found = {
        name: [bool(value_of(name, text, None)) for text in ("friday", "metformin")]
        for name in ("day", "drug", "name")
    }
    assert found == {"day": [True, False], "drug": [False, True], "name": [False, False]}


EVERY_TYPE = {"start": "datetime", "end": "datetime", "day": "date", "hour": "time", "wait": "duration"}
EVERY_TYPE |= {
    "count": "number",
    "nth": "ordinal",
    "code": "code",
    "phone": "phone",
    "who": "name",
    "mail": "email",
    "drug": None,
}
SAID = "at to the and a b for oh double two twenty 5 9:30 - second hours may friday next tonight pm half met"
SAID += " or after until between more dot"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from(SAID.split()), st.sampled_from([None] * 8 + [*EVERY_TYPE])), max_size=9
    ),
    st.sampled_from([None, MONDAY]),
)
def test_slots_never_overlap_whatever_the_tagger_says(pieces, now):
    marked = " ".join(f"[{word}]({name})" if name and word != "-" else word for word, name in pieces)
    slots = read(f"say {marked}", EVERY_TYPE, DRUGS, now=now, margin=3).slots
    edges = [edge for slot in slots for edge in (slot.start, slot.end)]
    assert edges == sorted(edges)


@pytest.mark.parametrize("piece", ["1 ", "2 hours to ", "[5 may](day) ", "[x](drug) ", "AB12 or "])
def test_a_text_full_of_values_is_not_sure(piece):
    assert not is_sure(read(piece * 140, EVERY_TYPE, DRUGS))


def test_a_mark_that_stands_for_a_word_leaves_a_code_in_doubt():
    slots = {"a": {"type": "code", "pattern": "[A-Z]{1,2}[0-9]{2}[A-Z]{2}"}}
    assert [is_sure(read(f"[B {mark} 8 9 Z T](a)", slots)) for mark in "&,"] == [False, True]


@pytest.mark.parametrize(
    ("marked", "day"),
    [("come [friday nine thirty](day)", "2027-01-08"), ("come [june two nine thirty](day)", "2027-06-02")],
)
def test_a_day_does_not_take_the_hour_of_the_time_after_it(marked, day):
    slots = {"day": "date", "hour": {"type": "time", "between": ["08:00", "18:00"]}}
    assert values(read(marked, slots)) == {"day": day, "hour": "09:30:00"}
