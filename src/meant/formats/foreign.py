"""Formats that are known and not read, so that a message can say so in one line."""

import regex

from meant.errors import MeantError

_READ = (
    "meant reads JSONL, sheets, Rasa, Snips, Dialogflow ES, LUIS, Azure CLU and Alexa; "
    "a sheet with the columns `text` and `intent` is the shortest way"
)
# The keys that a format's JSON has.
_JSON = {
    "a Watson Assistant export": ("intents", "examples", "dialog_nodes|workspace_id|counterexamples"),
    "an Amazon Lex export": ("sampleUtterances",),
    "a Wit.ai export": ("utterances", "traits"),
    "a Dialogflow CX file": ("trainingPhrases",),
    "one file of a Dialogflow ES export, whose ZIP file or folder is needed": ("data", "isTemplate"),
    "an NLP.js corpus": ("locale", "data", "utterances"),
    "a list of intents with `tag` and `patterns`": ("intents", "tag", "patterns"),
}
SUFFIXES = {".lu": "in LUIS's .lu format, whose JSON export is needed", ".chatito": "a Chatito file"}


class NotRead(MeantError):
    """The file holds examples, in a form that is not read."""


def not_read(source: object, what: str) -> NotRead:
    return NotRead(f"{source}: is not read, as it is {what}; {_READ}")


def has_keys(text: str, *keys: str) -> bool:
    """Whether JSON text has all these keys, at any depth. It need not be valid."""
    return all(regex.search(rf'(?i)"(?:{key})"\s*:', text) for key in keys)


def json_format(text: str) -> str | None:
    return next((name for name, keys in _JSON.items() if has_keys(text, *keys)), None)
