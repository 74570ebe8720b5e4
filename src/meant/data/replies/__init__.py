"""A recogniser's own reply, as hypotheses."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from meant.data.hypotheses import Hypothesis
from meant.data.replies.parts import peek
from meant.data.replies.segments import Segment
from meant.data.replies.shapes import read_segments
from meant.errors import MeantError
from meant.reasons import Doubt
from meant.text.fields import MAX_HYPOTHESES, check_text
from meant.text.json_text import parse_json
from meant.text.words import word_forms

MAX_REPLIES = MAX_ALTERNATIVES = 1_000


@dataclass(frozen=True, slots=True)
class Reply:
    hypotheses: tuple[Hypothesis, ...]
    doubts: tuple[Doubt, ...]
    """Why the recogniser itself would not have its transcript acted on."""


def read_reply(given: Any) -> Reply:
    """One reply, or a list of those that make up a turn: as JSON text, parsed JSON or an SDK's objects."""
    segments = _one_channel(_channels(_decoded(given, "asr")))
    spoken = [one for one in segments if one.texts[0].strip() or one.texts[1:]]
    spoken = [one for one in spoken if not one.repeats] or spoken[-1:]
    doubts = [segment.doubt for segment in segments if segment.doubt]
    if any(segment.interim for segment in spoken):
        doubts.append(Doubt("interim", "the transcript is interim, so more words may follow"))
    if len(speakers := {one for segment in segments for one in segment.speakers}) > 1:
        doubts.append(Doubt("misheard", f"the words are those of {len(speakers)} speakers"))
    try:
        return Reply(_join(spoken), tuple(dict.fromkeys(doubts)))
    except ValueError as error:
        raise MeantError(f"asr: {error}") from None


def _decoded(reply: Any, place: str) -> Any:
    """Vosk gives its JSON as text. So does Azure, in a result or in an event's result."""
    for text in (reply, peek(reply, "json"), peek(reply, "result", "json")):
        if isinstance(text, str) and text.lstrip().startswith(("{", "[")):
            try:
                return parse_json(text)
            except MeantError as error:
                raise MeantError(f"{place}: {error}") from None
    return reply


def _channels(given: Any) -> list[list[Segment]]:
    """Each channel's segments, without the interim ones that a later reply has replaced."""
    is_turn = isinstance(given, Sequence) and not isinstance(given, str | bytes)
    if is_turn and len(given) > MAX_REPLIES:
        raise MeantError(f"asr: has {len(given):,} replies, which is past the limit of {MAX_REPLIES:,}")
    channels: dict[object, list[Segment]] = {}
    for i, reply in enumerate(given if is_turn else [given]):
        place = f"asr[{i}]" if is_turn else "asr"
        segments = read_segments(_decoded(reply, place), place)
        for channel in {segment.channel for segment in segments if not segment.repeats}:
            channels[channel] = [one for one in channels.get(channel, ()) if not one.interim]
        for segment in segments:
            channels.setdefault(segment.channel, []).append(segment)
        if sum(len(one.texts) for channel in channels.values() for one in channel) > MAX_ALTERNATIVES:
            raise MeantError(f"asr: is past the limit of {MAX_ALTERNATIVES:,} alternatives")
    return list(channels.values())


def _one_channel(channels: Sequence[list[Segment]]) -> list[Segment]:
    """Channels run side by side, as the two ends of a call do, so they cannot be joined."""
    if not channels[1:]:
        return channels[0] if channels else []
    by_words = {word_forms(" ".join(one.texts[0] for one in channel)): channel for channel in channels}
    if len(spoken := [channel for words, channel in by_words.items() if words]) > 1:
        raise MeantError(f"asr: {len(spoken)} audio channels have different words; pass the speaker's alone")
    return (spoken or channels)[0]


def _join(segments: Sequence[Segment]) -> tuple[Hypothesis, ...]:
    """The best alternative of each segment in a row, and the likeliest rows that differ from it in one."""
    best = [segment.texts[0] for segment in segments]
    swaps = (
        (weight / segment.weights[0], i, text)
        for i, segment in enumerate(segments)
        for text, weight in zip(segment.texts[1:], segment.weights[1:], strict=True)
    )
    rows = [(1.0, _sentence(best))]
    for weight, i, text in heapq.nlargest(MAX_HYPOTHESES - 1, swaps, key=lambda swap: swap[0]):
        rows.append((weight, _sentence([*best[:i], text, *best[i + 1 :]])))
    total = sum(weight for weight, _ in rows)
    return tuple(Hypothesis(text, confidence=weight / total) for weight, text in rows)


def _sentence(parts: Sequence[str]) -> str:
    return check_text(parts[0] if len(parts) == 1 else " ".join(filter(None, map(str.strip, parts))))
