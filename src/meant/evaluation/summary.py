"""The scores by their names for people, as the terminal and the reports show them."""

from collections.abc import Callable
from typing import NamedTuple

from meant.evaluation.calls import Calls
from meant.evaluation.evaluate import Evaluation, Section

CAPTION = "Per cent, but for counts, with 95% intervals."
SECTIONS = {"text": "Typed text", "heard": "Transcripts", "misheard": "Garbled text", "audio": "Recordings"}

TITLES = {
    "served": "Served",
    "accepted_right": "Served",
    "accepted_overall_error": "Wrong among accepted",
    "accepted_wrong": "Accepted and wrong",
    "out_of_scope_rejected": "Out of scope, rejected",
    "wholly_right": "Wholly right",
    "intent": "Intent accuracy",
    "value_accuracy": "Values right",
    "slot_f1": "Slot F1",
    "slu_f1": "SLU-F1",
    "overall": "Intent and slot words right",
}
"""By the key that a score has in JSON."""

MEANINGS = {
    "Answers": "A sentence counts once for each of its recordings.",
    "In scope": "The answers whose row has an intent.",
    "Served": "Of the answers in scope, those that are accepted and wholly right.",
    "Wrong among accepted": "Of the accepted answers, those that are wrong in any part.",
    "Accepted and wrong": "Of all answers, those that a client would wrongly act on.",
    "Wholly right": "The intent and every slot's value are right, whatever the decision.",
    "Intent accuracy": "The likeliest intent is right, whatever the decision.",
    "Values right": "Of the values that the rows give, those that were found.",
    "Slot F1": "Slots found with exactly their words, less for each one missed or made up.",
    "SLU-F1": "The same, with part credit for a misheard slot.",
    "Intent and slot words right": "The intent is right, and each slot has exactly its words.",
    "Calibration error": "How far the confidence lies from the chance that the intent is right.",
    "Overall calibration error": "The same for the confidence in the whole result.",
}


class Cell(NamedTuple):
    figure: str
    aside: str = ""
    """Its interval, or what it is a share of."""

    def __str__(self) -> str:
        return f"{self.figure} {self.aside}".strip()


_EMPTY = Cell("")
Reader = Callable[[Section], Cell]


def _with_interval(section: Section, metric: str) -> Cell:
    return Cell(f"{getattr(section, metric):.1f}", "({:.1f}–{:.1f})".format(*section.intervals[metric]))


def _score(metric: str) -> Reader:
    def cell(section: Section) -> Cell:
        applies = section.count and (section.slot_count or not metric.endswith("f1"))
        return _with_interval(section, metric) if applies and metric in section.intervals else _EMPTY

    return cell


def _plain(name: str, form: str = ".1f", scale: int = 1) -> Reader:
    return lambda s: _EMPTY if (value := getattr(s, name)) is None else Cell(format(scale * value, form))


def _wrong_among_accepted(section: Section) -> Cell:
    if section.accepted_overall_error is None:
        return Cell("none accepted")
    return _with_interval(section, "accepted_overall_error")


def _part(kind: str, name: str) -> Reader:
    def cell(section: Section) -> Cell:
        rows = getattr(section, kind)
        return Cell(f"{getattr(rows, name):.1f}", f"of {rows.count:,}") if rows else _EMPTY

    return cell


def _misread_as(name: str, kind: str) -> Reader:
    """Left out where it never happens and the data has no row of that kind."""
    return lambda s: _part("plain", name)(s) if getattr(s.plain, name, 0) or getattr(s, kind) else _EMPTY


_ROWS: dict[str, Reader] = {
    "Answers": _plain("answers", ","),
    "In scope": lambda section: _plain("count", ",")(section) if section.out_of_scope else _EMPTY,
    TITLES["served"]: _score("served"),
    TITLES["accepted_overall_error"]: _wrong_among_accepted,
    "Wrong intent among accepted": _plain("accepted_error"),
    "Accepted": _plain("accepted"),
    "To confirm": _plain("confirmed"),
    "Rejected": _plain("rejected"),
    TITLES["out_of_scope_rejected"]: _part("out_of_scope", "rejected"),
    **{
        TITLES[key]: _score(key)
        for key in ("wholly_right", "intent", "value_accuracy", "slot_f1", "slu_f1", "overall")
    },
    "Unscored dates, count": _plain("unscored_values", ","),
    "Labelled slots right": _plain("labelled_right"),
    "Extra slots, count": _plain("extra_slots", ","),
    "Word error rate": _plain("wer"),
    "Calibration error": _plain("calibration_error", scale=100),
    "Overall calibration error": _plain("overall_calibration_error", scale=100),
    "Negated, marked": _part("negated", "found"),
    "Negated, accepted": _part("negated", "accepted"),
    "Excluded slots right": _part("excluded", "found"),
    "Several, intents right": _part("commands", "found"),
    "Several, wholly right": _part("commands", "wholly_right"),
    "Several, accepted as one": _part("commands", "accepted"),
    "Plain, marked negated": _misread_as("negated", "negated"),
    "Plain, marked several": _misread_as("several", "commands"),
}


def score_rows(evaluation: Evaluation) -> dict[str, list[Cell]]:
    """By title, a cell for each section. A row that applies to none is left out."""
    rows = {title: list(map(reader, evaluation.sections.values())) for title, reader in _ROWS.items()}
    return {title: cells for title, cells in rows.items() if any(cell.figure for cell in cells)}


CALL_OUTCOMES = {"wrong_action": "A wrong action", "handover": "Handed over", "unfinished": "Not finished"}


def call_rows(calls: Calls) -> dict[str, str]:
    return {
        "Simulated calls": f"{calls.calls:,}",
        "Tasks done": f"{calls.done:.1f}%",
        "Wrong actions": f"{calls.wrong_actions:.1f}%",
        "Handed over": f"{calls.handovers:.1f}%",
        "Caller's turns in a call": f"{calls.turns:.1f}",
    }
