"""`meant train`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.display import show_evaluation
from meant.cli.options import DataArgument, ForceOption
from meant.cli.settings import ConfigOption, SetOption, read_config
from meant.config import PRESETS
from meant.errors import MeantError
from meant.formats.native.lists import read_lists
from meant.text.controls import printable
from meant.text.json_text import MAX_LINE_BYTES, parse_object
from meant.training import is_main_process


def train(
    data: DataArgument,
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    dev: Annotated[list[Path] | None, typer.Option(help="Held-out examples, scored at the end.")] = None,
    preset: Annotated[str | None, typer.Option(help=f"One of {', '.join(PRESETS)}.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face name, a folder, or bilstm.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed; 0 by default.")] = None,
    config: ConfigOption = None,
    lists: Annotated[Path | None, typer.Option(metavar="FILE", help="JSON lists of slots' values.")] = None,
    logs: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Unlabelled requests to learn from too. Repeat it for more."),
    ] = None,
    changes: SetOption = None,
    force: ForceOption = False,
) -> None:
    """Train a model on labelled examples."""
    checked = read_config(config, changes, preset=preset, encoder=encoder, seed=seed)
    for path in data if logs else ():
        _refuse_results(path)
    examples, held_out = _read_both(data, dev or [])
    entries = read_lists(lists) if lists else None
    parser = meant.train(examples, output, checked, dev=held_out, lists=entries, logs=logs, force=force)
    if not is_main_process():
        return
    print(
        printable(f"Saved {output}: {len(parser.intents)} intents, {len(parser.slots)} slots."),
        file=sys.stderr,
    )
    if held_out:
        show_evaluation(meant.evaluate(parser, held_out.for_split("dev")))


def _refuse_results(path: Path) -> None:
    """`--logs *.jsonl` gives all files but the first as examples, and results would pass for those."""
    if not path.is_file():
        return
    try:
        with path.open("rb") as stream:
            first = parse_object(stream.readline(MAX_LINE_BYTES).decode("utf-8-sig"))
    except (OSError, UnicodeDecodeError, MeantError):
        return  # It is in another format, or reading it will say what is wrong.
    if "decision" in first or "result" in first:
        raise MeantError(f"{path}: holds results, which are no labels; put --logs before each log")


def _read_both(*groups: list[Path]) -> list[meant.Dataset]:
    """A bad training file must not hide the problems of the dev file."""
    datasets, problems = [], []
    for paths in groups:
        try:
            datasets.append(meant.read_examples(*paths))
        except MeantError as error:
            problems.append(str(error))
    if problems:
        raise MeantError("\n".join(problems))
    return datasets
