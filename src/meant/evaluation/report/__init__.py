"""An evaluation or a comparison as one HTML file, which has no script and loads nothing."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from meant.evaluation import summary
from meant.evaluation.compare import Comparison
from meant.evaluation.decisions import OUTCOMES, judge
from meant.evaluation.evaluate import Evaluation
from meant.evaluation.meanings import NO_WORDS, OUT_OF_SCOPE, best_guess, label_text
from meant.evaluation.outcomes import MOVES
from meant.evaluation.report import charts, sentences
from meant.evaluation.report.confusions import Confusions
from meant.evaluation.report.mistakes import find_mistakes, held_back
from meant.pages import SHARED
from meant.pages.wording import REASONS, counted, value_text
from meant.text.controls import printable

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_TEMPLATES = Environment(
    loader=FileSystemLoader([Path(__file__).parent, SHARED]),
    autoescape=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    call_rows=summary.call_rows,
    counted=counted,
    number="{:,}".format,
    file_name=lambda path: Path(path).name,
    best_guess=lambda result: best_guess(result) or NO_WORDS,
    label_text=label_text,
    value_text=value_text,
    aligned=sentences.aligned,
    listed=sentences.listed,
)
_TEMPLATES.globals.update(
    POLICY=Markup(_POLICY),
    CALL_OUTCOMES=summary.CALL_OUTCOMES,
    MAX_LISTED=sentences.MAX_LISTED,
    MEANINGS=summary.MEANINGS,
    MOVES=MOVES,
    OUT_OF_SCOPE=OUT_OF_SCOPE,
    OUTCOMES=OUTCOMES,
    REASONS=REASONS,
    SECTIONS=summary.SECTIONS,
    TITLES=summary.TITLES,
)


def is_report(content: bytes) -> bool:
    """Whether a file is one that a new report may replace."""
    return content.startswith(b"<!doctype html>") and f'content="{_POLICY}"'.encode() in content[:1000]


def render_report(evaluation: Evaluation, model: str, data: Sequence[str]) -> str:
    """Typed text comes last, since what was heard is nearer to real use."""
    verdicts = {
        name: sorted(
            (judge(example, result) for example, found in evaluation.answers[name] for result in found),
            key=lambda verdict: -verdict.result.confidence,
        )
        for name in sorted(evaluation.answers, key=lambda name: name == "text")
    }
    sections = {
        name: {
            "count": len(own),
            "mistakes": find_mistakes(own),
            "held_back": held_back(own),
            "confusions": Confusions(own, verdicts.get("text", [])),
        }
        for name, own in verdicts.items()
    }
    return _render(
        "evaluation.html",
        data,
        model=model,
        evaluation=evaluation,
        sections=sections,
        scores=summary.score_rows(evaluation),
        caption=summary.CAPTION,
        charts=charts.make_charts(verdicts),
    )


def render_comparison(comparison: Comparison, old: str, new: str, data: Sequence[str]) -> str:
    return _render("comparison.html", data, comparison=comparison, old=old, new=new)


def _render(template: str, data: Sequence[str], **content: Any) -> str:
    return _TEMPLATES.get_template(template).render(data=data, date=datetime.now().astimezone(), **content)
