"""The report's views of intents: the confusions by count, a table by intent, and the matrix."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from meant.data.examples import Example
from meant.evaluation.decisions import Verdict
from meant.evaluation.meanings import NO_WORDS, best_guess


class Confusion(NamedTuple):
    rank: int
    said: str
    found: str
    verdicts: list[Verdict]
    sentences: int
    misheard: int
    """The answers whose sentence has the right intent when typed, so that the recogniser is to blame."""
    untaught: int
    """Those whose sentence has the wrong one when typed too, so that the examples are."""


class IntentRow(NamedTuple):
    intent: str
    answers: int
    mistakes: int
    right: int
    wrongly_accepted: int
    rejected: int
    attracted: int
    commonest: Confusion | None


def _sentence(example: Example) -> Hashable:
    return example.text or example.audio, example.intent, example.expect, example.line


class Confusions:
    """Of one section's answers to in-scope rows. `typed` are the answers to the rows' typed text."""

    def __init__(self, verdicts: Sequence[Verdict], typed: Sequence[Verdict]) -> None:
        self.by_intent: dict[str, list[Verdict]] = {}
        by_pair: dict[tuple[str, str], list[Verdict]] = {}
        for verdict in verdicts:
            if (said := verdict.example.intent) is not None:
                self.by_intent.setdefault(said, []).append(verdict)
                by_pair.setdefault((said, best_guess(verdict.result) or NO_WORDS), []).append(verdict)
        self.counts = Counter({pair: len(found) for pair, found in by_pair.items()})
        is_right_typed = {_sentence(verdict.example): verdict.intent for verdict in typed}
        self.ranked: dict[tuple[str, str], Confusion] = {}
        for rank, pair in enumerate((p for p, _ in self.counts.most_common() if p[0] != p[1]), 1):
            sentences = [_sentence(verdict.example) for verdict in by_pair[pair]]
            blame = Counter(map(is_right_typed.get, sentences))
            self.ranked[pair] = Confusion(
                rank, *pair, by_pair[pair], len({*sentences}), blame[True], blame[False]
            )

    def intent_rows(self) -> list[IntentRow]:
        """Most mistakes first."""
        commonest, attracted = dict[str, Confusion](), Counter[str]()
        for confusion in self.ranked.values():
            commonest.setdefault(confusion.said, confusion)
            attracted[confusion.found] += len(confusion.verdicts)
        rows = [
            IntentRow(
                intent,
                len(verdicts),
                sum(v.is_mistake for v in verdicts),
                sum(v.intent for v in verdicts),
                sum(v.wrongly_accepted for v in verdicts),
                sum(v.rejected for v in verdicts),
                attracted[intent],
                commonest.get(intent),
            )
            for intent, verdicts in self.by_intent.items()
        ]
        return sorted(rows, key=lambda row: -row.mistakes)

    def most_confused(self, size: int) -> list[str]:
        trouble = Counter[str]()
        for (said, found), times in self.counts.items():
            trouble.update(dict.fromkeys((said, found), times * (said != found)))
        return sorted(intent for intent, _ in trouble.most_common(size))

    def others(self, said: str, intents: Sequence[str]) -> int:
        """How often it was taken for none of these."""
        return len(self.by_intent[said]) - sum(self.counts[said, found] for found in intents)
