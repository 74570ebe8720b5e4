"""What every reader does: get a file's lines, and report each bad row with its place."""

import logging
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from meant.data.examples import Example
from meant.errors import MeantError, excerpt, raise_problems

logger = logging.getLogger(__name__)

Row = TypeVar("Row")
Line = tuple[int, str]

MAX_UNPACKED_BYTES = 200_000_000
_MAX_PLACES = 10


class Notes:
    """What a reader passes over or reinterprets. On leaving, each cause is one warning with its places."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, place: object, cause: str) -> None:
        self._places.setdefault(cause, {})[str(place)] = None

    def __enter__(self) -> "Notes":
        return self

    def __exit__(self, *_: object) -> None:
        for cause, (first, *others) in self._places.items():
            shown = [place.removeprefix(first.rpartition(":")[0] + ":") for place in others[:_MAX_PLACES]]
            if len(others) > len(shown):
                shown.append(f"and {len(others) - len(shown):,} more")
            logger.warning(f"{first}: {cause}" + (f" (also at {', '.join(shown)})" if shown else ""))


@contextmanager
def opened_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise MeantError(f"{path}: unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes")
            yield archive
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as error:
        raise MeantError(f"{path}: is damaged, locked or not what its name says ({error})") from None


def numbered_lines(text: str) -> list[Line]:
    """The lines that are not blank, with their numbers."""
    # Not splitlines(), which also breaks at characters that may stand inside a JSON string.
    lines = text.replace("\n\ufeff", "\n").split("\n")  # Files that were joined keep their byte order marks.
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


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


def choose_partition(
    path: Path, examples: list[Example], partitions: Sequence[str], chosen: str | None
) -> list[Example]:
    """Of a file that holds training and test rows, those that `FILE#chosen` names."""
    known = ", ".join(sorted(set(partitions)))
    if chosen is None:
        if len(set(partitions)) > 1:
            logger.warning(f"{path}: the partitions {known} are all read; {path}#train reads one")
        return examples
    if chosen not in partitions:
        raise MeantError(f"{path}: has no partition {chosen!r}; it has {known}")
    return [example for example, its in zip(examples, partitions, strict=True) if its == chosen]
