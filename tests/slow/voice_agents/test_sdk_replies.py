"""Replies built by each maker's own SDK, as its objects and as their JSON."""

import pytest
from amazon_transcribe import model as aws
from azure.ai.transcription import models as azure
from deepgram.listen.v1.types import ListenV1Results, ListenV1UtteranceEnd
from deepgram.types import ListenV1Response
from google.cloud import speech_v1, speech_v2
from google.protobuf.json_format import MessageToDict
from openai.types.audio import Transcription, TranscriptionSegment, TranscriptionVerbose

from meant.data.replies import read_reply

BOTH = [{"transcript": "lights off", "confidence": 0.75}, {"transcript": "lights on", "confidence": 0.25}]
VOTES = {"lights off": 0.75, "lights on": 0.25}


def read(reply):
    found = read_reply(reply)
    return {one.text: round(one.confidence, 2) for one in found.hypotheses}, bool(found.doubts)


def google_forms(message):
    kind = type(message)
    return message, kind.to_dict(message), kind.to_json(message), MessageToDict(kind.pb(message))


@pytest.mark.parametrize("speech", [speech_v1, speech_v2])
def test_google(speech):
    alternatives = [BOTH[0], {"transcript": "lights on"}]
    final = speech.StreamingRecognitionResult(alternatives=alternatives, is_final=True)
    interim = speech.StreamingRecognitionResult(alternatives=alternatives, stability=0.9)
    words = {
        "alternatives": [{"words": [{"word": word, "speaker_label": "1"} for word in ("lights", "off")]}]
    }
    for message, expected in [
        (speech.RecognizeResponse(results=[words]), ({"lights off": 1}, False)),
        (speech.RecognizeResponse(results=[{"alternatives": alternatives}, words]), (VOTES, False)),
        (speech.RecognizeResponse(results=[{"alternatives": alternatives}]), (VOTES, False)),
        (speech.StreamingRecognizeResponse(results=[final]), (VOTES, False)),
        (final, (VOTES, False)),
        (speech.StreamingRecognizeResponse(results=[interim]), (VOTES, True)),
        (speech.RecognizeResponse(), ({"": 1}, False)),
        (speech.RecognizeResponse(results=[{"alternatives": [{}], "language_code": "en"}]), ({"": 1}, False)),
        (speech.RecognizeResponse(results=[{"language_code": "en"}]), ({"": 1}, False)),
    ]:
        assert [read(form) for form in google_forms(message)] == [expected] * 4


def test_deepgram():
    channel = {"alternatives": [{**one, "words": []} for one in BOTH]}
    model = {"name": "general", "version": "1", "arch": "nova"}
    metadata = {"request_id": "a", "model_info": model, "model_uuid": "b"}
    live = ListenV1Results(
        channel_index=[0, 1], duration=1, start=0, is_final=True, channel=channel, metadata=metadata
    )
    recorded = ListenV1Response.model_construct(metadata=metadata, results={"channels": [channel]})
    for reply in (live, recorded):
        assert read(reply) == read(reply.model_dump()) == read(reply.model_dump_json()) == (VOTES, False)
    interim, end = (
        live.model_copy(update={"is_final": False}),
        ListenV1UtteranceEnd(channel=[0, 1], last_word_end=1),
    )
    assert read([interim, live, end]) == (VOTES, False)


@pytest.mark.parametrize("partial", [False, True])
def test_aws(partial):
    alternatives = [aws.Alternative(text, [], None) for text in VOTES]
    event = aws.TranscriptEvent(aws.Transcript([aws.Result(is_partial=partial, alternatives=alternatives)]))
    assert (
        read(event) == read(event.transcript.results[0]) == ({"lights off": 0.67, "lights on": 0.33}, partial)
    )


def test_azure_fast_transcription():
    reply = azure.TranscriptionResult(
        duration_milliseconds=900,
        combined_phrases=[azure.ChannelCombinedPhrases(text="Lights off.")],
        phrases=[azure.TranscribedPhrase(text="Lights off.", confidence=0.3)],
    )
    assert read(reply) == read(reply.as_dict()) == ({"Lights off.": 1}, True)


@pytest.mark.parametrize(("logprob", "text"), [(-0.4, " Lights off."), (-1.2, "")])
def test_whisper(logprob, text):
    rest = dict.fromkeys(["id", "compression_ratio", "start", "end", "seek", "temperature"], 0)
    segment = TranscriptionSegment(
        text=" Lights off.", avg_logprob=logprob, no_speech_prob=0.9, tokens=[], **rest
    )
    reply = TranscriptionVerbose(duration=1, language="english", text=segment.text, segments=[segment])
    assert read(reply) == read(reply.model_dump_json()) == ({text: 1}, not text)
    assert read(Transcription(text=text)) == ({text: 1}, False)
