"""The file of answers. It holds whole examples at every moment, so the process may be killed at any."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from meant.data.examples import Example
from meant.errors import MeantError
from meant.formats import read_examples
from meant.formats.native import jsonl
from meant.text.reading import read_text

_OWNER_ALONE = 0o600  # As the log is: it holds what callers said.


class LabelFile:
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl":
            raise MeantError(f"{path}: the labels are JSONL, so the name must end in .jsonl")
        self.path = path
        self._written: list[bytes] = []
        with self._opened():  # A file that cannot be written fails before the first answer.
            self.earlier: Sequence[Example] = read_examples(path) if read_text(path).strip() else ()

    def append(self, examples: Sequence[Example]) -> None:
        """Return once they are on the disk."""
        lines = "".join(jsonl.to_line(example, self.path.parent) for example in examples).encode()
        with self._opened() as file:
            size = file.seek(0, os.SEEK_END)
            rest = lines if _tail(file, 1) in (b"", b"\n") else b"\n" + lines
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise
        self._written.append(lines)

    def undo(self) -> None:
        """Take back the last `append`."""
        with self._opened() as file:
            if _tail(file, len(lines := self._written[-1])) != lines:
                raise MeantError(f"{self.path}: has been changed by something else; undo it there")
            file.truncate(file.tell() - len(lines))
            os.fsync(file.fileno())
        self._written.pop()

    @contextmanager
    def _opened(self) -> Iterator[FileIO]:
        """Anew for each answer, since an editor may have put another file in its place."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileIO(
                self.path, "a+", opener=lambda name, flags: os.open(name, flags, _OWNER_ALONE)
            ) as file:
                yield file
        except OSError as error:
            raise MeantError(f"{self.path}: cannot be written: {error.strerror}") from None


def _tail(file: FileIO, size: int) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - size))
    return file.readall()
