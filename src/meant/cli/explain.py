"""`meant parse --explain`: the evidence, its weights, and the reasons."""

from typing import Any

from rich.console import Console
from rich.table import Table

from meant.model.store import Model
from meant.parse.result import DIGITS, Result

_QUESTIONS = {"in_scope": "In scope", "intent": "Intent right", "slots": "Slots right"}


def explain(model: Model, result: Result) -> list[dict[str, Any]]:
    """For each command, each of the selector's three probabilities with what it was worked out from."""
    explained = []
    for evidence in filter(None, (command.evidence for command in result.commands or (result,))):
        estimate, values = model.selector.estimate(evidence), evidence._asdict()
        explained.append(
            {
                "evidence": {name: round(float(value), DIGITS) for name, value in values.items()},
                "weights": model.selector.model_dump(include={*_QUESTIONS}),
                "level": model.selector.level,
                "probabilities": {name: round(p, DIGITS) for name, p in estimate._asdict().items()},
            }
        )
    return explained


def show_explanation(model: Model, result: Result) -> None:
    console, manifest = Console(highlight=False, markup=False), model.manifest
    for command in explain(model, result):
        table = Table("Evidence", "Value", *_QUESTIONS.values(), box=None, caption_justify="left")
        for name, value in command["evidence"].items():
            weights = [command["weights"][question].get(name) for question in _QUESTIONS]
            if value or any(weights):
                table.add_row(
                    name, f"{value:.2f}", *(f"× {w:.2f} = {w * value:+.2f}" if w else "" for w in weights)
                )
        if level := command["level"]:
            table.add_row("level", "", f"{level:+.2f}", f"{level:+.2f}")
        table.add_row(
            "Probability", "", *(f"{p:.1%}" for p in command["probabilities"].values()), style="bold"
        )
        console.print(table)
    console.print(
        f"Confidence is {result.confidence:.1%}, and {result.overall_confidence or 0:.1%} overall. "
        f"`accept` needs {manifest.accept_from:.1%} and {manifest.overall_from:.1%}."
    )
    codes = [f"{reason.code} ({reason.slot})" if reason.slot else reason.code for reason in result.reasons]
    console.print(f"Reasons: {', '.join(codes) or 'none'}")
