"""A table's config: its data, and the settings of each row."""

import hashlib
import json
import tomllib
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from meant import Config, MeantError

CONFIGS = Path(__file__).parent / "configs"
PAPERS = ("c2a", "jpis")

View = Literal["plain", "oracle", "one-best", "no-profile", "one-best-no-profile", "no-expect"]


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    title: str
    seeds: tuple[int, ...] | None = None
    """By default, the table's."""
    settings: dict[str, Any] = {}
    share: float = Field(default=1.0, gt=0, le=1)
    """The part of the training rows that is kept, for a learning curve."""
    view: View = "plain"
    """What the model is shown at test time; see `scoring.as_seen`."""
    against: str | None = None
    """The row that this one is compared with, by a paired bootstrap."""
    paper: str = ""
    """The published figures, as they are to be printed."""
    logs: bool = False
    """Whether the level of confidence is first set to the test file's own requests, without their labels."""
    max_error: float | None = None
    """An error budget, set on the table's `budget_on` before the test."""
    overall: bool = False
    """Whether that budget covers slots too."""
    pairs: bool = False
    """Whether the first seed also measures how close typed text and transcript lie."""


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    train: str
    dev: str
    test: str
    """Paths under the data folder."""
    source: str = ""
    """Where those files are published."""
    folds: int | None = Field(default=None, ge=2)
    """Cross-validation on the three files pooled, with no dev data. A run's seed is its fold's number."""
    one_pretraining: bool = False
    """Whether all seeds fine-tune the encoder that seed 0 pre-trained."""
    shots: int | None = None
    """How many training rows to keep of each intent, drawn with the run's seed, and as typed text only."""
    train_with_dev: bool = True
    """Otherwise `dev` is only scored."""
    lists: str | None = None
    """Lists to train with."""
    scorer: Literal["spoken", "spoken-dev", "mixed", "callers"] | None = None
    """One of `spoken.SCORERS`, which reads `test` itself, in place of `evaluate`."""
    budget_on: str | None = None
    listed_slots: tuple[str, ...] = ()
    """The slots for which `lists.measure_lists` makes lists. Its scores are then the section `lists`."""
    columns: dict[str, str]
    """Titles, and the scores under them, such as `heard.intent`, or `dev.heard.intent` on the dev file."""
    seeds: tuple[int, ...] = (0,)
    settings: dict[str, Any] = {}
    grid: dict[str, tuple[Any, ...]] = {}
    """Every combination is trained for every seed. The best on dev, by mean `choose_by`, is reported."""
    choose_by: str = "text.overall"
    rows: tuple[Row, ...]

    def seeds_of(self, row: Row) -> tuple[int, ...]:
        return row.seeds or self.seeds

    def candidates(self, row: Row) -> list[dict[str, Any]]:
        """The row's settings, once for each point of the grid."""
        points = [dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())]
        return [{**self.settings, **row.settings, **point} for point in points]

    def files(self) -> list[str]:
        return list(
            dict.fromkeys(filter(None, [self.train, self.dev, self.test, self.lists, self.budget_on]))
        )

    def model_key(self, settings: dict[str, Any], seed: int, share: float = 1.0) -> str:
        """Rows with the same key share one trained model."""
        parts = {"folds", "one_pretraining", "shots", "train_with_dev", "lists"}
        departures = self.model_dump(include=parts, exclude_defaults=True).items()
        return fingerprint(self.train, self.dev, settings, seed, *departures, *[share] * (share < 1))

    def overruled(self, settings: dict[str, Any], seeds: int | None) -> "Table":
        """With these settings in every row, and only the first `seeds` seeds."""
        rows = [
            row.model_copy(update={"settings": row.settings | settings, "seeds": self.seeds_of(row)[:seeds]})
            for row in self.rows
        ]
        grid = {name: values for name, values in self.grid.items() if name not in settings}
        return self.model_copy(update={"rows": tuple(rows), "grid": grid})


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:10]


def table_names() -> list[str]:
    return sorted(path.stem for path in CONFIGS.glob("*.toml"))


def load_tables(name: str) -> list[Table]:
    """A paper's name stands for all the tables on its own schedule."""
    papers = [one for one in table_names() if one.startswith(f"{name}-") and one.endswith("-paper")]
    return [load_table(one) for one in (papers if name in PAPERS else [name])]


def load_table(name: str) -> Table:
    """A table by its name, or by the path of a config of your own."""
    path = Path(name) if name.endswith(".toml") else CONFIGS / f"{name}.toml"
    if not path.is_file():
        raise MeantError(f"no table {name!r}; the tables are {', '.join(table_names())}")
    table = Table(name=path.stem, **tomllib.loads(path.read_text(encoding="utf-8")))
    for row in table.rows:
        for settings in table.candidates(row):
            Config(**settings)
    return table
