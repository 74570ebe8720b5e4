"""`meant parse`"""

import json
import logging
import os
import stat
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

import meant
from meant.audio import Recogniser
from meant.cli.display import show_result
from meant.cli.explain import explain, show_explanation
from meant.cli.options import ListsOption, ModelArgument, RecogniserOption
from meant.errors import MeantError, excerpt
from meant.formats.native.lists import read_lists
from meant.text.json_text import MAX_LINE_BYTES, parse_object, parse_row

logger = logging.getLogger(__name__)

_LINES_AT_ONCE = 256


def parse(
    model: ModelArgument,
    text: Annotated[str | None, typer.Argument(help="What was said.")] = None,
    profile: Annotated[str | None, typer.Option(metavar="JSON", help="What is known of the speaker.")] = None,
    lists: ListsOption = None,
    now: Annotated[str | None, typer.Option(metavar="TIME", help="The speaker's time, for dates.")] = None,
    expect: Annotated[
        str | None, typer.Option(metavar="JSON", help="The intent and slots that were just asked for.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    requests: Annotated[
        str | None,
        typer.Option("--input", metavar="FILE", help="One JSON request a line; - is standard input."),
    ] = None,
    audio: Annotated[Path | None, typer.Option(metavar="FILE", help="A recording of what was said.")] = None,
    recogniser: RecogniserOption = None,
    why: Annotated[
        bool, typer.Option("--explain", help="Show the evidence, its weights and the reasons.")
    ] = False,
) -> None:
    """Find the intent and slots of a sentence, of a recording, or of each request in a file."""
    if [text, audio, requests].count(None) != 2:
        raise MeantError("give either a sentence, or --audio, or --input")
    listener = Recogniser(recogniser)
    parser = meant.load(model).with_lists(read_lists(lists) if lists else {})
    given = {"profile": profile, "now": now, "expect": expect}
    keys: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if requests is not None:
        if key := next(iter(keys), None):
            raise MeantError(f"--{key} does not go with --input; put `{key}` in each request")
        if why:
            raise MeantError("--explain takes one sentence or recording, and does not go with --input")
        raise typer.Exit(0 if _parse_file(parser, listener, requests) else 2)

    for key in sorted(keys.keys() - {"now"}):
        try:
            keys[key] = parse_object(keys[key])
        except MeantError as error:
            raise MeantError(f"--{key}: {error}") from None
    result = listener.parse(parser, audio, **keys) if audio else parser.parse(text, **keys)
    for warning in result.warnings:
        logger.warning(warning)
    if as_json:
        print(json.dumps(result.to_dict() | ({"explanation": explain(parser.model, result)} if why else {})))
        return
    show_result(result)
    if why:
        show_explanation(parser.model, result)


def _parse_file(parser: meant.Parser, listener: Recogniser, name: str) -> bool:
    if name == "-":
        return _parse_stream(parser, listener, sys.stdin.buffer, "<stdin>")
    try:
        stream = Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise MeantError(f"{name}: {error.strerror}") from None
    with stream:
        return _parse_stream(parser, listener, stream, name)


def _parse_stream(parser: meant.Parser, listener: Recogniser, stream: BinaryIO, name: str) -> bool:
    """Print one line for each line read, and say whether all were good."""
    # The writer of a pipe may be waiting for each answer before it sends the next request.
    size = _LINES_AT_ONCE if _is_file(stream) else 1
    folder = Path(name).parent  # For standard input this is the current folder.
    lines, good = enumerate((_heard(parser, listener, folder, one) for one in _requests(stream)), 1), True
    while chunk := list(islice(lines, size)):
        answers = iter(parser.try_many(request for _, request in chunk if isinstance(request, dict)))
        for number, request in chunk:
            answer = next(answers) if isinstance(request, dict) else request
            if isinstance(answer, MeantError):
                good = False
                print(json.dumps({"error": f"{name}:{number}: {answer}"}))
            else:
                print(json.dumps(answer.to_dict()))
        sys.stdout.flush()
    return good


def _is_file(stream: BinaryIO) -> bool:
    """On Windows, a pipe says that it is `seekable` too."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False


def _heard(
    parser: meant.Parser, listener: Recogniser, folder: Path, request: dict[str, Any] | MeantError
) -> dict[str, Any] | meant.Result | MeantError:
    """A request that names a recording is answered here."""
    if isinstance(request, MeantError) or (audio := request.pop("audio", None)) is None:
        return request
    try:
        if not isinstance(audio, str):
            raise MeantError(f"audio: should be a path, not {excerpt(audio)}")
        return listener.parse_request(parser, folder / audio, request)
    except MeantError as error:
        return error


def _requests(stream: BinaryIO) -> Iterator[dict[str, Any] | MeantError]:
    while line := stream.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = stream.readline(MAX_LINE_BYTES)
            yield MeantError(f"the line is past the limit of {MAX_LINE_BYTES:,} bytes")
            continue
        try:
            text = line.decode("utf-8-sig")
            yield parse_row(text) if text.strip() else MeantError("the line is blank")
        except UnicodeDecodeError:
            yield MeantError("not UTF-8 text; save the file as UTF-8")
        except MeantError as error:
            yield error
