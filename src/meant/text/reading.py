"""From bytes and files to text, in strict UTF-8."""

import io
from pathlib import Path

from meant.errors import MeantError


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
