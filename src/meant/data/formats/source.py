"""What every reader does: get a file's lines, and report each bad row with its place."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from meant.data.examples import Example
from meant.errors import MeantError, excerpt, raise_problems

Row = TypeVar("Row")
Line = tuple[int, str]

MAX_UNPACKED_BYTES = 200_000_000


def decode(name: object, content: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MeantError(f"{name}:{line}: not UTF-8 text; save the file as UTF-8") from None


def read_text(path: Path) -> str:
    try:
        return decode(path, path.read_bytes())
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror}") from None


@contextmanager
def opened_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise MeantError(f"{path}: unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes")
            yield archive
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise MeantError(f"{path}: is damaged, locked or not what its name says ({error})") from None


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
    path: Path | str, rows: Iterable[tuple[int, Row]], convert: Callable[[Row], dict[str, Any]]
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
