"""The dialogue file, checked against a model. Each mistake is named with its line."""

import difflib
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import pydantic
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from meant.dialogue.fields import Field
from meant.dialogue.prompts import DIALOGUE, built_in, has_stray_brace, placeholders
from meant.errors import MeantError, excerpt, raise_problems
from meant.lang import languages
from meant.text.fields import Label, Text
from meant.text.reading import read_text

MAX_FILE_CHARACTERS = 200_000
MAX_NEEDS = 20
_MAX_PROBLEMS = 20
_MAX_LINES_OF_VALUE = 50

Place = tuple[str | int, ...]
_Tries = Annotated[
    tuple[Label, ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    pydantic.Field(min_length=1),
]


class TaskScript(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    about: Label | None = None
    needs: Annotated[tuple[Label, ...], pydantic.Field(max_length=MAX_NEEDS)] = ()
    confirm: Label | None = None


class Script(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    greeting: Text | None = None
    ask: dict[str, _Tries] = {}
    tasks: Annotated[dict[str, TaskScript], pydantic.Field(min_length=1)]
    prompts: dict[str, Text] = {}
    """In place of the built-in ones."""

    def about(self, intent: str) -> str:
        return self.tasks[intent].about or intent.replace("_", " ")


def read_script(path: Path, language: str, intents: Sequence[str], fields: Mapping[str, Field]) -> Script:
    if not built_in(language):
        known = ", ".join(languages(DIALOGUE))
        raise MeantError(f"a dialogue needs a model in one of {known}, and this one's language is {language}")
    if len(text := read_text(path)) > MAX_FILE_CHARACTERS:
        raise MeantError(f"{path}: is past the limit of {MAX_FILE_CHARACTERS:,} characters")
    try:
        script = Script.model_validate(tomllib.loads(text))
        problems = list(_misfits(script, built_in(language), intents, fields))
    except ValidationError as error:
        problems = [(item["loc"], _cause(item)) for item in error.errors(include_url=False)]
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None) or _line_in(str(error), text)
        raise MeantError(f"{path}:{line}: not valid TOML: {error}") from None
    lines = text.split("\n")
    found = sorted((_line_of(place, lines), _dotted(place), why) for place, why in problems[:_MAX_PROBLEMS])
    raise_problems([f"{path}:{line}: {place}: {why}" for line, place, why in found])
    return script


def _cause(item: Mapping[str, Any]) -> str:
    if item["type"] == "extra_forbidden":
        keys = (Script if len(item["loc"]) == 1 else TaskScript).model_fields
        return f"unknown key; the keys are {', '.join(keys)}"
    if item["loc"] == ("tasks",) and item["type"] in ("missing", "too_short"):
        return "the file needs a table such as [tasks.book] for each intent that the line can do"
    wanted = {"tuple_type": "a list", "dict_type": "a table", "model_type": "a table", "string_type": "text"}
    if item["type"] in wanted:
        return f"should be {wanted[item['type']]}, not {excerpt(item['input'])}"
    return "is empty" if item["input"] == [] else str(item["msg"]).removeprefix("Value error, ")


def _misfits(
    script: Script, prompts: Mapping[str, str], intents: Sequence[str], fields: Mapping[str, Field]
) -> Iterator[tuple[Place, str]]:
    yield from _unfilled(("greeting",), script.greeting, ())
    for key, prompt in script.prompts.items():
        if key in prompts:
            yield from _unfilled(("prompts", key), prompt, placeholders(prompts[key]))
            if {"value", "values"} & {*placeholders(prompts[key])} - {*placeholders(prompt)}:
                yield (
                    ("prompts", key),
                    f"must say the value that it is about, as {excerpt(prompts[key])} does",
                )
        else:
            yield ("prompts", key), _unknown("prompt", key, prompts)
    for key, tries in script.ask.items():
        if key not in fields:
            yield ("ask", key), _unknown("slot", key, fields)
        # Needs are asked for in order, so a question may name those before it.
        before = [task.needs[: task.needs.index(key)] for task in script.tasks.values() if key in task.needs]
        earlier = [name for name in fields if before and all(name in needs for needs in before)]
        for prompt in tries:
            yield from _unfilled(("ask", key), prompt, earlier)
    for intent, task in script.tasks.items():
        if intent not in intents:
            yield ("tasks", intent), _unknown("intent", intent, intents)
        for at, key in enumerate(task.needs):
            if key not in fields:
                yield ("tasks", intent, "needs"), _unknown("slot", key, fields)
            elif key not in script.ask:
                yield ("tasks", intent, "needs"), f"{excerpt(key)} has no question; add one under [ask]"
            elif key in task.needs[:at]:
                yield ("tasks", intent, "needs"), f"{excerpt(key)} stands twice"
        yield from _unfilled(("tasks", intent, "about"), task.about, ())
        yield from _unfilled(("tasks", intent, "confirm"), task.confirm, task.needs)


def _unfilled(place: Place, prompt: str | None, known: Collection[str]) -> Iterator[tuple[Place, str]]:
    if has_stray_brace(prompt or ""):
        yield place, "has a { or } that is not closed"
    have = f"only {', '.join(known)} can stand" if known else "no placeholder can stand"
    for name in placeholders(prompt or ""):
        if name not in known:
            yield place, f"{{{name}}} has no value; {have} here"


def _unknown(kind: str, name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, 1)
    hint = f"did you mean {close[0]!r}?" if close else f"the {kind}s are {', '.join(known) or 'none'}"
    return f"there is no {kind} {excerpt(name)}; {hint}"


def _dotted(place: Place) -> str:
    return ".".join(part for part in place if isinstance(part, str))


def _line_in(message: str, text: str) -> int:
    """`tomllib` ends its message with `(at line 3, column 7)`, or with `(at end of document)`."""
    number = message.rpartition("(at line ")[2].partition(",")[0]
    return int(number) if number.isdecimal() else text.rstrip().count("\n") + 1


def _line_of(place: Place, lines: Sequence[str]) -> int:
    """`tomllib` keeps no lines, so this is the first line with which the file so far has the key."""
    keys = [part for part in place if isinstance(part, str)]
    for start in (number for number, line in enumerate(lines) if keys[-1] in line):
        for stop in range(start + 1, start + 1 + _MAX_LINES_OF_VALUE):
            with suppress(tomllib.TOMLDecodeError):
                table: Any = tomllib.loads("\n".join(lines[:stop]))
                for key in keys:
                    table = table.get(key) if isinstance(table, dict) else None
                if table is not None:
                    return start + 1
                break
    return 1
