import asyncio

from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, AgentSession, stt
from livekit.agents.voice.io import AudioInput
from livekit.rtc import AudioFrame
from livekit_agent import Understanding

Kind = stt.SpeechEventType


class Silence(AudioInput):
    async def __anext__(self):
        await asyncio.sleep(0.01)
        return AudioFrame.create(16_000, 1, 160)


class Scripted(stt.STT):
    """A recogniser that hears one turn."""

    def __init__(self, events):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events = [stt.SpeechEvent(Kind.START_OF_SPEECH), *events, stt.SpeechEvent(Kind.END_OF_SPEECH)]

    async def _recognize_impl(self, buffer, **options):
        raise NotImplementedError

    def stream(self, **options):
        return Stream(stt=self, conn_options=DEFAULT_API_CONNECT_OPTIONS)


class Stream(stt.RecognizeStream):
    async def _run(self):
        async for _ in self._input_ch:
            if self._stt.events:
                self._event_ch.send_nowait(self._stt.events.pop(0))


def said(parser, *events):
    async def call():
        turns = {"turn_detection": "stt", "interruption": {"mode": "vad"}}
        async with AgentSession(stt=Scripted(events), vad=None, turn_handling=turns) as session:
            items = asyncio.Queue()
            session.on("conversation_item_added", lambda event: items.put_nowait(event.item))
            session.input.audio = Silence(label="silence")
            await session.start(Understanding(parser))
            while getattr(item := await items.get(), "role", None) != "assistant":
                pass
            return item.text_content

    return asyncio.run(asyncio.wait_for(call(), 60))


def heard(*alternatives, kind=Kind.FINAL_TRANSCRIPT):
    data = [stt.SpeechData("en", text, confidence=confidence) for text, confidence in alternatives]
    return stt.SpeechEvent(kind, alternatives=data)


def test_a_turn_in_two_transcripts_gets_one_answer(parser):
    interim = heard(("turn off", 0), kind=Kind.INTERIM_TRANSCRIPT)
    events = interim, heard(("turn off the", 0)), heard(("kitchen lights", 0.9))
    assert said(parser, *events) == "Got it: lights, room kitchen."


def test_close_alternatives_that_disagree_are_confirmed(parser):
    event = heard(("turn off the kitchen lights", 0.8), ("turn off the hall lights", 0.7))
    assert said(parser, event) == "Did you say: turn off the kitchen lights?"
