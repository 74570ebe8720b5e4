"""Finding the files in a folder that may hold examples."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from meant.data.examples import SPLITS, Example
from meant.formats.corpora import columns
from meant.formats.tools import dialogflow

IF_NAMED = "and is read only if you name it"
# The files that mark a folder as one source, and that source's reader.
_READERS: dict[str, Callable[[Path], Sequence[Example]]] = {
    columns.BIO[0]: columns.read_bio,
    columns.PHONEME_BERT[0]: columns.read_phoneme_bert,
    **dict.fromkeys((dialogflow.AGENT, "intents/*_usersays_*", "*_usersays_*"), dialogflow.read_folder),
}
_INSTALLED = ("node_modules", "__MACOSX", "__pycache__")
_SPLIT = re.compile(rf"(?<![a-z])(?:{'|'.join(SPLITS)})(?![a-z])")


def reader_of(folder: Path) -> Callable[[Path], Sequence[Example]] | None:
    return next((reader for pattern, reader in _READERS.items() if any(folder.glob(pattern))), None)


def splits_of(paths: Sequence[Path]) -> dict[Path, str]:
    """The split that each name stands for, if any is held out. Alone, `blood_test` is an intent's name."""
    found = {path: match for path in paths if (match := _SPLIT.search(path.name.lower().partition(".")[0]))}
    named = {path: (SPLITS[match[0]], _SPLIT.sub("", match.string)) for path, match in found.items()}
    trained = {rest for split, rest in named.values() if split == "train"}
    held_out = {
        path: split
        for path, (split, rest) in named.items()
        if split != "train" and (not rest or trained & {"", rest})
    }
    return dict.fromkeys(paths, "train") | held_out if held_out else {}


def is_rasa_project(folder: Path) -> bool:
    domain = any((folder / name).is_file() for name in ("domain.yml", "domain.yaml"))
    split_domain = (folder / "domain").is_dir() and (folder / "config.yml").is_file()
    return (domain or split_domain) and (folder / "data").is_dir()


def contents(folder: Path) -> list[Path]:
    """A folder's files and folders, but for hidden ones and installed packages."""
    if (folder / "pyvenv.cfg").exists():
        return []
    return sorted(
        p for p in folder.iterdir() if not p.name.startswith((".", "~$")) and p.name not in _INSTALLED
    )
