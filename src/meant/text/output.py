"""The one way to write an output. Most hold what callers said, so a new file is private to its owner."""

import os
import stat
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from meant.errors import MeantError

OWNER_ALONE = 0o600


class Output:
    """A file that a command will write. It is checked when made, so make it before the long work.

    A file that is there already is kept, unless it is empty, `replaces` says that nothing in it would be
    missed, or `force` is given. One of the `inputs` is always kept.
    """

    def __init__(
        self,
        path: Path,
        *,
        force: bool = False,
        replaces: Callable[[bytes], bool] = lambda content: False,
        inputs: Iterable[Path | str | None] = (),
    ) -> None:
        self.path, self._force, self._replaces = path, force, replaces
        self._inputs = {Path(name) for name in set(inputs) if name}
        self._check()

    def write(self, text: str) -> None:
        self._check()  # The work took time, and the file may have come since.
        with replacing(self.path) as file:
            file.write(text.encode(errors="backslashreplace"))

    def _check(self) -> None:
        path = self.path
        with _explained(path):
            if path.is_dir():
                raise MeantError(f"{path}: is a folder")
            if path.is_file() and any(source.exists() and path.samefile(source) for source in self._inputs):
                raise MeantError(f"{path}: is one of the inputs, so it is kept; choose another output")
            if not self._force and path.is_file() and (old := path.read_bytes()) and not self._replaces(old):
                raise MeantError(
                    f"{path}: holds something that would be lost, so it is kept; "
                    "choose another output, or replace it with --force"
                )
            nearest = path if path.exists() else next(p for p in _target(path).parents if p.exists())
            if nearest != path and not nearest.is_dir():
                raise MeantError(f"{path}: cannot be written: {nearest} is not a folder")
            if not os.access(nearest, os.W_OK):
                raise MeantError(f"{path}: cannot be written: Permission denied")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file anew, with its mode, owner and links as they were.

    An interrupted write leaves the old file whole, wherever another file can stand in for it.
    """
    with _explained(path):
        target = _target(path)
        old = path.stat() if path.exists() or target.is_symlink() else None
        if old and not _can_stand_in(target, old):
            with path.open("wb") as file:
                yield file
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        new = target.with_name(f".{uuid.uuid4().hex[:8]}.new")
        try:
            with open(new, "xb", opener=open_privately) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if old:
                keep_access(path, new)
            new.replace(target)
        finally:
            new.unlink(missing_ok=True)


def keep_access(old: Path, new: Path) -> None:
    status = old.stat()
    with suppress(OSError, AttributeError):  # Only root may give a file away, and Windows has no chown.
        os.chown(new, status.st_uid, status.st_gid)
    new.chmod(stat.S_IMODE(status.st_mode))


def open_privately(path: str, flags: int) -> int:
    """An `opener` for `open`, for a file that is appended to."""
    return os.open(path, flags, OWNER_ALONE)


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises no OSError for a loop of links.


def _can_stand_in(target: Path, old: os.stat_result) -> bool:
    """Not for a device, a pipe, a file of two names or one mounted alone, nor an owner that we can't give."""
    return (
        stat.S_ISREG(old.st_mode)
        and old.st_nlink == 1
        and old.st_dev == target.parent.stat().st_dev
        and os.access(target.parent, os.W_OK)
        and (
            not hasattr(os, "chown")
            or os.geteuid() == 0
            or (old.st_uid == os.geteuid() and old.st_gid in (os.getegid(), *os.getgroups()))
        )
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MeantError(f"{path}: cannot be written: {error.strerror}") from None
