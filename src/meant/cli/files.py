"""Files that commands write."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from meant.data.examples import Example
from meant.errors import MeantError


def check_output(path: Path, examples: Iterable[Example]) -> None:
    sources = {Path(name) for name in {example.file for example in examples} if name}
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise MeantError(f"{path}: is one of the inputs, so it is kept; choose another output")
    if path.is_dir():
        raise MeantError(f"{path}: is a folder")


def write_file(path: Path, text: str) -> None:
    """An interrupted write leaves the old file whole."""
    new = path.with_name(f".{uuid.uuid4().hex[:8]}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            new.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
            new.replace(path)
        finally:
            new.unlink(missing_ok=True)
    except OSError as error:
        raise MeantError(f"{path}: cannot be written: {error.strerror}") from None
