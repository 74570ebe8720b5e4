"""Folders whose files hold one column each, line by line: BIO folders and Phoneme-BERT's."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from meant.data.examples import Example
from meant.errors import MeantError
from meant.formats.corpora.tagged import slots_from_tags
from meant.formats.source import build_examples
from meant.text.reading import read_text

BIO = ("seq.in", "seq.out", "label")
PHONEME_BERT = ("text_original.txt", "en.classification.txt", "labels.classification.txt")


def read_bio(folder: Path) -> list[Example]:
    def convert(row: Sequence[str]) -> dict[str, Any]:
        words, tags = row[0].split(), row[1].split()
        return {"text": " ".join(words), "intent": row[2], "slots": slots_from_tags(words, tags, gap=1)}

    return build_examples(folder / BIO[0], _rows(folder, BIO), convert)


def read_phoneme_bert(folder: Path) -> list[Example]:
    """An empty transcript is a recording in which the recogniser heard nothing. The phonemes are not used."""
    rows = _rows(folder, PHONEME_BERT)
    return build_examples(
        folder / PHONEME_BERT[0], rows, lambda row: {"text": row[0], "heard": [row[1]], "intent": row[2]}
    )


def _rows(folder: Path, names: Sequence[str]) -> list[tuple[int, Sequence[str]]]:
    """Numbered rows, without those that are blank in every file."""
    columns = [[line.strip() for line in read_text(folder / n).removesuffix("\n").split("\n")] for n in names]
    rows = [(number, row) for number, row in enumerate(zip_longest(*columns), 1) if any(row)]
    if rows and None in rows[-1][1]:
        counts = ", ".join(f"{name} has {len(lines):,}" for name, lines in zip(names, columns, strict=True))
        raise MeantError(f"{folder}: the files must have the same number of lines, but {counts}")
    return list(rows)
