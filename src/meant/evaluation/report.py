"""An evaluation as one HTML file, with no script."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from meant.data.alignment import align
from meant.data.examples import Example
from meant.data.words import word_forms
from meant.evaluation.charts import Point, line_chart
from meant.evaluation.decisions import is_right
from meant.evaluation.evaluate import Evaluation
from meant.evaluation.meanings import expected_meaning, predicted_meaning
from meant.evaluation.metrics import normal_slots, word_error_rate
from meant.evaluation.summary import CAPTION, score_rows
from meant.runtime.result import Result

_MOST_CONFUSED, _MOST_IN_MATRIX, _MOST_MISTAKES = 25, 300, 300
_FEWEST_IN_POINT = 3
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_NOTHING, _OUTSIDE = "(no words)", "(out of scope)"


class _Answer(NamedTuple):
    example: Example
    result: Result

    @property
    def right(self) -> bool:
        return is_right(self.example.intent, self.result)

    @property
    def found(self) -> str:
        return self.result.ranking[0].intent if self.result.ranking else _NOTHING


def render_report(evaluation: Evaluation, model: str) -> str:
    sections = {
        name: [_Answer(example, result) for example, found in answered for result in found]
        for name, answered in evaluation.answers.items()
    }
    scores = _table(["", *sections], [list(map(escape, row)) for row in score_rows(evaluation)])
    body = [f"<h1>Evaluation of {escape(model)}</h1>{scores}<p>{CAPTION}</p>", _charts(sections)]
    for name in sorted(sections, key=lambda name: name == "text"):
        body += [_confusions(name, sections[name]), _mistakes(name, sections[name])]
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>Evaluation of {escape(model)}</title>"
        f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>{''.join(body)}</html>\n"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return _scrolling(kind, head, body)


def _scrolling(kind: str, head: str, body: str) -> str:
    table = f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="scroll" tabindex="0">{table}</div>'


def _accuracy_by(answers: Iterable[_Answer], measure: Callable[[_Answer], float], width: int) -> list[Point]:
    """A measure of exactly 0, such as no word wrong, has a bin of its own."""
    bins: dict[float, list[tuple[float, bool]]] = {}
    for answer in answers:
        value = min(100.0, measure(answer))
        bins.setdefault(-(-value // width), []).append((value, answer.right))
    least = _FEWEST_IN_POINT if any(len(pairs) >= _FEWEST_IN_POINT for pairs in bins.values()) else 1
    return [
        Point(fmean(x for x, _ in pairs), 100 * fmean(right for _, right in pairs), len(pairs))
        for _, pairs in sorted(bins.items())
        if len(pairs) >= least
    ]


def _error_by_share(answers: Sequence[_Answer]) -> list[Point]:
    wrong = [not answer.right for answer in sorted(answers, key=lambda answer: -answer.result.confidence)]
    counts = sorted({max(1, len(wrong) * step // 20) for step in range(1, 21)})
    return [Point(100 * count / len(wrong), 100 * fmean(wrong[:count]), count) for count in counts]


def _charts(sections: dict[str, list[_Answer]]) -> str:
    def errors(answer: _Answer) -> float:
        return word_error_rate([(answer.example.text, answer.result.text)])

    by_errors = {
        name: points
        for name, answers in sections.items()
        if name != "text"
        and (points := _accuracy_by((a for a in answers if a.example.text and a.example.intent), errors, 15))
    }
    by_confidence = {
        n: _accuracy_by(a, lambda one: 100 * one.result.confidence, 10) for n, a in sections.items()
    }
    by_share = {name: _error_by_share(answers) for name, answers in sections.items()}
    charts = [
        line_chart("Accuracy against word error rate", "Word error rate", "Intent accuracy", by_errors)
        if by_errors
        else "<figure><p>Accuracy against word error rate needs <code>heard</code> in the data, "
        "or <code>--mishear</code>.</p></figure>",
        line_chart("Calibration", "Confidence", "Intent accuracy", by_confidence, diagonal=True),
        line_chart("Error against share accepted", "Accepted, surest first", "Wrong intents", by_share),
    ]
    return f'<h2>Mishearing and confidence</h2><div class="charts">{"".join(charts)}</div>'


def _confusions(name: str, answers: Sequence[_Answer]) -> str:
    counts = Counter((a.example.intent, a.found) for a in answers if a.example.intent is not None)
    totals, trouble = Counter[str](), Counter[str]()
    for (expected, found), times in counts.items():
        totals[expected] += times
        trouble.update(dict.fromkeys((expected, found), times * (expected != found)))
    if not totals:
        return ""

    def matrix(intents: Sequence[str]) -> str:
        def cell(expected: str, found: str) -> str:
            if not (times := counts[expected, found]):
                return "<td></td>"
            share = times / totals[expected]
            kind = "right" if expected == found else f"wrong{1 + (share >= 0.1) + (share >= 0.3)}"
            return f'<td class="{kind}" title="{escape(expected)} taken for {escape(found)}">{times}</td>'

        titles = {i: f'<th title="{escape(i)}"><span>{escape(i)}</span></th>' for i in intents}
        head = f"<th>Said ↓ Taken for →</th>{''.join(titles.values())}<th><span>(others)</span></th>"
        rows = (
            f"<tr>{titles[said]}{''.join(cell(said, found) for found in intents)}"
            f"<td>{totals[said] - sum(counts[said, found] for found in intents) or ''}</td></tr>\n"
            for said in intents
            if totals[said]
        )
        return _scrolling("matrix", head, "".join(rows))

    def worst(count: int) -> list[str]:
        return sorted(intent for intent, _ in trouble.most_common(count))

    parts = [f"<h2>Confusion matrix: {name}</h2>"]
    if len(trouble) <= _MOST_CONFUSED:
        return parts[0] + matrix(sorted(trouble))
    parts += [
        f"<p>The {_MOST_CONFUSED} intents that are in the most mistakes.</p>",
        matrix(worst(_MOST_CONFUSED)),
    ]
    more = worst(_MOST_IN_MATRIX)
    parts.append(f"<details><summary>{len(more)} of {len(trouble)} intents</summary>{matrix(more)}</details>")
    return "".join(parts)


def _aligned(answer: _Answer) -> str:
    """What was said above what was heard, word by word."""
    if answer.example.text in ("", answer.result.text):
        return f"<bdi>{escape(answer.result.text)}</bdi>"
    said, heard, pairs = word_forms(answer.example.text), word_forms(answer.result.text), []
    for i, j in align(said, heard):
        top, bottom = "·" if i is None else escape(said[i]), "·" if j is None else escape(heard[j])
        first, second = ("span", "span") if top == bottom else ("del", "ins")
        pairs.append(f'<span class="pair"><{first}>{top}</{first}><{second}>{bottom}</{second}></span>')
    return f'<div dir="auto">{"".join(pairs)}</div>'


def _mistakes(name: str, answers: Sequence[_Answer]) -> str:
    def meaning(intent: str, slots: Counter[tuple[str, str]]) -> str:
        named = (f"{label} = {text}" for label, text in slots)
        return f"<b>{escape(intent)}</b>" + "".join(f"<br>{escape(slot)}" for slot in named)

    wrong = []
    for answer in {(id(a.example), a.result.text): a for a in answers}.values():  # Each transcript once
        example, result = answer
        meanings = (
            expected_meaning(example, name == "audio"),
            predicted_meaning(result, example, name == "audio"),
        )
        gold, found = (Counter(normal_slots(one)) for one in meanings)
        if result.decision != "reject" if example.intent is None else not answer.right or gold != found:
            wrong.append((answer, gold - found, found - gold))
    wrong.sort(key=lambda item: (item[0].right, -item[0].result.confidence))
    rows = [
        [
            f"{_aligned(answer)}<small> {escape(Path(answer.example.place).name)}</small>",
            meaning(answer.example.intent or _OUTSIDE, lost),
            meaning(answer.found, added),
            f"{answer.result.decision}, {answer.result.confidence:.0%}",
        ]
        for answer, lost, added in wrong[:_MOST_MISTAKES]
    ]
    title = f"<h2>Mistakes: {name}</h2>"
    if not rows:
        return f"{title}<p>None.</p>"
    header = ["Sentence" if name == "text" else "Said, above heard", "Expected", "Found", "Decision"]
    note = f"{len(rows):,} of {len(wrong):,}, wrong intents first. Only slots that differ are shown."
    return f"{title}<p>{note}</p>{_table(header, rows, 'mistakes')}"
