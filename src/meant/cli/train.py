"""`meant train`"""

import sys
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

import meant
from meant.cli.display import printable, show_evaluation
from meant.cli.options import DataArgument
from meant.config import PRESETS
from meant.data.formats.lists import read_lists
from meant.data.formats.source import read_text
from meant.errors import MeantError


def train(
    data: DataArgument,
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    dev: Annotated[list[Path] | None, typer.Option(help="Held-out examples, scored at the end.")] = None,
    preset: Annotated[str | None, typer.Option(help=f"One of {', '.join(PRESETS)}.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face name, a folder, or bilstm.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed; 0 by default.")] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of settings.")] = None,
    lists: Annotated[Path | None, typer.Option(metavar="FILE", help="JSON lists of slots' values.")] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting. Experimental.")
    ] = None,
) -> None:
    """Train a model on labelled examples."""
    flags = {"preset": preset, "encoder": encoder, "seed": seed}
    settings = read_settings(config) if config else {}
    for key, value in map(_setting, changes or ()):
        if key.startswith("slots.") and key.count(".") >= 2:
            slot, _, part = key.removeprefix("slots.").rpartition(".")
            settings.setdefault("slots", {}).setdefault(slot, {})[part] = value
        elif key == "slots":
            raise MeantError("--set takes one setting of one slot, such as slots.minutes.type=number")
        else:
            settings[key] = value
    settings |= {key: value for key, value in flags.items() if value is not None}
    checked = meant.Config(**settings)

    examples, held_out = _read_both(data, dev or [])
    parser = meant.train(examples, output, checked, dev=held_out, lists=read_lists(lists) if lists else None)
    print(
        printable(f"Saved {output}: {len(parser.intents)} intents, {len(parser.slots)} slots."),
        file=sys.stderr,
    )
    if held_out:
        show_evaluation(meant.evaluate(parser, held_out))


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


def read_settings(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        settings = tomllib.loads(text)
        meant.Config(**settings)
    except (ValueError, RecursionError, MeantError) as error:
        raise MeantError(f"{path}: {error}") from None
    return settings


def _setting(change: str) -> tuple[str, Any]:
    """The value is TOML, and what is not valid TOML is a string, so that names need no quotes."""
    key, equals, value = change.partition("=")
    if not equals:
        raise MeantError(f"--set takes KEY=VALUE, such as epochs=10, not {change!r}")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key.strip(), value.strip()
