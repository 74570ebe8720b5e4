import json
import re
from collections import Counter
from pathlib import Path

import pytest
from samples import example, home, home_rows, write_jsonl

from benchmarks import ablation, report
from benchmarks.__main__ import main
from benchmarks.lists import draw_lists, measure_lists
from benchmarks.measured import HERE
from benchmarks.runs import few_shot
from benchmarks.scoring import as_seen, paired_bootstrap
from benchmarks.tables import load_table, table_names
from meant.training import pipeline

CONFIG = """
train = "home.jsonl"
dev = "home.jsonl"
test = "home.jsonl"
columns = {{ Intent = "heard.intent" }}
settings = {{ preset = "c2a", encoder = {encoder}, epochs = 1, pool_size = 5 }}
rows = [
  {{ name = "full", title = "Full", seeds = [0, 1], pairs = true }},
  {{ name = "oracle", title = "Oracle", view = "oracle", against = "full" }},
  {{ name = "ablated", title = "Ablated", settings = {{ contrastive_attention = false }} }},
]
"""


def test_a_table_shares_work_saves_its_runs_and_resumes(tmp_path, encoder, monkeypatch, capsys):
    write_jsonl(tmp_path / "home.jsonl", home_rows(each=6, heard=True))
    config = tmp_path / "small.toml"
    config.write_text(CONFIG.format(encoder=json.dumps(encoder)))
    calls = []
    for name in ("pre_train", "fine_tune"):
        stage = getattr(pipeline, name)
        monkeypatch.setattr(pipeline, name, lambda *a, n=name, f=stage, **k: calls.append(n) or f(*a, **k))

    def run(*others, **options):
        calls.clear()
        names = [str(path) for path in (config, *others)]
        main(names, tmp_path, results=tmp_path / "results", work=tmp_path / "work", **options)
        return calls.count("pre_train"), calls.count("fine_tune"), capsys.readouterr().out

    *counts, table = run(rows=["full"])
    assert counts == [2, 2]
    assert re.search(r"\| Full \| 2 \| [\d.]+ ± [\d.]+ \|", table)
    assert "| Oracle | not run |" in table
    (first,) = (tmp_path / "results" / "small").glob("full-0-*.json")
    (minus_loss,) = json.loads(first.read_bytes())["dev_scores"]
    assert minus_loss < 0
    *counts, table = run()
    assert counts == [0, 1]
    assert "over `full`" in table
    assert run() == (0, 0, table)
    assert run(rows=["ablated"], again=True) == (1, 1, table)
    twin = config.with_stem("twin")
    twin.write_text(config.read_text())
    assert run(twin, rows=["ablated"], again=True)[:2] == (1, 1)

    page = report.rewrite(f"a\n<!-- pairs {config} -->\nold\n<!-- end -->\nb", tmp_path / "results", tmp_path)
    assert re.fullmatch(r"(?s)a\n.*Before training.*After pre-training.*After fine-tuning.*\nb", page)
    assert (tmp_path / "pairs-small.png").exists()


def test_the_grid_is_chosen_on_dev(tmp_path):
    table = load_table("jpis-proslu-paper")
    row = table.rows[0]
    for settings, dev, test in zip(table.candidates(row), (50, 60, 40), (99, 10, 98), strict=False):
        path = report.result_path(tmp_path, table, row, settings, 0)
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"dev": {"text": {"overall": dev}}, "test": test}))
    assert [run["test"] for run in report.saved_runs(tmp_path, table, row)] == [10]


def test_few_shots_are_drawn_by_the_seed():
    first, again, other = (few_shot(home(), 3, seed) for seed in (0, 0, 1))
    assert set(Counter(e.intent for e in first).values()) == {3}
    assert first == again != other


def test_lists_are_scored_on_both_kinds_of_mistake(parser):
    cities = {"oslo": "os low", "rome": "rome", "lima": "lena", "cairo": "cairo"}
    examples = [
        example(f"book a train to [{said}](city)", "train", heard=[f"book a train to {heard}"])
        for said, heard in cities.items()
    ]
    (listed,) = draw_lists(examples, home(), ["city"]).values()
    assert len(cities.keys() & listed) == 2
    assert set(listed) - cities.keys() == {"hanoi", "new york"}
    scores = measure_lists(parser, examples[1:], {"city": ["leena", "lima", "kairo"]})
    assert (scores["misheard"], scores["recovered"], scores["unlisted"], scores["claimed"]) == (1, 0, 2, 50)


def test_paired_bootstrap():
    assert paired_bootstrap(["1100" * 25], ["1100" * 25], 100) == (0, 0, 0)
    gain, low, high = paired_bootstrap(["1110" * 25, "1110" * 25], ["1100" * 25], 100)
    assert (gain, low, high) == pytest.approx((25, 16.5, 33.5), abs=1)


@pytest.mark.parametrize("view", ["plain", "one-best", "no-profile", "oracle"])
def test_only_the_oracle_sees_the_typed_text(view):
    seen = as_seen(example("typed", "a", heard=[["first", "second"]]), view)
    assert ("typed" in [guess.text for guess in seen.heard[0]]) == (view == "oracle")


def test_the_docs_hold_every_table_as_its_saved_runs_give_it(tmp_path):
    pages = [page.read_text(encoding="utf-8") for page in Path(HERE.parent, "docs").glob("*.md")]
    for page in pages:
        assert report.rewrite(page, HERE / "results", tmp_path) == page
    assert sorted(re.findall(r"<!-- table (\S+) -->", "".join(pages))) == [
        name for name in table_names() if name not in ablation.PARTS
    ]
