"""CSV, TSV and Excel sheets with a text column and an intent column."""

import csv
import io
import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from meant.data.examples import Example
from meant.data.formats.markup import unmark
from meant.data.formats.source import build_examples, opened_zip, read_text
from meant.errors import MeantError, excerpt

logger = logging.getLogger(__name__)

Row = tuple[int, Sequence[Any]]

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_TITLES = {
    "text": ("text", "utterance", "sentence", "example", "phrase", "query"),
    "intent": ("intent", "label", "category"),
}
_HEADER_WITHIN = 50
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 256


class NoHeader(MeantError):
    def __init__(self, source: object) -> None:
        super().__init__(
            f"{source}: none of the first {_HEADER_WITHIN} rows has the titles `text` and `intent`"
        )


def _title(cell: Any) -> str:
    return "" if cell is None else str(cell).strip().casefold()


def _header(rows: Iterable[Row]) -> Row | None:
    for line, cells in islice(rows, _HEADER_WITHIN):
        titles = set(map(_title, cells))
        if all(titles.intersection(names) for names in _TITLES.values()):
            return line, cells
    return None


def read(path: Path) -> list[Example]:
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _read_excel(path)
    text = read_text(path)
    for separator in ",;\t|":
        if header := _header(_records(path, text, separator, strict=False)):
            start = header[0] - 1  # A title above the header need not be valid CSV.
            body = "\n" * start + text.split("\n", start)[-1]
            return _examples(path, header, _records(path, body, separator, strict=True), separator)
    raise NoHeader(path)


def _records(path: Path, text: str, separator: str, strict: bool) -> Iterator[Row]:
    """Each record, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise MeantError(
                f"{path}:{line}: {error}; a cell that starts with a quote must end with one, "
                "and have those inside it doubled"
            ) from None


def _read_excel(path: Path) -> list[Example]:
    import openpyxl

    with opened_zip(path):  # This checks its size.
        pass
    tables = {}
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state a wrong size.
                rows = enumerate(islice(sheet.iter_rows(values_only=True), _MOST_ROWS), 1)
                tables[sheet.title] = [(line, row[:_MOST_COLUMNS]) for line, row in rows if row]
    except Exception as error:  # A damaged workbook raises whatever its XML leads to.
        raise MeantError(f"{path}: not a readable Excel workbook ({error})") from None

    headers = {title: header for title, rows in tables.items() if (header := _header(rows))}
    if not headers:
        raise NoHeader(path)
    if others := [title for title, rows in tables.items() if rows and title not in headers]:
        logger.warning(
            f"{path}: these sheets lack `text` and `intent`, and are passed over: {', '.join(others)}"
        )
    return [
        example
        for title, header in headers.items()
        for example in _examples(f"{path}[{title}]" if len(tables) > 1 else path, header, tables[title], None)
    ]


def _column(place: str, titles: Sequence[str], key: str) -> int:
    found = [i for i, title in enumerate(titles) if title == key]
    found = found or [i for i, title in enumerate(titles) if title in _TITLES[key]]
    if len(found) > 1:
        raise MeantError(f"{place}: {len(found)} columns could be the {key}; give only one the title `{key}`")
    return found[0]


def _examples(source: Path | str, header: Row, rows: Iterable[Row], separator: str | None) -> list[Example]:
    first, titles = header[0], [_title(cell) for cell in header[1]]
    columns = {key: _column(f"{source}:{first}", titles, key) for key in _TITLES}
    if others := [title for i, title in enumerate(titles) if title and i not in columns.values()]:
        logger.warning(f"{source}:{first}: these columns are passed over: {', '.join(others)}")
    width = max(i for i, title in enumerate(titles) if title) + 1

    def cell(cells: Sequence[Any], key: str) -> str:
        value = cells[columns[key]] if columns[key] < len(cells) else None
        if not _title(value):
            raise MeantError(f"{key}: is blank")
        if not isinstance(value, str | int | float):
            raise MeantError(
                f"{key}: the cell holds the date or time {value}; format it as text, and retype it"
            )
        if "\n" in (text := str(value).strip()) and separator and separator in text.partition("\n")[0]:
            raise MeantError(f"{key}: {excerpt(text)} runs over several rows; is a quote left open?")
        return text

    def convert(row: Row) -> dict[str, Any]:
        line, cells = row
        if separator and any(map(_title, cells[width:])):
            raise MeantError(f"has more cells than the header; put text with {separator!r} in double quotes")
        fields, intent = unmark(cell(cells, "text"), f"{source}:{line}"), cell(cells, "intent")
        return {**fields, "intent": None if intent.lower() == "null" else intent}

    body = (
        (line, (line, cells))
        for line, cells in rows
        if line > first and any(map(_title, cells)) and list(map(_title, cells))[:width] != titles[:width]
    )
    return build_examples(source, body, convert)
