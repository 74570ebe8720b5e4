"""Scoring an exported model under a row's view of the test data, and comparing two rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import meant
from benchmarks.tables import View
from meant.data.hypotheses import Hypothesis
from meant.evaluation.evaluate import Answered, answer, summarise

_RESAMPLES = 10_000


def as_seen(example: meant.Example, view: View) -> meant.Example:
    """Only the oracle view shows the typed text to a score on transcripts."""
    if view == "no-profile":
        return replace(example, profile={})
    if view == "no-expect":
        return replace(example, expect=None)
    if view == "one-best":
        return replace(example, heard=tuple(guesses[:1] for guesses in example.heard))
    if view == "one-best-no-profile":
        return as_seen(as_seen(example, "one-best"), "no-profile")
    if view == "oracle":
        # With no share of the vote, the typed text acts only as the transcript's partner in cross attention.
        typed = Hypothesis(example.text, -1e4)
        return replace(
            example, heard=tuple((Hypothesis(best.text, 0.0), typed) for best, *_ in example.heard)
        )
    return example


def measure(
    parser: meant.Parser, examples: Sequence[meant.Example], view: View
) -> tuple[dict[str, Any], str]:
    """The scores, and one character for each sentence that counts its recordings with the right intent."""
    typed, heard = answer(parser, [as_seen(example, view) for example in examples])
    scores = summarise(typed, heard).to_dict()
    for section in scores.values():
        del section["confusions"]
    return scores, _tally(heard or typed)


def _tally(answered: Sequence[Answered]) -> str:
    right = [sum(bool(r.ranking) and r.ranking[0].intent == e.intent for r in found) for e, found in answered]
    return "".join(np.base_repr(count, 36) for count in right)


def counts(tally: str) -> NDArray[np.int64]:
    return np.array([int(character, 36) for character in tally])


def paired_bootstrap(
    ours: Sequence[str], theirs: Sequence[str], recordings: int
) -> tuple[float, float, float]:
    """The gain in intent accuracy, in points, with its 95% interval.

    Each row's tallies are averaged over its seeds, and sentences are resampled, the same for both rows.
    """
    first, second = (np.mean([counts(tally) for tally in row], axis=0) for row in (ours, theirs))
    gains = 100 * (first - second) * len(first) / recordings
    rng = np.random.default_rng(0)
    low, high = np.percentile([rng.choice(gains, len(gains)).mean() for _ in range(_RESAMPLES)], [2.5, 97.5])
    return float(gains.mean()), float(low), float(high)
