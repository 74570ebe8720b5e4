"""The model folder: what is in it, and how it is replaced without harm."""

import json
import os
import re
import shutil
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from meant.errors import MeantError
from meant.text.output import keep_access

T = TypeVar("T")
Stamp = tuple[tuple[int, ...], ...]

FORMAT_VERSION = 3

MANIFEST = "meant.json"
ENCODER = "encoder.onnx"
CLASSIFIER = "classifier.onnx"
PARTS = {
    "featuriser": ("tokenizer.json",),
    "graphs": (ENCODER, CLASSIFIER),
    "decoder": ("crf.npz",),
    "ngrams": ("ngrams.npz",),
    "scope": ("scope.npz",),
    "selector": ("selector.json",),
    "answers": ("answers.npz",),
    "wording": ("wording.json",),
    "usage": ("usage.json",),
    "lists": ("lists.json",),
    "lexicon": ("sounds.txt.gz",),
    "words": ("words.json",),
    "sentences": ("sentences.npy",),
}
"""The files of each part of a `Model`."""
FILES = (MANIFEST, *(name for names in PARTS.values() for name in names))
RETIRED_FILES = ("confidence.npz",)
"""What an older folder has besides."""

_MAX_READS = 5
_SECONDS_TO_SETTLE = 0.05


