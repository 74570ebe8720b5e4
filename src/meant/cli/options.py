"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from meant.audio import DEFAULT_RECOGNISER

ModelArgument = Annotated[Path, typer.Argument(help="A model folder.")]
DataArgument = Annotated[list[Path], typer.Argument(help="Files or folders of examples.")]
ListsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="JSON lists, in place of the model's.")
]
RecogniserOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=f"A Whisper model's name or folder; {DEFAULT_RECOGNISER} by default."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output that holds something else.")]
