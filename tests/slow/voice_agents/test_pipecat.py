import asyncio

import pytest
from google.cloud.speech_v2 import StreamingRecognitionResult
from pipecat.frames.frames import InterimTranscriptionFrame, TranscriptionFrame, TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.tests.utils import SleepFrame, run_test
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat_bot import Line


def said(call, *frames):
    strategies = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.3)])
    pipeline = Pipeline([Line(call), UserTurnProcessor(user_turn_strategies=strategies)])
    down, _ = asyncio.run(run_test(pipeline, frames_to_send=[*frames, SleepFrame(2)], start_timeout=30))
    return [frame.text for frame in down if isinstance(frame, TTSSpeakFrame)]


def heard(text, confidence=0.9):
    result = StreamingRecognitionResult(
        alternatives=[{"transcript": text, "confidence": confidence}], is_final=True
    )
    return TranscriptionFrame(text, "caller", "", result=result)


def test_a_whole_call_with_a_turn_in_two_transcripts(call):
    interim = InterimTranscriptionFrame("turn off", "caller", "")
    first = interim, SleepFrame(0.1), heard("turn off the"), heard("kitchen lights")
    assert said(call, *first, SleepFrame(2), heard("no thanks")) == [
        "How can I help?",
        "The kitchen is dark. Is there anything else?",
        "Thank you. Goodbye.",
    ]


def test_the_recognisers_confidence_counts(call):
    assert said(call, heard("turn off the kitchen lights", 0.2))[1].endswith("kitchen. Is that right?")


@pytest.mark.parametrize("result", [None, {"utterance": "lights off"}])
def test_any_other_recogniser_goes_by_its_text(call, result):
    assert said(call, TranscriptionFrame("lights off", "caller", "", result=result))[1] == "Which room?"
