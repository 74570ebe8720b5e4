"""The points of the report's line charts, with both axes in per cent."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from meant.evaluation.decisions import Verdict
from meant.evaluation.metrics import word_error_rate


class Point(NamedTuple):
    x: float
    y: float
    size: int
    """How many answers it stands for."""


Lines = dict[str, list[Point]]
"""By section."""


def make_charts(sections: Mapping[str, Sequence[Verdict]]) -> dict[str, Lines]:
    def lines(points: Callable[[Sequence[Verdict]], list[Point]], but: str = "") -> Lines:
        return {name: found for name, one in sections.items() if name != but and (found := points(one))}

    return {
        "calibration": lines(lambda one: _binned(((100 * v.result.confidence, v.intent) for v in one), 10)),
        "error": lines(error_by_share),
        "word_errors": lines(_accuracy_by_word_errors, but="text"),
    }


def _binned(outcomes: Iterable[tuple[float, bool]], width: int) -> list[Point]:
    """A measure of exactly 0, such as no word wrong, has a bin of its own."""
    bins: dict[float, list[tuple[float, bool]]] = {}
    for measure, right in outcomes:
        value = min(100.0, measure)
        bins.setdefault(-(-value // width), []).append((value, right))
    return [
        Point(fmean(x for x, _ in pairs), 100 * fmean(right for _, right in pairs), len(pairs))
        for _, pairs in sorted(bins.items())
    ]


def _accuracy_by_word_errors(verdicts: Sequence[Verdict]) -> list[Point]:
    typed = (verdict for verdict in verdicts if verdict.example.text and verdict.example.intent)
    return _binned(((word_error_rate([(v.example.text, v.result.text)]), v.intent) for v in typed), 15)


def error_by_share(verdicts: Sequence[Verdict]) -> list[Point]:
    """Answers that no threshold would accept are no errors."""
    acceptable = [v for v in verdicts if not v.rejected and {*v.codes} <= {"unsure_intent", "unsure_slot"}]
    acceptable.sort(key=lambda v: -(v.result.overall_confidence or v.result.confidence))
    wrong = [not verdict.may_be_accepted for verdict in acceptable]
    counts = sorted({len(wrong) * step // 20 for step in range(1, 21)} - {0})
    return [Point(100 * count / len(verdicts), 100 * fmean(wrong[:count]), count) for count in counts]
