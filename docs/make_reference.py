"""`python docs/make_reference.py` writes reference.md from the docstrings."""

from pathlib import Path

import griffe

import meant

PAGE = Path(__file__).with_name("reference.md")
STABLE_SETTINGS = ("preset", "encoder", "seed", "language", "cues", "slots", "out_of_scope_share")
_EXPLAINED_IN = {
    "Example": "data.md#examples",
    "Reason": "confidence.md#reasons",
    "Result": "parsing.md#a-result",
    "Slot": "parsing.md#a-result",
    "Turn": "dialogue.md#events-and-turns",
}
_INTRODUCTION = """# Python API and settings

```python
import meant

parser = meant.train(meant.read_examples("examples.csv"), "model", meant.Config(language="en-GB"))
result = parser.parse("a table for four on Friday", now="2027-01-04T09:00:00+00:00")
```

The names on this page are stable. Other attributes and modules may change. `python docs/make_reference.py`
writes the page from the docstrings.
"""


def _text(item: griffe.Object) -> str:
    return item.docstring.value if item.docstring else ""


def _call(name: str, function: griffe.Function) -> str:
    parts = []
    for parameter in function.parameters:
        if parameter.kind is griffe.ParameterKind.keyword_only and not any(p[0] == "*" for p in parts):
            parts.append("*")
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(parameter.kind.value, "")
        default = f"={parameter.default}" if parameter.default and not stars else ""
        parts += [stars + parameter.name + default] * (parameter.name != "self")
    return f"{name}({', '.join(parts)})"


def _attributes(attributes: list[griffe.Attribute], link: str = "") -> str:
    """What the page at `link` explains is only named here."""
    page = PAGE.with_name(link.partition("#")[0]).read_text(encoding="utf-8") if link else ""
    described = [a for a in attributes if _text(a) and f"`{a.name}`" not in page]
    named = ", ".join(f"`{a.name}: {a.annotation}`" for a in attributes if a not in described)
    lines = [f"- {named}" + (f": see [{link.partition('.')[0]}]({link})." if link else "")] if named else []
    return "\n".join(
        [*lines, *(f"- `{a.name}: {a.annotation}`. {' '.join(_text(a).split())}" for a in described)]
    )


def _entry(name: str, item: griffe.Object) -> list[str]:
    if item.is_function:
        return [f"## {name}", f"`meant.{_call(name, item)}`", _text(item)]
    public = [member for key, member in item.members.items() if key[0] != "_" and key != "model_config"]
    if name == "Config":
        public = [member for member in public if member.name in (*STABLE_SETTINGS, "replace")]
    # A plain class's members are stable where they are documented. A record's fields all are.
    attributes = [
        m for m in public if m.is_attribute and (_text(m) or "dataclass" in item.labels or item.decorators)
    ]
    methods = [f"`{_call(m.name, m)}`: {_text(m)}" for m in public if m.is_function and _text(m)]
    return [f"## {name}", _text(item), _attributes(attributes, _EXPLAINED_IN.get(name, "")), *methods]


def render() -> str:
    package = griffe.load("meant", search_paths=[Path(meant.__file__).parents[1]])
    names = sorted(meant.__all__, key=lambda name: (name[0].isupper(), name))
    parts = [part for name in names for part in _entry(name, package[name].final_target)]
    settings = package["values.settings.SlotSettings"].attributes
    keys = [attribute for name, attribute in settings.items() if name != "model_config"]
    parts += ["## A slot's settings", "These stand under `slots.NAME` in a config.", _attributes(keys)]
    return "\n\n".join([_INTRODUCTION.strip(), *filter(None, parts)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
