"""`meant demo`"""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

import meant
from meant.cli.display import show_evaluation, show_result
from meant.text.controls import printable

EXAMPLES = Path(meant.__file__).parent / "demo"

# None of these is among the training examples.
MISHEARD = {
    "wake me at nine": "wait me at nine",
    "what's the weather in Oslo tomorrow": "what's the whether in Oslo tomorrow",
    "turn off the kitchen lights": "turn off the kitchen likes",
}
AMBIGUOUS = "book a ticket to Hanoi"
PLAIN = "book a flight to Hanoi"
BY_TRAIN = {"transport": {"train": 0.9, "plane": 0.1}}
BY_PLANE = {"transport": {"train": 0.1, "plane": 0.9}}


def demo(
    output: Annotated[Path, typer.Option(help="The model folder to write.")] = Path("demo-model"),
) -> None:
    """Train on the bundled home and travel examples, and show what the model makes of hard sentences."""
    examples = meant.read_examples(EXAMPLES / "train.jsonl")
    print(f"Training on {len(examples)} typed examples from {EXAMPLES / 'train.jsonl'}", file=sys.stderr)
    parser = meant.train(examples, output)

    print("\nScores on the demo's test part, whose mishearings are made up\n")
    show_evaluation(meant.evaluate(parser, meant.read_examples(EXAMPLES / "test.jsonl")))

    print("\nMisheard sentences")
    for said, heard in MISHEARD.items():
        print(f'\nSaid "{said}", heard as:')
        show_result(parser.parse(heard))

    print("\nThe profile settles what the words leave open")
    for text, profile in ((AMBIGUOUS, BY_TRAIN), (AMBIGUOUS, BY_PLANE), (AMBIGUOUS, {}), (PLAIN, BY_TRAIN)):
        print(f"\nWith {json.dumps(profile) if profile else 'no profile'}:")
        show_result(parser.parse(text, profile=profile))

    program = "meant" if shutil.which("meant") else str(Path(sys.executable).with_name("meant"))
    command = shlex.join([program, "parse", str(output), "play some jazz in the kitchen"])
    print(f"\nTry your own: {printable(command)}")
    command = shlex.join([program, "serve", str(output)])
    print(f"For the playground, run `{printable(command)}` and open http://127.0.0.1:5005/")
