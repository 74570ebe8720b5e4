"""Rasa, Snips, Dialogflow and spreadsheets."""

import datetime
import json
import zipfile

import openpyxl
import pytest
from exports import names, write
from samples import SHARED, example, needs_shared_data

import meant

RASA = """version: "3.1"
nlu:
- intent: no
  examples: |
    - 007

    - fly [home](city:Oslo) from [NYC]{"entity": "city", "role": "from", "group": 1}
    - fly to [Lima][{"entity": "city"}, {"entity": "bean"}]
    - 007
- intent: faq/name
  examples:
  - text: |
      who are you
    metadata: {a: b}
- regex: zip
  examples: |
    - \\d{5}
"""
RASA_LISTS = """nlu:
- synonym: New York
  examples: |
    - nyc
- lookup: city
  examples: |
    - Rome
    - NYC
    - home
- lookup: bank
  examples: |
    - Iron
stories: []
"""
SNIPS = """type: intent
name: fly
slots:
  - {name: to, entity: city}
utterances:
  - fly to [to](Lima) for [seats:snips/number](two)
  - "[to] for [band:snips/musicArtist](Queen), [seats] of us"
---
type: entity
name: city
automatically_extensible: no
values:
  - [New York, big apple]
"""


def test_a_rasa_project(tmp_path, caplog):
    files = {"data/a.yml": RASA, "data/b.yaml": RASA_LISTS, "domain.yml": "", "tests/nlu.yml": RASA}
    data = meant.read_examples(write(tmp_path, files))
    assert [(e.text, e.intent, e.line) for e in data] == [
        ("007", "no", 5),
        ("fly home from NYC", "no", 7),
        ("fly to Lima", "no", 8),
        ("007", "no", 9),
        ("who are you", "faq/name", 12),
    ]
    assert [(s.start, s.end, s.value, s.role, s.group) for s in data[1].slots] == [
        (4, 8, "Oslo", None, None),
        (14, 17, None, "from", "1"),
    ]
    assert (names(data), data.open_lists) == ({"city": [("New York", "nyc"), ("Rome",)]}, {"city"})
    for lost in ("regex 'zip'", "lookup 'bank'", "'bean' overlaps", "stories", "metadata", "domain"):
        assert lost in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('nlu:\n- intent: a\n  examples: |\n    - ok\n    - [b]{"role": "c"}', ":5: .* needs `entity`"),
        ("nlu:\n- intent: a\n  examples: >\n    - b\n    - c", r":2: examples: should be `\|`"),
        ("nlu:\n- intent: a\n\texamples: b", ":3: not valid YAML"),
        ("nlu:\n- intent: a\n  examples: b\n  examples: c", ":4: the key 'examples' stands twice"),
        ("nlu:\n- intnet: a", ":2: an item under `nlu` needs one of"),
        ("nlu: " + "[" * 5000, "nested too deeply"),
        (
            "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40)) + "nlu:",
            "aliases",
        ),
        ("type: intent\nname: a\nutterances:\n  - go [to](Lima", ":4: a bracket"),
        ("type: intent\nname: a\nutterances:\n  - go [to]", ":4: a slot has no text"),
    ],
    ids=range(9),
)
def test_bad_yaml_names_its_line(tmp_path, content, cause):
    with pytest.raises(meant.MeantError, match=cause):
        meant.read_examples(write(tmp_path, {"a.yml": content}) / "a.yml")


def test_snips_yaml(tmp_path, caplog):
    data = meant.read_examples(write(tmp_path, {"a.yaml": SNIPS}))
    assert list(data) == [
        example("fly to [Lima](to) for [two](seats)", "fly"),
        example("[New York](to) for [Queen](band), [two](seats) of us", "fly"),
    ]
    assert (names(data), data.open_lists) == ({"to": [("New York", "big apple"), ("Lima",)]}, set())
    assert data.slot_types == {"seats": "number"}
    assert "'band' is snips/musicArtist, which is not carried over" in caplog.text


