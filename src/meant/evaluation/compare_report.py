"""A comparison in words and tables, for the terminal and as one HTML file."""

from collections.abc import Sequence

from meant.evaluation.compare import Changes, Comparison, Pair, grade
from meant.evaluation.markup import card, counted, document, long_table, note, quoted, score_table, text
from meant.evaluation.sentences import OUT_OF_SCOPE, expected_cell, found_cell, list_answers

HEADER = ("old", "new", "change")
CAPTION = (
    "Per cent, and the change in points with its 95% interval. "
    "A change is called better or worse only if it is beyond chance, allowing for the number of scores."
)
_TITLES = {
    "intent": "Intent accuracy",
    "slot_f1": "Slot F1",
    "slu_f1": "SLU-F1",
    "overall": "Overall",
    "value_accuracy": "Values right",
    "wholly_right": "Wholly right",
    "accepted_right": "Accepted and right",
    "accepted_wrong": "Accepted and wrong",
    "accepted_overall_error": "Any error among accepted",
    "out_of_scope_rejected": "Out of scope, rejected",
}


def advice(comparison: Comparison) -> str:
    named, better = (", ".join(comparison.metrics_that_are(one)) for one in (comparison.outcome, "better"))
    gains = better and f" It is better in {better}."
    harmed = sum(len(changes.newly_accepted_wrong) for changes in comparison.sections.values())
    return {
        "worse": f"Do not ship yet: the new model is worse in {named}.{gains}",
        "unclear": f"Unclear: the new model may be worse in {named}; more examples would tell.{gains}",
        "better": f"Ship: the new model is better in {named}, and no score is worse beyond chance.",
        "same": "On this data the models do not differ beyond chance.",
    }[comparison.outcome] + (
        f" Read the {counted(harmed, 'answer')} newly accepted and wrong." if harmed else ""
    )


def metric_rows(changes: Changes) -> list[list[str]]:
    return [
        [
            _TITLES[name],
            f"{old:.1f}",
            f"{new:.1f}",
            f"{change:+.1f} ({low:+.1f} to {high:+.1f}) {'' if outcome == 'same' else outcome}".strip(),
        ]
        for name, (old, new, change, (low, high), outcome) in changes.metrics.items()
    ]


def sentence_lists(changes: Changes) -> dict[str, Sequence[Pair]]:
    return {
        "Newly accepted and wrong": changes.newly_accepted_wrong,
        "Broken": changes.broken,
        "Mended": changes.mended,
    }


def render_comparison(comparison: Comparison, old: str, new: str) -> str:
    cards = [
        card("advice", "Whether to ship", f'<p class="{comparison.outcome}">{text(advice(comparison))}</p>')
    ]
    for name, changes in comparison.sections.items():
        lists = {
            f"{name}-{title.split()[0].lower()}": (title, p) for title, p in sentence_lists(changes).items()
        }
        links = " · ".join(
            f'<a href="#{anchor}">{title}</a>: {len(pairs):,}' if pairs else f"{title}: 0"
            for anchor, (title, pairs) in lists.items()
        )
        scores = score_table(HEADER, metric_rows(changes))
        about = f"<p>{counted(changes.count, 'answer')} · {links}</p>"
        cards += [
            card(f"{name}-scores", f"Scores: {name}", about, scores, note(CAPTION)),
            _intents(name, changes),
        ]
        cards += [card(anchor, f"{title}: {name}", _pairs(p)) for anchor, (title, p) in lists.items() if p]
    return document(f"{new} against {old}", cards)


def _intents(section: str, changes: Changes) -> str:
    rows = [
        [
            f"<b>{quoted(intent or OUT_OF_SCOPE)}</b>",
            f"{answers:,}",
            f"{old:,} → {new:,}",
            "{:,} → {:,}".format(*wholly),
        ]
        for intent, answers, old, new, *wholly in changes.worse_intents
    ]
    table = long_table(["Intent", "Answers", "Intent right", "Wholly right"], rows, "stacked")
    about = note("The greatest loss first. These are counts, and a small loss may be chance.")
    return card(f"{section}-intents", f"Intents that got worse: {section}", about, table) if rows else ""


def _pairs(pairs: Sequence[Pair]) -> str:
    def cells(pair: Pair) -> list[str]:
        worse = min(reversed(pair), key=grade)
        return [expected_cell(worse), found_cell(pair.old), found_cell(pair.new)]

    return list_answers(pairs, lambda pair: pair, ["Expected", "Old", "New"], cells)
