import asyncio

from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, AgentSession, stt
from livekit.agents.voice.io import AudioInput
from livekit.rtc import AudioFrame
from livekit_agent import Line

Kind = stt.SpeechEventType


class Silence(AudioInput):
    async def __anext__(self):
        await asyncio.sleep(0.01)
        return AudioFrame.create(16_000, 1, 160)


class Scripted(stt.STT):
    """A recogniser that hears the events that it is given."""

    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events = []

    async def _recognize_impl(self, buffer, **options):
        raise NotImplementedError

    def stream(self, **options):
        return Stream(stt=self, conn_options=DEFAULT_API_CONNECT_OPTIONS)


class Stream(stt.RecognizeStream):
    async def _run(self):
        async for _ in self._input_ch:
            if self._stt.events:
                self._event_ch.send_nowait(self._stt.events.pop(0))


def said(call, *turns):
    """What the agent says first, and after each turn's events."""

    async def hold():
        handling, recogniser = {"turn_detection": "stt", "interruption": {"mode": "vad"}}, Scripted()
        async with AgentSession(stt=recogniser, vad=None, turn_handling=handling) as session:
            items, answers = asyncio.Queue(), []
            session.on("conversation_item_added", lambda event: items.put_nowait(event.item))
            session.input.audio = Silence(label="silence")
            await session.start(Line(call))
            for events in [*turns, ()]:
                while getattr(item := await items.get(), "role", None) != "assistant":
                    pass
                answers.append(item.text_content)
                recogniser.events += [stt.SpeechEvent(Kind.START_OF_SPEECH), *events]
                recogniser.events.append(stt.SpeechEvent(Kind.END_OF_SPEECH))
            return answers

    return asyncio.run(asyncio.wait_for(hold(), 60))


def heard(*alternatives, kind=Kind.FINAL_TRANSCRIPT):
    data = [stt.SpeechData("en", text, confidence=confidence) for text, confidence in alternatives]
    return stt.SpeechEvent(kind, alternatives=data)


def test_a_whole_call_with_a_turn_in_two_transcripts(call):
    interim = heard(("turn off", 0), kind=Kind.INTERIM_TRANSCRIPT)
    first = interim, heard(("turn off the", 0)), heard(("kitchen lights", 0.9))
    assert said(call, first, [heard(("no thanks", 0.9))]) == [
        "How can I help?",
        "The kitchen is dark. Is there anything else?",
        "Thank you. Goodbye.",
    ]


def test_close_alternatives_that_disagree_are_read_back(call):
    event = heard(("turn off the kitchen lights", 0.6), ("turn off the hall lights", 0.55))
    assert said(call, [event])[1].endswith("kitchen. Is that right?")