def test_snips_json(tmp_path):
    chunks = [{"text": "fly to"}, {"text": " Lima", "entity": "city", "slot_name": "to"}]
    city = {
        "automatically_extensible": True,
        "use_synonyms": False,
        "data": [{"value": "a", "synonyms": ["b"]}],
    }
    content = {"intents": {"fly": {"utterances": [{"data": chunks}]}}, "entities": {"city": city}}
    data = meant.read_examples(write(tmp_path, {"a.json": content}))
    assert (list(data), data[0].line) == ([example("fly to [Lima](to)", "fly")], 5)
    assert (names(data), data.open_lists) == ({"to": [("a",)]}, {"to"})
    del chunks[0]["text"]
    with pytest.raises(meant.MeantError, match=r"a\.json:7: text: this key is missing"):
        meant.read_examples(write(tmp_path, {"a.json": content}))


def test_dialogflow_zipped_or_not(tmp_path, caplog):
    chunks = [
        {"text": "2", "alias": "cups", "meta": "@sys.number"},
        {"text": " nice ", "meta": "@sys.ignore"},
        {"text": "tea", "alias": "what", "meta": "@drink"},
    ]
    files = {
        "agent.json": {"language": "en"},
        "intents/order.json": {"name": "order", "contexts": ["shop"]},
        "intents/order_usersays_en.json": [{"data": chunks}],
        "intents/order_usersays_de.json": [],
        "intents/other.json": {"name": "Fallback", "fallbackIntent": True},
        "intents/other_usersays_en.json": [{"data": [{"text": "hm"}]}],
        "entities/drink.json": {"name": "drink", "automatedExpansion": False},
        "entities/drink_entries_en.json": [{"value": "tea", "synonyms": ["tea", "chai"]}],
    }
    data = meant.read_examples(write(tmp_path / "agent", files))
    assert list(data) == [example("[2](cups) nice [tea](what)", "order"), example("hm", None)]
    assert (names(data), data.slot_types, data.open_lists) == (
        {"what": [("tea", "chai")]},
        {"cups": "number"},
        set(),
    )
    assert "contexts (order)" in caplog.text
    assert "order_usersays_de.json" in caplog.text
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"export/{name}", json.dumps(content))
    assert meant.read_examples(tmp_path / "a.zip") == data
    (tmp_path / "agent/agent.json").unlink()
    caplog.clear()
    for folder in "agent", "agent/intents":
        with pytest.raises(meant.MeantError, match=r"^[^\n]* but not its agent\.json[^\n]*$"):
            meant.read_examples(tmp_path / folder)
    assert not caplog.text


SHEET = [example("play [jazz](genre), please", "music"), example("7", None)]


@pytest.mark.parametrize(
    "content",
    [
        'text,intent\n"play [jazz](genre), please",music\n7,null',
        '\ufeff"My" data\r\n\r\nIntent;Utterance;\r\n;;\r\nmusic;play [jazz](genre), please;\r\nNULL;7;\r\n',
        "id\ttext\tlabel\n1\tplay [jazz](genre), please\tmusic\nid\ttext\tlabel\n2\t7\tnull\n",
        'text, intent\n"play [jazz](genre), please", "music"\n7, null',
    ],
)
def test_sheets_as_people_save_them(tmp_path, content):
    assert list(meant.read_examples(write(tmp_path, {"a.csv": content}) / "a.csv")) == SHEET


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,intent\nyes, please,affirm", ":2: has more cells than the header"),
        ('text,intent\n"hi,greet\nbye,leave', ":2: unexpected end of data"),
        ('text,intent\n"hi,greet\nbye",leave', ":2: text: .* is a quote left open"),
        ("text,intent\nhi,", ":2: intent: is blank"),
        ("text,label,category\nhi,a,b", ":1: 2 columns could be the intent"),
        ("hi,greet", "has the titles `text` and `intent`"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, content, cause):
    with pytest.raises(meant.MeantError, match=cause):
        meant.read_examples(write(tmp_path, {"a.csv": content}) / "a.csv")


