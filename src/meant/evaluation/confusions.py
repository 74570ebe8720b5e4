"""The report's views of intents: the confusions by count, a table by intent, and the matrix."""

from collections import Counter
from collections.abc import Sequence

from meant.evaluation.decisions import Verdict
from meant.evaluation.markup import card, counted, folded, long_table, note, quoted, text
from meant.evaluation.meanings import best_guess
from meant.evaluation.sentences import MAX_LISTED, NO_WORDS, sentence_table

_SHOWN, _MAX_SENTENCES = 10, 30
_IN_SMALL_MATRIX, _IN_LARGE_MATRIX = 25, 300
_MATRIX_KEY = (
    "A row is what was said, and a column the best guess, whatever the decision. "
    '<span class="right">Right</span>, on the diagonal; wrong for <span class="wrong1">under 10%</span>, '
    '<span class="wrong2">10 to 30%</span> or <span class="wrong3">30% or more</span> of the row. '
    "A wrong cell leads to its sentences. The matrix scrolls sideways."
)

Pair = tuple[str, str]


class Confusions:
    """Of one section's answers to in-scope rows."""

    def __init__(self, section: str, verdicts: Sequence[Verdict]) -> None:
        self._section = section
        self._by_intent: dict[str, list[Verdict]] = {}
        self._by_pair: dict[Pair, list[Verdict]] = {}
        for verdict in verdicts:
            if (said := verdict.example.intent) is not None:
                self._by_intent.setdefault(said, []).append(verdict)
                self._by_pair.setdefault((said, best_guess(verdict.result) or NO_WORDS), []).append(verdict)
        self._counts = Counter({pair: len(found) for pair, found in self._by_pair.items()})
        self.ranked = [(pair, times) for pair, times in self._counts.most_common() if pair[0] != pair[1]]
        self._anchors = {
            pair: f"{section}-confusion-{rank}" for rank, (pair, _) in enumerate(self.ranked[:MAX_LISTED], 1)
        }

    def link(self, pair: Pair, content: str) -> str:
        """To the sentences of a confusion, if they are listed."""
        return f'<a href="#{self._anchors[pair]}">{content}</a>' if pair in self._anchors else content

    def ranking(self) -> str:
        if not self.ranked:
            return ""
        items = [
            folded(
                f"<b>{self._counts[pair]:,}</b> of {len(self._by_intent[pair[0]]):,}: {taken_for(pair)}",
                f'<div id="{anchor}">{sentence_table(self._by_pair[pair], _MAX_SENTENCES)}</div>',
            )
            for pair, anchor in self._anchors.items()
        ]
        total, unlisted = sum(times for _, times in self.ranked), len(self.ranked) - len(items)
        return card(
            f"{self._section}-confusions",
            f"Confusions: {self._section}",
            note(f"{counted(total, 'answer')} with the wrong intent. Open a confusion for its sentences."),
            f'<div class="confusions">{"".join(items[:_SHOWN])}',
            folded(f"{len(items) - _SHOWN:,} more", "".join(items[_SHOWN:])) if items[_SHOWN:] else "",
            "</div>",
            note(f"Not listed: {counted(unlisted, 'rarer confusion')}.") if unlisted else "",
        )

    def by_intent(self) -> str:
        if not self._by_intent:
            return ""
        commonest, attracted = dict[str, Pair](), Counter[str]()
        for pair, times in self.ranked:
            commonest.setdefault(pair[0], pair)
            attracted[pair[1]] += times

        def row(intent: str, verdicts: Sequence[Verdict]) -> list[str]:
            pair = commonest.get(intent)
            return [
                f"<b>{quoted(intent)}</b>",
                f"{len(verdicts):,}",
                f"{sum(v.is_mistake for v in verdicts):,}",
                f"{sum(v.intent for v in verdicts) / len(verdicts):.0%}",
                f"{sum(v.wrongly_accepted for v in verdicts):,}",
                f"{sum(v.rejected for v in verdicts):,}",
                f"{attracted[intent]:,}",
                self.link(pair, quoted(pair[1])) if pair else "",
            ]

        worst = sorted(self._by_intent.items(), key=lambda item: -sum(v.is_mistake for v in item[1]))
        header = ["Intent", "Answers", "Mistakes", "Intent right", "Accepted and wrong", "Rejected"]
        header += ["Others taken for it", "Most often taken for"]
        return card(
            f"{self._section}-intents",
            f"By intent: {self._section}",
            note("Most mistakes first. A mistake is an answer that is rejected, or wrong in any part."),
            long_table(header, [row(*item) for item in worst], "intents stacked"),
        )

    def matrices(self) -> str:
        if not self._counts:
            return ""
        trouble = Counter[str]()
        for (said, found), times in self._counts.items():
            trouble.update(dict.fromkeys((said, found), times * (said != found)))
        small, large = (
            sorted(intent for intent, _ in trouble.most_common(size))
            for size in (_IN_SMALL_MATRIX, _IN_LARGE_MATRIX)
        )
        parts = [note(_MATRIX_KEY), self._matrix(small)]
        if small != large:
            parts.insert(0, note(f"The {len(small)} intents that are in the most confusions."))
            parts.append(folded(f"{len(large)} of {len(trouble)} intents", self._matrix(large)))
        return card(f"{self._section}-matrix", f"Confusion matrix: {self._section}", *parts)

    def _matrix(self, intents: Sequence[str]) -> str:
        def cell(said: str, found: str) -> str:
            if not (times := self._counts[said, found]):
                return "<td></td>"
            if said == found:
                return f'<td class="right">{times}</td>'
            share = times / len(self._by_intent[said])
            kind, title = f"wrong{1 + (share >= 0.1) + (share >= 0.3)}", text(f"{said} taken for {found}")
            return f'<td class="{kind}" title="{title}">{self.link((said, found), str(times))}</td>'

        def others(said: str) -> int:
            return len(self._by_intent[said]) - sum(self._counts[said, found] for found in intents)

        titles = {i: f'<th title="{text(i)}"><span>{text(i)}</span></th>' for i in intents}
        head = f"<th></th>{''.join(titles.values())}<th><span>(others)</span></th>"
        rows = "".join(
            f"<tr>{titles[said]}{''.join(cell(said, found) for found in intents)}"
            f"<td>{others(said) or ''}</td></tr>\n"
            for said in intents
            if said in self._by_intent
        )
        table = f'<table class="matrix"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        return f'<div class="scroll" tabindex="0">{table}</div>'


def taken_for(pair: Pair) -> str:
    return f"{quoted(pair[0])} taken for {quoted(pair[1])}"
