"""Any file or request gives a result or a `MeantError`, in bounded time.

Valid inputs are damaged at random. FUZZ_EXAMPLES sets how many each test tries.
"""

import copy
import io
import json
import os
import tempfile
import time
import zipfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import openpyxl
import pytest
import yaml
from exports import ALEXA, CLU, LUIS, RASA_CONFIG, RASA_JSON, RASA_MARKDOWN, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import meant
from meant.check.examples import check
from meant.formats.native import jsonl, lists, sidecar
from meant.text.json_text import parse_row

MAX_SECONDS = 2
fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 1000)),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

NOW = "2027-01-04T22:00:00+01:00[Europe/Oslo]"
ROW = {
    "text": "not Monday, at nine",
    "intent": "a",
    "slots": [{"name": "time", "start": 15, "end": 19, "value": 9, "role": "r", "group": "1"}],
    "excluded": [{"name": "day", "start": 4, "end": 10}],
    "heard": ["at nine", [{"text": "a nine", "score": -1}]],
    "profile": {"by": {"train": 1}, "taste": [0.5]},
    "audio": "a.wav",
    "expect": {"intent": "a", "slots": ["time"]},
    "now": NOW,
    "negated": True,
    "commands": ["a", "b"],
}
LISTS = {"time": ["noon", {"value": 7, "synonyms": ["seven"]}]}
CITY = {"automatically_extensible": False, "data": [{"value": "Rome", "synonyms": ["Roma"]}]}
CHUNKS = [
    {"text": "to "},
    {"text": "Lima", "entity": "city", "slot_name": "to", "meta": "@city", "alias": "to"},
]
RASA = [
    {"intent": "a+b", "examples": [{"text": '[NYC]{"entity": "time", "role": "r"} [x](y:z)'}]},
    {"synonym": "New York", "examples": ["NYC"]},
    {"lookup": "time", "examples": ["Rome"]},
]
TABLE = 'Title\ntext,intent,notes\n"play [jazz](genre), please",music,x\n\nintent,text\nnull,7\n'
# Each project's files: text, or a tree to write as JSON or YAML.
PROJECTS = {
    "jsonl": {"a.jsonl": ROW, "a.slots.json": {"language": "en", "types": {"day": "date"}, "lists": LISTS}},
    "array": {"a.jsonl": [ROW, ROW]},
    "csv": {"a.csv": TABLE},
    "markdown table": {"a.md": "| text | intent |\n|---|---|\n| [a](b) | c |\n"},
    "rasa": {"a.yml": {"nlu": RASA}, "config.yml": yaml.safe_load(RASA_CONFIG.format(symbol="&"))},
    "rasa block": {"a.yml": "nlu:\n- intent: a\n  examples: |\n    - [b](c)\n    - d\n"},
    "rasa markdown": {"a.md": RASA_MARKDOWN},
    "rasa json": {"a.json": RASA_JSON},
    "snips json": {
        "a.json": {
            "language": "en",
            "intents": {"a": {"utterances": [{"data": CHUNKS}]}},
            "entities": {"city": CITY},
        }
    },
    "snips yaml": {
        "a.yml": {
            "type": "intent",
            "name": "a",
            "slots": [{"name": "to", "entity": "city"}],
            "utterances": ["[to] [n:snips/number](2)"],
        },
        "b.yml": {
            "type": "entity",
            "name": "city",
            "automatically_extensible": False,
            "values": [["a", "b"], "c"],
        },
    },
    "dialogflow": {
        "agent.json": {"language": "en"},
        "intents/a.json": {"name": "a", "priority": 1, "fallbackIntent": False},
        "intents/a_usersays_en.json": [{"data": CHUNKS, "isTemplate": False}],
        "entities/city.json": {"name": "city", "automatedExpansion": False},
        "entities/city_entries_en.json": CITY["data"],
    },
    "luis": {"a.json": LUIS},
    "clu": {"a.json": CLU},
    "alexa": {"a.json": ALEXA},
    "slurp": {"a.jsonl": {"sentence_annotation": "at [time : nine]", "scenario": "a", "action": "b"}},
    "massive": {"a.jsonl": {"annot_utt": "at [time : nine]", "intent": "a", "partition": "train"}},
    "proslu": {
        "a.json": {
            "1": {
                "用户话语": "播放",
                "intent": "a",
                "slot": ["O", "B-x"],
                "UP": {"是否有车": [1, 0]},
                "CA": [],
            }
        }
    },
    "bio": {"seq.in": "play jazz\n", "seq.out": "O B-genre\n", "label": "a\n"},
}
REQUESTS = [
    {"text": "wake me at nine", "now": NOW, "lists": LISTS, "profile": {"transport": {"train": 1}}, "id": 1},
    {"hypotheses": [{"text": "at nine", "score": -1}, {"text": "", "score": -2}], "intents": ["alarm"]},
    {"hypotheses": [{"text": "nine", "confidence": 0.5}], "expect": {"slots": ["time"]}},
    {"asr": {"text": "at nine", "segments": [{"text": "at nine", "avg_logprob": -0.1, "no_speech_prob": 0}]}},
    {"asr": {"results": [{"alternatives": [{"transcript": "at nine", "confidence": 0.9}]}]}},
    {
        "asr": {
            "RecognitionStatus": "Success",
            "NBest": [{"Lexical": "nine", "Display": "9", "Confidence": 1}],
        }
    },
]