def test_excel(tmp_path, caplog):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Notes"])
    sheet = book.create_sheet("Rows")
    for cells in (
        ["Title"],
        [],
        [None, "Text", "Intent"],
        [None, "play [jazz](genre), please", "music"],
        [None, 7, "null"],
    ):
        sheet.append(cells)
    book.save(path)
    data = meant.read_examples(path)
    assert (list(data), data[0].place) == (SHEET, f"{path}[Rows]:4")
    assert "passed over: Sheet" in caplog.text
    sheet.append([None, datetime.time(9, 30), "alarm"])
    book.save(path)
    with pytest.raises(meant.MeantError, match=":6: text: the cell holds the date or time"):
        meant.read_examples(path)
    path.write_text("text,intent")
    with pytest.raises(meant.MeantError, match="not what its name says"):
        meant.read_examples(path)


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for cells in (["My bot"], ["text", "intent"], ["hi", "greet"], ["hello"], [], ["hey"], ["bye", "leave"]):
        book.active.append(cells)
    for cells in "A1:B1", "B3:B6":
        book.active.merge_cells(cells)
    book.save(path := tmp_path / "a.xlsx")
    assert [e.intent for e in meant.read_examples(path)] == ["greet", "greet", "greet", "leave"]
    book.active["A8"] = "so long"
    book.save(path)
    with pytest.raises(meant.MeantError, match=":8: intent: is blank"):
        meant.read_examples(path)


@pytest.mark.parametrize("mark", ["(!day)", "（！day）", '{"entity": "day", "excluded": true}'])
def test_markup_rules_a_value_out(run, tmp_path, mark):
    text = f"[Monday](day) and not [Friday]{mark}"
    files = {
        "a.tsv": f"text\tintent\n{text}\tbook",
        "a.yml": f"nlu:\n- intent: book\n  examples: |\n    - {text}",
        "a.jsonl": json.dumps({"text": text, "intent": "book"}),
    }
    expected = example(
        "[Monday](day) and not Friday", "book", excluded=[{"name": "day", "start": 15, "end": 21}]
    )
    assert list(meant.read_examples(write(tmp_path / "in", files))) == [expected] * 3
    assert run("convert", tmp_path / "in", "--output", tmp_path / "out.jsonl")[0] == 0
    assert list(meant.read_examples(tmp_path / "out.jsonl")) == [expected] * 3


@pytest.mark.long
def test_convert_keeps_lists_and_types_where_train_finds_them(run, train, tmp_path):
    source, output = (
        write(tmp_path / "in", {"a.yml": SNIPS, "b.yml": RASA, "c.yml": RASA_LISTS}),
        tmp_path / "a.jsonl",
    )
    assert run("convert", source, "--output", output)[0] == 0
    assert meant.read_examples(output) == meant.read_examples(source)
    code, out, err = run("convert", source)
    assert (code, out, "--output writes them too" in err) == (0, output.read_text(), True)
    assert "is one of the inputs" in run("convert", output, "--output", output)[2]
    manifest = train(meant.read_examples(output), epochs=1).model.manifest
    assert (manifest.slot_types, manifest.open_lists) == ({"seats": "number"}, ("city",))


@needs_shared_data
def test_published_projects_agree_with_a_plain_count():
    def counts(path):
        data = meant.read_examples(path)
        return len(data), sum(len(one.slots) for one in data)

    published = SHARED / "published"
    for path in (published / "snips").glob("*.json"):
        text = path.read_text()
        assert counts(path) == (
            text.count('"data"') - text.count('"use_synonyms"'),
            text.count('"slot_name"'),
        )
    with zipfile.ZipFile(path := published / "dialogflow" / "barista_50.zip") as archive:
        text = b"".join(archive.read(name) for name in archive.namelist() if "usersays" in name)
    assert counts(path) == (text.count(b'"data"'), text.count(b'"alias"'))
    text = (published / "rasa-financial-demo/data/nlu/nlu.yml").read_text().partition("- synonym")[0]
    assert counts(published / "rasa-financial-demo") == (
        text.count("\n    - "),
        text.count("](") + text.count("]{"),
    )
