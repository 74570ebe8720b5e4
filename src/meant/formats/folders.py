"""Finding the files in a folder that may hold examples."""

from collections.abc import Callable
from pathlib import Path

from meant.data.examples import Dataset, Example
from meant.formats.corpora import columns
from meant.formats.tools import dialogflow

# The file that marks a folder as one source, and that source's reader.
_READERS: dict[str, Callable[[Path], list[Example] | Dataset]] = {
    columns.BIO[0]: columns.read_bio,
    columns.PHONEME_BERT[0]: columns.read_phoneme_bert,
    dialogflow.AGENT: dialogflow.read_folder,
}
_INSTALLED = ("node_modules", "__MACOSX", "__pycache__")


def reader_of(folder: Path) -> Callable[[Path], list[Example] | Dataset] | None:
    return next((reader for name, reader in _READERS.items() if (folder / name).exists()), None)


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
