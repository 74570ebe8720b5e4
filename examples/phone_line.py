"""A booking dialogue that asks for what is missing, confirms, and takes corrections.

Train the model of docs/tutorial.md, run `python examples/phone_line.py MODEL`, and type as a caller.
"""

import sys
from collections.abc import Callable
from datetime import datetime
from typing import Any

import meant

QUESTIONS = {
    "day": "For which day?",
    "time": "At what time?",
    "people": "For how many?",
    "name": "In what name?",
}


def call(parser: meant.Parser, ask: Callable[[str], str], now: datetime) -> dict[str, Any]:
    """`ask` says something, and returns what the caller says next."""
    booking: dict[str, Any] = {}

    def agrees(question: str) -> bool:
        answer = parser.parse(ask(question), intents=["yes", "no"])
        return answer.decision == "accept" and answer.intent == "yes"

    question, expect = "Hello, how can I help?", None
    while True:
        result, reply = parser.parse(ask(question), expect=expect, now=now), ""
        agreed = result.decision == "accept" and result.intent == "yes"
        if agreed and booking.keys() == QUESTIONS.keys():
            return booking
        for command in result.commands or [result]:
            values = {slot.name: slot.value for slot in command.slots if slot.value is not None}
            for slot in command.excluded:
                if booking.get(slot.name) == slot.value:
                    del booking[slot.name]
            if command.decision == "reject":
                reply += "Sorry, I didn't get that. "
            elif command.negated:
                reply += "All right, I won't. "
            elif command.intent == "hours":
                reply += "We are open every day from noon. "
            elif command.intent == "cancel":
                reply += "To cancel, please use the link in your confirmation. "
            elif command.intent == "no":
                reply += "Tell me what to change. "
            elif values and (command.decision == "accept" or agrees(f"Did you say {spoken(values)}?")):
                booking |= values  # A later value corrects an earlier one.

        if missing := [name for name in QUESTIONS if name not in booking][:1]:
            question = reply + QUESTIONS[missing[0]]
        else:
            question = f"{reply}That is {spoken(booking)}. Is that right?"
        expect = {"intent": "book", "slots": missing}


def spoken(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} {value}" for name, value in values.items())


if __name__ == "__main__":
    booked = call(
        meant.load(sys.argv[1]), lambda question: input(f"{question}\n> "), datetime.now().astimezone()
    )
    print(f"Booked: {spoken(booked)}.")
