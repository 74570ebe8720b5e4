"""Reading examples from files and folders. The format is told from names and keys."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from meant.data.examples import Dataset, Example, split_named
from meant.errors import MeantError
from meant.formats import detect, folders, foreign
from meant.formats.corpora import proslu, slurp
from meant.formats.detect import Format, Found
from meant.formats.folders import IF_NAMED
from meant.formats.native import jsonl, sheets
from meant.formats.native.labels import tidy_labels
from meant.formats.tools import alexa, clu, dialogflow, luis, rasa, rasa_files, snips

logger = logging.getLogger(__name__)

# The formats in which one file stands by itself.
_READERS: dict[Format, Callable[[Path, str], Sequence[Example]]] = {
    Format.JSONL: jsonl.read,
    Format.SHEET: lambda path, _: sheets.read(path),
    Format.DIALOGFLOW: lambda path, _: dialogflow.read_zip(path),
    Format.SNIPS_JSON: snips.read_json,
    Format.LUIS: luis.read,
    Format.CLU: clu.read,
    Format.ALEXA: alexa.read,
    Format.SLURP: slurp.read_slurp,
    Format.MASSIVE: slurp.read_massive,
    Format.PROSLU: proslu.read,
}
_RASA_READERS = {
    Format.RASA_YAML: rasa_files.read_yaml,
    Format.RASA_MARKDOWN: rasa_files.read_markdown,
    Format.RASA_JSON: rasa_files.read_json,
}


def read_examples(*paths: str | os.PathLike[str]) -> Dataset:
    """Read files or folders into one `Dataset`. The error names every bad row in any of them."""
    reading = _Reading()
    for path in map(Path, paths):
        reading.attempt(reading.add, path)
    if reading.problems:
        raise MeantError("\n".join(reading.problems))
    if len(languages := {part.language.partition("-")[0] for part in reading.parts if part.language}) > 1:
        logger.warning(f"the data is in the languages {', '.join(sorted(languages))}; values are read in one")
    whole = Dataset.join([*reading.parts, reading.snips.dataset()])
    if paths and not whole:
        raise MeantError(f"{', '.join(map(str, paths))}: holds no examples")
    return tidy_labels(_with_splits(reading.rasa.complete(whole), reading.splits))


def _one_split(path: Path, split: str) -> Dataset:
    """What `PATH#split` names, which is then put to any use."""
    data = read_examples(path)
    if split not in (found := {example.split for example in data if example.split}):
        raise MeantError(f"{path}: has no split {split!r}, but {', '.join(sorted(found)) or 'is all one'}")
    return data.holding(replace(example, split=None) for example in data if example.split == split)


def _with_splits(data: Dataset, named: dict[Path, str]) -> Dataset:
    """A row with no split has that of its file or folder, or else is for training if other rows have one."""
    splits = {example.file: "train" for example in data if example.split}
    for file in {example.file or "" for example in data} if named else ():
        path = Path(file.rpartition("[")[0] if file.endswith("]") else file)  # A workbook's sheet
        if split := next(filter(None, map(named.get, (path, *path.parents))), None):
            splits[file] = split
    return data.holding(
        e if e.split or e.file not in splits else replace(e, split=splits[e.file]) for e in data
    )


class _Reading:
    def __init__(self) -> None:
        self.parts: list[Dataset] = []
        self.problems: list[str] = []
        self.splits: dict[Path, str] = {}
        self.rasa, self.snips = rasa.Project(), snips.YamlFiles()

    def attempt(self, add: Callable[[Path], None], path: Path) -> None:
        try:
            add(path)
        except OSError as error:
            self.problems.append(f"{path}: {error.strerror}")
        except MeantError as error:
            self.problems.append(str(error))

    def add(self, path: Path) -> None:
        """What the user names must be data."""
        before, (name, _, split) = (len(self.parts), len(self.problems)), path.name.rpartition("#")
        if name and not path.exists():
            self.parts.append(_one_split(path.with_name(name), split_named(split)))
        elif path.is_dir():
            self._add_folder(path)
            if before == (len(self.parts), len(self.problems)):
                raise MeantError(f"{path}: holds no examples")
        else:
            found = detect.detect(path)
            self._read(path, found if found.format else detect.fall_back(path, found.text))

    def _add_found(self, path: Path) -> None:
        """In a folder, other files may stand beside the data. Any that holds examples is read or named."""
        try:
            if path.is_dir() and path.is_symlink():
                logger.warning(f"{path}: is a link to a folder, {IF_NAMED}")
            elif path.is_dir():
                self._add_folder(path)
            elif detect.may_be_data(path):
                found = detect.in_folder(path)
                if found.format and found.guessed:
                    logger.warning(f"{path}: seems to hold examples, {IF_NAMED}")
                elif found.format or path.suffix.lower() in detect.YAML:
                    self._read(path, found)
        except (sheets.NoHeader, foreign.NotRead) as error:
            logger.warning(f"{error}, so it is passed over" if isinstance(error, sheets.NoHeader) else error)

    def _add_folder(self, folder: Path) -> None:
        paths = folders.contents(folder)
        if reader := folders.reader_of(folder):
            self._keep(folder, reader(folder))
            for path in paths if reader is not dialogflow.read_folder else ():
                _name_unread(path)
            return
        if in_project := folders.is_rasa_project(folder):
            logger.warning(
                f"{folder}: of a Rasa project only `data` and the config are read, and not the domain"
            )
        self.splits |= folders.splits_of(paths)
        for path in paths:
            if in_project and path.name not in ("data", "config.yml", "config.yaml"):
                _name_unread(path)
            else:
                self.attempt(self._add_found, path)

    def _keep(self, path: Path, examples: Sequence[Example]) -> None:
        if not examples:
            raise MeantError(f"{path}: holds no examples")
        self.parts.append(Dataset(examples))

    def _read(self, path: Path, found: Found) -> None:
        """A project's files may hold no more than lists or settings."""
        if found.format is None:
            logger.warning(f"{path}: has neither Rasa's `nlu:` nor Snips's `type: intent`; it is passed over")
        elif found.format in _RASA_READERS:
            self.parts.append(Dataset(self.rasa.read(path, _RASA_READERS[found.format], found.text)))
        elif found.format is Format.RASA_CONFIG:
            self.rasa.read_config(path, found.text)
        elif found.format is Format.SNIPS_YAML:
            self.snips.read(path, found.text)
            self.parts.append(Dataset())
        else:
            self._keep(path, _READERS[found.format](path, found.text))


def _name_unread(path: Path) -> None:
    """Warn of examples where a project's own tool would not train on them, as in a Rasa project's tests."""
    with suppress(MeantError, OSError):
        if path.is_dir() and not path.is_symlink() and not folders.reader_of(path):
            for inner in folders.contents(path):
                _name_unread(inner)
        elif folders.reader_of(path) or (detect.may_be_data(path) and detect.holds_examples(path)):
            logger.warning(f"{path}: seems to hold examples, {IF_NAMED}")
