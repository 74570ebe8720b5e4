import json
import subprocess
import sys

import pytest
from samples import home_rows, row, write_jsonl

import meant


@pytest.fixture
def data(tmp_path):
    return write_jsonl(tmp_path / "data.jsonl", home_rows(each=6, heard=True))


@pytest.mark.long
def test_train_takes_flags_over_set_over_the_file_and_ends_with_dev_scores(run, data, encoder, tmp_path):
    config, model = tmp_path / "config.toml", tmp_path / "model"
    config.write_text("epochs = 9\nseed = 1\nbatch_size = 4")
    options = [
        "--config",
        config,
        "--set",
        "epochs=1",
        "--set",
        "seed=2",
        "--set",
        "pooling=cls",
        "--seed",
        3,
    ]
    status, out, err = run("train", data, "--output", model, "--dev", data, "--encoder", encoder, *options)
    saved = json.loads((model / "meant.json").read_text())["config"]
    assert [status, *(saved[key] for key in ("batch_size", "epochs", "pooling", "seed"))] == [
        0,
        4,
        1,
        "cls",
        3,
    ]
    assert "Intent accuracy" in out
    assert "left" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--preset", "huge"], "the presets are default, tiny, accurate, c2a, jpis"),
        (["--set", "epoch=1"], "epoch: unknown key; the keys are"),
        (["--set", "epochs"], "KEY=VALUE"),
        (["--set", "epochs=0"], "greater than or equal to 1"),
        (["--config", "none.toml"], "none.toml: No such file"),
        (["--dev", "none.jsonl"], "none.jsonl: No such file"),
    ],
)
def test_train_refuses_bad_usage(run, data, tmp_path, options, message):
    status, out, err = run("train", data, "--output", tmp_path / "model", *options)
    assert (status, out) == (2, "")
    assert message in err


def test_parse_marks_the_slots_and_leaves_text_as_text(run, parser):
    status, out, _ = run("parse", parser.path, "[/]\x1b play jazz")
    assert status == 0
    assert out.startswith("[/]\\x1b play [jazz](genre)\n  music")


def test_parse_json_with_a_profile(run, parser):
    text, profile = "book a ticket to oslo", {"transport": "plane"}
    _, out, _ = run("parse", parser.path, text, "--profile", json.dumps(profile), "--json")
    assert json.loads(out) == parser.parse(text, profile=profile).to_dict()


def test_parse_input_puts_each_error_in_its_lines_place(run, parser, tmp_path):
    lines = [
        b'{"text": "play jazz"}',
        b"",
        b"{",
        b"\xff",
        b"x" * 2_500_000,
        b'{"hypotheses": ["lights off"]}',
    ]
    (tmp_path / "in.jsonl").write_bytes(b"\n".join(lines))
    status, out, _ = run("parse", parser.path, "--input", tmp_path / "in.jsonl")
    first, *errors, last = map(json.loads, out.splitlines())
    assert (status, first["intent"], last["intent"]) == (2, "music", "lights")
    for error, cause in zip(
        errors, [":2: the line is blank", ":3: not valid", ":4: not UTF-8", ":5: the line"], strict=True
    ):
        assert cause in error["error"]


