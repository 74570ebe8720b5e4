"""The way of a request: read it, find its commands, classify each, read its slots, and decide."""

from collections.abc import Sequence
from dataclasses import replace

from meant.model.store import Model
from meant.parse.commands.command import Command
from meant.parse.commands.rereading import reread
from meant.parse.commands.segmentation import find_commands
from meant.parse.commands.vote import line_up
from meant.parse.decision import decide, several, silence
from meant.parse.heard import Heard
from meant.parse.intents import classify
from meant.parse.leftovers import account_for_words
from meant.parse.replies import with_reply
from meant.parse.result import Result
from meant.parse.slots.reading import read_slots


def encode(model: Model, heard: Heard) -> list[list[Command]]:
    """The commands of each hypothesis that has words. Only this stage runs the encoder."""
    expect, found = heard.question.expect, []
    for text, words, tokens in heard.spoken:
        bare = expect and expect.bare(text, words, heard.profile)
        commands = [bare] if bare else find_commands(model, text, words, tokens, heard.profile)
        # An answer may fill the slots that were asked for, whatever its intent.
        found.append(commands if expect else [reread(model, one, heard.profile) for one in commands])
    return found


def answer(model: Model, heard: Heard, found: Sequence[Sequence[Command]]) -> Result:
    result = _understand(model, heard, found) if found else silence(heard.request.guesses[0].text)
    result = with_reply(model.manifest.language, heard, result)
    if heard.notes or heard.request.id is not None:
        return replace(result, warnings=heard.notes + result.warnings, id=heard.request.id)
    return result


def _understand(model: Model, heard: Heard, found: Sequence[Sequence[Command]]) -> Result:
    commands, reasons = line_up(found, heard.weights)
    classified = [classify(model, heard, versions) for versions in commands]
    agreeing = int(sum((one.agreement for one in classified[1:]), classified[0].agreement).argmax())
    results, clauses = [], []
    asked = heard.request.expect.slots if heard.request.expect else ()
    for versions, intents in zip(commands, classified, strict=True):
        filled = read_slots(model, heard.question, versions, intents.intent, agreeing, len(commands) == 1)
        filled = account_for_words(model, filled, intents.intent, asked)
        results.append(decide(model, intents, filled, heard.reasons + reasons))
        clauses.append(filled.command.clause)
    return results[0] if len(results) == 1 else several(results, clauses)
