"""A JSON file of lists: slot names to their entries."""

from pathlib import Path

from meant.errors import MeantError
from meant.text.json_text import parse_object
from meant.text.reading import read_text
from meant.values.entries import Lists, check_lists


def read_lists(path: Path) -> Lists:
    text = read_text(path)
    try:
        return check_lists(parse_object(text))
    except MeantError as error:
        raise MeantError(f"{path}: {error}") from None
