"""Whatever a reader passes over or reinterprets is harmless, or is reported with its place."""

import json

import openpyxl
import pytest
from samples import example

import meant
from meant.check.examples import check
from meant.formats.native import sheets

CLEAN = [example("play [jazz](genre)", "music"), example("who won", None)]
ROWS = "play [jazz](genre),music\nwho won,null\n"
OBJECTS = [{"text": "play [jazz](genre)", "intent": "music"}, {"text": "who won", "intent": None}]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return list(meant.read_examples(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", '\ufefftext,intent\nplay [jazz](genre),music\n\ufeff"text","intent"\nwho won,null'),
        ("a.csv", "text,intent\nplay [jazz]（genre）,music\nwho won,null"),
        ("a.csv", "text,intent\nplay ［jazz］(genre),music\nwho won,null"),
        ("a.txt", "| text | intent |\n|:--|--:|\n| play [jazz](genre) | music |\n| who won | null |"),
        ("a.md", "# Bot\n\n**Text** | **Intent**\n--- | ---\nplay [jazz](genre) | music\nwho won | null"),
        ("a.jsonl", "\n\ufeff".join(map(json.dumps, OBJECTS))),
        ("a.jsonl", json.dumps(OBJECTS, indent=1)),
        ("a.json", json.dumps(OBJECTS)),
        ("a.csv", f"```csv\ntext,intent\n{ROWS}```"),
        (
            "a.jsonl",
            '{"text": "play jazz", "intent": "music", '
            '"slots": [{"name": "genre", "start": 5.0, "end": 9.0}]}\n' + json.dumps(OBJECTS[1]),
        ),
        (
            "a.json",
            '{"luis_schema_version": "7.0.0", "utterances": [\n{"text": "play jazz", "intent": "music", '
            '"entities": [{"entity": "genre", "startPos": 5, "endPos": 8}]},\n'
            '{"text": "who won", "intent": "None"}\n]}',
        ),
        ("a.jsonl", "\n".join(json.dumps(row, indent=2) for row in OBJECTS)),
    ],
)
def test_the_same_as_a_clean_file_with_no_word(read, caplog, name, content):
    assert (read(name, content), caplog.text) == (CLEAN, "")


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        (
            "a.csv",
            "text,intent\nplay [jazz](genre),music\n\nintent,text\nnull,who won",
            ":4: this row is read as",
        ),
        (
            "a.csv",
            "text,intent\nplay [jazz](genre\u2060),music\u200b\nwho won,null",
            ":2: a label is read as it looks",
        ),
        ("a.csv", f"stop,halt\ntext,intent\n{ROWS}", ":1: this row is above the header"),
        ("a.csv", "text,,intent\nplay [jazz](genre),loud,music\nwho won,,null", ":2: column 2 has no title"),
        (
            "a.jsonl",
            json.dumps(OBJECTS, indent=1).replace("null", '"Null"'),
            ":6: the intent 'Null' is read as",
        ),
    ],
)
def test_the_same_as_a_clean_file_with_a_warning(read, caplog, name, content, warning):
    assert read(name, content) == CLEAN
    assert f"{name}{warning}" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "text", "warning"),
    [
        ("a.yml", "nlu:\n- intent: a\n  examples:\n  - play track #5", "play track", ":4: YAML cut the text"),
        (
            "a.yml",
            "type: intent\nname: a\nutterances:\n- play track #5",
            "play track",
            ":4: YAML cut the text",
        ),
        ("a.yml", "nlu:\n- intent: a\n  examples:\n  - !help me", "me", ":4: YAML took the first word"),
        ("a.yml", "nlu:\n- intent: a\n  examples:\n  - hi\n    - ho", "hi - ho", ":4: YAML joined"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - hi # rare", "hi # rare", ":4: under `|`"),
        ("a.yml", "nlu:\n- intent: a\n  examples: [hi]\n  more: [ho]", "hi", ":2: the key 'more'"),
        ("a.csv", "text,intent\nplay {genre},a", "play {genre}", ":2: the text has brackets"),
        ("a.csv", "text,intent\nplay (jazz)[genre],a", "play (jazz)[genre]", ":2: the text has brackets"),
        ("a.csv", 'text,intent\n"hi\nho",a', "hi\nho", ":2: the cell has several lines"),
        ("a.csv", "intent,text,notes\na,off, please", "off", ":2: the text seems to be cut"),
        ("a.jsonl", '{"text": "[a](b)", "intent": "a", "slots": []}', "[a](b)", ":1: the row has `slots`"),
        ("a.jsonl", '{"text": "[a]{b}", "intent": "a"}', "[a]{b}", ":1: the text has brackets"),
    ],
)
def test_a_doubtful_text_is_named(read, caplog, name, content, text, warning):
    assert [one.text for one in read(name, content)] == [text]
    assert f"{name}{warning}" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.csv",
            "text,intent,notes\nlights off, please,off\nhi,greet",
            ":2: the text seems to be cut at a comma",
        ),
        ("a.yml", "nlu:\n- intent:\xa0a\n  examples: [hi]", ":3: not valid YAML: .* a no-break space"),
        ("a.jsonl", '{"text": "a", "intent": "a",}', ":1: .* a comma stands after the last item"),
        ("a.jsonl", '```json\n{"text": "a", "intent": "a"}\n```', ":1: .* the fence of a Markdown block"),
        ("a.csv", "text,intent\nhi,#N/A", ":2: intent: the cell holds the error #N/A"),
        ("a.csv", "text,intent\nhi,\u200b", ":2: intent: is blank"),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - hi\n    - intent: b", ":5: .* is indented as an"),
        (
            "a.yml",
            "nlu:\n- intent: a\n  examples:\n  - note: milk",
            r":4: .* put text with `: ` or brackets in",
        ),
        (
            "a.yml",
            "nlu:\n- intent: a\n  examples:\n  - [jazz](genre) now",
            ":4: .* starts with a slot in quotes",
        ),
        ("a.jsonl", '[\n{"text": "a", "intent": "a"},\n{"text": "b"}\n]', ":3: intent: this key is missing"),
        ("a.jsonl", '[\n{"text": "a", "intent": "a"},\n', ":2: the array is not closed"),
        ("a.json", '[\n{"text": "a", "intent": "a"},\n{"text" "b"}]', ":3: not valid JSON"),
    ],
)
def test_an_ambiguous_file_names_the_cause(read, name, content, cause):
    with pytest.raises(meant.MeantError, match=cause):
        read(name, content)


