"""Reading examples from files and folders. The format is told from names and keys."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from meant.data.examples import Dataset, Example
from meant.errors import MeantError, excerpt
from meant.formats import detect, folders, foreign
from meant.formats.corpora import proslu, slurp
from meant.formats.detect import Format, Found
from meant.formats.native import jsonl, sheets, sidecar
from meant.formats.native.labels import tidy_labels
from meant.formats.tools import alexa, clu, dialogflow, luis, rasa, rasa_files, snips
from meant.formats.trees import Node, json_tree

logger = logging.getLogger(__name__)

_IF_NAMED = "and is read only if you name it"


def read_examples(*paths: str | os.PathLike[str]) -> Dataset:
    """Read files or folders into one `Dataset`. The error names every bad row in any of them."""
    reading = _Reading()
    for path in map(Path, paths):
        reading.add(path)
    if reading.problems:
        raise MeantError("\n".join(reading.problems))
    if len(languages := {part.language.partition("-")[0] for part in reading.parts if part.language}) > 1:
        logger.warning(f"the data is in the languages {', '.join(sorted(languages))}; values are read in one")
    whole = Dataset.join([*reading.parts, reading.snips.dataset()])
    if paths and not whole:
        raise MeantError(f"{', '.join(map(str, paths))}: holds no examples")
    return tidy_labels(reading.rasa.complete(whole))


class _Reading:
    def __init__(self) -> None:
        self.parts: list[Dataset] = []
        self.problems: list[str] = []
        self.rasa, self.snips = rasa.Project(), snips.YamlFiles()

    def add(self, path: Path) -> None:
        """What the user names must be data."""
        before = len(self.parts), len(self.problems)
        try:
            if not path.is_dir():
                self._add_file(path)
                return
            self._add_folder(path)
            if before == (len(self.parts), len(self.problems)):
                raise MeantError(f"{path}: holds no examples")
        except OSError as error:
            self.problems.append(f"{path}: {error.strerror}")
        except MeantError as error:
            self.problems.append(str(error))

    def _add_file(self, path: Path) -> None:
        partition = None
        if not path.exists() and (mark := path.name.rfind("#")) > 0:
            path, partition = path.with_name(path.name[:mark]), path.name[mark + 1 :].lower()
        found = detect.detect(path)
        if partition is not None and found.format not in (Format.MASSIVE, Format.CLU):
            raise MeantError(
                f"{path}: only MASSIVE's and CLU's files have partitions, so #{partition} names nothing"
            )
        self._read(path, found if found.format else detect.fall_back(path, found.text), partition)

    def _add_found(self, path: Path) -> None:
        """In a folder, other files may stand beside the data. Any that holds examples is read or named."""
        try:
            if path.is_dir() and path.is_symlink():
                logger.warning(f"{path}: is a link to a folder, {_IF_NAMED}")
            elif path.is_dir():
                self._add_folder(path)
            elif detect.may_be_data(path):
                found = detect.in_folder(path)
                if found.format and found.guessed:
                    logger.warning(f"{path}: seems to hold examples, {_IF_NAMED}")
                elif found.format or path.suffix.lower() in detect.YAML:
                    self._read(path, found)
        except (sheets.NoHeader, foreign.NotRead) as error:
            logger.warning(f"{error}, so it is passed over" if isinstance(error, sheets.NoHeader) else error)
        except OSError as error:
            self.problems.append(f"{path}: {error.strerror}")
        except MeantError as error:
            self.problems.append(str(error))

    def _add_folder(self, folder: Path) -> None:
        if reader := folders.reader_of(folder):
            self._keep(folder, reader(folder))
            for path in folders.contents(folder) if reader is not dialogflow.read_folder else ():
                _name_unread(path)
            return
        if in_project := folders.is_rasa_project(folder):
            logger.warning(
                f"{folder}: of a Rasa project only `data` and the config are read, and not the domain"
            )
        for path in folders.contents(folder):
            if in_project and path.name not in ("data", "config.yml", "config.yaml"):
                _name_unread(path)
            else:
                self._add_found(path)

    def _keep(self, path: Path, examples: Sequence[Example]) -> None:
        if not examples:
            raise MeantError(f"{path}: holds no examples")
        self.parts.append(Dataset(examples))

    def _read(self, path: Path, found: Found, partition: str | None = None) -> None:
        text = found.text
        # A project's files may hold no more than lists or settings.
        match found.format:
            case Format.RASA_YAML:
                self.parts.append(Dataset(self.rasa.read(path, rasa_files.read_yaml, text)))
            case Format.RASA_MARKDOWN:
                self.parts.append(Dataset(self.rasa.read(path, rasa_files.read_markdown, text)))
            case Format.RASA_JSON:
                self.parts.append(Dataset(self.rasa.read(path, rasa_files.read_json, _tree(path, text))))
            case Format.RASA_CONFIG:
                self.rasa.read_config(path, text)
            case Format.SNIPS_YAML:
                self.snips.read(path, text)
                self.parts.append(Dataset())
            case None:
                logger.warning(
                    f"{path}: has neither Rasa's `nlu:` nor Snips's `type: intent`; it is passed over"
                )
            case _:
                self._keep(path, _read_whole(path, found, partition))


def _read_whole(path: Path, found: Found, partition: str | None) -> Sequence[Example]:
    """The formats in which one file stands by itself."""
    text = found.text
    match found.format:
        case Format.SHEET:
            return sheets.read(path)
        case Format.DIALOGFLOW:
            return dialogflow.read_zip(path)
        case Format.SNIPS_JSON:
            return snips.read_json(path, _tree(path, text))
        case Format.LUIS:
            return luis.read(path, _tree(path, text))
        case Format.CLU:
            return clu.read(path, _tree(path, text), partition)
        case Format.ALEXA:
            return alexa.read(path, _tree(path, text))
        case Format.SLURP:
            return slurp.read_slurp(path, jsonl.rows_of(path, text))
        case Format.MASSIVE:
            return slurp.read_massive(path, jsonl.rows_of(path, text), partition)
        case Format.PROSLU:
            return proslu.read(path, text)
    examples = Dataset(jsonl.read(path, jsonl.rows_of(path, text)))
    return examples + sidecar.read(sidecar.beside(path)) if sidecar.beside(path).exists() else examples


def _tree(path: Path, text: str) -> Node:
    if not isinstance(tree := json_tree(path, text), Node):
        raise MeantError(f"{path}: expected one JSON object, not {excerpt(tree)}")
    return tree


def _name_unread(path: Path) -> None:
    """Warn of examples where a project's own tool would not train on them, as in a Rasa project's tests."""
    with suppress(MeantError, OSError):
        if path.is_dir() and not path.is_symlink() and not folders.reader_of(path):
            for inner in folders.contents(path):
                _name_unread(inner)
        elif folders.reader_of(path) or (detect.may_be_data(path) and detect.holds_examples(path)):
            logger.warning(f"{path}: seems to hold examples, {_IF_NAMED}")
