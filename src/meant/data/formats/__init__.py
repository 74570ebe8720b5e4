"""Reading examples from files and folders. Each format has a module with one `read` function."""

import os
from pathlib import Path

from meant.data.examples import Dataset, Example
from meant.data.formats import jsonl
from meant.errors import MeantError


def read_examples(*paths: str | os.PathLike[str]) -> Dataset:
    """Read files or folders into one `Dataset`. The error names every bad row in any of them."""
    return Dataset(_read_all([Path(path) for path in paths]))


def _read_all(paths: list[Path]) -> list[Example]:
    examples, problems = [], []
    for path in paths:
        try:
            found = _read(path)
            if not found:
                raise MeantError(f"{path}: holds no examples")
            examples += found
        except MeantError as error:
            problems.append(str(error))
    if problems:
        raise MeantError("\n".join(problems))
    return examples


def _read(path: Path) -> list[Example]:
    if path.is_dir():
        return _read_all(sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() == ".jsonl"))
    return jsonl.read(path)