def test_data_that_only_looks_doubtful_is_read(read):
    content = 'text,intent,kind\nshow the labels,category,phrase\nhi, category, typed\n"yes, do",yes,x'
    assert [one.intent for one in read("a.csv", content)] == ["category", "category", "yes"]
    assert read("a.csv", "text,intent\nsalam,می\u200cروم")[0].intent == "می\u200cروم"


def test_one_cause_is_one_warning_with_its_places(read, caplog):
    read("a.csv", "text,intent\n" + "play {genre},a\n" * 500)
    (message,) = caplog.messages
    assert message.endswith("(also at 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, and 489 more)")


def workbook(path, *cells):
    book = openpyxl.Workbook()
    book.active.append(["text", "intent"])
    for value, number_format in cells:
        book.active.append([value, "a"])
        book.active.cell(book.active.max_row, 1).number_format = number_format
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(path)
    return path


def test_excel_cells_are_read_as_they_are_shown(tmp_path, caplog):
    shown = {
        (0.5, "0%"): "50%",
        (0.075, "0.0%"): "7.5%",
        (7, "000"): "007",
        (1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)'): "$1,234.50",
        (-5, "0\\ [$€-407]"): "-5 €",
        (0.1 + 0.2, "General"): "0.3",
        ("hi_x000D_", "General"): "hi",
    }
    data = meant.read_examples(workbook(tmp_path / "a.xlsx", *shown))
    assert [one.text for one in data] == list(shown.values())
    assert "the hidden sheet 'Sheet Copy' is passed over" in caplog.text


def test_excel_cells_that_hold_no_text_are_errors(tmp_path):
    path = workbook(tmp_path / "a.xlsx", ("#NAME?", "General"), ("=B2", "General"), (0.5, "# ?/?"))
    with pytest.raises(meant.MeantError, match=r"(?s):2: .*#NAME\?.*:3: .*no saved result.*:4: .*the format"):
        meant.read_examples(path)


def test_a_log_needs_only_a_text_column(tmp_path):
    (path := tmp_path / "a.csv").write_text("ID;Text\n7;play [a](b)\n8;\n;text\n")
    assert list(sheets.read_requests(path)) == [
        (2, {"text": "play [a](b)", "id": "7"}),
        (4, {"text": "text"}),
    ]


def test_convert_escapes_control_and_direction_marks(run, tmp_path):
    text = "é\x1b\x7f\x9b\u2028\u202e\u200f [a](b)"
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": text, "intent": "a", "slots": []}))
    line = run("convert", path)[1]
    assert line.rstrip("\n").isprintable()
    assert ("é" in line, json.loads(line)) == (True, {"text": text, "intent": "a", "slots": []})


def test_a_finding_stays_short_however_many_rows_it_has():
    examples = [meant.Example("please turn on the kitchen lights", f"a{i}") for i in range(1000)]
    assert max(len(finding.message) for finding in check(examples)) < 300


def test_a_folder_names_what_holds_examples_and_is_not_read(tmp_path, caplog):
    files = {
        "data/a.csv": f"text,intent\n{ROWS}",
        "data/b.txt": f"text,intent\n{ROWS}",
        "data/c.json": json.dumps(OBJECTS),
        "data/d.lu": "# greet\n- hi",
        "data/e.ods": "",
        "tests/f.yml": "nlu:\n- intent: a\n  examples: [hi]",
        "domain.yml": "",
        "endpoints.yml": "nlu:\n  url: x",
        "README.md": "```\n## intent:a\n- hi\n```",
        "data/stories.md": "## happy\n* greet\n  - utter_greet",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "data/notes.txt").write_bytes("crème".encode("latin-1"))
    (tmp_path / "data/link").symlink_to(tmp_path)
    assert list(meant.read_examples(tmp_path)) == CLEAN
    named = [message.partition(": ")[0].rpartition("/")[2] for message in caplog.messages[1:]]
    assert named == ["b.txt", "c.json", "d.lu", "e.ods", "link", "f.yml"]
