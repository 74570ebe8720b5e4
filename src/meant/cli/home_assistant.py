"""`meant home-assistant`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.options import ForceOption, ModelArgument
from meant.cli.settings import ConfigOption, SetOption, read_config
from meant.errors import MeantError, excerpt
from meant.text.controls import printable
from meant.text.json_text import dump_json

_HOME = "A YAML or JSON file of the home, or Home Assistant's URL, with its token in $HASS_TOKEN."
HomeOption = Annotated[str | None, typer.Option(metavar="FILE|URL", help=_HOME)]

app = typer.Typer(
    help="Be Home Assistant's conversation agent, with no examples to write.", no_args_is_help=True
)


@app.command()
def train(
    output: Annotated[Path, typer.Option(help="The model folder to write.")],
    home: HomeOption = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="One that Home Assistant has templates for.")
    ] = "en",
    sentences: Annotated[
        list[Path] | None, typer.Option(help="A file or folder of custom sentences.")
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(min=100, max=200_000, help="About how many sentences to draw; 9,000 by default."),
    ] = None,
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face name, a folder, or bilstm.")] = None,
    seed: Annotated[int | None, typer.Option(help="The random seed; 0 by default.")] = None,
    config: ConfigOption = None,
    changes: SetOption = None,
    force: ForceOption = False,
) -> None:
    """Train a model from Home Assistant's templates, your custom sentences and your home's names."""
    from meant.home_assistant import read_home, training

    parser = training.train(
        output,
        read_home(home) if home else None,
        language=language,
        sentences=sentences or (),
        count=count or training.EXAMPLES,
        config=read_config(config, changes, encoder=encoder, seed=seed),
        force=force,
    )
    print(printable(f"Saved {output}: {len(parser.intents)} intents."), file=sys.stderr)


@app.command()
def parse(
    model: ModelArgument,
    texts: Annotated[
        list[str], typer.Argument(metavar="TEXT...", help="What is said, one turn after another.")
    ],
    home: HomeOption = None,
    area: Annotated[str | None, typer.Option(help="The area that the satellite stands in.")] = None,
) -> None:
    """Print what Home Assistant would be sent, as a line of JSON for each text. Nothing is done."""
    from meant.home_assistant import Assistant, Dialogue, read_home

    assistant, dialogue = Assistant(meant.load(model), read_home(home) if home else None), Dialogue()
    areas = {name.casefold(): one.name for one in assistant.home.areas for name in one.names}
    if area and area.casefold() not in areas:
        known = ", ".join(one.name for one in assistant.home.areas) or "none"
        raise MeantError(f"--area: the home has no area {excerpt(area)}; its areas are {known}")
    for text in texts:
        print(dump_json(dialogue.respond(assistant, None, text, area and areas[area.casefold()]).to_dict()))


@app.command()
def home(source: Annotated[str, typer.Argument(metavar="FILE|URL", help=_HOME)]) -> None:
    """Print a home as meant reads it, as JSON that --home takes."""
    from meant.home_assistant import read_home

    print(dump_json(read_home(source).model_dump(mode="json", exclude_defaults=True), indent=1))
