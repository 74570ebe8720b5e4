"""The table of scores that the terminal and the report show."""

from collections.abc import Callable

from meant.evaluation.evaluate import Evaluation, Section

CAPTION = "Per cent, but for counts, with 95% intervals."


def _score(metric: str) -> Callable[[Section], str]:
    def cell(section: Section) -> str:
        low, high = section.intervals.get(metric, (None, None))
        applies = low is not None and section.count and (section.slot_count or not metric.endswith("f1"))
        return f"{getattr(section, metric):.1f} ({low:.1f} to {high:.1f})" if applies else ""

    return cell


def _plain(name: str, form: str = ".1f") -> Callable[[Section], str]:
    return lambda section: "" if (value := getattr(section, name)) is None else format(value, form)


def _points(name: str) -> Callable[[Section], str]:
    return lambda section: "" if (value := getattr(section, name)) is None else f"{100 * value:.1f}"


def _part(kind: str, name: str) -> Callable[[Section], str]:
    def cell(section: Section) -> str:
        rows = getattr(section, kind)
        return f"{getattr(rows, name):.1f} of {rows.count:,}" if rows else ""

    return cell


def _misread_as(name: str, kind: str) -> Callable[[Section], str]:
    """Left out where it never happens and the data has no row of that kind."""
    return lambda s: _part("plain", name)(s) if getattr(s.plain, name, 0) or getattr(s, kind) else ""


_ROWS: dict[str, Callable[[Section], str]] = {
    "Count": _plain("count", ","),
    "Intent accuracy": _score("intent"),
    "Slot F1": _score("slot_f1"),
    "SLU-F1": _score("slu_f1"),
    "Overall": _score("overall"),
    "Values right": _score("value_accuracy"),
    "Unscored dates, count": _plain("unscored_values", ","),
    "Wholly right": _score("wholly_right"),
    "Labelled slots right": _plain("labelled_right"),
    "Extra slots, count": _plain("extra_slots", ","),
    "Word error rate": _plain("wer"),
    "Accepted": _plain("accepted"),
    "To confirm": _plain("confirmed"),
    "Rejected": _plain("rejected"),
    "Error among accepted": _plain("accepted_error"),
    "Any error among accepted": _plain("accepted_overall_error"),
    "Calibration error": _points("calibration_error"),
    "Overall calibration error": _points("overall_calibration_error"),
    "Out of scope, rejected": _part("out_of_scope", "rejected"),
    "Negated, marked": _part("negated", "found"),
    "Negated, accepted": _part("negated", "accepted"),
    "Excluded slots right": _part("excluded", "found"),
    "Several, intents right": _part("commands", "found"),
    "Several, wholly right": _part("commands", "wholly_right"),
    "Several, accepted as one": _part("commands", "accepted"),
    "Plain, marked negated": _misread_as("negated", "negated"),
    "Plain, marked several": _misread_as("several", "commands"),
}


def score_rows(evaluation: Evaluation) -> list[list[str]]:
    """Each row is a title and a cell for each section. A row that applies to none is left out."""
    rows = [[title, *map(cell, evaluation.sections.values())] for title, cell in _ROWS.items()]
    return [row for row in rows if any(row[1:])]