TOKENS = st.sampled_from(
    [
        *"[](){}\"',;:|#-+*&!\\ \t\n\r\0\x85\u200b\u2028\ufeff（🙂é",
        *(
            "",
            "null",
            "None",
            "```",
            "<!--",
            "\\ud800",
            "\\U99999999",
            "- ",
            ": ",
            "---\n",
            "1e999",
            "9" * 5000,
        ),
        *("[" * 3000, "[a](" * 900, " " * 5000, "a" * 3000, "a/" * 900, '{"a":' * 3000, "text", "intent"),
    ]
)
SCALARS = st.sampled_from([None, True, 0, -1, 3, 2**70, 1.5, 1e308, float("nan"), "\ud800"]) | TOKENS
VALUES = SCALARS | st.lists(SCALARS, max_size=2) | st.sampled_from([{}, [{}], [[]], {"name": []}, [[None]]])


def places(tree):
    for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(item, dict | list):
            yield from places(item)


def damaged_text(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(TOKENS) + text[start + draw(st.sampled_from([0, 1, 5, 1000])) :]
    return text


def damaged_tree(draw, tree):
    tree = json.loads(json.dumps(tree))
    for _ in range(draw(st.integers(1, 2))):
        if found := list(places(tree)):
            (parent, key), (other, its) = (found[draw(st.integers(0, len(found) - 1))] for _ in range(2))
            match draw(st.sampled_from(["delete", "replace", "move", "edit"])):
                case "delete":
                    del parent[key]
                case "move":
                    parent[key] = copy.deepcopy(other[its])
                case "edit" if isinstance(parent[key], str):
                    parent[key] = damaged_text(draw, parent[key])
                case _:
                    parent[key] = copy.deepcopy(draw(VALUES))
    return tree


def as_text(name, content):
    if isinstance(content, str):
        return content
    return yaml.safe_dump(content) if name.endswith(".yml") else json.dumps(content)


def damaged(draw, name, content):
    if isinstance(content, str) or draw(st.integers(0, 3)) == 3:
        return damaged_text(draw, as_text(name, content))
    return as_text(name, damaged_tree(draw, content))


@contextmanager
def bounded():
    start = time.process_time()
    yield
    assert time.process_time() - start < MAX_SECONDS


def read_and_convert(path, folder):
    """What is read must also come back unchanged from `convert`."""
    with bounded():
        try:
            data = meant.read_examples(path)
        except meant.MeantError:
            return
        check(data)
    lines = "".join(jsonl.to_line(example, folder) for example in data)
    again = meant.read_examples(write(folder, {"a.jsonl": lines, "a.slots.json": sidecar.to_text(data)}))
    assert [(e.text, e.intent, e.slots, e.commands) for e in again] == [
        (e.text, e.intent, e.slots, e.commands) for e in data
    ]
    assert (again.lists, again.slot_types) == (data.lists, data.slot_types)


@pytest.mark.parametrize("name", PROJECTS)
@fuzz
@given(st.data())
def test_projects(name, data):
    files = {file: as_text(file, content) for file, content in PROJECTS[name].items()}
    file = data.draw(st.sampled_from(list(files)))
    files[file] = damaged(data.draw, file, PROJECTS[name][file])
    with tempfile.TemporaryDirectory() as scratch:
        folder = write(Path(scratch, "in"), files)
        read_and_convert(folder if len(files) > 1 else folder / file, Path(scratch, "out"))


@cache
def members(suffix):
    if suffix == ".zip":
        return {name: json.dumps(content) for name, content in PROJECTS["dialogflow"].items()}
    book = openpyxl.Workbook()
    for cells in (["text", "intent"], [0.5, "a"], ["hi", True]):
        book.active.append(cells)
    book.active["A2"].number_format = '"$"#,##0.0%'
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("suffix", [".xlsx", ".zip"])
@fuzz
@given(st.data())
def test_archives(suffix, data):
    chosen = data.draw(st.none() | st.sampled_from(list(members(suffix))))
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members(suffix).items():
            archive.writestr(zipfile.ZipInfo(name), damaged_text(data.draw, text) if name == chosen else text)
    content = bytearray(saved.getvalue())
    for _ in range(0 if chosen else 3):
        content[-data.draw(st.integers(1, min(900, len(content))))] = data.draw(st.integers(0, 255))
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, f"a{suffix}")).write_bytes(content)
        read_and_convert(path, Path(scratch, "out"))


@fuzz
@given(st.data())
def test_lists(data):
    with tempfile.TemporaryDirectory() as scratch, bounded(), suppress(meant.MeantError):
        folder = write(Path(scratch), {"a.json": damaged(data.draw, "a.json", LISTS)})
        assert isinstance(lists.read_lists(folder / "a.json"), dict)


@cache
def tiny_parser():
    return meant.load(Path(__file__).parents[1] / "released/format-1/model")


@pytest.mark.parametrize("number", range(len(REQUESTS)))
@fuzz
@given(st.data())
def test_requests(number, data):
    parser, line = tiny_parser(), damaged(data.draw, "a.jsonl", REQUESTS[number])
    with bounded(), suppress(meant.MeantError):
        (result,) = parser.parse_many([parse_row(line)])
        assert json.dumps(result.to_dict(), allow_nan=False, ensure_ascii=False).encode()


def test_what_is_damaged_was_valid(tmp_path):
    assert all(result.ranking for result in tiny_parser().parse_many(REQUESTS))
    for name, files in PROJECTS.items():
        folder = write(tmp_path / name, {file: as_text(file, content) for file, content in files.items()})
        assert meant.read_examples(folder if len(files) > 1 else folder / next(iter(files)))
