"""Gathering a language's templates: Home Assistant's own, the user's custom sentences, and meant's."""

import copy
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import home_assistant_intents
import yaml
from hassil.errors import HassilError
from hassil.parser import ParseError
from hassil.util import merge_dict

from meant.errors import MeantError, excerpt
from meant.formats.trees import yaml_trees
from meant.home_assistant.grammar import CUSTOM, LOOSE, Grammar
from meant.lang.home_assistant import load_language
from meant.text.reading import read_text

# What hassil raises for a file that is not in its format.
_MALFORMED = (HassilError, ParseError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


def load_grammar(language: str, sentences: Iterable[str | os.PathLike[str]] = ()) -> Grammar:
    """`sentences` are files or folders of custom sentences."""
    known = {code.lower(): code for code in home_assistant_intents.get_languages()}
    wanted = language.lower().replace("_", "-")
    code = known.get(wanted) or known.get(wanted.partition("-")[0])
    if not (templates := code and home_assistant_intents.get_intents(code)):
        choices = ", ".join(known.values())
        raise MeantError(f"Home Assistant has no templates for {excerpt(language)}, but for {choices}")
    merge_dict(templates, _marked(copy.deepcopy(load_language(templates["language"]).templates), LOOSE))

    files = [file for path in sentences for file in _files(Path(path))]
    custom = {file: _read(file) for file in files}
    own = {file: one for file, one in custom.items() if _base(one.get("language", wanted)) == _base(wanted)}
    if custom and not own:
        raise MeantError(f"{files[0]}: is for {custom[files[0]]['language']!r}, and the language is {code!r}")
    try:  # All are merged first, as one file may use another's rules and lists.
        for file, content in own.items():  # noqa: B007
            merge_dict(templates, _marked(copy.deepcopy(content), CUSTOM) | {"language": code})
        for file, content in own.items():  # noqa: B007
            _check(Grammar(templates | {"intents": content.get("intents", {})}))
    except MeantError as error:
        raise MeantError(f"{file}: {error}") from None
    except _MALFORMED as error:
        cause = (
            f"the key {error} is missing" if isinstance(error, KeyError) else str(error) or "a part's type"
        )
        raise MeantError(f"{file}: is not in the format of custom sentences: {cause}") from None
    return Grammar(templates)


def _base(language: object) -> str:
    return str(language).lower().partition("-")[0]


def _files(path: Path) -> list[Path]:
    found = sorted([*path.rglob("*.yaml"), *path.rglob("*.yml")]) if path.is_dir() else [path]
    if not found:
        raise MeantError(f"{path}: holds no YAML file of custom sentences")
    return found


def _read(file: Path) -> dict[str, Any]:
    """With YAML's own types, as Home Assistant reads it."""
    yaml_trees(file, text := read_text(file))  # It names the line of a mistake, and bounds aliases.
    try:
        content = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise MeantError(f"{file}: {' '.join(str(error).split())}") from None
    keys = "intents", "lists", "expansion_rules", "responses", "skip_words"
    if not isinstance(content, dict) or not content.keys() & keys:
        raise MeantError(f"{file}: holds no custom sentences; expected the keys `language` and `intents`")
    return content


def _marked(templates: dict[str, Any], key: str) -> dict[str, Any]:
    for name, intent in templates.get("intents", {}).items():
        for data in intent["data"]:
            texts = data["sentences"]
            if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
                raise MeantError(
                    f"{name}: `sentences` should be a list of text in quotes, not {excerpt(texts)}"
                )
            data["metadata"] = {**data.get("metadata", {}), key: True}
    return templates


def _check(grammar: Grammar) -> None:
    for reference, values in grammar.references():
        if hasattr(values, "values") and not grammar.sayings(values):  # type: ignore[arg-type]
            raise MeantError(f"the list {{{reference.list}}} has no values")
