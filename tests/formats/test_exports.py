"""Rasa's older formats and config, LUIS, CLU and Alexa, and what all imports share."""

import copy
import json

import pytest
from exports import ALEXA, CLU, LUIS, RASA_CONFIG, RASA_JSON, RASA_MARKDOWN, luis_label, names, write
from samples import SHARED, example, needs_shared_data

import meant


def marks(one):
    return [(one.text[s.start : s.end], *filter(None, s.label)) for s in one.slots]


@pytest.mark.parametrize("files", [{"data/nlu.md": RASA_MARKDOWN}, {"data/nlu.json": RASA_JSON}])
def test_rasas_markdown_and_json(tmp_path, caplog, files):
    data = meant.read_examples(write(tmp_path, {**files, "data/cities.txt": "Rome\n", "domain.yml": ""}))
    assert [(e.text, e.intent, e.commands, [s.value for s in e.slots]) for e in data] == [
        ("fly to Lima", "fly", (), [None]),
        ("fly home", "fly", (), ["Oslo"]),
        ("hi fly me out", "greet", ("greet", "fly"), []),
    ]
    assert (data[0].line, names(data)) == (4, {"city": [("Lima", "the capital"), ("Rome",)]})
    assert "regex 'zip'" in caplog.text


def test_markdown_lines_that_are_not_read_are_named(tmp_path, caplog):
    text = "## intent:a\n- hi\nho\n## intnet:b\n- bye\n## lookup:c\n../secret.txt"
    write(tmp_path, {"bot/nlu.md": text, "secret.txt": "x"})
    assert [e.text for e in meant.read_examples(tmp_path / "bot")] == ["hi"]
    for warning in (
        ":3: 'ho' is no example",
        ":5: this line is under no heading",
        ":7: '../secret.txt' is no",
    ):
        assert warning in caplog.text


def rasa_project(folder, symbol, examples):
    nlu = [{"intent": intent, "examples": [text]} for intent, text in examples.items()]
    files = {"data/nlu.yml": f"nlu: {json.dumps(nlu)}", "config.yml": RASA_CONFIG.format(symbol=symbol)}
    return meant.read_examples(write(folder, {**files, "domain.yml": ""}))


@pytest.mark.parametrize(
    ("symbol", "intent", "commands"),
    [
        ("+", "a+b+a", ("a", "b", "a")),
        ("+", "c++", ()),
        ("&", "a&c", ("a", "c")),
        ("_", "a_b", ("a", "b")),
        ("_", "check_balance", ()),
    ],
)
def test_rasas_joined_intents_are_commands(tmp_path, symbol, intent, commands):
    found = rasa_project(tmp_path, symbol, {intent: "x", "a": "y", "b": "z"})[0]
    assert (found.intent, found.commands) == (commands[0] if commands else intent, commands)


def test_ducklings_dimensions_become_types(tmp_path, caplog):
    data = rasa_project(
        tmp_path, "+", {"pay": "zahle [5 Euro](amount-of-money) [morgen](time) an [x](number)"}
    )
    assert (data.slot_types, data.language) == ({"time": "datetime", "amount-of-money": "number"}, "de-AT")
    assert "config.yml:6: no example marks Duckling's phone-number, email" in caplog.text


def test_luis(tmp_path, caplog):
    data = meant.read_examples(write(tmp_path, {"a.json": LUIS}))
    assert [(e.intent, marks(e)) for e in data] == [
        ("fly", [("Lima", "city", "to")]),
        ("fly", [("Big Apple", "city"), ("today", "day")]),
        ("fly", [("2", "count", "1"), ("teas", "meal", "1"), ("1", "count", "2"), ("bun", "meal", "2")]),
        (None, []),
    ]
    assert (names(data), data.open_lists) == ({"city": [("New York", "big apple"), ("Lima",)]}, set())
    assert (data.slot_types, data.language) == ({"count": "number", "day": "datetime"}, "en-GB")
    for lost in ("patterns are not", "'order' is read as its parts", "has no label", "money"):
        assert lost in caplog.text


def test_luis_composite_and_hierarchical_entities(tmp_path):
    labels = [luis_label("trip", 0, 11), luis_label("place::from", 0, 3), luis_label("place::to", 8, 11)]
    app = {
        "luis_schema_version": "3.2.0",
        "composites": [{"name": "trip", "children": ["place"]}],
        "entities": [{"name": "place", "children": ["from", "to"]}],
        "utterances": [{"text": "Oslo to Lima", "intent": "fly", "entities": labels}],
    }
    (found,) = meant.read_examples(write(tmp_path, {"a.json": app}))
    assert marks(found) == [("Oslo", "place", "from"), ("Lima", "place", "to")]
    labels[2]["endPos"] = 12
    with pytest.raises(meant.MeantError, match=r"a\.json:\d+: a label runs from 8 to 13"):
        meant.read_examples(write(tmp_path, {"a.json": app}))


