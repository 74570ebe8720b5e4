"""Reading examples from files and folders. The format is told from names and keys."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from meant.data.examples import Dataset, Example
from meant.data.formats import columns, jsonl, proslu, slurp
from meant.data.formats.source import Line, numbered_lines, read_text
from meant.data.json_text import parse_object, parse_row
from meant.errors import MeantError


def read_examples(*paths: str | os.PathLike[str]) -> Dataset:
    """Read files or folders into one `Dataset`. The error names every bad row in any of them."""
    return Dataset(_read_all([Path(path) for path in paths]))


def _read_all(paths: list[Path]) -> list[Example]:
    examples, problems = [], []
    for path in paths:
        try:
            found = _read_folder(path) if path.is_dir() else _read_file(path)
            if not found:
                raise MeantError(f"{path}: holds no examples")
            examples += found
        except MeantError as error:
            problems.append(str(error))
    if problems:
        raise MeantError("\n".join(problems))
    return examples


def _is_corpus(folder: Path) -> bool:
    return any((folder / names[0]).exists() for names in (columns.BIO, columns.PHONEME_BERT))


def _sources(folder: Path) -> Iterator[Path]:
    """What there is to read in a folder and below it. Other files, such as a licence, are passed over."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if _is_corpus(Path(parent)):
            yield Path(parent)
            continue
        for path in (Path(parent, name) for name in files if not name.startswith(".")):
            if path.suffix.lower() == ".jsonl" or (
                path.suffix.lower() == ".json" and _is_proslu(read_text(path))
            ):
                yield path


def _read_folder(folder: Path) -> list[Example]:
    if (folder / columns.BIO[0]).exists():
        return columns.read_bio(folder)
    if (folder / columns.PHONEME_BERT[0]).exists():
        return columns.read_phoneme_bert(folder)
    return _read_all(sorted(_sources(folder)))


def _is_proslu(text: str) -> bool:
    return all(key in text for key in ('"UP"', '"CA"', '"slot"'))


def _read_file(path: Path) -> list[Example]:
    partition = None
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
    if path.suffix.lower() == ".json" and "text" not in keys and _is_proslu(text):
        try:
            content = parse_object(text)
        except MeantError as error:
            raise MeantError(f"{path}: {error}") from None
        return proslu.read(path, content)
    return jsonl.read(path, lines)


def _first_keys(lines: list[Line]) -> set[str]:
    for _, line in lines[:10]:
        with suppress(MeantError):  # The reader that is chosen reports it.
            return set(parse_row(line))
    return set()
