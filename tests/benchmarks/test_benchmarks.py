import json
import re
from collections import Counter
from pathlib import Path

import pytest
from samples import example, home, home_rows, write_jsonl

from benchmarks import ablation, gate, measured, report, runs
from benchmarks.__main__ import main
from benchmarks.lists import draw_lists, measure_lists
from benchmarks.measured import HERE
from benchmarks.runs import few_shot, splits
from benchmarks.scoring import as_seen, paired_bootstrap
from benchmarks.tables import load_table, table_names
from meant import MeantError
from meant.training import pipeline

CONFIG = """
train = "home.jsonl"
dev = "home.jsonl"
test = "home.jsonl"
one_pretraining = true
columns = {{ Intent = "heard.intent", Dev = "dev.heard.intent" }}
settings = {{ preset = "c2a", encoder = {encoder}, epochs = 1, pool_size = 5 }}
rows = [
  {{ name = "full", title = "Full", seeds = [0, 1], pairs = true }},
  {{ name = "oracle", title = "Oracle", view = "oracle", against = "full" }},
  {{ name = "ablated", title = "Ablated", settings = {{ contrastive_attention = false }} }},
]
"""


@pytest.mark.long
def test_a_table_shares_work_saves_its_runs_and_resumes(tmp_path, encoder, monkeypatch, capsys):
    write_jsonl(tmp_path / "home.jsonl", home_rows(each=6, heard=True))
    config = tmp_path / "small.toml"
    config.write_text(CONFIG.format(encoder=json.dumps(encoder)))
    calls = []
    monkeypatch.setattr(runs, "commit", lambda: "first")
    for name in ("pre_train", "fine_tune"):
        stage = getattr(pipeline, name)
        monkeypatch.setattr(pipeline, name, lambda *a, n=name, f=stage, **k: calls.append(n) or f(*a, **k))

    def run(*others, **options):
        calls.clear()
        names = [str(path) for path in (config, *others)]
        main(names, tmp_path, results=tmp_path / "results", work=tmp_path / "work", **options)
        return calls.count("pre_train"), calls.count("fine_tune"), capsys.readouterr().out

    *counts, table = run(rows=["full"])
    assert counts == [1, 2]
    assert re.search(r"\| Full \| 2 \| [\d.]+ ± [\d.]+ \|", table)
    assert "Oracle" not in table
    assert "Commit first." in table
    (first,) = (tmp_path / "results" / "small").glob("full-0-*.json")
    (minus_loss,) = json.loads(first.read_bytes())["dev_scores"]
    assert minus_loss < 0
    *counts, table = run()
    assert counts == [0, 1]
    assert "over `full`" in table
    assert run() == (0, 0, table)
    assert run(again=True) == (0, 0, table)

    monkeypatch.setattr(runs, "commit", lambda: "second")
    twin = config.with_stem("twin")
    twin.write_text(config.read_text())
    *counts, table = run(twin, rows=["ablated"], again=True)
    assert counts == [1, 1]
    assert re.search(r"(?s)Full.*\| first \|.*Ablated.*\| second \|", table)
    (rerun,) = (tmp_path / "results" / "small").glob("ablated-0-*.json")
    assert [earlier["commit"] for earlier in measured.read(rerun)["earlier"]] == ["first"]

    page = report.rewrite(f"a\n<!-- pairs {config} -->\nold\n<!-- end -->\nb", tmp_path / "results", tmp_path)
    assert re.fullmatch(r"(?s)a\n.*Before training.*After pre-training.*After fine-tuning.*\nb", page)
    assert (tmp_path / "pairs-small.png").exists()


@pytest.mark.long
def test_one_command_runs_a_papers_tables_and_names_the_missing_files(tmp_path, encoder, capsys):
    for split in ("train", "valid", "test"):
        folder = tmp_path / "published" / "phoneme-bert" / "trec6" / split
        folder.mkdir(parents=True)
        (folder / "text_original.txt").write_text("play soul\nplay rock\nwake me\nwake me at nine\n")
        (folder / "en.classification.txt").write_text("play sole\nplay rock\nwait me\nwake me at\n")
        (folder / "labels.classification.txt").write_text("music\nmusic\nalarm\nalarm\n")
    places = {"results": tmp_path / "results", "work": tmp_path / "work"}
    toy = {"seeds": 1, "changes": [f"encoder={encoder}", "pretrain_steps=2", "epochs=1"], **places}
    main(["c2a"], tmp_path, jobs=2, **toy)
    table, said = capsys.readouterr()
    assert all(f"`{row.name}`" in table and row.paper in table for row in load_table("c2a-trec6-paper").rows)
    assert re.search("c2a-atis-paper is left out.*atis/train.*Phoneme-BERT", said)
    main(["c2a"], tmp_path, **toy)
    again, said = capsys.readouterr()
    assert (again, "seed 0" in said) == (table, False)
    with pytest.raises(MeantError, match="no table has its files"):
        main(["jpis"], tmp_path, **toy)


def test_seeds_of_two_commits_are_not_averaged(tmp_path):
    table = load_table("banking77")
    row = table.rows[0]
    for seed, commit in enumerate(("one", "one", "two")):
        assert len(report.saved_runs(tmp_path, table, row)) == seed
        measured.write(report.result_path(tmp_path, table, row, {}, seed), {"commit": commit})
    with pytest.raises(MeantError, match="one and two"):
        report.saved_runs(tmp_path, table, row)


def test_each_measured_figure_names_its_commit(tmp_path, monkeypatch):
    path = tmp_path / "speed.json"
    for commit, key in (("one", "a"), ("two", "a"), ("two", "b")):
        monkeypatch.setattr(measured, "commit", lambda commit=commit: commit)
        measured.once(path, key, lambda: 1)
    assert measured.commits(path) == {"a": "one", "b": "two"}
    assert "mix the commits one, two" in measured.caption(measured.commits(path).values())


def test_folds_test_each_row_once_and_never_train_on_it(tmp_path):
    for name in "abc":
        write_jsonl(tmp_path / f"{name}.jsonl", [{"text": f"{name} {n}", "intent": "x"} for n in range(10)])
    table = load_table("jpis-pooled").model_copy(
        update={"train": "a.jsonl", "dev": "b.jsonl", "test": "c.jsonl"}
    )
    tested = []
    for fold in range(table.folds):
        train, dev, test = ({e.text for e in part} for part in splits(table, tmp_path, fold))
        assert (len(train), dev, train & test) == (27, set(), set())
        assert {e.text for e in splits(table, tmp_path, fold, 0.5)[0]} < train
        tested += test
    assert len(set(tested)) == len(tested) == 30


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
    shown = set(re.findall(r"<!-- table (\S+) -->", "".join(pages)))
    assert shown | {*gate.TABLES} == {
        name for name in table_names() if (HERE / "results" / name).is_dir()
    } - {*ablation.PARTS}
