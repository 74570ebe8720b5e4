"""Each recogniser's reply, to the segments that follow one another in it."""

from collections.abc import Mapping
from functools import cache
from types import GenericAlias
from typing import Any, TypeVar

from pydantic import Field, StrictStr, TypeAdapter, ValidationError

from meant.data.hypotheses import NO_SPEECH_FROM, weights_by_score
from meant.data.replies.parts import Alternative, Number, Part, named, peek, speakers, spellings, weighed
from meant.data.replies.segments import Segment
from meant.errors import MeantError, describe, excerpt
from meant.reasons import Doubt

T = TypeVar("T")

_KNOWN = (
    "Vosk (`text` or `alternatives`), Deepgram (`channel` or `results.channels`), Google (`results`), "
    "Azure (`NBest`, `DisplayText` or `phrases`), AWS Transcribe (`Transcript` or `Alternatives`), "
    "Whisper (`text` and `segments`) and LiveKit (a `SpeechEvent`); give any other as `text` or `hypotheses`"
)
# Deepgram's and LiveKit's, which come between the transcripts of a turn.
_EVENTS = ("UtteranceEnd", "SpeechStarted", "Metadata", "Connected", "start_of_speech", "recognition_usage")
_LIVEKIT = ("final_transcript", "end_of_speech", "interim_transcript", "preflight_transcript")
_AZURE_SILENCES = ("NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "EndOfDictation")
# Google's JSON leaves out whatever is empty, so for silence these may be all that is left.
_GOOGLE_KEYS = (
    "total_billed_time request_id metadata speech_event_type speech_event_time speech_event_offset "
    "result_end_time result_end_offset language_code channel_tag is_final stability using_legacy_models"
)
# What Vosk's and Whisper's `text` may stand beside. Any other key might say that more words follow.
_PLAIN_KEYS = "text result spk spk_frames task language languages duration words chunks usage logprobs x_groq"
# Whisper itself takes a transcript for a failure past these.
_LEAST_LOG_PROBABILITY, _MOST_COMPRESSION = -1.0, 2.4


class _Result(Part):
    """Google's or AWS's, or Deepgram's channel. Google's JSON has `stability` for a false `is_final`."""

    alternatives: tuple[Alternative, ...] = ()
    is_final: bool | None = Field(None, validation_alias=named("is_final", "final"))
    stability: Number | None = None
    is_partial: bool = False
    channel_tag: int = 0
    channel_id: str = ""

    def read(self) -> Segment:
        interim = self.is_partial or not (self.stability is None if self.is_final is None else self.is_final)
        return weighed(self.alternatives, interim=interim, channel=self.channel_id or self.channel_tag)


class _DeepgramLive(Part):
    channel: _Result
    channel_index: tuple[int, ...] = (0,)
    is_final: bool = True


class _Azure(Part):
    recognition_status: str | int = "Success"
    n_best: tuple[Alternative, ...] = ()
    display_text: StrictStr = ""
    text: StrictStr = ""
    channel: int = 0


class _AwsContent(Part):
    content: StrictStr


class _AwsItem(Part):
    alternatives: tuple[_AwsContent, ...] = ()
    type: str = ""


class _AwsChannel(Part):
    items: tuple[_AwsItem, ...] = ()

    @property
    def text(self) -> str:
        words = (item for item in self.items if item.type != "punctuation")
        return " ".join(one.content for word in words for one in word.alternatives[:1])


class _Scored(Part):
    """Vosk's alternative, whose `confidence` is a log likelihood, or Whisper's segment."""

    text: StrictStr
    confidence: Number = 0
    avg_logprob: Number = _LEAST_LOG_PROBABILITY
    no_speech_prob: Number = 0
    compression_ratio: Number = 0


_adapter: Any = cache(TypeAdapter)


def read_segments(reply: Any, place: str) -> list[Segment]:
    def has(*keys: str) -> bool:
        return any(peek(reply, *key.split(".")) is not None for key in keys)

    def read(kind: type[T], path: str = "") -> T:
        # Under its path as a key, an error names the whole path.
        given = {f"{place}.{path}".rstrip("."): peek(reply, *filter(None, path.split(".")))}
        try:
            found: dict[str, T] = _adapter(GenericAlias(dict, (str, kind))).validate_python(given)
        except ValidationError as error:
            raise MeantError(describe(error)) from None
        return found.popitem()[1]

    kind = peek(reply, "type")
    if peek(reply, "error", "code"):
        raise MeantError(
            f"{place}: the recogniser reports an error: {excerpt(peek(reply, 'error', 'message'))}"
        )
    if kind in _EVENTS:
        return []
    if has("channel.alternatives"):
        live = read(_DeepgramLive)
        return [weighed(live.channel.alternatives, interim=not live.is_final, channel=live.channel_index[:1])]
    if has("results.channels"):  # Deepgram, pre-recorded
        channels = read(tuple[_Result, ...], "results.channels")
        return [weighed(one.alternatives, channel=i) for i, one in enumerate(channels)]
    if kind == "TurnInfo":  # Deepgram's Flux
        return [Segment([read(str, "transcript")], interim=peek(reply, "event") != "EndOfTurn")]
    if has("recognition_status", "n_best") or (isinstance(reply, Mapping) and {"Text", "Offset"} <= {*reply}):
        return [_azure(read(_Azure), place)]
    if has("combined_phrases"):  # Azure's fast transcription
        return [weighed((one,), channel=one.channel) for one in read(tuple[Alternative, ...], "phrases")]
    if has("results.channel_labels"):  # AWS's batch job, whose transcript joins all channels
        sides = read(tuple[_AwsChannel, ...], "results.channel_labels.channels")
        return [Segment([one.text], channel=i) for i, one in enumerate(sides)]
    if has("results.transcripts"):
        heard = speakers(*read(tuple[Part, ...], "results.items")) if has("results.items") else frozenset()
        return [
            Segment([one.text], speakers=heard)
            for one in read(tuple[Alternative, ...], "results.transcripts")
        ]
    for path in filter(has, ("results", "transcript.results", "transcript_event.transcript.results")):
        results = read(tuple[_Result, ...], path)  # Google's, or those of AWS's stream
        given = peek(reply, *path.split("."))
        if all(peek(one, "alternatives") is not None or _has_only(one, _GOOGLE_KEYS) for one in given):
            return [result.read() for result in results]
    if kind in _LIVEKIT:
        return [read(_Result).read()._replace(interim=kind in _LIVEKIT[2:], repeats=kind == "end_of_speech")]
    if has("alternatives") and kind is None:
        listed = peek(reply, "alternatives")
        is_vosk = isinstance(listed, list) and any(peek(one, "text") is not None for one in listed)
        if not is_vosk:
            return [read(_Result).read()]
        if _has_only(reply, "alternatives"):
            ranked = sorted(read(tuple[_Scored, ...], "alternatives"), key=lambda one: -one.confidence)
            weights = weights_by_score([one.confidence for one in ranked]).tolist()
            return [Segment([one.text for one in ranked], weights)]
    if has("segments"):
        whole = _whisper(read(tuple[_Scored, ...], "segments"), read(str, "text") if has("text") else None)
        return [whole._replace(interim=peek(reply, "is_final") is False)]
    if has("avg_logprob"):
        return [_whisper((read(_Scored),), None)]
    if has("partial") and _has_only(reply, "partial partial_result"):  # Vosk
        return [Segment([read(str, "partial")], interim=True)]
    if has("text") and (_has_only(reply, _PLAIN_KEYS) or kind == "transcript.text.done"):
        return [Segment([read(str, "text")])]
    if isinstance(reply, Mapping) and _has_only(reply, _GOOGLE_KEYS):
        return []
    raise MeantError(f"{place}: {excerpt(reply)} is not a transcript in a known shape. Those are {_KNOWN}")


def _has_only(reply: Any, keys: str) -> bool:
    given = reply if isinstance(reply, Mapping) else getattr(reply, "__dict__", {"": True})
    return all(key in spellings(*keys.split()) or value is None for key, value in given.items())


def _azure(reply: _Azure, place: str) -> Segment:
    if (status := reply.recognition_status) in _AZURE_SILENCES:
        return Segment([""], channel=reply.channel)
    if status not in ("Success", 0):
        raise MeantError(f"{place}: the recogniser reports the status {excerpt(status)}")
    if reply.n_best:
        return weighed(reply.n_best, channel=reply.channel)
    interim = "recognition_status" not in reply.model_fields_set
    return Segment([reply.display_text or reply.text], interim=interim, channel=reply.channel)


def _whisper(parts: tuple[_Scored, ...], text: str | None) -> Segment:
    """By Whisper's own rule, words are made up where it is unsure both of them and of any speech."""
    kept = [p for p in parts if p.no_speech_prob <= NO_SPEECH_FROM or p.avg_logprob > _LEAST_LOG_PROBABILITY]
    cause = None
    if len(kept) < len(parts):
        text, cause = None, "Whisper wrote words where it heard no speech; they were passed over"
    elif (worst := min((part.avg_logprob for part in parts), default=0)) < _LEAST_LOG_PROBABILITY:
        cause = f"Whisper's mean log probability is only {worst:.2f}"
    elif any(part.compression_ratio > _MOST_COMPRESSION for part in parts):
        cause = "Whisper repeats itself"
    doubt = Doubt("misheard", cause) if cause else None
    return Segment([text or "".join(part.text for part in kept)], doubt=doubt, speakers=speakers(*kept))
