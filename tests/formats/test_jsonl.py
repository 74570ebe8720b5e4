import json

import pytest
from samples import row, write_jsonl

import meant
from meant.formats.native.jsonl import to_line

LINE = json.dumps(row("wake me at [nine](time)", "alarm"))


def read(tmp_path, content):
    path = tmp_path / "data.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return meant.read_examples(path)


def test_every_key(tmp_path):
    heard = ["wait me", [{"text": "b", "score": -2}, {"text": "a", "score": -1}]]
    rows = [
        row("wake me at [nine](time)", "alarm", heard=heard, profile={"car": True}),
        row("hm\u2028", None),
    ]
    first, second = meant.read_examples(write_jsonl(tmp_path / "a.jsonl", rows))
    assert [[guess.text for guess in guesses] for guesses in first.heard] == [["wait me"], ["a", "b"]]
    assert (first.slots[0].name, first.profile) == ("time", {"car": True})
    assert (second.intent, second.file, second.line) == (None, str(tmp_path / "a.jsonl"), 2)


@pytest.mark.parametrize(
    "content",
    [f"\ufeff{LINE}\r\n", f"\n \n{LINE}\r\r", LINE.replace('"text"', '"Text"').replace('"name"', '"NAME"')],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, LINE)


def test_all_bad_rows_are_named_at_once(tmp_path):
    causes = {
        '{"text": "a"}': "intent: this key is missing",
        '{"text": "a", "intent": " "}': "intent: is blank",
        '{"text": " ", "intent": "a"}': "text: is blank",
        "My examples": "not valid JSON",
        "[1]": "expected one JSON object",
        '{"text": "a", "text": "b", "intent": "a"}': "stands twice",
        '{"text": "a", "intent": "a", "slots": [{"name": "x", "start": 0, "end": 2}]}': "start < end <= 1",
        '{"text": "a", "intent": "a", "heard": "b"}': "heard: should be a list",
        '{"text": "a", "intent": "a", "profile": {"x": NaN}}': "finite number",
        '{"text": ' + "[" * 100_000: "nested too deeply",
        '{"text": "' + "a" * 1_000_000: "past the limit",
    }
    with pytest.raises(meant.MeantError) as raised:
        read(tmp_path, "\n".join([LINE, *causes]))
    problems = str(raised.value).splitlines()[1:]
    for number, (problem, cause) in enumerate(zip(problems, causes.values(), strict=True), 2):
        assert problem.startswith(f"{tmp_path / 'data.jsonl'}:{number}: ")
        assert cause in problem


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(meant.MeantError, match=":2: not UTF-8"):
        read(tmp_path, f'{LINE}\n{{"text": "crème", "intent": "a"}}'.encode("latin-1"))


def test_overlaps_and_unknown_keys_warn(tmp_path, caplog):
    slots = [{"name": "a", "start": 0, "end": 3}, {"name": "b", "start": 2, "end": 5}]
    (found,) = read(tmp_path, json.dumps({"text": "hello", "intent": "x", "slots": slots, "note": 1}))
    assert [span.name for span in found.slots] == ["a"]
    assert "data.jsonl:1: slot 'b' overlaps 'a'" in caplog.text
    assert "the key 'note' is passed over" in caplog.text


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ("b/2.jsonl", "a.JSONL", ".cache/3.jsonl", "notes.txt", "package.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_jsonl(tmp_path / name, [row(name, "x")])
    assert [e.text for e in meant.read_examples(tmp_path)] == ["a.JSONL", "b/2.jsonl"]


def test_missing_and_empty_files(tmp_path):
    with pytest.raises(meant.MeantError, match=r"(?s)No such file.*holds no examples"):
        meant.read_examples(tmp_path / "none.jsonl", tmp_path)


def test_dialogue_keys_survive_convert(run, tmp_path):
    marked = row("any day but [Friday](day)", "book")
    rows = [
        {"text": "four", "intent": "book", "expect": {"Intent": "book", "slots": ["seats"]}},
        {"text": "now", "intent": "book", "now": "2027-01-04T22:00:00+01:00[Europe/Oslo]"},
        {
            "text": "don't book",
            "intent": "book",
            "negated": True,
            "heard": [[{"text": "a", "confidence": 0.5}]],
        },
        {**marked, "slots": [], "excluded": marked["slots"]},
        {"text": "cancel and book", "commands": ["cancel", "book"], "id": 7},
        {"text": "cancel", "commands": ["cancel"]},
    ]
    data = meant.read_examples(source := write_jsonl(tmp_path / "a.jsonl", rows))
    assert (data[0].expect.slots, data[1].now, data[2].negated) == (("seats",), rows[1]["now"], True)
    assert [(e.intent, e.commands) for e in data[4:]] == [("cancel", ("cancel", "book")), ("cancel", ())]
    assert data[3].excluded[0].start == 12
    code, _, err = run("convert", source, "--output", tmp_path / "b.jsonl")
    assert (code, "warning" in err, meant.read_examples(tmp_path / "b.jsonl")) == (0, False, data)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"now": "Monday"}, "now: 'Monday' is not a time such as"),
        ({"now": "2027-01-04T22:00"}, "now: needs a date and time with an offset"),
        ({"now": f"2027-01-04T22:00:00Z[{'a/' * 900}b]"}, "now: "),
        ({"now": 1799096400}, "now: needs a date and time"),
        ({"expect": "date"}, "expect: should be a JSON object"),
        ({"expect": {"slots": "date"}}, "expect.slots: should be a list"),
        ({"negated": "yes"}, "negated: input should be a valid boolean"),
        ({"excluded": [{"name": "day", "start": 0, "end": 9}]}, "slot 'day' runs from 0 to 9"),
        ({"commands": ["b", "a"]}, "commands: needs two or more intents, of which `intent` is the first"),
    ],
    ids=range(9),
)
def test_a_bad_dialogue_key_is_named(tmp_path, more, cause):
    with pytest.raises(meant.MeantError, match=f":1: {cause}"):
        read(tmp_path, json.dumps({"text": "hi", "intent": "a", **more}))


def test_a_yes_no_question_is_read_and_written(tmp_path):
    row = {"text": "go on then", "intent": "book", "expect": {"slots": ["day"], "yes_no": True}}
    (path := tmp_path / "rows.jsonl").write_text(json.dumps(row))
    (example,) = meant.read_examples(path)
    assert example.expect.yes_no
    assert json.loads(to_line(example, tmp_path)) == row


def test_a_models_guess_is_no_label_until_it_is_edited(tmp_path):
    rows = [{"text": "hi", "intent": "a", "guess": guess} for guess in (False, True, True)]
    with pytest.raises(
        meant.MeantError, match=r"a\.jsonl:2: this label is the model's own guess, as in 2 rows"
    ):
        meant.read_examples(write_jsonl(tmp_path / "a.jsonl", rows))
    assert len(meant.read_examples(write_jsonl(tmp_path / "a.jsonl", rows[:1]))) == 1
