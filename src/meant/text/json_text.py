"""JSON as people write it, with errors that say what is wrong."""

import json
from typing import Any

import regex

from meant.errors import MeantError, excerpt

MAX_LINE_BYTES = 1_000_000

# JSON itself escapes only the first 32 control characters.
_UNSAFE = regex.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\p{Bidi_Control}\p{Cs}]")


def dump_json(value: Any, indent: int | None = None) -> str:
    """Every script stays readable, but nothing in it can steer a terminal or break a line."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise MeantError(f"the key {excerpt(key)} stands twice in one object")
        found[key] = value
    return found


def cause_of(error: json.JSONDecodeError) -> str:
    """In the words of the slip, where it is a common one."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and after.startswith(("}", "]")):
        return "a comma stands after the last item"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if after.startswith("```"):
        return "this is the fence of a Markdown block; remove it"
    if after.startswith(tuple("'“”„")):
        return "JSON takes straight double quotes"
    return error.msg


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        raise MeantError(f"not valid JSON at {line}column {error.colno}: {cause_of(error)}") from None
    except RecursionError:
        raise MeantError("the JSON is nested too deeply") from None
    except ValueError:
        raise MeantError("a number in the JSON has too many digits") from None


def parse_object(text: str) -> dict[str, Any]:
    """One JSON object."""
    if not isinstance(value := parse_json(text), dict):
        raise MeantError(f"expected one JSON object, not {excerpt(value)}")
    return value


def parse_row(line: str) -> dict[str, Any]:
    """One line of a JSONL file."""
    if len(line.encode(errors="surrogatepass")) > MAX_LINE_BYTES:
        raise MeantError(f"the line is past the limit of {MAX_LINE_BYTES:,} bytes")
    row: dict[str, Any] = fold_keys(parse_object(line))
    return row


def fold_keys(value: Any) -> Any:
    """An object with its keys in lower case, so that `Text` is `text`. Anything else is returned as it is."""
    if not isinstance(value, dict):
        return value
    return _unique_keys([(key.strip().lower(), item) for key, item in value.items()])
