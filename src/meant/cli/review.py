"""`meant review`"""

import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.options import ModelArgument
from meant.errors import MeantError
from meant.formats.logs import read_logs
from meant.formats.native.jsonl import to_line
from meant.review.labels import LabelFile
from meant.review.server import HOST, ReviewServer
from meant.review.session import Session
from meant.text.controls import printable
from meant.text.json_text import dump_json, parse_object
from meant.traffic.candidates import MAX_CANDIDATES, find_candidates
from meant.traffic.picking import by_worth


def review(
    model: ModelArgument,
    logs: Annotated[list[Path], typer.Argument(help="Files or folders of requests, without labels.")],
    output: Annotated[
        Path | None, typer.Option(metavar="LABELS.jsonl", help="Where the page saves each answer.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port; 0 takes a free one.")] = 5006,
    pick: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Print this many requests, and open no page.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser, from a terminal.")] = True,
) -> None:
    """Label the logged requests that are most worth it, in a page."""
    if pick and not output:
        _print_picked(meant.load(model), logs, pick)
    elif output and not pick:
        _serve(meant.load(model), logs, output, port, browser)
    else:
        raise MeantError("give either --output LABELS.jsonl, for the page, or --pick N, to print requests")


def _print_picked(parser: meant.Parser, logs: list[Path], count: int) -> None:
    candidates = find_candidates(parser, read_logs(*logs), max(count, MAX_CANDIDATES))
    for number in by_worth(candidates)[:count]:
        request, row = candidates[number].request, parse_object(to_line(candidates[number].guess, Path()))
        print(
            dump_json({**row, **({} if request.id is None else {"id": request.id}), "count": request.count})
        )
    if len(candidates) < count:
        print(f"The logs hold only {len(candidates):,} that are new to the model.", file=sys.stderr)


def _serve(parser: meant.Parser, logs: list[Path], output: Path, port: int, browser: bool) -> None:
    if any(path.resolve() == output.resolve() for path in logs):
        raise MeantError(f"{output}: is one of the logs, so it is kept; choose another output")
    with ReviewServer(port) as server:
        requests = read_logs(*logs)
        labels = LabelFile(output)
        session = Session(parser, find_candidates(parser, requests), labels)
        address, name = f"http://{HOST}:{server.server_port}/", printable(str(output))
        with suppress(KeyboardInterrupt):
            print(f"Review at {address} and stop with Ctrl+C. Answers go to {name}.", file=sys.stderr)
            if browser and sys.stderr.isatty():
                _open(address)
            server.serve(session)
    print(f"{name} holds {len(session.saved):,} examples.", file=sys.stderr)


def _open(address: str) -> None:
    """Only a browser with a window: one in the terminal would block the server, and runs no script."""
    with suppress(webbrowser.Error):
        if type(found := webbrowser.get()) not in (webbrowser.GenericBrowser, webbrowser.Elinks):
            found.open(address)
