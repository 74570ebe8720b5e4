"""Each recogniser's reply, to the segments that follow one another in it."""

from collections.abc import Iterable, Mapping

from meant.data.hypotheses import NO_SPEECH_FROM
from meant.data.replies.node import Node
from meant.data.replies.segments import Segment
from meant.errors import MeantError, excerpt
from meant.text.words import word_forms

_KNOWN = (
    "Vosk (`text` or `alternatives`), Deepgram (`channel` or `results.channels`), Google (`results`), "
    "Azure (`NBest`, `DisplayText` or `phrases`), AWS Transcribe (`Transcript` or `Alternatives`), "
    "Whisper (`text` and `segments`) and LiveKit (a `SpeechEvent`)"
)
_AZURE_SILENCES = ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "EndOfDictation")
# Google's JSON leaves out whatever is empty, so for silence these may be all that is left.
_GOOGLE_EXTRAS = (
    "total_billed_time",
    "request_id",
    "metadata",
    "speech_event_type",
    "speech_event_time",
    "speech_event_offset",
    "result_end_time",
    "result_end_offset",
    "language_code",
)
# Whisper itself takes a transcript with a lower mean log probability for a failure.
_WHISPER_FAILS_BELOW = -1.0


def read_segments(reply: Node) -> list[Segment]:
    if reply["error"]["code"].value:
        raise reply.error(f"the recogniser reports an error: {excerpt(reply['error']['message'].value)}")
    if reply["channel"].has("alternatives"):  # Deepgram, live
        return [_alternatives(reply["channel"]).interim(reply["is_final"].value is False)]
    if reply["results"].has("channels"):  # Deepgram, pre-recorded
        return _one_channel(reply, enumerate(map(_alternatives, reply["results"]["channels"].items())))
    if reply["type"].value == "TurnInfo":  # Deepgram's Flux
        return [Segment.of(reply["transcript"].text()).interim(reply["event"].value != "EndOfTurn")]
    if reply.has("recognition_status", "n_best"):
        return _azure(reply)
    if reply.has("combined_phrases"):  # Azure's fast transcription
        phrases = reply["phrases"].items()
        return _one_channel(reply, ((one["channel"].number(), _weighed([one], "text")) for one in phrases))
    if reply["results"].has("transcripts"):  # AWS's batch job
        return [Segment.of(one["transcript"].text()) for one in reply["results"]["transcripts"].items()]
    for holder in (reply, reply["transcript"], reply["transcript_event"]["transcript"]):
        if holder["results"].is_list:  # Google, or AWS's stream
            return _one_channel(reply, ((_channel(one), _result(one)) for one in holder["results"].items()))
    if reply.has("alternatives"):
        if not any(one.has("text") for one in reply["alternatives"].items()):
            return [_result(reply)]
        return [_livekit(reply) if reply.has("type") else _vosk(reply)]
    if reply.has("segments", "avg_logprob"):
        return [_whisper(reply)]
    if reply.has("partial"):  # Vosk
        return [Segment.of(reply["partial"].text()).interim()]
    if reply.has("text") and not reply.has("score", "confidence"):  # Vosk or Whisper, and not a hypothesis
        return [Segment.of(reply["text"].text()).interim(reply.has("offset"))]  # Azure's interim has it.
    if _is_google_silence(reply):
        return []
    raise _unknown(reply)


def _unknown(reply: Node) -> MeantError:
    return reply.error(f"{excerpt(reply.value)} is not a transcript in a known shape. Those are {_KNOWN}")


def _is_google_silence(reply: Node) -> bool:
    return isinstance(reply.value, Mapping) and sum(map(reply.has, _GOOGLE_EXTRAS)) == len(reply.value)


def _weighed(alternatives: list[Node], key: str) -> Segment:
    texts = ["" if one.value == {} else one[key].text() for one in alternatives]
    return Segment.by_confidences(texts, [one["confidence"].probability() for one in alternatives])


def _alternatives(holder: Node) -> Segment:
    return _weighed(holder["alternatives"].items(), "transcript")


def _result(result: Node) -> Segment:
    """One of Google's or AWS's results."""
    if not result.has("alternatives") and not _is_google_silence(result):
        raise _unknown(result)
    final = result["is_final"].value if result.has("is_final") else not result.has("stability")
    return _alternatives(result).interim(not final or bool(result["is_partial"].value))


def _channel(result: Node) -> object:
    return result["channel_id"].text() if result.has("channel_id") else result["channel_tag"].number()


def _one_channel(reply: Node, segments: Iterable[tuple[object, Segment]]) -> list[Segment]:
    """Channels run side by side, as the two ends of a call do, so they cannot be joined."""
    channels: dict[object, list[Segment]] = {}
    for channel, segment in segments:
        channels.setdefault(channel, []).append(segment)
    by_words = {
        word_forms(" ".join(one.alternatives[0].text for one in channel if one.alternatives)): channel
        for channel in channels.values()
    }
    if len(spoken := [channel for words, channel in by_words.items() if words]) > 1:
        raise reply.error(f"{len(spoken)} audio channels have different words; pass the speaker's alone")
    return next(iter([*spoken, *channels.values()]), [])


def _azure(reply: Node) -> list[Segment]:
    if (status := reply["recognition_status"].value) in _AZURE_SILENCES:
        return []
    if status not in (None, "Success", 0):
        raise reply.error(f"the recogniser reports the status {excerpt(status)}")
    if alternatives := reply["n_best"].items():
        return [_weighed(alternatives, "lexical" if alternatives[0].has("lexical") else "display")]
    return [Segment.of(reply["display_text"].text())] if reply.has("display_text") else []


def _vosk(reply: Node) -> Segment:
    alternatives = reply["alternatives"].items()
    texts = [one["text"].text() for one in alternatives]
    return Segment.by_scores(texts, [one["confidence"].number() for one in alternatives])


def _livekit(event: Node) -> Segment:
    unfinished = event["type"].value in ("interim_transcript", "preflight_transcript")
    return _weighed(event["alternatives"].items(), "text").interim(unfinished)


def _whisper(reply: Node) -> Segment:
    """Its segments are parts of one transcript. It makes up words for silence, so those are dropped."""
    parts = reply["segments"].items() if reply.has("segments") else [reply]
    spoken = [part for part in parts if part["no_speech_prob"].probability() < NO_SPEECH_FROM]
    if len(spoken) < len(parts):
        text = "".join(part["text"].text() for part in spoken)
        return Segment.of(text, "Whisper wrote words where it heard no speech; they were passed over")
    text = reply["text"].text() if reply.has("text") else "".join(part["text"].text() for part in parts)
    worst = min((part["avg_logprob"].number() for part in parts), default=0.0)
    failed = worst < _WHISPER_FAILS_BELOW
    return Segment.of(text, f"Whisper's mean log probability is only {worst:.2f}" if failed else None)