def test_a_pipe_gets_each_answer_before_the_next_request(parser):
    command = [sys.executable, "-m", "meant", "parse", parser.path, "--input", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print('{"text": "play jazz"}', file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["intent"] == "music"
    assert process.returncode == 0


@pytest.mark.parametrize("options", [[], ["a", "--input", "-"], ["a", "--profile", "{"], ["--input", "none"]])
def test_parse_refuses_bad_usage(run, parser, options):
    status, out, err = run("parse", parser.path, *options)
    assert (status, out) == (2, "")
    assert err.startswith("error: ")


def test_evaluate(run, parser, data):
    _, out, _ = run("evaluate", parser.path, data, "--json")
    assert json.loads(out) == meant.evaluate(parser, meant.read_examples(data)).to_dict()
    write_jsonl(data, [row("play [jazz](genre)", "alarm", heard=["play jazz"])])
    _, out, _ = run("evaluate", parser.path, data)
    assert all(part in out for part in ("heard", "SLU-F1", "Word error rate", "alarm taken for music"))


@pytest.mark.parametrize(
    ("minimum", "status"),
    [("heard.intent=10", 0), ("text.intent=101", 1), ("intent=1", 2), ("text.intent=nan", 2)],
)
def test_evaluate_with_a_minimum(run, parser, data, minimum, status):
    assert run("evaluate", parser.path, data, "--min", minimum)[0] == status


def test_the_demo_prints_what_its_model_says(run, plain_parser, monkeypatch):
    monkeypatch.setattr(meant, "train", lambda examples, output: plain_parser)
    status, out, _ = run("demo")
    assert status == 0
    result = plain_parser.parse("book a flight to Hanoi", profile={"transport": {"train": 0.9, "plane": 0.1}})
    assert f"plane  {result.confidence:.0%}" in out
    assert "book a ticket to [Hanoi](city)" in out


def test_training_without_the_extra_says_how_to_install_it(run, data, tmp_path, monkeypatch):
    monkeypatch.setattr("meant.errors.find_spec", lambda name: None)
    status, _, err = run("train", data, "--output", tmp_path / "model")
    assert status == 2
    assert "[train]" in err


@pytest.mark.long
def test_lists_types_and_the_time_from_the_command_line(run, data, tmp_path):
    lists, config, model = tmp_path / "lists.json", tmp_path / "config.toml", tmp_path / "model"
    write_jsonl(data, home_rows())
    lists.write_text('{"room": [{"value": 3, "synonyms": ["kitchen"]}]}')
    config.write_text('epochs = 8\n[slots.time]\ntype = "datetime"\n')
    options = ["--encoder", "bilstm", "--config", config, "--lists", lists, "--set", "slots.room.open=true"]
    assert run("train", data, "--output", model, *options)[0] == 0
    assert "[kitchen](room = 3)" in run("parse", model, "lights off in the kitchen")[1]
    assert "[hall](room)" in run("parse", model, "lights off in the hall")[1]
    assert (
        '"2027-01-05T09:00:00+00:00"'
        in run("parse", model, "wake me at nine", "--now", "2027-01-04T22:00Z")[1]
    )
    lists.write_text('{"room": [{"value": 4, "synonyms": ["kitchen"]}]}')
    assert "(room = 4)" in run("parse", model, "lights off in the kitchen", "--lists", lists)[1]
    lists.write_text('{"colour": ["red"]}')
    assert "no example has a slot 'colour'" in run("train", data, "--output", model, *options)[2]


def test_evaluate_with_mishearing(run, parser, data):
    scores = json.loads(run("evaluate", parser.path, data, "--mishear", "0.4", "--json")[1])
    assert scores["misheard"]["count"] == 3 * scores["text"]["count"]
    assert 25 < scores["misheard"]["wer"] < 55
    assert scores["misheard"]["overall"] < scores["text"]["overall"]
    assert run("evaluate", parser.path, data, "--mishear", "20")[0] == 2


@pytest.mark.parametrize(
    ("count", "options", "status", "said"),
    [
        (120, ["--intents-only"], 0, "intents, not slots"),
        (9, ["--intents-only"], 1, "at least 45"),
        (120, [], 1, "are wrong"),
    ],
)
def test_calibrate(run, parser, data, tmp_path, count, options, status, said):
    """The rows mark no slots, so only their intents are right."""
    write_jsonl(data, [row(f"play some jazz in the hall {i}", "music") for i in range(count)])
    output = tmp_path / "new"
    found, out, err = run("calibrate", parser.path, data, "--max-error", "0.05", "--output", output, *options)
    assert (found, said in out + err, output.exists()) == (status, True, status == 0)
