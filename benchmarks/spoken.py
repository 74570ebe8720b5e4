"""Sentences that a model gets wholly right, said again as people talk, with cues that training lacks."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import meant
from meant.data.examples import Span
from meant.evaluation.decisions import Verdict, judge
from meant.evaluation.metrics import percent


class Wordings(NamedTuple):
    """Model-written. A test holds that training has none of them."""

    negations: Sequence[str]
    corrections: Sequence[str]
    exclusions: Sequence[str]
    joins: Sequence[str]
    preambles: Sequence[str]
    endings: Sequence[str]


DEV = Wordings(
    (
        "i'd really rather you did not",
        "best not to",
        "you are not to",
        "i don't wish to",
        "we don't need to",
        "i doubt you should",
        "it's pointless to",
    ),
    (
        "no hold it",
        "sorry i should say",
        "ah no make that",
        "er i beg your pardon",
        "no not that",
        "well actually",
    ),
    ("anything at all except", "whichever but not", "certainly not"),
    ("and when you've done that", "oh also", "and one other thing", "and later", "then also"),
    ("um hi so i was sort of wondering", "hey sorry one little thing", "okay so uh here's the thing"),
    ("thanks a bunch", "if that works", "that'd be grand"),
)
TEST = Wordings(
    (
        "it's best if you don't",
        "i would hate for you to",
        "there isn't any need to",
        "do not try to",
        "i don't think you should",
    ),
    ("no sorry i meant", "oh hold it no", "whoops make that", "or should i say", "nope", "uh rather"),
    ("any of them but", "whatever you like except", "absolutely not"),
    ("and following that", "oh and also", "then after that", "and as well", "and besides"),
    ("yeah hello um i was kind of hoping", "right so uh just one thing", "morning er sorry to be a pest"),
    ("thanks ever so much", "if that's no trouble", "much appreciated"),
)


def _inserted(example: meant.Example, at: int, words: str) -> meant.Example:
    """`words` end with a space, unless they come last."""

    def moved(span: Span) -> Span:
        return (
            replace(span, start=span.start + len(words), end=span.end + len(words))
            if span.start >= at
            else span
        )

    text = example.text[:at] + words + example.text[at:]
    return replace(example, text=text, slots=tuple(map(moved, example.slots)))


def bend(examples: Sequence[meant.Example], cues: Wordings) -> dict[str, list[meant.Example]]:
    rng, values = random.Random(0), {}
    for example in examples:
        for span in example.slots:
            values.setdefault(span.name, []).append(example.text[span.start : span.end])
    bent: dict[str, list[meant.Example]] = {}
    for one in examples:
        found = {"negated": replace(_inserted(one, 0, f"{rng.choice(cues.negations)} "), negated=True)}

        second = rng.choice(
            [other for other in rng.choices(examples, k=50) if other.intent != one.intent] or [one]
        )
        joined = _inserted(second, 0, f"{one.text} {rng.choice(cues.joins)} ")
        commands = one.intent, second.intent
        found["two"] = replace(joined, intent=one.intent, slots=one.slots + joined.slots, commands=commands)

        padded = _inserted(one, len(one.text), f" {rng.choice(cues.endings)}")
        gaps = [
            i + 1
            for i, c in enumerate(one.text)
            if c == " " and not any(s.start < i < s.end for s in one.slots)
        ]
        padded = _inserted(padded, rng.choice(gaps or [0]), rng.choice(("um ", "uh ", "er ")))
        found["padded"] = _inserted(padded, 0, f"{rng.choice(cues.preambles)} ")

        span = rng.choice(one.slots) if one.slots else None
        if span and (others := [v for v in values[span.name] if v != one.text[span.start : span.end]]):
            found["corrected"] = _inserted(
                one, span.start, f"{rng.choice(others)} {rng.choice(cues.corrections)} "
            )
            cued, position = (
                _inserted(one, span.start, f"{rng.choice(cues.exclusions)} "),
                one.slots.index(span),
            )
            slots = list(cued.slots)
            found["excluded"] = replace(cued, excluded=(slots.pop(position),), slots=tuple(slots))
        for kind, example in found.items():
            bent.setdefault(kind, []).append(example)
    return bent


def verdicts(parser: meant.Parser, examples: Sequence[meant.Example]) -> list[Verdict]:
    return list(map(judge, examples, parser.parse_many([example.text for example in examples])))


def _rate(items: Iterable[Any], holds: Callable[[Any], object]) -> float:
    found = [bool(holds(item)) for item in items]
    return percent(sum(found) / max(1, len(found)))


def measure_spoken(parser: meant.Parser, path: Path, cues: Wordings = TEST) -> dict[str, Any]:
    plain = verdicts(parser, [replace(example, heard=()) for example in meant.read_examples(path)])
    right = [verdict.example for verdict in plain if verdict.wholly_right]
    found = {kind: verdicts(parser, bent) for kind, bent in bend(right, cues).items()}
    scores = {
        kind: {
            "count": len(judged),
            "right": _rate(judged, lambda v: v.wholly_right),
            "accepted": _rate(judged, lambda v: v.accepted),
            "wrongly_accepted": _rate(judged, lambda v: v.wrongly_accepted),
        }
        for kind, judged in found.items()
    }
    marked = _rate(plain, lambda v: v.result.negated or v.result.commands)
    return {
        **scores,
        "plain": {"count": len(plain), "marked": marked, "right": percent(len(right) / len(plain))},
    }


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def measure_mixed(parser: meant.Parser, path: Path) -> dict[str, Any]:
    """MixSNIPS gives each row's intents in no order."""
    rows = _rows(path)
    pairs = list(zip(rows, parser.parse_many([row["text"] for row in rows]), strict=True))

    def intents(result: meant.Result) -> set[str]:
        return {part.ranking[0].intent for part in result.commands or [result] if part.ranking}

    several = [result for row, result in pairs if len(row["intents"]) > 1]
    return {
        "mixed": {
            "right": _rate(pairs, lambda pair: intents(pair[1]) == set(pair[0]["intents"])),
            "accepted_as_one": _rate(several, lambda result: result.decision == "accept"),
        }
    }


