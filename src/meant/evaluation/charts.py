"""Line charts as inline SVG, with both axes in per cent."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 12, 300, 220


class Point(NamedTuple):
    x: float
    y: float
    size: int
    """How many answers it stands for."""


def line_chart(
    title: str, x_title: str, y_title: str, lines: Mapping[str, Sequence[Point]], diagonal: bool = False
) -> str:
    """`lines` are keyed by section, which also is the class that colours them."""
    peak = max((point.y for points in lines.values() for point in points), default=100)
    top = 100 if diagonal else next(limit for limit in (4, 8, 20, 40, 100) if peak <= limit or limit == 100)

    def place(x: float, y: float) -> tuple[float, float]:
        return round(_LEFT + _WIDTH * x / 100, 1), round(_TOP + _HEIGHT * (1 - y / top), 1)

    def line(points: Sequence[tuple[float, float]], kind: str) -> str:
        return f'<polyline class="{kind}" points="{" ".join("{},{}".format(*place(*p)) for p in points)}"/>'

    bottom, parts = _TOP + _HEIGHT, []
    for step in range(5):
        x, y = place(25 * step, top * step / 4)
        parts += [
            line([(0, top * step / 4), (100, top * step / 4)], "grid"),
            f'<text x="{_LEFT - 8}" y="{y + 4}" text-anchor="end">{top * step // 4}</text>',
            f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{25 * step}</text>',
        ]
    parts += [
        f'<text x="{_LEFT + _WIDTH / 2}" y="{bottom + 38}" text-anchor="middle">{escape(x_title)}, %</text>',
        f'<text transform="translate(14 {_TOP + _HEIGHT / 2}) rotate(-90)" text-anchor="middle">'
        f"{escape(y_title)}, %</text>",
        line([(0, 0), (100, 100)], "ideal") if diagonal else "",
    ]
    for name, points in lines.items():
        parts.append(line([(point.x, point.y) for point in points], name))
        parts += [
            '<circle class="{}" cx="{}" cy="{}" r="3">'.format(name, *place(point.x, point.y))
            + f"<title>{name}: {point.y:.1f}% at {point.x:.0f}%, {point.size:,} answers</title></circle>"
            for point in points
        ]
    legend = " ".join(f'<span class="key {name}">{name}</span>' for name in lines)
    return (
        f"<figure><figcaption><b>{escape(title)}</b><br>{legend}</figcaption>"
        f'<svg viewBox="0 0 370 280" role="img" aria-label="{escape(title)}">{"".join(parts)}</svg></figure>'
    )
