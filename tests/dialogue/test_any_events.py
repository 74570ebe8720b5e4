"""Whatever events come, a call ends, and `act` never carries a value that was refused or left in doubt."""

import copy
import random
from collections import Counter
from contextlib import suppress

from scripted import Heard, Phone

import meant

WORDS = {
    "code": ["AB12345", "AD12345", "a b one"],
    "day": ["Friday", "tomorrow", "blue"],
    "born": ["4 May 1971", "5 May 1971"],
    "time": ["seven", "eight"],
    "people": ["four", "fifty"],
    "name": ["Shaw", "Ann Shore"],
    "phone": ["07700900123", "07700"],
    "street": ["fifty park road", "mill lane"],
}
YESES = ["yes", "that's right", "go on then"]
OTHERS = [
    "no",
    "no",
    "no",
    "almost",
    "yes but",
    "is that right",
    "what",
    "hang on",
    "no idea",
    "the day after",
    "the day",
]
OTHERS += [
    "no the last digit is three",
    "no I said fifteen",
    "d not b",
    "two three four five",
    "the first",
    "forget it",
]
DOUBTS = ["unsure_intent", "negated", "condition", "unused_words", "misheard"]


def speech(rng, line, turn):
    if turn.do == "confirm" and rng.random() < 0.55:
        return rng.choice(YESES), {}
    if rng.random() < 0.3:
        return rng.choice(OTHERS), {}
    intent = turn.intent if turn.intent and rng.random() < 0.85 else rng.choice(list(line.script.tasks))
    keys = {turn.slot or "day", *(key for key in line.script.tasks[intent].needs if rng.random() < 0.25)}
    slots = {k: Heard(rng.choice(WORDS[k]), rng.choice([None, None, "unsure_slot"])) for k in sorted(keys)}
    text = rng.choice(["", "", "", "no, ", "yes but "]) + " ".join(slot.words for slot in slots.values())
    reasons = [rng.choice(DOUBTS)] * (rng.random() < 0.2)
    return text, {"intent": intent, "reasons": reasons, "rival": rng.choice([None, "hours"]), **slots}


def test_a_call_ends_and_acts_only_on_what_is_sure(line):
    seen = Counter()
    for seed in range(200):
        rng, call = random.Random(seed), Phone(line)
        # The test's own account: what was heard with no doubt or agreed to, and what each task had refused.
        sure, refused, declined, is_yes = set(), set(), set(), False
        for _ in range(101):
            turn = call.turn
            pairs = {(key, str(value)) for key, value in turn.values.items()}
            tasks = {task["intent"] for task in turn.state.get("tasks", ())}
            refused = {one for one in refused if one[0] in tasks}
            declined = {one for one in declined if one[0] in tasks}
            seen[turn.do] += 1
            if turn.do in ("handover", "end"):
                break
            assert not {(turn.intent, *pair) for pair in pairs} & refused, seed
            if turn.do == "act":
                task = line.script.tasks[turn.intent]
                assert pairs <= sure, seed
                assert turn.values.keys() >= {*task.needs}, seed
                assert (turn.intent, frozenset(pairs)) not in declined, seed
                assert is_yes or not task.confirm, seed
                if pairs and rng.random() < 0.4:
                    declined.add((turn.intent, frozenset(pairs)))
                    key = rng.choice(sorted(turn.values))
                    call.send(refuse=key, offer={"time": "20:00:00", "people": 2}.get(key))
                else:
                    call.send(done="Done.")
            elif rng.random() < 0.08:
                call.send(**rng.choice([{"silence": True}, {"keys": "4#"}, {"keys": "900123"}]))
                sure, is_yes = sure | {("people", "4"), ("people", "900123")}, False
            else:
                text, meaning = speech(rng, line, turn)
                result, is_yes = call.say(text, **meaning).result, text in YESES
                if turn.do == "confirm" and is_yes:
                    sure |= pairs
                elif turn.do == "confirm" and text == "no" and turn.state["asked"]["kind"] == "value":
                    refused |= {(turn.intent, *pair) for pair in pairs}
                if {reason.code for reason in result.reasons if not reason.slot} <= {"unsure_intent"}:
                    plain = [s for s in result.slots if s.name not in ("code", "phone", "name", "born")]
                    sure |= {(slot.name, str(slot.value)) for slot in plain if not slot.doubt}
        else:
            raise AssertionError(f"call {seed} did not end")
    assert min(seen.values()) > 5
    assert seen["act"] > 200


def places(node):
    for key, child in list(node.items() if isinstance(node, dict) else enumerate(node)):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


def test_a_damaged_state_gives_a_turn_or_a_clear_error(line):
    junk = [
        None,
        True,
        0,
        7,
        1.5,
        "",
        "x",
        "day",
        "book",
        "value",
        "final",
        [],
        {},
        ["x"],
        {"from": 1, "to": None},
    ]
    turns = 0
    for seed in range(100):
        rng, call = random.Random(seed), Phone(line)
        while call.turn.do in ("ask", "confirm"):
            text, meaning = speech(rng, line, call.turn)
            line.parser.meaning, state = meaning, copy.deepcopy(call.turn.state)
            node, key = rng.choice(list(places(state)))
            if rng.random() < 0.3:
                del node[key]
            else:
                node[key] = rng.choice(junk)
            with suppress(meant.MeantError):
                turns += bool(line.step(state, text=text))
            call.say(text, **meaning)
    assert turns > 100
