"""CSV, TSV, Markdown and Excel tables with a text column and an intent column."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from meant.data.examples import Example
from meant.errors import MeantError, excerpt
from meant.formats.markup import unmark
from meant.formats.native import excel
from meant.formats.source import Notes, Place, unpacked
from meant.text.reading import decode

Row = tuple[int, Sequence[str]]

SUFFIXES = (".csv", ".tsv", *excel.SUFFIXES)
_SUFFIX = re.compile(r"(?i)\.(?:[ct]sv|xls[xm]|(?:nd)?jsonl?)(?![a-z])")
_TITLES = {
    "text": ("text", "utterance", "sentence", "example", "phrase", "query"),
    "intent": ("intent", "label", "category"),
}
_LABELLED = ("text", "intent")
_HEADER_WITHIN = 50
# Markdown's rule under a header, and the fence around a block.
_RULE = re.compile(r"[:+ ]*+[-=][-=:+ ]*+|```\w*+")
# What a spreadsheet's failed formula becomes in a CSV file.
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC|ERROR)!)|Err:5\d\d")


class NoHeader(MeantError):
    def __init__(self, source: object, keys: Sequence[str]) -> None:
        titles = f"title{'s' * (len(keys) > 1)} {' and '.join(f'`{key}`' for key in keys)}"
        super().__init__(f"{source}: none of the first {_HEADER_WITHIN} rows has the {titles}")


class _Sheet(NamedTuple):
    source: str
    rows: Iterable[Row]
    """From the header on."""
    above: Sequence[Row]
    separator: str = ""
    lines: Sequence[str] = ()


@dataclass
class _Table:
    """A header and the rows under it. A sheet may hold several, one below the other."""

    sheet: _Sheet
    line: int
    titles: list[str]
    columns: dict[str, int]
    rows: list[Row]

    def add_column(self, title: str) -> None:
        if title in self.titles:
            self.columns[title] = self.titles.index(title)

    def raw(self, cells: Sequence[str], key: str) -> str:
        return cells[self.columns[key]] if self.columns[key] < len(cells) else ""

    def cell(self, cells: Sequence[str], key: str) -> str:
        value, separator = self.raw(cells, key), self.sheet.separator
        if separator and _filled(cells[len(self.titles) :]):
            raise MeantError(f"has more cells than the header; put text with {separator!r} in double quotes")
        if isinstance(value, excel.Unreadable):
            raise MeantError(f"{key}: {value}")
        if _ERROR.fullmatch(text := value.strip()):
            raise MeantError(f"{key}: the cell holds the error {text}")
        if "\n" in text and (key == "intent" or (separator and separator in text.partition("\n")[0])):
            raise MeantError(f"{key}: {excerpt(text)} runs over several rows; is a quote left open?")
        return text


def suffix_of(path: Path) -> str:
    """The suffix that gives a file's format, which rotation and compression add others to."""
    return next(iter(_SUFFIX.findall(path.name)[::-1]), "").lower()


def is_log_header(line: str) -> bool:
    cells = re.split(r"[,;\t|](?! )", line)
    return len(cells) > 1 and _is_header(cells, ["text"])


def has_header(path: Path) -> bool:
    return bool(_sheets(path, _LABELLED, Notes()))


def read(path: Path) -> list[Example]:
    with Notes() as notes:
        for table in _tables(path, _LABELLED, notes):
            _read_examples(table, notes)
    return notes.examples


