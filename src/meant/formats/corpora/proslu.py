"""ProSLU: one JSON object of rows by their ids, with a tag for each character."""

from pathlib import Path
from typing import Any

from meant.data.examples import Example
from meant.errors import MeantError, excerpt
from meant.formats.corpora.tagged import slots_from_tags
from meant.formats.source import build_examples, string_at
from meant.text.json_text import parse_object

TEXT_KEY = "用户话语"

# The files give each field as bare weights, in this order.
_OPTIONS = {
    "音视频应用偏好": ("音乐类", "视频类", "有声读物类"),
    "出行交通工具偏好": ("地铁", "公交", "驾车"),
    "长途交通工具偏好": ("火车", "飞机", "汽车"),
    "是否有车": ("是", "否"),
    "移动状态": ("行走", "跑步", "静止", "汽车", "地铁", "高铁", "飞机", "未知"),
    "姿态识别": ("躺卧", "行走", "未知"),
    "地理围栏": ("家", "公司", "国内", "未知"),
    "户外围栏": ("户外", "室内", "未知"),
}


def read(path: Path, text: str) -> list[Example]:
    """The published files are one line long, so an example's `line` is its row's position, from 1."""
    try:
        content = parse_object(text)
    except MeantError as error:
        raise MeantError(f"{path}: {error}") from None
    rows = [(name, row) for name, row in content.items() if name != "ids"]
    return build_examples(path, enumerate(rows, 1), _convert)


def _convert(named: tuple[str, Any]) -> dict[str, Any]:
    name, row = named
    try:
        if not isinstance(row, dict):
            raise MeantError(f"should be a JSON object, not {excerpt(row)}")
        text = string_at(row, TEXT_KEY)
        if not isinstance(row.get("slot"), list):
            raise MeantError("slot: should be a list of tags")
        slots = slots_from_tags(text, row["slot"], gap=0)
        return {"text": text, "intent": string_at(row, "intent"), "slots": slots, "profile": _profile(row)}
    except MeantError as error:
        raise MeantError(f"id {name}: {error}") from None


def _profile(row: dict[str, Any]) -> dict[str, Any]:
    """User profile and context awareness. JPIS does not use the knowledge graph, `KG`."""
    profile = {}
    for part in ("UP", "CA"):
        if row.get(part) == []:  # Nothing is known.
            continue
        if not isinstance(row.get(part), dict):
            raise MeantError(f"{part}: should be a JSON object of fields")
        for field, weights in row[part].items():
            if (options := _OPTIONS.get(field)) and isinstance(weights, list):
                if len(weights) != len(options):
                    raise MeantError(f"{part}: {field} needs {len(options)} weights, not {len(weights)}")
                weights = dict(zip(options, weights, strict=True))
            profile[field] = weights
    return profile