def test_luis_6_lists_wholes_and_their_parts_side_by_side(tmp_path, caplog):
    pizza = {"name": "Pizza", "children": [{"name": "Size", "instanceOf": "sizes"}, {"name": "Kind"}]}
    flat = [
        ("Size", 0, 4),
        ("Kind", 6, 8),
        ("Pizza", 0, 8),
        ("Size", 11, 13),
        ("Pizza", 11, 13),
        ("Order", 0, 13),
    ]
    app = {
        "luis_schema_version": "6.0.0",
        "entities": [{"name": "Order", "children": [pizza]}],
        "closedLists": [
            {"name": "sizes", "subLists": [{"canonicalForm": "small"}, {"canonicalForm": "big"}]}
        ],
        "utterances": [
            {"text": "small ham, big", "intent": "buy", "entities": [luis_label(*one) for one in flat]}
        ],
    }
    data = meant.read_examples(write(tmp_path, {"a.json": app}))
    assert marks(data[0]) == [("small", "Size", "1"), ("ham", "Kind", "1"), ("big", "Size", "2")]
    assert names(data) == {"Size": [("small",), ("big",)]}
    assert all("is read as its parts" in message for message in caplog.messages)


@pytest.mark.parametrize(
    ("children", "lists", "is_open", "kind"),
    [
        (["sizes"], 1, False, None),
        ([{"name": "sizes"}, "number"], 1, True, None),
        (["number"], 0, False, "number"),
    ],
)
def test_a_luis_composite_has_the_list_or_type_of_its_parts(tmp_path, children, lists, is_open, kind):
    app = {
        "luis_schema_version": "3.2.0",
        "composites": [{"name": "cup", "children": children}],
        "closedLists": [{"name": "sizes", "subLists": [{"canonicalForm": "L", "list": ["ten"]}]}],
        "prebuiltEntities": [{"name": "number"}],
        "utterances": [{"text": "size ten", "intent": "buy", "entities": [luis_label("cup", 5, 7)]}],
    }
    data = meant.read_examples(write(tmp_path, {"a.json": app}))
    assert (marks(data[0]), names(data)) == ([("ten", "cup")], {"cup": [("L", "ten")]} if lists else {})
    assert ("cup" in data.open_lists, data.slot_types.get("cup")) == (is_open, kind)


def test_clu(tmp_path):
    data = meant.read_examples(write(tmp_path, {"a.json": CLU}))
    assert list(data) == [example("🙂 [two](seats) to [Lima](city)", "fly"), example("who won", None)]
    assert (names(data), data.open_lists, data.slot_types) == (
        {"city": [("Lima", "LIM")]},
        set(),
        {"seats": "number"},
    )
    assert list(data.for_split("train")) == [data[0]]
    assert list(meant.read_examples(tmp_path / "a.json#test")) == [data[1]]
    project = copy.deepcopy(CLU) | {"stringIndexType": "Utf8CodeUnit"}
    project["assets"]["utterances"][0]["entities"] += [{"category": "city", "offset": 12, "length": 4}]
    project["assets"]["utterances"][0]["entities"][0]["offset"] = 5
    learnt = meant.read_examples(write(tmp_path, {"a.json": project}))
    assert (list(learnt), learnt.open_lists) == (list(data), {"city"})


def test_alexa(tmp_path, caplog):
    data = meant.read_examples(write(tmp_path, {"en-IN.json": ALEXA}))
    assert list(data) == [
        example("fly to [Lima](to) [tomorrow](day)", "fly"),
        example("show [film title](filmTitle) on the way to [Rome](to)", "fly"),
        example("make it [Lima](to)", "fly", expect={"intent": "fly", "slots": ["to"]}),
        example("who won", None),
    ]
    assert '"fly to {to} {day}"' in (tmp_path / "en-IN.json").read_text().split("\n")[data[0].line - 1]
    assert (names(data), data.open_lists) == ({"to": [("Lima", "LIM"), ("Rome",)]}, {"to"})
    assert (data.slot_types, data.language) == ({"day": "date"}, "en-IN")
    for lost in ("'AMAZON.StopIntent' has no samples", "AMAZON.Movie has no values"):
        assert lost in caplog.text


def test_an_alexa_type_that_extends_a_built_in_one(tmp_path, caplog):
    intent = {"name": "fly", "slots": [{"name": "to", "type": "AMAZON.City"}], "samples": ["to {to}"] * 3}
    kind = {
        "name": "AMAZON.City",
        "values": [{"name": {"value": "Springfield", "synonyms": ["Home", "SPR"]}}],
    }
    data = meant.read_examples(
        write(tmp_path, {"a.json": {"languageModel": {"intents": [intent], "types": [kind]}}})
    )
    assert [e.text for e in data] == ["to Springfield", "to Home", "to SPR"]
    assert "Amazon's own values of AMAZON.City are not in this file" in caplog.text


def test_every_malformed_object_is_named_with_its_line(tmp_path):
    rows = '{"text": "a {\\"b", "intent": "a"},\n{"Text": 5, "intent": "a"},\n{"text": "c", "intent": "a",\n'
    text = (
        '{"luis_schema_version": "7", "utterances": [\n'
        + rows
        + '"entities": [{"entity": "x", "endPos": 0}]}]}'
    )
    with pytest.raises(
        meant.MeantError, match=r"(?s)a\.json:3: text: .*a\.json:5: startPos: this key is missing"
    ):
        meant.read_examples(write(tmp_path, {"a.json": text}))


