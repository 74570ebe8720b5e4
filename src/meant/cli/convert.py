"""`meant convert`"""

import logging
import sys
from functools import partial
from operator import eq
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.options import DataArgument, ForceOption
from meant.errors import MeantError
from meant.formats.native import jsonl, sidecar
from meant.text.controls import printable
from meant.text.output import Output

logger = logging.getLogger(__name__)


def convert(
    data: DataArgument,
    output: Annotated[Path | None, typer.Option(help="A .jsonl file; by default, standard output.")] = None,
    force: ForceOption = False,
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
    beside, contents = sidecar.beside(output), {output: text}
    if has_more or beside.exists():  # One that was left as it is would be read with the new examples.
        contents[beside] = sidecar.to_text(examples)
    inputs = {example.file for example in examples}
    checked = [
        Output(path, force=force, replaces=partial(eq, content.encode()), inputs=inputs)
        for path, content in contents.items()
    ]
    for file in checked:
        file.write(contents[file.path])
    more = f", and their lists, slot types and language to {beside}" if has_more else ""
    print(printable(f"Wrote {len(examples):,} examples to {output}{more}."), file=sys.stderr)
