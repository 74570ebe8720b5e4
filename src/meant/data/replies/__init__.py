"""A recogniser's own reply, as hypotheses."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from meant.data.hypotheses import Hypothesis
from meant.data.replies.node import Node
from meant.data.replies.segments import Segment
from meant.data.replies.shapes import read_segments
from meant.text.fields import MAX_HYPOTHESES, check_text

MAX_ALTERNATIVES = 1_000


@dataclass(frozen=True, slots=True)
class Reply:
    hypotheses: tuple[Hypothesis, ...]
    doubts: tuple[str, ...]
    """Why the recogniser itself would not have its transcript acted on."""


def read_reply(given: Any) -> Reply:
    """One reply, or a list of those that make up a turn: as JSON text, parsed JSON or an SDK's objects."""
    root = Node(given, "asr").decoded()
    replies = root.items() if root.is_list and root.value else [root]
    segments: list[Segment] = []
    for reply in replies:
        segments += read_segments(reply.decoded())
        if sum(len(segment.alternatives) for segment in segments) > MAX_ALTERNATIVES:
            raise root.error(f"is past the limit of {MAX_ALTERNATIVES:,} alternatives")
    doubts = dict.fromkeys(segment.doubt for segment in segments if segment.doubt)
    try:
        return Reply(_join([segment for segment in segments if segment.alternatives]), tuple(doubts))
    except ValueError as error:
        raise root.error(str(error)) from None


def _join(segments: Sequence[Segment]) -> tuple[Hypothesis, ...]:
    """The best alternative of each segment in a row, and the likeliest rows that differ from it in one."""
    best = [segment.alternatives[0].text for segment in segments]
    swaps = (
        (other.weight / segment.alternatives[0].weight, i, other.text)
        for i, segment in enumerate(segments)
        for other in segment.alternatives[1:]
    )
    rows = [(1.0, _sentence(best))]
    for weight, i, text in heapq.nlargest(MAX_HYPOTHESES - 1, swaps, key=lambda swap: swap[0]):
        rows.append((weight, _sentence([*best[:i], text, *best[i + 1 :]])))
    total = sum(weight for weight, _ in rows)
    return tuple(Hypothesis(text, confidence=weight / total) for weight, text in rows)


def _sentence(parts: Sequence[str]) -> str:
    return check_text(parts[0] if len(parts) == 1 else " ".join(filter(None, map(str.strip, parts))))
