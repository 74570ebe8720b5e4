"""Telling a file's format from its name and keys."""

from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from meant.errors import MeantError
from meant.formats import foreign
from meant.formats.corpora import slurp
from meant.formats.native import jsonl, sheets
from meant.formats.source import numbered_lines
from meant.formats.tools import dialogflow, rasa, rasa_files, snips
from meant.text.json_text import parse_json, parse_row
from meant.text.reading import read_text

YAML = (".yml", ".yaml")
_MARKDOWN = (".md", ".markdown")
_OTHER_SHEETS = (".xls", ".ods", ".numbers")
_NOTES = (".txt", *_MARKDOWN)
_DATA = (".jsonl", ".ndjson", ".json", ".zip", *YAML, *sheets.SUFFIXES, *_OTHER_SHEETS, *foreign.SUFFIXES)
_MAX_NOTES_BYTES = 50_000_000


class Format(Enum):
    JSONL = auto()
    SHEET = auto()
    RASA_YAML = auto()
    RASA_MARKDOWN = auto()
    RASA_JSON = auto()
    RASA_CONFIG = auto()
    SNIPS_YAML = auto()
    SNIPS_JSON = auto()
    DIALOGFLOW = auto()
    LUIS = auto()
    CLU = auto()
    ALEXA = auto()
    SLURP = auto()
    MASSIVE = auto()
    PROSLU = auto()


# The keys that a format's JSON has. The first that fits counts.
_JSON = {
    Format.RASA_JSON: ("rasa_nlu_data",),
    Format.LUIS: ("luis_schema_version", "utterances"),
    Format.CLU: ("projectKind|projectFileVersion", "assets", "utterances"),
    Format.ALEXA: ("languageModel", "intents"),
    Format.PROSLU: ("UP", "CA", "slot"),
    Format.SNIPS_JSON: ("intents", "utterances", "data"),
}


class Found(NamedTuple):
    format: Format | None
    text: str = ""
    guessed: bool = False
    """Whether the format is not the one that the file's name stands for, as with a table in a `.txt` file."""


def detect(path: Path) -> Found:
    """A format that is known and not read raises `NotRead`."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_SHEETS:
        raise foreign.NotRead(f"{path}: is not read; save this sheet as .xlsx or .csv")
    if suffix in foreign.SUFFIXES:
        raise foreign.not_read(path, foreign.SUFFIXES[suffix])
    if suffix in sheets.SUFFIXES:
        return Found(Format.SHEET)
    if suffix == ".zip":
        return Found(Format.DIALOGFLOW if dialogflow.is_export(path) else None)
    text = read_text(path)
    if suffix in YAML:
        return Found(_yaml_format(text), text)
    keys = set() if suffix == ".json" and _is_one_document(text) else _first_keys(text)
    if slurp.MASSIVE_KEY in keys or slurp.SLURP_KEY in keys:
        return Found(Format.MASSIVE if slurp.MASSIVE_KEY in keys else Format.SLURP, text, suffix != ".jsonl")
    if text.lstrip().startswith(("{", "[")) or suffix == ".json":
        if not {"text", "intent"} <= keys and (found := _json_format(path, text, suffix, keys)):
            return Found(found, text)
        if suffix not in (".jsonl", ".ndjson") and foreign.has_keys(text, "text|audio", "intent|commands"):
            return Found(Format.JSONL, text, guessed=True)
    if suffix in (".jsonl", ".ndjson"):
        return Found(Format.JSONL, text)
    if suffix != ".json" and rasa_files.is_markdown(text):
        return Found(Format.RASA_MARKDOWN, text, suffix not in _MARKDOWN)
    if suffix != ".json" and sheets.has_header(path):
        return Found(Format.SHEET, text, guessed=True)
    return Found(Format.JSONL if "text" in keys else None, text, guessed=True)


def fall_back(path: Path, text: str) -> Found:
    """For a file that the user named and that fits no format: the reader whose message will help most."""
    suffix = path.suffix.lower()
    if suffix in YAML:
        return Found(None)
    if suffix == ".zip":
        return Found(Format.DIALOGFLOW)
    if suffix in _MARKDOWN:
        raise MeantError(f"{path}: has neither Rasa's `## intent:` nor a table of `text` and `intent`")
    if suffix == ".json" and text.strip() and not _first_keys(text).intersection(jsonl.KEYS):
        try:
            parse_json(text)
        except MeantError as error:
            raise MeantError(f"{path}: {error}") from None
        raise foreign.not_read(path, "JSON of an unknown form")
    return Found(Format.SHEET if suffix == ".txt" and not _first_keys(text) else Format.JSONL, text)


def may_be_data(path: Path) -> bool:
    """Whether a file in a folder is worth opening. Word vectors come as huge `.txt` files."""
    if path.suffix.lower() in _NOTES:
        return path.is_file() and path.stat().st_size <= _MAX_NOTES_BYTES
    return path.suffix.lower() in _DATA and (path.is_file() or not path.exists())


def in_folder(path: Path) -> Found:
    """Notes and licences stand beside data, in any encoding."""
    try:
        return detect(path)
    except MeantError:
        if path.suffix.lower() not in _NOTES:
            raise
        text = path.read_bytes().decode(errors="replace").replace("\0", "")
        if rasa_files.is_markdown(text.lstrip("\ufffd")):
            raise
        return Found(None)


def holds_examples(path: Path) -> bool:
    try:
        found = detect(path)
    except foreign.NotRead:
        return True
    if found.format is Format.SHEET:
        return sheets.has_header(path)
    if found.format is Format.RASA_YAML:  # In endpoints.yml, `nlu` names a server.
        return "examples" in found.text
    return found.format not in (None, Format.RASA_CONFIG)


def _yaml_format(text: str) -> Format | None:
    if rasa_files.is_yaml(text):
        return Format.RASA_YAML
    if snips.is_yaml(text):
        return Format.SNIPS_YAML
    return Format.RASA_CONFIG if rasa.is_config(text) else None


def _json_format(path: Path, text: str, suffix: str, first_keys: set[str]) -> Format | None:
    if suffix != ".json" and first_keys.intersection(jsonl.KEYS):
        return None
    if found := next((found for found, keys in _JSON.items() if foreign.has_keys(text, *keys)), None):
        return found
    if name := foreign.json_format(text):
        raise foreign.not_read(path, name)
    return None


def _is_one_document(text: str) -> bool:
    """Whether it starts with an object that runs over several lines, some of which may look like rows."""
    first = text.lstrip().partition("\n")[0].rstrip()
    return first.startswith("{") and first.count("{") > first.count("}")


def _first_keys(text: str) -> set[str]:
    """The keys of the first rows, where the text is made of rows."""
    keys: set[str] = set()
    rows = numbered_lines("\n".join(text.lstrip().split("\n", 50)[:50]))
    if text.lstrip().startswith("["):
        with suppress(MeantError):
            rows = jsonl.rows_of(Path(), text)
    for _, row in rows[:10]:
        with suppress(MeantError):  # The reader that is chosen reports it.
            keys.update(parse_row(row))
    return keys
