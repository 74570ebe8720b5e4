"""`meant check`"""

import json
from typing import Annotated

import typer

import meant
from meant.check import trainable as checks
from meant.cli.options import DataArgument, ListsOption
from meant.cli.settings import ConfigOption, SetOption, read_config
from meant.formats.native.lists import read_lists
from meant.text.controls import printable

_ROWS_SHOWN = 6


def check(
    data: DataArgument,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    config: ConfigOption = None,
    lists: ListsOption = None,
    changes: SetOption = None,
) -> None:
    """Find what training would refuse, and contradictions and weak spots in the examples."""
    whole = meant.Dataset(meant.read_examples(*data), read_lists(lists) if lists else None)
    examples = whole.for_split("train")
    findings = checks.check(examples, whole, read_config(config, changes))
    errors = sum(finding.is_error for finding in findings)
    counts = {
        "examples": len(examples),
        "intents": len({example.intent for example in examples} - {None}),
        "slots": len({span.name for example in examples for span in example.slots}),
        "errors": errors,
        "warnings": len(findings) - errors,
    }
    if as_json:
        print(json.dumps({**counts, "findings": [finding.to_dict() for finding in findings]}))
    else:
        for finding in findings[::-1]:  # Errors come last, where they stay on the screen.
            print(
                printable(f"{'error' if finding.is_error else 'warning'}: {finding.kind}: {finding.message}")
            )
            for example in finding.examples[:_ROWS_SHOWN]:
                print(printable(f"  {example.place}: {example.text}  ({example.intent or 'out of scope'})"))
            if (more := len(finding.examples) - _ROWS_SHOWN) > 0:
                print(f"  and {more:,} more, which --json lists")
        print(", ".join(f"{name.capitalize()}: {count:,}" for name, count in counts.items()))
    raise typer.Exit(1 if errors else 0)
