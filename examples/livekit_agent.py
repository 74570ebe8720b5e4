"""A LiveKit agent that says what meant understood, with no language model.

pip install livekit-agents
export LIVEKIT_URL=... LIVEKIT_API_KEY=... LIVEKIT_API_SECRET=...
MEANT_MODEL=MODEL python examples/livekit_agent.py console
"""

import asyncio
import os

from livekit.agents import Agent, AgentServer, AgentSession, JobContext, StopResponse, cli, stt
from spoken_answers import answer

import meant


class Understanding(Agent):
    """A pause can split a turn into several transcripts, so they are kept until it ends."""

    def __init__(self, parser: meant.Parser) -> None:
        super().__init__(instructions="")
        self._parser, self._turn = parser, []

    async def stt_node(self, audio, model_settings):
        async for event in Agent.default.stt_node(self, audio, model_settings):
            if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
                self._turn.append(event)
            yield event

    async def on_user_turn_completed(self, turn_ctx, new_message) -> None:
        turn, self._turn = self._turn, []
        if turn:
            self.session.say(answer(await asyncio.to_thread(self._parser.parse, asr=turn)))
        raise StopResponse  # Leave this out on `reject`, to let a language model answer the rest.


server = AgentServer()


@server.rtc_session()
async def call(context: JobContext) -> None:
    parser = await asyncio.to_thread(meant.load, os.environ["MEANT_MODEL"])
    session = AgentSession(stt="deepgram/nova-3", tts="cartesia/sonic-3")
    await session.start(Understanding(parser), room=context.room)


if __name__ == "__main__":
    cli.run_app(server)
