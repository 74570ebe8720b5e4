"""The `meant` command. Results go to standard output; progress, warnings and errors to standard error."""

import errno
import io
import logging
import os
import sys

import typer

from meant.cli import (
    calibrate,
    chat,
    check,
    compare,
    convert,
    demo,
    evaluate,
    home_assistant,
    parse,
    review,
    serve,
    train,
)
from meant.errors import MeantError
from meant.text.controls import printable

_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EPIPE)

app = typer.Typer(
    help="Intents and slots from speech transcripts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (demo, check, convert, train, parse, chat, evaluate, calibrate, serve, review, compare):
    app.command()(getattr(module, module.__name__.rpartition(".")[2]))
app.add_typer(home_assistant.app, name="home-assistant")


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"{record.levelname.lower()}: {printable(record.getMessage())}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 when a check that was asked for fails, and 2 on bad input or usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logger, handler = logging.getLogger("meant"), _Warnings()
    logger.addHandler(handler)
    try:
        try:
            app(arguments, prog_name="meant")
        finally:
            sys.stdout.flush()
    except MeantError as error:
        print("error:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.errno not in _WRITE_ERRORS:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python tries again as it exits.
        if error.errno != errno.EPIPE:  # `| head` is no fault.
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
        sys.exit(2)
    finally:
        logger.removeHandler(handler)
