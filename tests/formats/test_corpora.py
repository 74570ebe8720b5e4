"""Readers of the corpora as published."""

import json

import pytest
from exports import write
from samples import SHARED, example, needs_shared_data, write_jsonl

import meant

ALARM = example("wake me at [half past](time) [nine](time)", "alarm_set")
MARKED = "wake me at [time : half past] [time : nine]"


def write_columns(folder, names, *columns):
    for name, content in zip(names.split(), columns, strict=True):
        (folder / name).write_bytes(content.encode())
    return folder


def bio(folder, *columns):
    return meant.read_examples(write_columns(folder, "seq.in seq.out label", *columns))


def test_bio(tmp_path):
    (found,) = bio(
        tmp_path, "\nwake me\tat half  past nine \r\n\n", "\nO O O i-time I-time B-time", "\nalarm_set"
    )
    assert (found, found.line) == (ALARM, 2)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (("a b", "O", "x"), "seq.in:1: the text has 2 tokens, but there are 1 tags"),
        (("a", "S-time", "x"), "seq.in:1: the tag 'S-time'"),
        (("a\nb", "O\nO", "x"), "same number of lines.*label has 1"),
        (("a\nb", "O\nO", "\nx\ny"), "same number of lines"),
    ],
)
def test_bad_bio(tmp_path, columns, message):
    with pytest.raises(meant.MeantError, match=message):
        bio(tmp_path, *columns)


def test_phoneme_bert_keeps_empty_transcripts_in_step(tmp_path):
    names = "text_original.txt en.classification.txt labels.classification.txt"
    found = meant.read_examples(write_columns(tmp_path, names, "Hi?\nWho?\nBye\n", "\nhoo\n\n", "A\nB\nC\n"))
    assert [(e.text, e.heard[0][0].text, e.intent) for e in found] == [
        ("Hi?", "", "A"),
        ("Who?", "hoo", "B"),
        ("Bye", "", "C"),
    ]


def test_slurp_takes_scenario_and_action_over_its_intent_key(tmp_path):
    rows = [{"sentence_annotation": MARKED, "scenario": "alarm", "action": "set", "intent": "set"}]
    assert list(meant.read_examples(write_jsonl(tmp_path / "devel.jsonl", rows))) == [ALARM]
    rows.append({**rows[0], "sentence_annotation": "at [time nine]"})
    with pytest.raises(meant.MeantError, match=r"devel\.jsonl:2: a bracket"):
        meant.read_examples(write_jsonl(tmp_path / "devel.jsonl", rows))


SPLIT_ROWS = {"learn": "train", "tune": "validation", "score": "Test"}


def sheet(*texts):
    return "text,intent\n" + "".join(f"{text},a\n" for text in texts)


@pytest.mark.parametrize(
    "files",
    [
        {
            "x/a.jsonl": "\n".join(
                json.dumps({"annot_utt": t, "intent": "a", "partition": p}) for t, p in SPLIT_ROWS.items()
            )
        },
        {"x/a.csv": "text,intent,Split\nlearn,a,\ntune,a,dev\nscore,a,test"},
        {"x/train.csv": sheet("learn"), "x/valid/more.csv": sheet("tune"), "x/asr-test.csv": sheet("score")},
        {"x/blood_test.csv": sheet("learn"), "x/dev.csv": sheet("tune"), "x/test.csv": sheet("score")},
        {f"x/shop_{its}.csv": sheet(text) for text, its in SPLIT_ROWS.items()},
    ],
)
def test_each_use_takes_its_own_split(run, tmp_path, files):
    write(tmp_path, files)
    assert run("convert", tmp_path / "x", "--output", tmp_path / "all.jsonl")[0] == 0
    for source in "x", "all.jsonl":
        data = meant.read_examples(tmp_path / source)
        for split, text in zip(("train", "dev", "test"), SPLIT_ROWS, strict=True):
            assert [e.text for e in data.for_split(split)] == [text]
        assert [e.text for e in meant.read_examples(tmp_path / f"{source}#test").for_split("train")] == [
            "score"
        ]


def test_no_split_stands_in_for_one_that_is_missing(tmp_path):
    write(tmp_path, {"train.csv": sheet("learn"), "dev.csv": sheet("tune")})
    with pytest.raises(meant.MeantError, match="has the splits dev and train, and none called test"):
        meant.read_examples(tmp_path).for_split("test")
    with pytest.raises(meant.MeantError, match="has no split 'test'"):
        meant.read_examples(f"{tmp_path}#test")
    assert len(meant.read_examples(*tmp_path.iterdir()).for_split("test")) == 2
    write(tmp_path, {"more.csv": "text,intent,split\nhi,a,trian"})
    with pytest.raises(meant.MeantError, match=r"more\.csv:2: split: should be train, dev or test"):
        meant.read_examples(tmp_path).for_split("train")


@pytest.mark.long
def test_a_corpus_is_trained_and_scored_on_different_rows(train, tmp_path):
    rows = [
        {"annot_utt": f"{word} {n}", "intent": word, "partition": "train"} for word in "ab" for n in range(5)
    ]
    rows += [{"annot_utt": "c", "intent": "c", "partition": "test"}]
    data = meant.read_examples(write_jsonl(tmp_path / "en-US.jsonl", rows))
    parser = train(data, epochs=1)
    assert sorted(parser.intents) == ["a", "b"]
    assert meant.evaluate(parser, data).to_dict() == meant.evaluate(parser, data[-1:]).to_dict()


@pytest.mark.parametrize("indent", [None, 2])
def test_proslu(tmp_path, indent):
    one = {"用户话语": "去上海", "intent": "GO", "slot": ["O", "B-GO.to", "I-GO.to"], "KG": "", "CA": []}
    content = {"7": {**one, "UP": {"是否有车": [0.0, 1.0]}}, "ids": ["7"]}
    (tmp_path / "dev.json").write_text(json.dumps(content, indent=indent))
    expected = example("去[上海](GO.to)", "GO", profile={"是否有车": {"是": 0, "否": 1}})
    assert list(meant.read_examples(tmp_path)) == [expected]
    content["7"]["slot"].pop()
    (tmp_path / "dev.json").write_text(json.dumps(content, indent=indent))
    with pytest.raises(meant.MeantError, match="id 7: the text has 3 tokens"):
        meant.read_examples(tmp_path)


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "rows", "files", "slot_mark"),
    [
        ("bio", 700, "*/seq.out", "B-"),
        ("slurp", 2033, "*.jsonl", '"span"'),
        ("massive", 500, "*.jsonl", " : "),
        ("proslu", 522 + 531, "*.json", '"B-'),
        ("phoneme-bert/atis", 3867 + 967 + 800, "none", ""),
        ("phoneme-bert/trec6", 4361 + 1091 + 500, "none", ""),
    ],
)
def test_published_files_are_read_whole(name, rows, files, slot_mark):
    folder = SHARED / "published" / name
    examples = meant.read_examples(folder)
    slots = sum(file.read_text(encoding="utf-8").count(slot_mark) for file in folder.glob(files))
    assert (len(examples), sum(len(e.slots) for e in examples)) == (rows, slots)


@needs_shared_data
def test_proslu_as_published_agrees_with_its_converted_copy():
    ours, theirs = (
        meant.read_examples(SHARED / n) for n in ("published/proslu/test.json", "proslu/test.jsonl")
    )
    for a, b in zip(ours, theirs, strict=True):
        assert (a.text, a.intent, a.slots) == (b.text, b.intent, b.slots)
        assert a.profile == {field: pytest.approx(weights, abs=1e-3) for field, weights in b.profile.items()}
