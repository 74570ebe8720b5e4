"""An Excel workbook's cells, as the text that they show."""

import io
import re
import warnings
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from meant.errors import MeantError
from meant.formats.source import opened_zip, unpacked

SUFFIXES = (".xlsx", ".xlsm")

_MAX_ROWS, _MAX_COLUMNS, _MAX_FORMAT = 1_048_576, 256, 255
# A number format with one run of digits, such as 000, 0.0% or "$"#,##0.00.
_NUMBER_FORMAT = re.compile(r"([^0#?]*)([#,]*)(0+)(?:\.(0+))?([^0#?]*)")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')


class Unreadable(str):
    """Stands for a cell that holds no text to trust, and says why."""


class Sheet(NamedTuple):
    title: str
    hidden: bool
    rows: list[tuple[int, list[str]]]


def read_sheets(path: Path) -> list[Sheet]:
    with opened_zip(path, content := unpacked(path)):  # This checks its size.
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets, formulas = _load(content, None)
            return _load(content, formulas)[0] if formulas else sheets
    except Exception as error:  # A damaged workbook raises whatever its XML leads to.
        raise MeantError(f"{path}: not a readable Excel workbook ({error})") from None


def _load(content: bytes, formulas: set[tuple[str, str]] | None) -> tuple[list[Sheet], set[tuple[str, str]]]:
    """openpyxl gives formulas or their saved results. The first pass finds them, and a second reads those."""
    from openpyxl.reader.excel import ExcelReader

    sheets, found = [], set()

    def text(title: str, cell: Any) -> str:
        if cell.data_type == "f":
            found.add((title, cell.coordinate))
        elif cell.value is not None:
            return _shown(cell)
        elif cell.data_type == "n" and (title, getattr(cell, "coordinate", "")) in (formulas or ()):
            return Unreadable("the cell holds a formula with no saved result; save the file in Excel")
        return ""

    (reader := ExcelReader(io.BytesIO(content), read_only=True, data_only=bool(formulas))).read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # Some programs state a wrong size.
        rows = enumerate(islice(sheet.iter_rows(), _MAX_ROWS), 1)
        texts = [(line, [text(sheet.title, c) for c in row[:_MAX_COLUMNS]]) for line, row in rows if row]
        _fill_merged(texts, reader.archive.read(parts[sheet.title]))
        sheets.append(Sheet(sheet.title, sheet.sheet_state != "visible", texts))
    return sheets, found


def _fill_merged(rows: list[tuple[int, list[str]]], xml: bytes) -> None:
    """A merged cell's text is stored in its first row, and shown beside each row that has any text.

    openpyxl lists merged cells only where it also builds an object for each, however many they are.
    """
    from openpyxl.utils import column_index_from_string

    starts: dict[int, list[tuple[int, int]]] = {}
    for letters, top, bottom in _MERGED.findall(xml):
        if (column := column_index_from_string(letters.decode()) - 1) < _MAX_COLUMNS:
            starts.setdefault(int(top), []).append((column, int(bottom)))
    shown: dict[int, tuple[int, str]] = {}
    for line, cells in rows:
        shown = {column: found for column, found in shown.items() if found[0] >= line}
        for column, (_, text) in shown.items() if any(cells) else ():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        shown |= {
            column: (bottom, cells[column]) for column, bottom in starts.get(line, ()) if cells[column:]
        }


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"the cell holds the error {value}")
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _formatted(value, cell.number_format)
    return Unreadable(f"the cell holds the date or time {value}; format it as text, and retype it")


def _formatted(number: float, number_format: str) -> str:
    """Excel stores a typed `50%` as 0.5 and `$5` as 5, and keeps the rest in the cell's format."""
    plain = f"{number:.15g}" if isinstance(number, float) else str(number)
    if number_format.lower() in ("general", "@"):
        return plain
    literals = _LITERAL.sub(
        lambda match: "".join(match.groups("")), number_format[:_MAX_FORMAT].partition(";")[0]
    )
    if not (parts := _NUMBER_FORMAT.fullmatch(literals)):
        return Unreadable(
            f"the cell holds {plain} in the format {number_format}; format it as text, and retype it"
        )
    before, groups, digits, decimals, after = parts.groups("")
    size = abs(Decimal(plain)) * (100 if "%" in before + after else 1)
    size = size.quantize(Decimal(1).scaleb(-len(decimals)), context=Context(1000, ROUND_HALF_UP))
    width = len(digits) + len(decimals) + bool(decimals)
    return f"{'-' * (number < 0)}{before}{size:0{width}{',' * (',' in groups)}f}{after}".strip()