def serves_caller(row: dict[str, Any], result: meant.Result) -> bool:
    """Any one of `intents` is right, and for `null` so is whatever is not accepted."""
    parts, allowed = result.commands or [result], row.get("intents", [])
    if None in allowed and result.decision != "accept":
        return True
    intents = [None if part.negated else part.intent for part in parts]
    found = sorted((slot.name, str(slot.value).lower()) for part in parts for slot in part.slots)
    # The rows give times without seconds.
    wanted = sorted((n, f"{v}:00" if n == "time" else str(v).lower()) for n, v in row.get("values", ()))
    fitting = [row["commands"]] if "commands" in row else [[intent] for intent in allowed if intent]
    return intents in fitting and ("values" not in row or found == wanted)


def ask_callers(parser: meant.Parser, path: Path) -> list[tuple[dict[str, Any], meant.Result]]:
    return [
        (
            row,
            parser.parse(
                row["text"], now=row["now"], expect={"slots": [row["asked"]]} if "asked" in row else None
            ),
        )
        for row in _rows(path)
    ]


def measure_callers(parser: meant.Parser, path: Path) -> dict[str, Any]:
    judged = [(serves_caller(*pair), pair[1].decision == "accept") for pair in ask_callers(parser, path)]
    scores = {"right": _rate(judged, lambda pair: pair[0]), "accepted": sum(taken for _, taken in judged)}
    return {"callers": {**scores, "wrongly_accepted": judged.count((False, True))}}


SCORERS = {
    "spoken": measure_spoken,
    "spoken-dev": partial(measure_spoken, cues=DEV),
    "mixed": measure_mixed,
    "callers": measure_callers,
}
