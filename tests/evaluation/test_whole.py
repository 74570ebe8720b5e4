import json
from dataclasses import replace

import pytest
from results import RELEASED_MODEL, labelled, result, several
from samples import write_jsonl

import meant
from meant.data.examples import Expect
from meant.evaluation.decisions import judge
from meant.evaluation.evaluate import summarise
from meant.evaluation.summary import score_rows
from meant.reasons import Reason

NOW = "2027-01-04T22:00:00+01:00[Europe/Oslo]"


def is_wholly_right(example, found):
    return judge(example, found).wholly_right


def scores(*pairs):
    return summarise([(example, [found]) for example, found in pairs], []).to_dict()["text"]


@pytest.mark.parametrize(
    ("expected", "found", "same"),
    [
        ("5", '"5"', True),
        ("5", "5.0", True),
        ("5", "-5", False),
        ("Oslo", "oslo", True),
        ("citalopram", "escitalopram", False),
        ("citalopram", "null", False),
        ("🙂", "🙁", False),
        ('"007"', "7", False),
        ("14:00", "14:00:00", True),
        ("14:00", "02:00:00", False),
        ("14:00", "2027-01-05T14:00:00+01:00", True),
        ("2027-01-05T14:00", "2027-01-05T14:00:00+01:00", True),
        ("2027-01-05T13:00Z", "2027-01-05T14:00:00+01:00", True),
        ("2027-01-05T14:00Z", "2027-01-05T14:00:00+01:00", False),
        ("2027-01-05", "2027-01-06", False),
        ('{"from": "09:00", "to": "10:00"}', '{"from": "09:00:00", "to": "10:00:00"}', True),
        ('{"from": "09:00", "to": "10:00"}', '{"from": "09:00:00", "to": "22:00:00"}', False),
    ],
)
def test_a_value_is_right_however_it_is_written(expected, found, same):
    example = labelled(f"take [that](x={expected})", "a", now=NOW)
    assert is_wholly_right(example, result(f"take [this](x={found})", "a")) is same


AFTER_THREE, FOUR_TO_SIX = '{"from": "15:00:00", "to": null}', '{"from": 4, "to": 6}'


@pytest.mark.parametrize(
    ("label", "found", "alternatives", "is_right"),
    [
        ('[after three](x={"from": "15:00"})', f"[after three](x={AFTER_THREE})", (), True),
        ('[after three](x={"to": "15:00"})', f"[after three](x={AFTER_THREE})", (), False),
        ("after [three](x)", f"[after three](x={AFTER_THREE})", (), True),
        ("after [three](x=15:00)", f"[after three](x={AFTER_THREE})", (), False),
        ("[four](x=4) to [six](x=6)", f"[four to six](x={FOUR_TO_SIX})", (), True),
        ("[four](x=4) to [six](x=7)", f"[four to six](x={FOUR_TO_SIX})", (), False),
        ("[six](x) or [seven](x)", "[six or seven](x=6)", (7,), True),
        ("[six](x) or [seven](x)", "[six or seven](x=6)", (), False),
        ("[six](x=18:00)", "[six](x=06:00:00)", ("18:00:00",), False),
    ],
)
def test_ranges_and_choices(label, found, alternatives, is_right):
    found = result(found, "a")
    found = replace(found, slots=(replace(found.slots[0], alternatives=alternatives),))
    assert is_wholly_right(labelled(label, "a"), found) is is_right


def test_served_wrong_among_accepted_and_reasons():
    play, unsure = labelled("play [jazz](genre)", "music"), (Reason("unsure_slot"), Reason("unsure_slot"))
    found = scores(
        (play, result("play [jazz](genre)", "music")),
        (play, result("play jazz", "music")),
        (play, result("play [jazz](genre)", "music", "confirm", reasons=unsure)),
        (play, result("play jazz", "music", "confirm", reasons=unsure)),
        (labelled("hm", None), result("hm", "music", "reject", reasons=(Reason("out_of_scope"),))),
    )
    assert [found[key] for key in ("answers", "count", "served", "accepted_overall_error")] == [5, 4, 25, 50]
    assert found["reasons"] == {"unsure_slot": 2, "out_of_scope": 1}
    assert found["reasons_when_right"] == {"unsure_slot": 1}


def test_there_is_no_error_rate_where_nothing_is_accepted():
    evaluation = summarise([(labelled("stop", "stop"), [result("stop", "stop", "confirm")])], [])
    found = evaluation.to_dict()["text"]
    assert (found["served"], found["accepted_error"], found["accepted_overall_error"]) == (0, None, None)
    assert score_rows(evaluation)["Wrong among accepted"] == [("none accepted", "")]


def test_wrong_values_are_a_metric_of_their_own():
    found = scores(
        (
            labelled("[escitalopram](drug=escitalopram) on [friday](day=2027-01-08)", "refill", now=NOW),
            result("[escitalopram](drug=citalopram) on [friday](day=2027-01-08)", "refill"),
        ),
        (labelled("[Warfarin](drug)", "refill"), result("[Warfarin](drug=id-7)", "refill")),
    )
    assert (found["overall"], found["slot_f1"], found["accepted_error"]) == (100, 100, 0)
    assert (found["value_accuracy"], found["value_count"]) == (50, 2)
    assert (found["wholly_right"], found["accepted_overall_error"]) == (50, 50)
    assert found["intervals"]["value_accuracy"][0] <= 50 <= found["intervals"]["value_accuracy"][1]


