"""`serve --log`: each request with its result, as a line of JSON."""

import json
import logging
import os
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from meant.errors import MeantError
from meant.text.json_text import MAX_LINE_BYTES
from meant.text.output import OWNER_ALONE, open_privately

logger = logging.getLogger(__name__)


class RequestLog:
    """The file is opened for each line, so it may be renamed, emptied or removed at any time."""

    def __init__(self, path: Path) -> None:
        self._path, self._failing = path.absolute(), False
        try:
            if _holds_something_else(path):
                raise MeantError(f"{path}: is not a request log, so it is kept; choose another file")
            self._write(b"")
        except OSError as error:
            raise MeantError(f"{path}: cannot write the log: {error.strerror}") from None

    def append(self, content: Mapping[str, Any]) -> None:
        """A failure costs the line and never the answer. It is reported once, until a line is written."""
        entry = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), **content}
        try:
            self._write(f"{_strict_json(entry)}\n".encode())
            self._failing = False
        except (OSError, RecursionError) as error:
            was_failing, self._failing = self._failing, True
            if not was_failing:
                with suppress(OSError):  # Standard error may be on the same full disk.
                    logger.warning(f"{self._path}: cannot be written, so requests are not logged: {error}")

    def _write(self, line: bytes) -> None:
        with open(self._path, "ab", buffering=0, opener=_open_at_once) as file:
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX)
            before = os.fstat(file.fileno())
            is_file = stat.S_ISREG(before.st_mode)
            if is_file and before.st_mode & 0o077:
                self._path.chmod(OWNER_ALONE)
            try:
                while line:
                    line = line[os.write(file.fileno(), line) :]
            except OSError:
                if is_file:  # Half a line would spoil the next one too.
                    file.truncate(before.st_size)
                raise


def _holds_something_else(path: Path) -> bool:
    """A log may begin with half a line, if it was emptied or cut while it was written to."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        first = file.readline(MAX_LINE_BYTES), file.readline(MAX_LINE_BYTES)
    return bool(b"".join(first).strip()) and not any(line.startswith(b'{"time": "') for line in first)


def _open_at_once(path: str, flags: int) -> int:
    """It does not wait for the reader of a pipe."""
    return open_privately(path, flags | getattr(os, "O_NONBLOCK", 0))


def _strict_json(entry: dict[str, Any]) -> str:
    """A recogniser's reply may hold NaN, which JSON lacks. It becomes `null`."""
    try:
        return json.dumps(entry, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(entry), parse_constant=lambda _: None))
