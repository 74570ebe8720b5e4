"""`python -m benchmarks.values --data DIR`: typed values read with no model, beside other libraries."""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer

import meant
from benchmarks.measured import RESULTS, machine, markdown, save, saved

Row = dict[str, Any]

_SETS = {
    "nlupp-banking": "NLU++",
    **{"recognizers-en": "English", "recognizers-de": "German", "recognizers-es": "Spanish"},
    **{"recognizers-fr": "French", "recognizers-zh": "Chinese"},
}
_HALVES = {"development": slice(0, None, 2), "held-out": slice(1, None, 2)}


def _meant(row: Row, now: datetime) -> Any:
    return meant.read_value(row["text"], row["type"], language=row["language"], now=now)


def _dateparser(row: Row, now: datetime) -> Any:
    import dateparser

    now = now.replace(tzinfo=None)
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "future"}
    found = dateparser.parse(row["text"], languages=[row["language"]], settings=settings)
    if found is None or row["type"] == "number":
        return None
    return (
        abs((found.replace(tzinfo=None) - now).total_seconds())
        if row["type"] == "duration"
        else found.isoformat()
    )


def _ovos(row: Row, now: datetime) -> Any:
    """It also gives the words that it did not read, which are not held against it."""
    from ovos_date_parser import extract_datetime, extract_duration
    from ovos_number_parser import extract_number

    try:
        if row["type"] == "number":
            return extract_number(row["text"], row["language"]) or None
        if row["type"] == "duration":
            found = extract_duration(row["text"], row["language"])
        else:
            found = extract_datetime(row["text"], row["language"], now)
    except Exception:  # It lacks some languages, and fails in many ways on others.
        return None
    value = found[0] if found else None
    return value.total_seconds() if isinstance(value, timedelta) else value and value.isoformat()


_READERS: dict[str, Callable[[Row, datetime], Any]] = {
    "meant": _meant,
    "dateparser": _dateparser,
    "ovos-date-parser": _ovos,
}


def is_right(value: Any, allowed: Sequence[Any]) -> bool:
    """A label that is a bare time fits any day, and one that is a date any time. A range is its first end."""
    value = value["from"] or value["to"] if isinstance(value, dict) else value
    if not isinstance(value, str):
        return value in allowed
    return any(
        isinstance(label, str) and (value.rpartition("T")[2] if label[2] == ":" else value).startswith(label)
        for label in allowed
    )


def measure(read: Callable[[Row, datetime], Any], rows: Sequence[Row]) -> dict[str, float]:
    """Counts, and the median CPU time of a phrase that the reader has not met, after it has loaded."""
    read({**rows[0], "text": "0"}, datetime.fromisoformat(rows[0]["now"]))
    counts, seconds = Counter(count=len(rows), right=0, wrong=0), []
    for row in rows:
        now, start = datetime.fromisoformat(row["now"]), time.process_time()
        value = read(row, now)
        seconds.append(time.process_time() - start)
        if value is not None:
            counts["right" if is_right(value, row["values"]) else "wrong"] += 1
    return {**counts, "ms": round(1000 * median(seconds), 3)}


def render(results: Path) -> str:
    content = saved(results / "values.json")
    lines = []
    for reader in filter(content.__contains__, _READERS):
        for half in _HALVES if reader == "meant" else ["held-out"]:
            sets = [content[reader][half][name] for name in _SETS]
            cells = [
                f"{100 * s['right'] / s['count']:.0f} / {100 * s['wrong'] / s['count']:.0f}" for s in sets
            ]
            title = reader if reader == "meant" else f"`{reader}` {content[reader]['version']}"
            lines.append([title, half, *cells, f"{median(s['ms'] for s in sets):.2f}"])
    if lines:
        lines.append(["Phrases", "held-out", *(str(s["count"]) for s in sets), ""])
    return markdown(["Reader", "Half", *_SETS.values(), "Median, ms"], lines)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")], results: Path = RESULTS
) -> None:
    """Measure meant, and each other library that is installed. Saved figures of the rest are kept."""
    files = {name: (data / "values" / f"{name}.jsonl").read_text(encoding="utf-8") for name in _SETS}
    sets = {name: list(map(json.loads, text.splitlines())) for name, text in files.items()}
    content = {**saved(results / "values.json"), "machine": machine()}
    for reader, read in _READERS.items():
        if find_spec(reader.replace("-", "_")):
            content[reader] = {"version": version(reader)} | {
                half: {name: measure(read, rows[part]) for name, rows in sets.items()}
                for half, part in _HALVES.items()
            }
    save(results / "values.json", content)
    print(render(results))


if __name__ == "__main__":
    typer.run(main)
