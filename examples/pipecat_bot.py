"""A pipecat bot that says what meant understood, on the microphone and the speakers.

pip install "pipecat-ai[deepgram,local]"
DEEPGRAM_API_KEY=... python examples/pipecat_bot.py MODEL
"""

import asyncio
import os
import sys

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import Frame, TranscriptionFrame, TTSSpeakFrame, UserStoppedSpeakingFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.deepgram.stt import DeepgramSTTService
from pipecat.services.deepgram.tts import DeepgramTTSService
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.workers.runner import WorkerRunner
from spoken_answers import answer

import meant


class Understanding(FrameProcessor):
    """Stands between the recogniser and the `UserTurnProcessor`, and answers each turn.

    A pause can split a turn into several transcripts, so they are kept until it ends.
    """

    def __init__(self, parser: meant.Parser) -> None:
        super().__init__()
        self._parser, self._turn = parser, []

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, TranscriptionFrame):
            self._turn.append(frame)
        await self.push_frame(frame, direction)
        if isinstance(frame, UserStoppedSpeakingFrame) and self._turn:
            turn, self._turn = self._turn, []
            await self.push_frame(TTSSpeakFrame(answer(await asyncio.to_thread(self._parse, turn))))

    def _parse(self, turn: list[TranscriptionFrame]) -> meant.Result:
        try:
            return self._parser.parse(asr=[frame.result for frame in turn])
        except meant.MeantError:  # This recogniser passes on no reply, or one in a shape of its own.
            return self._parser.parse(" ".join(frame.text for frame in turn))


async def main(model: str) -> None:
    from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams

    key = os.environ["DEEPGRAM_API_KEY"]
    transport = LocalAudioTransport(LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True))
    stages = [
        transport.input(),
        VADProcessor(vad_analyzer=SileroVADAnalyzer()),
        DeepgramSTTService(api_key=key),
        Understanding(meant.load(model)),
        UserTurnProcessor(),
        DeepgramTTSService(api_key=key),
        transport.output(),
    ]
    runner = WorkerRunner()
    await runner.add_workers(PipelineWorker(Pipeline(stages)))
    await runner.run()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
