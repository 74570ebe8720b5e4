"""What every reader does: get a file's lines, and report each bad row with its place."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from meant.data.examples import Example
from meant.errors import MeantError, raise_problems

Row = TypeVar("Row")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MeantError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    # Not splitlines(), which also breaks at characters that may stand inside a JSON string.
    return [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]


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
