import json
from dataclasses import replace

import pytest
from samples import ROOT

import meant
from meant.model.maths import logit
from meant.model.selector import Selector

TEXT = "play some jazz in the kitchen"


def estimating(parser, in_scope, intent, slots):
    weights = {"in_scope": in_scope, "intent": intent, "slots": slots}
    other = parser.with_lists({})
    selector = Selector(**{name: {"bias": logit(p)} for name, p in weights.items()}, out_of_scope_share=0.5)
    other.model = replace(parser.model, selector=selector)
    return other


@pytest.mark.parametrize(
    ("estimates", "decision", "codes"),
    [
        ((1, 0.95, 0.9), "accept", []),
        ((1, 0.95, 0.5), "confirm", ["unsure_slot"]),
        ((1, 0.92, 0.85), "confirm", ["unsure_slot"]),
        ((1, 0.85, 0.92), "confirm", ["unsure_intent"]),
        ((1, 0.6, 1), "confirm", ["unsure_intent"]),
        ((1, 0.6, 0.6), "confirm", ["unsure_intent", "unsure_slot"]),
        ((0.4, 1, 1), "confirm", ["out_of_scope"]),
        ((0.1, 1, 1), "reject", ["out_of_scope"]),
        ((1, 0.2, 1), "reject", ["unsure_intent"]),
    ],
)
def test_the_estimate_decides_and_names_its_weakest_part(parser, estimates, decision, codes):
    result = estimating(parser, *estimates).parse(TEXT)
    assert (result.decision, [reason.code for reason in result.reasons]) == (decision, codes)
    assert sum(bool(slot.doubt) for slot in result.slots) == ("unsure_slot" in codes)
    confidences = [ranked.confidence for ranked in result.ranking]
    assert confidences == sorted(confidences, reverse=True)
    assert confidences[0] == result.confidence
    assert sum(confidences) <= 1.001


def test_no_estimate_overrules_the_policy(parser):
    sure = estimating(parser, 1, 1, 1)
    assert sure.parse(TEXT, lists={"room": ["kitchen"]}).decision == "accept"
    found = sure.parse(TEXT, lists={"room": ["attic"]}).to_dict()
    assert found["decision"] == "confirm"
    assert found["reasons"] == [{"code": "no_value", "slot": "room", "start": 22, "end": 29}]


def test_a_budget_for_intents_has_no_veto_for_slots(parser):
    assert estimating(parser, 1, 0.95, 0.2).accepting_from(0.9, overall=0).parse(TEXT).decision == "accept"


def test_the_explanation_adds_up_to_the_confidence(parser, run):
    found = json.loads(run("parse", parser.path, TEXT, "--explain", "--json")[1])
    ((evidence, weights, level, probabilities),) = (one.values() for one in found["explanation"])
    odds = level + sum(weight * evidence[name] for name, weight in weights["intent"].items())
    assert logit(probabilities["intent"]) == pytest.approx(odds, abs=0.2)
    assert probabilities["in_scope"] * probabilities["intent"] == pytest.approx(found["confidence"], abs=1e-3)
    assert "Reasons: no_words" in run("parse", parser.path, "...", "--explain")[1]


def test_the_manual_has_every_code():
    page = (ROOT / "docs" / "confidence.md").read_text(encoding="utf-8")
    assert [code for code in meant.reasons.CODES if f"| `{code}` |" not in page] == []
