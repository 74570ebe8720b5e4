"""Reading unlabelled requests: the server's log, requests or results as JSONL, a sheet or plain lines."""

import io
import logging
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from meant.data.examples import Expect
from meant.data.request import Request
from meant.errors import MeantError, excerpt
from meant.formats import folders
from meant.formats.native import jsonl, sheets
from meant.formats.source import DAMAGE, Line, opened, unpacked
from meant.text.fields import Profile, check_text
from meant.text.json_text import MAX_LINE_BYTES, fold_keys, parse_json
from meant.text.reading import decode
from meant.text.words import word_forms

logger = logging.getLogger(__name__)

MAX_LINES = 5_000_000
_MAX_WARNINGS = 5
_JSON_WITHIN = 10
# NUL is in UTF-16, and in a file that was emptied while it was written to.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_SPEECH_KEYS = ("text", "hypotheses", "asr")

Row = Mapping[str, Any] | MeantError


@dataclass(slots=True)
class LoggedRequest:
    """A request as it was first logged. What the model answered then is not kept: it is no label."""

    text: str
    """Of an n-best list or a recording, the one transcript that was read."""
    place: str
    count: int = 1
    """How often these words came with this `expect`, whatever their case and punctuation."""
    id: str | int | float | None = None
    profile: Profile | None = None
    expect: Expect | None = None
    now: str | None = None


def read_logs(*paths: str | os.PathLike[str]) -> list[LoggedRequest]:
    """The different requests in files or folders, in the order of their first lines.

    A bad line is passed over with a warning, and a request with no words in silence.
    """
    found: dict[tuple[str, Expect | None], LoggedRequest] = {}
    lines = 0
    for path in chain.from_iterable(map(_files, map(Path, paths))):
        bad = 0
        for number, row in _rows(path):
            if (lines := lines + 1) > MAX_LINES:
                raise MeantError(f"{path}:{number}: the logs are past the limit of {MAX_LINES:,} lines")
            try:
                _count(row, f"{path}:{number}", found)
            except (MeantError, ValueError) as error:
                if (bad := bad + 1) <= _MAX_WARNINGS:
                    logger.warning(f"{path}:{number}: {error}; the line is passed over")
        if bad > _MAX_WARNINGS:
            logger.warning(f"{path}: {bad - _MAX_WARNINGS:,} more bad lines are passed over")
    if paths and not found:
        raise MeantError(f"{', '.join(map(str, paths))}: holds no requests")
    return list(found.values())


def _count(row: Row, place: str, found: dict[tuple[str, Expect | None], LoggedRequest]) -> None:
    if isinstance(row, MeantError):
        raise row
    if "turn" in row and row.keys().isdisjoint(("request", *_SPEECH_KEYS)):  # Nobody spoke in this turn.
        return
    request = row["request"] if isinstance(row.get("request"), dict) else row
    text = _text(request, row["result"] if isinstance(row.get("result"), dict) else {})
    if not (words := " ".join(word_forms(text))):
        return
    expect = Request.read({"text": "", "expect": request["expect"]}).expect if request.get("expect") else None
    expect = replace(expect, slots=tuple(sorted(expect.slots))) if expect and expect.to_dict() else None
    if (words, expect) in found:
        found[words, expect].count += 1
        return
    name, now = row.get("id", request.get("id")), request.get("now")
    profile = Request.read({"text": "", "id": name, "profile": request.get("profile"), "now": now}).profile
    found[words, expect] = LoggedRequest(text, place, 1, name, profile or None, expect, now)


def _text(request: Mapping[str, Any], result: Mapping[str, Any]) -> str:
    """Where the request had several transcripts or only audio, its result names the one that was read."""
    for part in (request, result):
        if isinstance(text := part.get("text"), str):
            return check_text(text)
    guesses = Request.read({key: request[key] for key in _SPEECH_KEYS if key in request}).guesses
    return guesses[0].text if guesses else ""


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for one in folders.contents(path):
        if one.is_dir() and one.is_symlink():
            logger.warning(f"{one}: is a link to a folder, {folders.IF_NAMED}")
        elif one.is_dir() or one.is_file():
            yield from _files(one)


def _rows(path: Path) -> Iterator[tuple[int, Row]]:
    try:
        with opened(path) as stream:
            lines = _lines(io.TextIOWrapper(stream, "utf-8", "surrogateescape"))
            if not (first := list(islice(lines, _JSON_WITHIN))):  # As a log is that has just been rotated
                return
            suffix, head = sheets.suffix_of(path), "".join(line for _, line in first)
            objects = (isinstance(_row(line, is_json=True), dict) for _, line in first if "{" in line)
            is_json = bool(suffix) or any(objects)
            if suffix in sheets.SUFFIXES or (not is_json and sheets.is_log_header(first[0][1])):
                yield from sheets.read_requests(path)
            elif jsonl.SPREAD.match(head):
                rows = jsonl.rows_of(path, decode(path, unpacked(path)))
                yield from ((number, _row(row, is_json=True)) for number, row in rows)
            else:
                yield from ((number, _row(line, is_json)) for number, line in chain(first, lines))
    except DAMAGE:
        logger.warning(f"{path}: is cut off or damaged, so the rest of it is passed over")


def _lines(stream: IO[str]) -> Iterator[Line]:
    """The lines that are not blank. Of one past the limit, only enough is held to show that it is."""
    read = partial(stream.readline, MAX_LINE_BYTES + 1)
    for number, line in enumerate(iter(read, ""), 1):
        end = line
        while len(end) > MAX_LINE_BYTES and not end.endswith("\n"):
            end = read()
        if line.strip():
            yield number, line.removeprefix("\ufeff")


def _row(line: str, is_json: bool) -> Row:
    if len(line) > MAX_LINE_BYTES:
        return MeantError(f"it is past the limit of {MAX_LINE_BYTES:,} bytes")
    if _NOT_TEXT.search(line):
        return MeantError("not UTF-8 text")
    try:
        row = fold_keys(parse_json(line)) if is_json else line.strip()
    except MeantError as error:
        return error
    if isinstance(row, str):
        return {"text": row}
    return row if isinstance(row, dict) else MeantError(f"expected one JSON object, not {excerpt(row)}")