def read_versioned(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        raise MeantError(f"{folder}: no such model folder; `meant train` makes one")
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
    except FileNotFoundError:
        raise MeantError(f"{folder}: not a model folder, as it has no {MANIFEST}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise MeantError(f"{folder / MANIFEST}: cannot be read: {error}") from None
    if not isinstance(content, dict) or type(content.get("format_version")) is not int:
        raise MeantError(f"{folder / MANIFEST}: has no format_version")
    return content


def checksums(folder: Path, names: Sequence[str] = FILES[1:]) -> dict[str, str]:
    """They find damage and mix-ups, not forgery, so a fast one serves."""
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise MeantError(f"{folder}: the model lacks {', '.join(missing)}; copy the whole folder again")
    return {name: f"{zlib.crc32((folder / name).read_bytes()):08x}" for name in names}


def verify(folder: Path, names: Sequence[str], expected: Mapping[str, str]) -> None:
    bad = [name for name, found in checksums(folder, names).items() if found != expected.get(name)]
    if len(bad) == 1:
        raise MeantError(f"{folder / bad[0]}: is damaged or from another model; copy the whole folder again")
    if bad:
        raise MeantError(
            f"{folder}: {', '.join(bad)} do not belong with {MANIFEST}; copy the whole folder again"
        )


def read_part(read: Callable[..., T], *files: Path) -> T:
    try:
        return read(*files)
    except Exception as error:  # tokenizers and ONNX Runtime have no narrower base class.
        names = " or ".join(map(str, files))
        raise MeantError(f"{names}: is damaged; copy or train the model again ({error})") from None


def stamp(*files: Path) -> Stamp:
    """Changes whenever one of the files is written, replaced or removed."""

    def one(file: Path) -> tuple[int, ...]:
        try:
            status = file.stat()
        except OSError:
            return ()
        return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    return tuple(map(one, files))


def files(folder: Path) -> list[Path]:
    return [folder / name for name in (*FILES, *RETIRED_FILES)]


def read_whole(folder: Path, read: Callable[[Path], T]) -> T:
    """Call `read` until the folder has stood still while it ran, so that it never mixes two models."""
    for _ in range(_MAX_READS):
        before = stamp(*files(folder))
        try:
            found = read(folder)
            if stamp(*files(folder)) == before:
                return found
        except (MeantError, OSError) as error:
            time.sleep(_SECONDS_TO_SETTLE)  # A writer may be between two renames.
            if stamp(*files(folder)) != before:
                continue
            if isinstance(error, OSError):
                raise MeantError(f"{error.filename or folder}: {error.strerror}") from None
            raise
    raise MeantError(f"{folder}: keeps changing while it is read; try again when it is written")


def copy_whole(folder: Path, target: Path) -> None:
    """Copy what there is of one model. Loading the copy tells what it lacks."""

    def copy(folder: Path) -> None:
        read_versioned(folder)
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir(parents=True)
        for file in filter(Path.is_file, files(folder)):
            shutil.copyfile(file, target / file.name)

    read_whole(folder, copy)


def check_target(target: Path) -> None:
    """Refuse a place that holds anything but a model, or that cannot be written."""
    place = target.resolve()
    try:
        if place.exists() and not (place.is_dir() and _is_vacant(place)):
            read_versioned(place)
    except MeantError:
        raise MeantError(
            f"{target}: exists and is not a model, so it is kept; choose another output"
        ) from None
    except OSError as error:
        raise MeantError(f"{target}: {error.strerror}") from None
    nearest = next(path for path in (place, *place.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise MeantError(f"{target}: cannot write in {nearest}")


def _is_vacant(target: Path) -> bool:
    """A new volume has `lost+found`, and a run that was killed leaves its draft."""
    return all(entry.name == "lost+found" or _is_draft(entry, target) for entry in target.iterdir())


def _is_draft(entry: Path, target: Path) -> bool:
    return bool(re.fullmatch(rf"\.{re.escape(target.name)}\.new-\w+", entry.name))


@contextmanager
def held(folder: Path) -> Iterator[bool]:
    """Mark a folder as in use, to other runs and to systemd-tmpfiles. Gives false if another holds it."""
    free = True
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            try:
                stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:  # Not every file system has locks.
                free = not isinstance(error, BlockingIOError)
        yield free


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give an empty folder, whose files take the place of the model at `target` if the block succeeds."""
    target, mark = target.resolve(), uuid.uuid4().hex[:8]
    try:
        _remove_drafts(target)
        draft = _new_draft(target, f".{target.name}.new-{mark}")
        with held(draft):
            try:
                yield draft
            except BaseException:
                shutil.rmtree(draft, ignore_errors=True)
                raise
            try:
                check_target(target)
                _keep_modes(target, draft)
                _put_in_place(draft, target, draft.with_name(f".{target.name}.old-{mark}"))
            except (MeantError, OSError) as error:
                with suppress(OSError):
                    draft = draft.rename(draft.with_name(f"{target.name}.kept-{mark}"))
                cause = error if isinstance(error, MeantError) else f"{target}: {error.strerror}"
                raise MeantError(f"{cause}. The new model is whole, at {draft}") from None
    except OSError as error:
        raise MeantError(f"{target}: cannot write the model: {error}") from None


def _remove_drafts(target: Path) -> None:
    """Those of runs that were killed."""
    for entry in (*target.parent.glob(".*"), *target.glob(".*")):
        if _is_draft(entry, target):
            with held(entry) as free:
                if free:
                    shutil.rmtree(entry, ignore_errors=True)


def _new_draft(target: Path, name: str) -> Path:
    """Beside the target, or inside one that is a mount point. Only a rename tells a bind mount."""
    draft = target / name if target.is_dir() else target.with_name(name)
    draft.mkdir(parents=True)
    if target.is_dir():
        keep_access(target, draft)
    with suppress(OSError):
        draft = draft.rename(target.with_name(name))
    return draft


def _keep_modes(target: Path, draft: Path) -> None:
    """A file that the old model lacks is no more open than its manifest."""
    for file in filter(Path.exists, files(draft)):
        if old := next(filter(Path.exists, (target / file.name, target / MANIFEST)), None):
            keep_access(old, file)


def _put_in_place(draft: Path, target: Path, old: Path) -> None:
    if not target.exists():
        draft.rename(target)
        return
    try:
        _rename_all([(target, old), (draft, target)])
    except OSError:  # The folder itself cannot move. It has no manifest until all the other files are new.
        old.mkdir()
        out = [(file, old / file.name) for file in files(target) if file.exists()]
        new = sorted(draft.iterdir(), key=lambda file: file.name == MANIFEST)
        try:
            _rename_all([*out, *((file, target / file.name) for file in new)])
        except OSError:
            old.rmdir()
            raise
    with suppress(OSError):  # The model is in place, and what cannot be moved is left.
        for entry in old.iterdir():  # What the user keeps in a model's folder stays there.
            if entry.name not in (*FILES, *RETIRED_FILES):
                entry.rename(target / entry.name)
        shutil.rmtree(old)
        draft.rmdir()


def _rename_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """All of them, or none."""
    with ExitStack() as undo:
        for source, destination in moves:
            source.rename(destination)
            undo.callback(destination.rename, source)
        undo.pop_all()
