"""`NAME.slots.json`, beside `NAME.jsonl`: the lists and types of its slots."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from meant.data.examples import Dataset
from meant.errors import MeantError, describe
from meant.text.fields import Label, Language, SlotType
from meant.text.json_text import dump_json, parse_object
from meant.text.reading import read_text
from meant.values.entries import MODEL_LISTS


class _Sidecar(BaseModel):
    model_config = ConfigDict(extra="forbid")

    language: Language | None = None
    types: dict[Label, SlotType] = {}
    open: list[Label] = []
    lists: dict[str, list[object]] = {}


def beside(path: Path) -> Path:
    return path.with_suffix(".slots.json")


def read(path: Path) -> Dataset:
    text = read_text(path)
    try:
        content = _Sidecar.model_validate(parse_object(text))
        return Dataset((), content.lists, content.types, content.open, content.language)
    except ValidationError as error:
        raise MeantError(f"{path}: {describe(error, _Sidecar.model_fields)}") from None
    except MeantError as error:
        raise MeantError(f"{path}: {error}") from None


def to_text(data: Dataset) -> str:
    lists = MODEL_LISTS.dump_python(dict(data.lists), exclude_defaults=True)
    content = {"types": data.slot_types, "open": sorted(data.open_lists), "lists": lists}
    return dump_json(({"language": data.language} if data.language else {}) | content, indent=1) + "\n"
