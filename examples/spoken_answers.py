"""What the pipecat bot and the LiveKit agent say. Your application acts on the result here."""

import meant


def answer(result: meant.Result) -> str:
    if result.decision == "reject":
        return "Sorry, I didn't get that."
    if result.decision == "confirm":
        return f"Did you say: {result.text.strip()}?"
    slots = "".join(f", {slot.name} {slot.text}" for slot in result.slots)
    return f"Got it: {result.intent}{slots}.".replace("_", " ")
