"""An evaluation as one HTML file, which starts with what to fix first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from meant.evaluation.charts import render_charts
from meant.evaluation.confusions import Confusions, taken_for
from meant.evaluation.decisions import Verdict, judge
from meant.evaluation.evaluate import Evaluation
from meant.evaluation.markup import card, counted, document, note, score_table
from meant.evaluation.sentences import sentence_table
from meant.evaluation.summary import CAPTION, score_rows
from meant.evaluation.whole import values_right

_FIRST_CONFUSIONS = 3


class _Mistake(NamedTuple):
    """A kind of mistake. One answer may be of several kinds."""

    anchor: str
    title: str
    advice: str
    applies: Callable[[Verdict], bool]


def _has_wrong_value(verdict: Verdict) -> bool:
    right, given = values_right(verdict)
    return right < given


_WORST = _Mistake(
    "accepted",
    "Accepted and wrong",
    "A client would act on these. Add examples like them, or raise the threshold with meant calibrate.",
    lambda v: v.wrongly_accepted,
)
_OTHERS = (
    _Mistake(
        "rejected",
        "In scope, but rejected",
        "The speaker would have to start again. Add examples that are worded like these.",
        lambda v: v.example.intent is not None and v.rejected,
    ),
    _Mistake(
        "outside",
        "Out of scope, but not rejected",
        "Add examples like these, with a null intent.",
        lambda v: v.example.intent is None and not v.rejected,
    ),
    _Mistake(
        "values",
        "Wrong values",
        "A value that the example gives was not found. Where the words are right, see to the slot's type "
        "or list.",
        _has_wrong_value,
    ),
    _Mistake(
        "parts",
        "Right intent, but a wrong slot, negation or command",
        "See that the training examples mark such words, and all mark them alike.",
        lambda v: v.intent and not v.wholly_right,
    ),
)


def render_report(evaluation: Evaluation, model: str) -> str:
    """Typed text comes last, since what was heard is nearer to real use."""
    sections = {
        name: [judge(example, result) for example, found in evaluation.answers[name] for result in found]
        for name in sorted(evaluation.answers, key=lambda name: name == "text")
    }
    summaries, bodies = zip(*(_section(name, verdicts) for name, verdicts in sections.items()), strict=True)
    return document(
        f"Evaluation of {model}",
        [
            card("first", "What to fix first", f'<div class="columns">{"".join(summaries)}</div>'),
            card("scores", "Scores", score_table(evaluation.sections, score_rows(evaluation)), note(CAPTION)),
            *bodies,
            card("charts", "Mishearing and confidence", render_charts(sections)),
        ],
    )


def _section(name: str, verdicts: Sequence[Verdict]) -> tuple[str, str]:
    """Its part of the summary, and its cards."""
    surest_first = sorted(verdicts, key=lambda verdict: -verdict.result.confidence)
    confusions, lines, cards = Confusions(name, surest_first), [], []

    def add(mistake: _Mistake) -> None:
        if found := list(filter(mistake.applies, surest_first)):
            anchor = f"{name}-{mistake.anchor}"
            lines.append(f'<a href="#{anchor}">{mistake.title}</a>:&nbsp;{len(found):,}')
            about = f"{counted(len(found), 'answer')}, surest first. {mistake.advice} {_key(name)}"
            cards.append(card(anchor, f"{mistake.title}: {name}", note(about), sentence_table(found)))

    add(_WORST)
    lines += [
        f"{confusions.link(pair, taken_for(pair))}:&nbsp;{times:,}"
        for pair, times in confusions.ranked[:_FIRST_CONFUSIONS]
    ]
    cards += [confusions.ranking(), confusions.by_intent()]
    for mistake in _OTHERS:
        add(mistake)
    listed = f"<ol>{''.join(f'<li>{line}</li>' for line in lines)}</ol>" if lines else "<p>No mistakes.</p>"
    summary = f"<div><h3>{name} <small>{counted(len(verdicts), 'answer')}</small></h3>{listed}</div>"
    return summary, "".join([*cards, confusions.matrices()])


def _key(section: str) -> str:
    heard = " What was <del>said</del> stands above what was <ins>heard</ins>." if section != "text" else ""
    return f"Only the slots that differ are shown.{heard}"
