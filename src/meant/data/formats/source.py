"""What every reader does: get a file's lines, and report each bad row with its place."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from meant.data.examples import Example
from meant.errors import MeantError, excerpt, raise_problems

Row = TypeVar("Row")
Line = tuple[int, str]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MeantError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def numbered_lines(text: str) -> list[Line]:
    """The lines that are not blank, with their numbers."""
    # Not splitlines(), which also breaks at characters that may stand inside a JSON string.
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def string_at(row: dict[str, Any], key: str) -> str:
    if key not in row:
        raise MeantError(f"{key}: this key is missing")
    if not isinstance(value := row[key], str) or not value.strip():
        raise MeantError(f"{key}: should be text, not {excerpt(value)}")
    return value


def build_examples(
    path: Path, rows: Iterable[tuple[int, Row]], convert: Callable[[Row], dict[str, Any]]
) -> list[Example]:
    """Make an example of each numbered row; `convert` gives its fields or raises a `MeantError`."""
    examples, problems = [], []
    for line, row in rows:
        try:
            examples.append(Example(**convert(row), file=str(path), line=line))
        except MeantError as error:
            problems.append(f"{path}:{line}: {error}")
    raise_problems(problems)
    return examples
