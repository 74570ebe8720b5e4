"""The phone line of phone_line.py as a pipecat bot, on the microphone and the speakers.

pip install "pipecat-ai[deepgram,local]"
DEEPGRAM_API_KEY=... python examples/pipecat_bot.py MODEL
"""

import asyncio
import os
import sys

from phone_line import DIALOGUE, Call
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import (
    EndWorkerFrame,
    Frame,
    StartFrame,
    TranscriptionFrame,
    TTSSpeakFrame,
    UserStoppedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.deepgram.stt import DeepgramSTTService
from pipecat.services.deepgram.tts import DeepgramTTSService
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.workers.runner import WorkerRunner

import meant


class Line(FrameProcessor):
    """Stands between the recogniser and the `UserTurnProcessor`, and answers each turn.

    A pause can split a turn into several transcripts, so they are kept until it ends.
    """

    def __init__(self, call: Call) -> None:
        super().__init__()
        self._call, self._turn = call, []

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, TranscriptionFrame):
            self._turn.append(frame)
        await self.push_frame(frame, direction)
        if isinstance(frame, StartFrame):
            await self.push_frame(TTSSpeakFrame(self._call.turn.say))
        elif isinstance(frame, UserStoppedSpeakingFrame) and self._turn and not self._call.is_over:
            turn, self._turn = self._turn, []
            await self.push_frame(TTSSpeakFrame(await asyncio.to_thread(self._hear, turn)))
            if self._call.is_over:  # On `handover`, transfer the call here, with `turn.values`.
                await self.push_frame(EndWorkerFrame())

    def _hear(self, turn: list[TranscriptionFrame]) -> str:
        try:
            return self._call.hear(asr=[frame.result for frame in turn])
        except meant.MeantError:  # This recogniser passes on no reply, or one in a shape of its own.
            return self._call.hear(text=" ".join(frame.text for frame in turn))


async def main(model: str) -> None:
    from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams

    key = os.environ["DEEPGRAM_API_KEY"]
    transport = LocalAudioTransport(LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True))
    stages = [
        transport.input(),
        VADProcessor(vad_analyzer=SileroVADAnalyzer()),
        DeepgramSTTService(api_key=key),
        Line(Call(meant.Dialogue(meant.load(model), DIALOGUE))),
        UserTurnProcessor(),
        DeepgramTTSService(api_key=key),
        transport.output(),
    ]
    runner = WorkerRunner()
    await runner.add_workers(PipelineWorker(Pipeline(stages)))
    await runner.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