def dialogflow(folder, language="en", **intents):
    files = {"agent.json": {"language": language}}
    for name, (entities, more) in intents.items():
        chunks = [
            {"text": f" {entity}", "alias": slot, "meta": f"@{entity}"} for slot, entity in entities.items()
        ]
        files[f"intents/{name}.json"] = {"name": name, **more}
        files[f"intents/{name}_usersays_{language}.json"] = [{"data": chunks}]
        for entity in (entity for entity in entities.values() if not entity.startswith("sys.")):
            files[f"entities/{entity}.json"] = {"name": entity}
            files[f"entities/{entity}_entries_{language}.json"] = [{"value": entity}]
    return meant.read_examples(write(folder, files))


def test_dialogflow_keeps_types_and_leaves_out_ignored_intents(run, tmp_path, caplog):
    slots = {"day": "sys.date", "at": "sys.time", "tel": "sys.phone-number", "when": "sys.date"}
    intents = {"a": (slots, {}), "b": ({"when": "sys.time"}, {}), "old": (slots, {"priority": -1})}
    data = dialogflow(tmp_path / "fr", "fr", **intents)
    assert data.slot_types == {"day": "date", "at": "time", "tel": "phone", "when": "datetime"}
    assert ([e.intent for e in data], data.language) == (["a", "b"], "fr")
    assert "as Dialogflow ignores them (old)" in caplog.text
    run("convert", tmp_path / "fr", "--output", tmp_path / "a.jsonl")
    assert meant.read_examples(tmp_path / "a.jsonl") == data
    assert dialogflow(tmp_path / "ko", "ko", **intents).slot_types == {"tel": "phone"}
    assert "so the value of slot 'day' is its text" in caplog.text


def test_built_in_names_and_addresses_have_types(tmp_path):
    agent = dialogflow(tmp_path / "agent", a=({"who": "sys.person", "to": "sys.email"}, {}))
    labels = [luis_label("personName", 0, 2), luis_label("email", 4, 9)]
    app = {
        "luis_schema_version": "7.0.0",
        "prebuiltEntities": [{"name": "personName"}, {"name": "email"}],
        "utterances": [{"text": "Ann a@b.co", "intent": "a", "entities": labels}],
    }
    assert agent.slot_types == {"who": "name", "to": "email"}
    assert meant.read_examples(write(tmp_path / "app", {"a.json": app})).slot_types == {
        "personName": "name",
        "email": "email",
    }


def test_intents_that_give_one_slot_different_entities_keep_their_own(run, tmp_path):
    data = dialogflow(tmp_path / "in", eat=({"item": "pizza"}, {}), drink=({"item": "cola"}, {}))
    assert {entry.value: entry.intents for entry in data.lists["item"]} == {
        "pizza": ("eat",),
        "cola": ("drink",),
    }
    run("convert", tmp_path / "in", "--output", tmp_path / "a.jsonl")
    assert meant.read_examples(tmp_path / "a.jsonl") == data


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.json", {"intents": [{"intent": "a", "examples": [{"text": "b"}]}], "dialog_nodes": []}, "Watson"),
        ("a.json", {"resource": {"intents": [{"name": "a", "sampleUtterances": ["b"]}]}}, "Amazon Lex"),
        ("a.json", {"utterances": [{"text": "b", "intent": "a", "entities": [], "traits": []}]}, "Wit.ai"),
        ("a.json", [{"data": [{"text": "b"}], "isTemplate": False}], "one file of a Dialogflow ES export"),
        ("a.json", {"greet": ["hi"], "leave": ["bye"]}, "JSON of an unknown form"),
        ("a.lu", "# greet\n- hi", ".lu format"),
        ("agent.json", {"defaultLanguageCode": "en"}, "Dialogflow CX"),
    ],
    ids=range(7),
)
def test_a_format_that_is_not_read_gets_one_line(tmp_path, name, content, what):
    write(tmp_path, {name: content})
    with pytest.raises(
        meant.MeantError, match=f"is not read, as it is .*{what}.*; meant reads JSONL"
    ) as raised:
        meant.read_examples(tmp_path if name == "agent.json" else tmp_path / name)
    assert "\n" not in str(raised.value)


@needs_shared_data
def test_published_exports_agree_with_a_plain_count():
    for name, row, mark in (
        ("luis/demo-restaurants.json", '"text"', '"startPos"'),
        ("rasa-legacy/demo-rasa.json", '"text"', '"start"'),
        ("rasa-legacy/demo-rasa_zh.json", '"text"', '"start"'),
        ("rasa-legacy/demo-rasa.md", "\n- ", "]("),
    ):
        data = meant.read_examples(path := SHARED / "published" / name)
        text = path.read_text(encoding="utf-8").partition("## synonym")[0]
        assert (len(data), sum(len(one.slots) for one in data)) == (text.count(row), text.count(mark))
