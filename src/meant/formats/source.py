"""What every reader does: get a file's lines, and report each bad row with its place."""

import bz2
import gzip
import io
import logging
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, Self, TypeVar

from meant.data.examples import Example
from meant.errors import MeantError, excerpt, raise_problems

logger = logging.getLogger(__name__)

Row = TypeVar("Row")
Line = tuple[int, str]

MAX_UNPACKED_BYTES = 200_000_000
_MAX_PLACES = 10
_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGE = (EOFError, zlib.error, lzma.LZMAError)


class Place(NamedTuple):
    file: object
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Notes:
    """What a reader finds. On leaving, each cause is one warning with its places, and problems one error."""

    def __init__(self) -> None:
        self.examples: list[Example] = []
        self.problems: list[str] = []
        self._places: dict[str, dict[str, None]] = {}

    def add(self, place: object, cause: str) -> None:
        """Something is passed over or reinterpreted."""
        self._places.setdefault(cause, {})[str(place)] = None

    def keep(self, place: Place, **fields: Any) -> None:
        self.examples.append(Example(**fields, file=str(place.file), line=place.line))

    @contextmanager
    def checking(self, place: object) -> Iterator[None]:
        """Note a `MeantError` as a problem of that place, and go on."""
        try:
            yield
        except MeantError as error:
            self.problems.append(f"{place}: {error}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        for cause, (first, *others) in self._places.items():
            shown = [place.removeprefix(first.rpartition(":")[0] + ":") for place in others[:_MAX_PLACES]]
            if len(others) > len(shown):
                shown.append(f"and {len(others) - len(shown):,} more")
            logger.warning(f"{first}: {cause}" + (f" (also at {', '.join(shown)})" if shown else ""))
        raise_problems([] if raised else self.problems)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """A file that may be compressed, as logs are."""
    try:
        with _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror or error}") from None


def unpacked(path: Path) -> bytes:
    try:
        with opened(path) as stream:
            content = stream.read(MAX_UNPACKED_BYTES + 1)
    except DAMAGE:
        raise MeantError(f"{path}: is cut off or damaged") from None
    if len(content) > MAX_UNPACKED_BYTES:
        raise MeantError(f"{path}: is past the limit of {MAX_UNPACKED_BYTES:,} bytes")
    return content


@contextmanager
def opened_zip(path: Path, content: bytes | None = None) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise MeantError(f"{path}: unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes")
            yield archive
    except OSError as error:
        raise MeantError(f"{path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, *DAMAGE, RuntimeError, ValueError) as error:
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
    with Notes() as notes:
        for line, row in rows:
            with notes.checking(place := Place(path, line)):
                notes.keep(place, **convert(row))
    return notes.examples
