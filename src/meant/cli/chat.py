"""`meant chat`"""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

import meant
from meant.cli.options import ListsOption, ModelArgument
from meant.dialogue.line import Dialogue
from meant.dialogue.questions import Turn
from meant.errors import MeantError
from meant.formats.native.lists import read_lists
from meant.text.controls import printable

_KEYS = "/keys "


def chat(
    model: ModelArgument,
    dialogue: Annotated[Path, typer.Option(metavar="FILE", help="The dialogue file.")],
    lists: ListsOption = None,
    now: Annotated[
        str | None, typer.Option(metavar="TIME", help="The caller's time, in place of the clock's.")
    ] = None,
) -> None:
    """Hold a call in the terminal. An empty line is silence, and `/keys 4471#` is the keypad."""
    line = Dialogue(meant.load(model).with_lists(read_lists(lists) if lists else {}), dialogue)
    turn = line.start(now=now or datetime.now().astimezone())
    while True:
        _show(turn)
        if (
            turn.do in ("handover", "end")
            or (event := {"done": ""} if turn.do == "act" else _listen()) is None
        ):
            return
        try:
            turn = line.step(turn.state, **event)
        except MeantError as error:
            print(f"error: {printable(str(error))}", file=sys.stderr)


def _show(turn: Turn) -> None:
    if turn.say:
        print(printable(turn.say), flush=True)
    if turn.do in ("act", "handover"):
        words = [turn.do, turn.intent, json.dumps(turn.values, ensure_ascii=False)]
        print(printable(f"[{' '.join(filter(None, words))}]"), flush=True)


def _listen() -> dict[str, Any] | None:
    """`None` when the caller hangs up."""
    if sys.stdin.isatty():
        print("> ", end="", flush=True)
    if not (typed := sys.stdin.readline()):
        return None
    text = typed.strip()
    if not sys.stdin.isatty():
        print(f"> {printable(text)}")
    if text.startswith(_KEYS):
        return {"keys": text.removeprefix(_KEYS).replace(" ", "")}
    return {"text": text} if text else {"silence": True}
