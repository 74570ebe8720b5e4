"""The table of scores that the terminal and the report show."""

from collections.abc import Callable

from meant.evaluation.evaluate import Evaluation, Section

CAPTION = "Per cent, but for counts, with 95% intervals."


def _score(metric: str) -> Callable[[Section], str]:
    def cell(section: Section) -> str:
        low, high = section.intervals[metric]
        applies = section.count and (section.slot_count or not metric.endswith("f1"))
        return f"{getattr(section, metric):.1f} ({low:.1f} to {high:.1f})" if applies else ""

    return cell


def _plain(name: str, form: str = ".1f") -> Callable[[Section], str]:
    return lambda section: "" if (value := getattr(section, name)) is None else format(value, form)


_ROWS: dict[str, Callable[[Section], str]] = {
    "Count": _plain("count", ","),
    "Intent accuracy": _score("intent"),
    "Slot F1": _score("slot_f1"),
    "SLU-F1": _score("slu_f1"),
    "Overall": _score("overall"),
    "Labelled slots right": _plain("labelled_right"),
    "Extra slots, count": _plain("extra_slots", ","),
    "Word error rate": _plain("wer"),
    "Accepted": _plain("accepted"),
    "To confirm": _plain("confirmed"),
    "Rejected": _plain("rejected"),
    "Error among accepted": _plain("accepted_error"),
    "Calibration error": lambda s: f"{100 * s.calibration_error:.1f}",
    "Out of scope, rejected": lambda s: f"{o.rejected:.1f} of {o.count:,}" if (o := s.out_of_scope) else "",
}


def score_rows(evaluation: Evaluation) -> list[list[str]]:
    """Each row is a title and a cell for each section. A row that applies to none is left out."""
    rows = [[title, *map(cell, evaluation.sections.values())] for title, cell in _ROWS.items()]
    return [row for row in rows if any(row[1:])]
