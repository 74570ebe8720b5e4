import asyncio

import pytest
from google.cloud.speech_v2 import StreamingRecognitionResult
from pipecat.frames.frames import InterimTranscriptionFrame, TranscriptionFrame, TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.tests.utils import SleepFrame, run_test
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat_bot import Understanding


def said(parser, *frames):
    strategies = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.3)])
    pipeline = Pipeline([Understanding(parser), UserTurnProcessor(user_turn_strategies=strategies)])
    down, _ = asyncio.run(run_test(pipeline, frames_to_send=[*frames, SleepFrame(2)], start_timeout=30))
    return [frame.text for frame in down if isinstance(frame, TTSSpeakFrame)]


def heard(text, confidence=0.9):
    result = StreamingRecognitionResult(
        alternatives=[{"transcript": text, "confidence": confidence}], is_final=True
    )
    return TranscriptionFrame(text, "caller", "", result=result)


def test_a_turn_in_two_transcripts_gets_one_answer(parser):
    interim = InterimTranscriptionFrame("turn off", "caller", "")
    frames = interim, SleepFrame(0.1), heard("turn off the"), heard("kitchen lights")
    assert said(parser, *frames) == ["Got it: lights, room kitchen."]


def test_the_recognisers_confidence_counts(parser):
    assert said(parser, heard("lights off", 0.2)) == ["Did you say: lights off?"]


@pytest.mark.parametrize("result", [None, {"utterance": "lights off"}])
def test_any_other_recogniser_goes_by_its_text(parser, result):
    assert said(parser, TranscriptionFrame("lights off", "caller", "", result=result)) == ["Got it: lights."]
