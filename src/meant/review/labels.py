"""The file of answers. It holds whole examples at every moment, so the process may be killed at any."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from filelock import FileLock, Timeout

from meant.data.examples import Example
from meant.errors import MeantError
from meant.formats import read_examples
from meant.formats.native import jsonl
from meant.text.output import OWNER_ALONE, open_privately, replacing
from meant.text.reading import read_text


class LabelFile:
    """One command owns it, until it is closed or the process ends."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl":
            raise MeantError(f"{path}: the labels are JSONL, so the name must end in .jsonl")
        self.path = path
        with self._opened():  # A file that cannot be written fails before the first answer.
            # The lock is a file of its own, as an undo or an editor puts another in this one's place.
            target = path.resolve()
            self._lock = FileLock(target.with_name(f".{target.name}.lock"), mode=OWNER_ALONE)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                raise MeantError(
                    f"{path}: another `meant review` is writing it; stop that one, or choose another output"
                ) from None
            self.earlier: Sequence[Example] = read_examples(path) if read_text(path).strip() else ()

    def close(self) -> None:
        self._lock.release()

    def append(self, examples: Sequence[Example]) -> None:
        """Return once they are on the disk."""
        with self._opened() as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - 1))
            rest = b"\n" * (file.readall() not in (b"", b"\n")) + b"".join(self._lines(examples))
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)
                raise

    def remove(self, examples: Sequence[Example]) -> None:
        """Take out just these lines, wherever they now stand."""
        with self._opened() as file:
            file.seek(0)
            lines = file.readall().splitlines(keepends=True)
        for line in self._lines(examples):
            if line not in lines:
                raise MeantError(f"{self.path}: its line has been changed by something else; undo it there")
            lines.remove(line)
        with replacing(self.path) as new:
            new.writelines(lines)

    def _lines(self, examples: Sequence[Example]) -> list[bytes]:
        return [jsonl.to_line(example, self.path.parent).encode() for example in examples]

    @contextmanager
    def _opened(self) -> Iterator[FileIO]:
        """Anew for each answer, since another file may have been put in its place."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileIO(self.path, "a+", opener=open_privately) as file:
                yield file
        except OSError as error:
            raise MeantError(f"{self.path}: cannot be written: {error.strerror}") from None
