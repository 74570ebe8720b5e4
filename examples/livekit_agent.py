"""The phone line of phone_line.py as a LiveKit agent, with no language model.

pip install livekit-agents
export LIVEKIT_URL=... LIVEKIT_API_KEY=... LIVEKIT_API_SECRET=...
MEANT_MODEL=MODEL python examples/livekit_agent.py console
"""

import asyncio
import os

from livekit.agents import Agent, AgentServer, AgentSession, JobContext, StopResponse, cli, stt
from phone_line import DIALOGUE, Call

import meant


class Line(Agent):
    """A pause can split a turn into several transcripts, so they are kept until it ends."""

    def __init__(self, call: Call) -> None:
        super().__init__(instructions="")
        self._call, self._turn = call, []

    async def on_enter(self) -> None:
        self.session.say(self._call.turn.say)

    async def stt_node(self, audio, model_settings):
        async for event in Agent.default.stt_node(self, audio, model_settings):
            if event.type == stt.SpeechEventType.FINAL_TRANSCRIPT:
                self._turn.append(event)
            yield event

    async def on_user_turn_completed(self, turn_ctx, new_message) -> None:
        turn, self._turn = self._turn, []
        if turn and not self._call.is_over:
            self.session.say(await asyncio.to_thread(self._call.hear, asr=turn))
            if self._call.is_over:  # On `handover`, transfer the call here, with `turn.values`.
                self.session.shutdown()
        raise StopResponse


server = AgentServer()


@server.rtc_session()
async def answer(context: JobContext) -> None:
    parser = await asyncio.to_thread(meant.load, os.environ["MEANT_MODEL"])
    session = AgentSession(stt="deepgram/nova-3", tts="cartesia/sonic-3")
    await session.start(Line(Call(meant.Dialogue(parser, DIALOGUE))), room=context.room)


if __name__ == "__main__":
    cli.run_app(server)
