"""Reading examples from files and folders. The format is told from names and keys."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from meant.data.examples import Dataset, Example
from meant.data.formats import columns, dialogflow, jsonl, proslu, rasa, sheets, sidecar, slurp, snips
from meant.data.formats.source import Line, numbered_lines, read_text
from meant.data.json_text import parse_object, parse_row
from meant.errors import MeantError

logger = logging.getLogger(__name__)

_YAML = (".yml", ".yaml")
# The file that marks a folder as one source, and that source's reader.
_FOLDERS: dict[str, Callable[[Path], list[Example] | Dataset]] = {
    columns.BIO[0]: columns.read_bio,
    columns.PHONEME_BERT[0]: columns.read_phoneme_bert,
    dialogflow.AGENT: dialogflow.read_folder,
}


def read_examples(*paths: str | os.PathLike[str]) -> Dataset:
    """Read files or folders into one `Dataset`. The error names every bad row in any of them."""
    reading = _Reading()
    for path in map(Path, paths):
        reading.add(path, named=True)
    if reading.problems:
        raise MeantError("\n".join(reading.problems))
    whole = Dataset.join([*reading.parts, reading.snips.dataset()])
    if paths and not whole:
        raise MeantError(f"{', '.join(map(str, paths))}: holds no examples")
    return Dataset.join([whole, reading.rasa.lists()])


class _Reading:
    def __init__(self) -> None:
        self.parts: list[Dataset] = []
        self.problems: list[str] = []
        self.rasa, self.snips = rasa.Project(), snips.YamlFiles()

    def add(self, path: Path, named: bool = False) -> None:
        """What the user `named` must be data. In a folder, other files may stand beside the data."""
        try:
            if path.is_dir() and not _reader_of(path):
                before = len(self.parts), len(self.problems)
                for source in sorted(_sources(path)):
                    self.add(source)
                if before == (len(self.parts), len(self.problems)):
                    raise MeantError(f"{path}: holds no examples")
            elif path.suffix.lower() in _YAML:
                self._add_yaml(path)
            elif found := (_reader_of(path) or _read_file)(path):
                self.parts.append(Dataset(found))
            else:
                raise MeantError(f"{path}: holds no examples")
        except OSError as error:
            self.problems.append(f"{path}: {error.strerror}")
        except MeantError as error:
            if isinstance(error, sheets.NoHeader) and not named:
                logger.warning(f"{error}, so it is passed over")
            else:
                self.problems.append(str(error))

    def _add_yaml(self, path: Path) -> None:
        text = read_text(path)
        if rasa.is_rasa(text):
            self.parts.append(Dataset(self.rasa.read(path, text)))
        elif snips.is_yaml(text):
            self.snips.read(path, text)
            self.parts.append(Dataset())
        else:
            logger.warning(f"{path}: has neither Rasa's `nlu:` nor Snips's `type: intent`; it is passed over")


def _reader_of(folder: Path) -> Callable[[Path], list[Example] | Dataset] | None:
    return next((reader for name, reader in _FOLDERS.items() if (folder / name).exists()), None)


def _sources(folder: Path) -> Iterator[Path]:
    """What there is to read in a folder and below it. Other files, such as a licence, are passed over."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if "pyvenv.cfg" in files:  # A virtual environment
            folders.clear()
        elif _reader_of(Path(parent)):
            yield Path(parent)
        elif "data" in folders and ("domain.yml" in files or ("domain" in folders and "config.yml" in files)):
            logger.warning(f"{parent}: of a Rasa project only `data` is read, and not the domain or config")
            folders[:] = ["data"]
        else:
            paths = (Path(parent, name) for name in files if not name.startswith((".", "~$")))
            yield from filter(_is_source, paths)


def _is_source(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".json":
        text = read_text(path)
        return _is_proslu(text) or snips.is_json(text)
    if suffix == ".zip":
        return dialogflow.is_export(path)
    return suffix in (".jsonl", *_YAML, *sheets.SUFFIXES)


def _is_proslu(text: str) -> bool:
    return all(key in text for key in ('"UP"', '"CA"', '"slot"'))


def _read_file(path: Path) -> list[Example] | Dataset:
    suffix, partition = path.suffix.lower(), None
    if suffix in sheets.SUFFIXES:
        return sheets.read(path)
    if suffix in (".xls", ".ods", ".numbers"):
        raise MeantError(f"{path}: save this sheet as .xlsx or .csv")
    if suffix == ".zip":
        return dialogflow.read_zip(path)
    if not path.exists() and (mark := path.name.rfind("#")) > 0:
        path, partition = path.with_name(path.name[:mark]), path.name[mark + 1 :].lower()
    text = read_text(path)
    lines = numbered_lines(text)
    keys = _first_keys(lines)
    if slurp.MASSIVE_KEY in keys:
        return slurp.read_massive(path, lines, partition)
    if partition is not None:
        raise MeantError(f"{path}: only MASSIVE's files have partitions, so #{partition} names nothing")
    if slurp.SLURP_KEY in keys:
        return slurp.read_slurp(path, lines)
    if suffix == ".json" and not {"text", "intent"} <= keys:
        if snips.is_json(text):
            return snips.read_json(path, text)
        if _is_proslu(text):
            try:
                content = parse_object(text)
            except MeantError as error:
                raise MeantError(f"{path}: {error}") from None
            return proslu.read(path, content)
    if suffix == ".txt" and not keys:
        return sheets.read(path)
    examples = Dataset(jsonl.read(path, lines))
    return examples + sidecar.read(sidecar.beside(path)) if sidecar.beside(path).exists() else examples


def _first_keys(lines: list[Line]) -> set[str]:
    for _, line in lines[:10]:
        with suppress(MeantError):  # The reader that is chosen reports it.
            return set(parse_row(line))
    return set()
