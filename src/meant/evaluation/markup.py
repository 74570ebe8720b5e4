"""The HTML that the reports are made of. They have no script, and load nothing."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from meant.pages import SHARED
from meant.text.controls import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLES = (SHARED / "look.css", Path(__file__).with_name("report.css"))


def text(given: str) -> str:
    """Users' text, for an element or an attribute."""
    return escape(printable(given))


def quoted(given: str) -> str:
    """Users' text among our own words, whatever its direction."""
    return f"<bdi>{text(given)}</bdi>"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def document(title: str, parts: Iterable[str]) -> str:
    style = "".join(path.read_text(encoding="utf-8") for path in _STYLES)
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{text(title)}</title><style>{style}</style><h1>{text(title)}</h1>{''.join(parts)}</html>\n"
    )


def card(anchor: str, title: str, *parts: str) -> str:
    return f'<section class="card" id="{anchor}"><h2>{title}</h2>{"".join(parts)}</section>\n'


def note(content: str) -> str:
    return f'<p class="note">{content}</p>'


def folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>{content}</details>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str) -> str:
    """The cells are HTML. Each bears its column's title, to show where a phone stacks the columns."""
    head = "".join(f"<th>{title}</th>" for title in header)
    cells = (
        [f'<td data-title="{t}">{cell}</td>' for t, cell in zip(header, row, strict=True)] for row in rows
    )
    body = "".join(f"<tr>{''.join(row)}</tr>\n" for row in cells)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def score_table(columns: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are text. An interval in brackets is set smaller."""
    cells = ([re.sub(r"\(.*\)", r"<small>\g<0></small>", text(cell)) for cell in row] for row in rows)
    return table(["", *columns], cells, "scores")


def long_table(header: Sequence[str], rows: Sequence[Sequence[str]], kind: str, shown: int = 10) -> str:
    """The rows past the first `shown` are folded away."""
    rest = (
        folded(counted(len(rows) - shown, "more row"), table(header, rows[shown:], kind))
        if rows[shown:]
        else ""
    )
    return table(header, rows[:shown], kind) + rest
