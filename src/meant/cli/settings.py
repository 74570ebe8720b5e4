"""A config, from a file and from flags."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

import meant
from meant.errors import MeantError
from meant.text.reading import read_text

ConfigOption = Annotated[Path | None, typer.Option(help="A TOML file of settings.")]
SetOption = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting.")]


def read_config(config: Path | None, changes: list[str] | None, **flags: object) -> meant.Config:
    """`--set` overrules the file, and the named flags overrule both."""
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
    return meant.Config(**settings)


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