def read_requests(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """A log's rows, with their lines: `text` as it stands, and `id` where that column is filled."""
    with Notes() as notes:
        for table in _tables(path, ("text",), notes):
            table.add_column("id")
            for line, cells in table.rows:
                with notes.checking(Place(table.sheet.source, line)):
                    row = {key: text for key in table.columns if (text := table.cell(cells, key))}
                    yield from [(line, row)] if "text" in row else ()


def _title(cell: str) -> str:
    return cell.strip().strip('\ufeff\u200b"*`').casefold()


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _is_header(cells: Sequence[str], keys: Sequence[str]) -> bool:
    titles = set(map(_title, cells))
    return all(titles.intersection(_TITLES[key]) for key in keys)


def _above_header(rows: Iterable[Row], keys: Sequence[str]) -> tuple[list[Row], int] | None:
    """The rows above the first header, and its line."""
    above: list[Row] = []
    for line, cells in islice(rows, _HEADER_WITHIN):
        if _is_header(cells, keys):
            return above, line
        above.append((line, cells))
    return None


def _delimited(path: Path, keys: Sequence[str]) -> list[_Sheet]:
    text = decode(path, unpacked(path))
    for separator in "\t,;|" if suffix_of(path) == ".tsv" else ",;\t|":
        if found := _above_header(_records(path, text, separator, strict=False), keys):
            above, start = found  # A title above the header need not be valid CSV.
            lines = text.replace("\n\ufeff", "\n").split("\n")
            body = _records(path, "\n" * (start - 1) + "\n".join(lines[start - 1 :]), separator, strict=True)
            return [_Sheet(str(path), islice(body, start - 1, None), above, separator, lines)]
    return []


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


def _workbook(path: Path, keys: Sequence[str], notes: Notes) -> list[_Sheet]:
    book, sheets, passed = excel.read_sheets(path), [], []
    for title, hidden, rows in book:
        if hidden and rows:
            notes.add(path, f"the hidden sheet {title!r} is passed over")
        elif found := _above_header(rows, keys):
            source = f"{path}[{title}]" if len(book) > 1 else str(path)
            sheets.append(_Sheet(source, rows[len(found[0]) :], found[0]))
        elif rows:
            passed.append(title)
    if sheets and passed:
        titles = " and ".join(f"`{key}`" for key in keys)
        notes.add(path, f"these sheets lack {titles}, and are passed over: {', '.join(passed)}")
    return sheets


def _sheets(path: Path, keys: Sequence[str], notes: Notes) -> list[_Sheet]:
    return _workbook(path, keys, notes) if suffix_of(path) in excel.SUFFIXES else _delimited(path, keys)


def _tables(path: Path, keys: Sequence[str], notes: Notes) -> list[_Table]:
    if not (sheets := _sheets(path, keys, notes)):
        raise NoHeader(path, keys)
    return [table for sheet in sheets for table in _split(sheet, keys, notes)]


def _split(sheet: _Sheet, keys: Sequence[str], notes: Notes) -> list[_Table]:
    tables: list[_Table] = []
    last = 0
    for line, cells in sheet.rows:
        if not (filled := _filled(cells)) or (sheet.separator and all(map(_RULE.fullmatch, filled))):
            continue
        if tables and not _starts_table(cells, tables[-1], after_gap=line > last + 1):
            tables[-1].rows.append((line, cells))
        else:
            titles = _titles(cells)
            columns = {key: _column(f"{sheet.source}:{line}", titles, key) for key in keys}
            if tables and columns != tables[-1].columns:
                notes.add(f"{sheet.source}:{line}", "this row is read as the header of another table")
            tables.append(_Table(sheet, line, titles, columns, []))
        last = line
    for line, cells in sheet.above if tables else ():
        if len(_filled(cells)) > 1 and all(tables[0].raw(cells, key).strip() for key in keys):
            notes.add(f"{sheet.source}:{line}", "this row is above the header, and is passed over")
    return tables


def _titles(cells: Sequence[str]) -> list[str]:
    titles = list(map(_title, cells))
    while titles and not titles[-1]:
        titles.pop()
    return titles


def _starts_table(cells: Sequence[str], table: _Table, after_gap: bool) -> bool:
    """Titles are plain words, so a row of data may hold some: the intent `category`, say."""
    if not _is_header(cells, list(table.columns)):
        return False
    if len(table.columns) == 1:
        return len(table.titles) > 1 and _titles(cells) == table.titles
    text = _title(table.raw(cells, "text"))
    return after_gap or not text or any(text in names for names in _TITLES.values())


def _column(place: str, titles: Sequence[str], key: str) -> int:
    found = [i for i, title in enumerate(titles) if title == key]
    found = found or [i for i, title in enumerate(titles) if title in _TITLES[key]]
    if len(found) != 1:
        raise MeantError(f"{place}: {len(found)} columns could be the {key}; give only one the title `{key}`")
    return found[0]


def _read_examples(table: _Table, notes: Notes) -> None:
    cut = {line for line, cells in table.rows if _may_be_cut(table, line, cells)}
    intents = {table.raw(cells, "intent").strip() for line, cells in table.rows if line not in cut}
    table.add_column("split")
    if others := [title for i, title in enumerate(table.titles) if title and i not in table.columns.values()]:
        notes.add(
            Place(table.sheet.source, table.line), f"these columns are passed over: {', '.join(others)}"
        )
    for line, cells in table.rows:
        with notes.checking(place := Place(table.sheet.source, line)):
            text, intent = (table.cell(cells, key) for key in _LABELLED)
            if not text or not intent:
                raise MeantError(f"{'intent' if text else 'text'}: is blank")
            if line in cut:
                cause = "the text seems to be cut at a comma; if so, put it in double quotes"
                if table.columns["intent"] < table.columns["text"]:
                    notes.add(place, cause)
                elif intent not in intents:
                    raise MeantError(f"{cause}, and if {intent!r} is the intent, remove the space before it")
            if "\n" in text:
                notes.add(place, "the cell has several lines, which are read as one example")
            for i, cell in enumerate(cells):
                if cell.strip() and not "".join(table.titles[i : i + 1]):
                    notes.add(place, f"column {i + 1} has no title, and is passed over")
            split = table.cell(cells, "split") if "split" in table.columns else ""
            labels = {"intent": None if intent.lower() == "null" else intent, "split": split or None}
            notes.keep(place, **unmark(text, notes, place), **labels)


def _may_be_cut(table: _Table, line: int, cells: Sequence[str]) -> bool:
    """A comma in unquoted text shifts the row, which a spare column hides. Prose has a space after it."""
    sheet, after = table.sheet, table.columns["text"] + 1
    if sheet.separator != "," or not _filled(cells[max(table.columns.values()) + 1 :]):
        return False
    if ", " in sheet.lines[table.line - 1] or after >= len(cells) or not cells[after].strip():
        return False
    return f"{cells[after - 1]}, {cells[after]}" in sheet.lines[line - 1]
