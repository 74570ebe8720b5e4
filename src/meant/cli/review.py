"""`meant review`"""

import sys
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.options import ForceOption, ModelArgument
from meant.errors import MeantError
from meant.formats.logs import read_logs
from meant.formats.native.jsonl import to_line
from meant.review.labels import LabelFile
from meant.review.server import ReviewServer
from meant.review.session import Session
from meant.text.controls import printable
from meant.text.json_text import dump_json, parse_object
from meant.text.output import Output
from meant.traffic.candidates import MAX_CANDIDATES, find_candidates
from meant.traffic.picking import by_worth


def review(
    model: ModelArgument,
    logs: Annotated[list[Path], typer.Argument(help="Files or folders of requests, without labels.")],
    output: Annotated[
        Path | None,
        typer.Option(metavar="LABELS.jsonl", help="Where the answers, or the picked requests, go."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port; 0 takes a free one.")] = 5006,
    pick: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Write out this many requests, and open no page.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser, from a terminal.")] = True,
    force: ForceOption = False,
) -> None:
    """Label the logged requests that are most worth it, in a page."""
    if output and output.exists() and any(path.exists() and path.samefile(output) for path in logs):
        raise MeantError(f"{output}: is one of the logs, so it is kept; choose another output")
    if pick:
        write = Output(output, force=force).write if output else sys.stdout.write
        write(_picked(meant.load(model), logs, pick))
    elif output:
        _serve(meant.load(model), logs, output, port, browser)
    else:
        raise MeantError("give either --output LABELS.jsonl, for the page, or --pick N, to print requests")


def _picked(parser: meant.Parser, logs: list[Path], count: int) -> str:
    """Each row is marked as a guess, so that nothing learns it unchecked."""
    candidates, lines = find_candidates(parser, read_logs(*logs), max(count, MAX_CANDIDATES)), []
    for number in by_worth(candidates)[:count]:
        request, row = candidates[number].request, parse_object(to_line(candidates[number].guess, Path()))
        row |= {} if request.id is None else {"id": request.id}
        lines.append(dump_json(row | {"count": request.count, "guess": True}) + "\n")
    if len(candidates) < count:
        print(f"The logs hold only {len(candidates):,} that are new to the model.", file=sys.stderr)
    return "".join(lines)


def _serve(parser: meant.Parser, logs: list[Path], output: Path, port: int, browser: bool) -> None:
    with closing(LabelFile(output)) as labels, ReviewServer(port) as server:
        session = Session(parser, find_candidates(parser, read_logs(*logs)), labels)
        name = printable(str(output))
        with suppress(KeyboardInterrupt):
            print(f"Review at {server.address} and stop with Ctrl+C. Answers go to {name}.", file=sys.stderr)
            if browser and sys.stderr.isatty():
                _open(server.one_time_address())
            server.serve(session)
    print(f"{name} holds {len(session.saved):,} examples.", file=sys.stderr)


def _open(address: str) -> None:
    """Only a browser with a window: one in the terminal would block the server, and runs no script."""
    with suppress(webbrowser.Error):
        if type(found := webbrowser.get()) not in (webbrowser.GenericBrowser, webbrowser.Elinks):
            found.open(address)
