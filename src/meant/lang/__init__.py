"""Each language's words, in a folder named by its code. A language has the parts that it has files for."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_FOLDER = Path(__file__).parent


@cache
def languages(part: str) -> tuple[str, ...]:
    """The codes of the languages that have a file such as `cues.toml`."""
    return tuple(sorted(file.parent.name for file in _FOLDER.glob(f"*/{part}")))


def read_part(tag: str, part: str) -> dict[str, Any]:
    """That file's content for a tag such as `en-GB`. It is empty if the language has none."""
    if (code := tag.partition("-")[0]) not in languages(part):
        return {}
    text = (_FOLDER / code / part).read_text(encoding="utf-8")
    return tomllib.loads(text) if part.endswith(".toml") else dict(yaml.safe_load(text))
