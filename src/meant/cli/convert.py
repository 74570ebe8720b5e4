"""`meant convert`"""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.display import printable
from meant.cli.files import check_output, write_file
from meant.cli.options import DataArgument
from meant.errors import MeantError
from meant.formats.native import jsonl, sidecar

logger = logging.getLogger(__name__)


def convert(
    data: DataArgument,
    output: Annotated[Path | None, typer.Option(help="A .jsonl file; by default, standard output.")] = None,
) -> None:
    """Write examples in any supported format as JSONL."""
    if output and output.suffix.lower() != ".jsonl":
        raise MeantError(f"{output}: the output is JSONL, so its name must end in .jsonl")
    examples = meant.read_examples(*data)
    text = "".join(jsonl.to_line(example, output.parent if output else Path()) for example in examples)
    has_more = bool(examples.lists or examples.slot_types or examples.language)
    if output is None:
        sys.stdout.buffer.write(text.encode())
        if has_more:
            logger.warning(
                "the lists, slot types and language are not carried over; --output writes them too"
            )
        return
    check_output(output, examples)
    write_file(output, text)
    beside = sidecar.beside(output)
    if has_more or beside.exists():
        write_file(beside, sidecar.to_text(examples))
    more = f", and their lists, slot types and language to {beside}" if has_more else ""
    print(printable(f"Wrote {len(examples):,} examples to {output}{more}."), file=sys.stderr)
