"""The examples of docs/values.md, run as they stand."""

import json
import re
import tomllib
from pathlib import Path

import meant
from meant.lang.vocabulary import load_language
from meant.values.dates import read_now
from meant.values.typed import NO_SETTINGS, read_text
from meant.values.value import Context

PAGE = (Path(__file__).parents[2] / "docs" / "values.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", PAGE))


def test_the_config_and_the_program():
    assert meant.Config(**tomllib.loads(BLOCKS["toml"])).slots["hour"].between == ("08:00", "18:30")
    exec(BLOCKS["python"], {})


def test_the_table_of_dates():
    rows = re.findall(r"(?m)^\| ([^|`]+) \| `([^`]+)` \| (yes|no) \|$", PAGE)
    context = Context(load_language("en"), NO_SETTINGS, read_now(re.search(r"`now` at `(.+?)`", PAGE)[1]))
    assert len(rows) == 8
    for text, value, doubt in rows:
        found = read_text("datetime", text, context)
        assert (found and found.value, not found or bool(found.doubt)) == (json.loads(value), doubt == "yes")
