"""The report's line charts, as inline SVG with both axes in per cent."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from meant.evaluation.decisions import Verdict, is_plain
from meant.evaluation.markup import counted, note
from meant.evaluation.metrics import word_error_rate

_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 12, 300, 220
_FEWEST_ON_LINE = 3


class Point(NamedTuple):
    x: float
    y: float
    size: int
    """How many answers it stands for."""


def render_charts(sections: Mapping[str, Sequence[Verdict]]) -> str:
    def lines(points: Callable[[Sequence[Verdict]], list[Point]], but: str = "") -> dict[str, list[Point]]:
        return {name: found for name, one in sections.items() if name != but and (found := points(one))}

    by_errors = lines(_accuracy_by_word_errors, but="text")
    charts = [
        _line_chart(
            "Calibration",
            ("Confidence", "Best guess right"),
            lines(lambda one: _binned(((100 * v.result.confidence, v.intent) for v in one), 10)),
            "On the dashed diagonal, confidence is the chance of being right; below it, the model is too "
            "sure. No guess is right for an out-of-scope row, so those belong at the lower left.",
            diagonal=True,
        ),
        _line_chart(
            "Error against share accepted",
            ("Accepted, surest first", "Wrong intents"),
            lines(error_by_share),
            "What a threshold on confidence alone would give. A line ends where the rest are rejected, "
            "negated or several commands.",
        ),
        _line_chart("Accuracy against word error rate", ("Word error rate", "Intent accuracy"), by_errors)
        if by_errors
        else "<figure><p>Accuracy against word error rate needs <code>heard</code> in the data, "
        "or <code>--mishear</code>.</p></figure>",
    ]
    key = f"A hollow point stands for fewer than {_FEWEST_ON_LINE} answers, and is left off its line."
    return f'<div class="columns">{"".join(charts)}</div>{note(key)}'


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
    acceptable = [v for v in verdicts if not (v.rejected or v.result.negated or v.result.commands)]
    acceptable.sort(key=lambda verdict: -verdict.result.confidence)
    wrong = [not (verdict.intent and is_plain(verdict.example)) for verdict in acceptable]
    counts = sorted({len(wrong) * step // 20 for step in range(1, 21)} - {0})
    return [Point(100 * count / len(verdicts), 100 * fmean(wrong[:count]), count) for count in counts]


def _line_chart(
    title: str,
    axes: tuple[str, str],
    lines: Mapping[str, Sequence[Point]],
    key: str = "",
    diagonal: bool = False,
) -> str:
    """`lines` are keyed by section, which also is the class that colours them."""
    peak = max((point.y for points in lines.values() for point in points), default=100)
    top = 100 if diagonal else next(limit for limit in (4, 8, 20, 40, 100) if peak <= limit or limit == 100)

    def place(x: float, y: float) -> tuple[float, float]:
        return round(_LEFT + _WIDTH * x / 100, 1), round(_TOP + _HEIGHT * (1 - y / top), 1)

    def line(points: Sequence[tuple[float, float]], kind: str) -> str:
        return f'<polyline class="{kind}" points="{" ".join("{},{}".format(*place(*p)) for p in points)}"/>'

    def dot(name: str, point: Point) -> str:
        (x, y), hollow = place(point.x, point.y), " hollow" if point.size < _FEWEST_ON_LINE else ""
        about = f"{name}: {point.y:.1f}% at {point.x:.0f}%, {counted(point.size, 'answer')}"
        return f'<circle class="{name}{hollow}" cx="{x}" cy="{y}" r="3"><title>{about}</title></circle>'

    bottom, parts = _TOP + _HEIGHT, []
    for step in range(5):
        x, y = place(25 * step, top * step / 4)
        parts += [
            line([(0, top * step / 4), (100, top * step / 4)], "grid"),
            f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{top * step // 4}</text>',
            f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{25 * step}</text>',
        ]
    parts += [
        f'<text x="{_LEFT + _WIDTH / 2}" y="{bottom + 38}" text-anchor="middle">{axes[0]}, %</text>',
        f'<text transform="translate(14 {_TOP + _HEIGHT / 2}) rotate(-90)" text-anchor="middle">'
        f"{axes[1]}, %</text>",
        line([(0, 0), (100, 100)], "ideal") if diagonal else "",
    ]
    for name, points in lines.items():
        parts.append(line([(point.x, point.y) for point in points if point.size >= _FEWEST_ON_LINE], name))
        parts += [dot(name, point) for point in points]
    legend = " ".join(f'<span class="key {name}">{name}</span>' for name in lines)
    return (
        f"<figure><figcaption><b>{title}</b><br>{legend}</figcaption>"
        f'<svg viewBox="0 0 370 280" role="img" aria-label="{title}">{"".join(parts)}</svg>'
        f"{note(key)}</figure>"
    )