def test_without_now_only_a_date_that_names_its_year_is_scored():
    found = scores(
        (labelled("[friday](day=2027-01-08)", "a"), result("[friday](day=2000-01-07)", "a")),
        (labelled("[friday](day=2027-01-08)", "a"), result("friday", "a")),
        (labelled("[5 May 1962](day=1962-05-05)", "a"), result("[5 May 1962](day=2062-05-05)", "a")),
        (
            labelled("[noon on 5 May twenty thirty](day=2030-05-05T12:00+02:00)", "a"),
            result("[noon on 5 May twenty thirty](day=2030-05-05T12:00:00+00:00)", "a"),
        ),
    )
    assert (found["unscored_values"], found["value_count"], found["value_accuracy"]) == (2, 2, 50)
    assert found["wholly_right"] == 50


def test_it_is_wrong_to_accept_a_negated_command_or_one_of_several():
    negated, two = labelled("don't cancel", "cancel", negated=True), labelled("x", "a", commands=("a", "b"))
    found = scores(
        (negated, result("don't cancel", "cancel")),
        (negated, result("don't cancel", "cancel", "confirm", negated=True)),
        (two, result("x", "a")),
        (labelled("stop", "stop"), result("stop", "stop")),
    )
    assert found["intent"] == 100
    assert found["accepted_error"] == found["accepted_overall_error"] == 66.67
    assert found["negated"] == {"count": 2, "found": 50, "wholly_right": 50, "accepted": 50}
    assert found["commands"] == {"count": 1, "found": 0, "wholly_right": 0, "accepted": 100}


def test_several_commands_need_their_order_and_all_their_slots():
    example = labelled("cancel [monday](day) and book [friday](day)", "cancel", commands=("cancel", "book"))
    cancel, book = result("cancel [monday](day)", "cancel"), result("book [friday](day)", "book")
    answers = [several(cancel, book), several(book, cancel), several(cancel, result("book friday", "book"))]
    assert [is_wholly_right(example, one) for one in answers] == [True, False, False]
    assert scores((example, answers[0]))["slot_f1"] == 100
    found = scores(*((example, one) for one in answers))
    assert found["commands"] == {"count": 3, "found": 66.67, "wholly_right": 33.33, "accepted": 0}


def test_excluded_slots_and_plain_rows_that_are_marked():
    but, stop = labelled("any day but [friday](!day)", "book"), result("stop", "stop")
    pairs = [
        (but, result("any day but [friday](!day)", "book", "confirm")),
        (but, result("any day but [friday](day)", "book")),
        (labelled("stop", "stop"), result("stop", "stop", "confirm", negated=True)),
        (labelled("stop", "stop"), several(stop, stop)),
    ]
    found = scores(*pairs)
    assert found["excluded"] == {"count": 2, "found": 50, "wholly_right": 50, "accepted": 50}
    assert found["plain"] == {"count": 4, "negated": 25, "several": 25}
    assert found["wholly_right"] == 25
    table = score_rows(summarise([(example, [one]) for example, one in pairs], []))
    assert table["Plain, marked negated"] == [("25.0", "of 4")]


def test_overall_confidence_is_held_against_the_whole_result():
    example = labelled("play [jazz](genre)", "music")
    right, wrong = (result(t, "music", overall_confidence=0.8) for t in ("play [jazz](genre)", "play jazz"))
    assert scores((example, right), (example, wrong))["overall_calibration_error"] == 0.3
    assert "overall_calibration_error" not in scores((example, result("play jazz", "music")))


def test_the_parser_is_given_the_rows_expect_and_now(monkeypatch):
    parser, seen = meant.load(RELEASED_MODEL), []
    monkeypatch.setattr(
        parser, "try_many", lambda requests: [seen.append(r) or result("", "a") for r in requests]
    )
    meant.evaluate(parser, [labelled("nine", "alarm", heard=["nein"], now=NOW, expect={"slots": ["time"]})])
    assert [(r["now"], r["expect"]) for r in seen] == 2 * [(NOW, Expect(slots=("time",)))]


def test_values_through_the_command(run, tmp_path):
    def evaluate(value, *options, **more):
        slot = {"name": "time", "start": 11, "end": 15, "value": value}
        rows = [{"text": "wake me at noon", "intent": "alarm", "slots": [slot], **more}]
        return run("evaluate", RELEASED_MODEL, write_jsonl(tmp_path / "test.jsonl", rows), *options)

    floor = ("--min", "text.value_accuracy=100")
    assert evaluate("2027-01-05T12:00:00+01:00", *floor, now=NOW)[0] == 0
    assert evaluate("2027-01-06T12:00:00+01:00", *floor, now=NOW)[0] == 1
    assert evaluate("2027-01-05T12:00:00+01:00", *floor)[0] == 2
    _, out, err = evaluate("2027-01-05T12:00:00+01:00", "--json")
    assert json.loads(out)["text"]["unscored_values"] == 1
    assert "cannot be scored without the row's `now`" in err
    assert "test.jsonl:1" in err
