"""The exceptions that meant raises, and the wording of validation errors."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec

from pydantic import ValidationError

_MOST_CAUSES = 20


class MeantError(Exception):
    """Bad input or usage. The message names the value, the cause and, where there is one, the fix."""


class BudgetNotMet(MeantError):
    """The data is too small, or has too many errors, to promise an error budget."""


def require_extra(extra: str, *modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise MeantError(
            f"this needs the `{extra}` extra, and {missing[0]} is not installed. "
            f'In a clone of meant, run: pip install ".[{extra}]"'
        )


def raise_problems(problems: Sequence[str]) -> None:
    """Raise one error that lists every problem, so that a file can be mended in one pass."""
    if len(problems) == 1:
        raise MeantError(problems[0])
    if problems:
        raise MeantError("\n".join([f"{len(problems)} problems:", *problems]))


def describe(error: ValidationError, known_keys: Iterable[str] = ()) -> str:
    """A pydantic error on one line, such as `slots[0].end: input should be a valid integer, not '4'`."""
    causes = []
    for item in error.errors(include_url=False)[:_MOST_CAUSES]:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in item["loc"])
        if item["type"] == "missing":
            cause = "this key is missing"
        elif item["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            choices = ", ".join(known_keys) if len(item["loc"]) == 1 else ""
            cause = f"unknown key; the keys are {choices}" if choices else "unknown key"
        elif item["type"] == "value_error":
            cause = item["msg"].removeprefix("Value error, ")
        elif item["type"] in ("dataclass_type", "model_type", "dict_type"):
            cause = f"should be a JSON object, not {excerpt(item['input'])}"
        elif item["type"] == "tuple_type":
            cause = f"should be a list, not {excerpt(item['input'])}"
        else:
            cause = f"{item['msg'][0].lower()}{item['msg'][1:]}, not {excerpt(item['input'])}"
        causes.append(f"{path.lstrip('.')}: {cause}" if path else cause)
    more = error.error_count() - len(causes)
    return "; ".join(causes) + (f"; and {more:,} more" if more else "")


def excerpt(value: object) -> str:
    """A value as it may be quoted in a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
