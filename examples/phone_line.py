"""A restaurant's phone line: its actions, and the loop that joins them to a dialogue.

Train the model of docs/tutorial.md, run `python examples/phone_line.py MODEL`, and type as a caller.
"""

import sys
from datetime import datetime
from pathlib import Path

import meant

DIALOGUE = Path(__file__).parent / "booking" / "dialogue.toml"


def act(intent: str, values: dict) -> dict:
    """Do what the caller asked for, and return the event that says how it went."""
    if intent == "hours":
        return {"done": "We are open every day from noon."}
    if intent == "cancel":
        return {"done": "That is cancelled."}
    if values["time"] == "20:00:00":
        return {"refuse": "time", "say": "Eight is full.", "offer": "20:30:00"}
    return {"done": "You're booked."}


class Call:
    def __init__(self, line: meant.Dialogue, act=act) -> None:
        self.line, self.act = line, act
        self.turn = line.start(now=datetime.now().astimezone())

    @property
    def is_over(self) -> bool:
        return self.turn.do in ("handover", "end")

    def hear(self, **event) -> str:
        """Takes what the caller said, and returns what to say to them."""
        self.turn = self.line.step(self.turn.state, **event)
        said = [self.turn.say]
        while self.turn.do == "act":
            self.turn = self.line.step(self.turn.state, **self.act(self.turn.intent, self.turn.values))
            said.append(self.turn.say)
        return " ".join(filter(None, said))


if __name__ == "__main__":
    call = Call(meant.Dialogue(meant.load(sys.argv[1]), DIALOGUE))
    print(call.turn.say)
    while not call.is_over:
        print(call.hear(text=input("> ")))
