"""Homes and custom sentences, as files and from a server."""

import json
import threading
from contextlib import contextmanager
from http import HTTPStatus

import pytest
from websockets.sync.server import serve

from meant import MeantError
from meant.home_assistant import Home, read_home
from meant.home_assistant.templates import load_grammar
from meant.home_assistant.training import draw_examples


@contextmanager
def listening(handler, **options):
    with serve(handler, "127.0.0.1", 0, **options) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.socket.getsockname()[1]}"


def test_yaml_keeps_names_as_they_are_written(tmp_path):
    (path := tmp_path / "home.yaml").write_text(
        "areas: [007, {name: No, context_area: true}]\nentities:\n- {name: On, area: 007, domain: Lock}"
    )
    home = read_home(path)
    assert (home.areas[0].name, home.area_of("unknown"), home.entities[0].name) == ("007", "No", "On")
    assert home.entities[0].domain == "lock"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rooms: [Hall]", "rooms: unknown key; the keys are floors, areas"),
        ("areas: [Hall]\nsatellites: {abc: Hal}", "'Hal' is not among the areas: Hall"),
        ('{"entities": [{"domain": "light"}]}', r"entities\[0\].name: this key is missing"),
        ("areas: [Hall\nfloors: []", r"home.yaml:\d"),
        ("", "expected one YAML document"),
    ],
)
def test_a_bad_home_is_named(tmp_path, text, message):
    (path := tmp_path / "home.yaml").write_text(text)
    with pytest.raises(MeantError, match=message):
        read_home(path)


@pytest.mark.parametrize(
    ("entry", "names", "area"),
    [
        ({"area_id": "porch", "next_name_part": "area"}, ["Light"], "Porch"),
        ({"next_name_part": "device"}, ["Relay Box Light"], "Hall"),
        ({"next_name_part": "device", "device_id": "part", "name": "Lamp"}, ["Relay Box Left Lamp"], "Hall"),
        ({"next_name_part": "device", "aliases": ["beacon", None]}, ["beacon", "Relay Box Light"], "Hall"),
        ({"next_name_part": "device", "aliases": ["beacon"]}, ["beacon"], "Hall"),
        ({"next_name_part": "device", "aliases": []}, [], "Hall"),
        ({"aliases": ["beacon"]}, ["As Shown", "beacon"], "Hall"),  # An older release
    ],
)
def test_an_entity_has_the_names_that_assist_matches(entry, names, area):
    usual = {"device_id": "box", "area_id": None, "name": None, "original_name": "Light", "aliases": [None]}
    results = {
        "config/floor_registry/list": [],
        "config/area_registry/list": [
            {"area_id": name.lower(), "name": name, "aliases": [], "floor_id": None}
            for name in ("Hall", "Porch")
        ],
        "config/device_registry/list": [
            {"id": "box", "name": "RB-4", "name_by_user": "Relay Box", "area_id": "hall"},
            {"id": "part", "name": "Left", "name_by_user": None, "area_id": None, "parent_device_id": "box"},
        ],
        "homeassistant/expose_entity/list": {"exposed_entities": {"light.a": {"conversation": True}}},
        "get_states": [{"entity_id": "light.a", "attributes": {"friendly_name": "As Shown"}}],
        "config/entity_registry/get_entries": {"light.a": usual | entry},
    }

    def answer(connection):
        connection.send(json.dumps({"type": "auth_required"}))
        for message in map(json.loads, connection):
            connection.send(
                json.dumps({"type": "auth_ok", "success": True, "result": results.get(message["type"])})
            )

    with listening(answer) as address:
        (entity,) = read_home(f"http://{address}", "secret").entities
    assert (entity.names, entity.area) == (names, area)


def test_the_token_goes_to_no_proxy_and_follows_no_redirect(monkeypatch):
    reached = []
    with listening(lambda _: None, process_request=lambda *_: reached.append(1)) as elsewhere:

        def redirect(connection, _):
            response = connection.respond(HTTPStatus.FOUND, "")
            response.headers["Location"] = f"ws://{elsewhere}/api/websocket"
            return response

        for name in "ws_proxy", "http_proxy", "https_proxy":
            monkeypatch.setenv(name, f"http://{elsewhere}")
        monkeypatch.setenv("no_proxy", "")
        with (
            listening(lambda _: None, process_request=redirect) as named,
            pytest.raises(MeantError, match="redirect"),
        ):
            read_home(f"http://{named}", "secret")
    assert not reached


def test_the_token_is_sent_only_when_it_is_asked_for(monkeypatch):
    received = []

    def stranger(connection):
        connection.send(json.dumps({"type": "hello"}))
        received.extend(connection)

    monkeypatch.delenv("HASS_TOKEN", raising=False)
    with listening(stranger) as address:
        with pytest.raises(MeantError, match="set HASS_TOKEN"):
            read_home(f"http://{address}")
        with pytest.raises(MeantError, match="does not answer as Home Assistant does"):
            read_home(f"http://{address}", "secret")
    assert not received


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("[{sentences: ['feed <pet>']}]", "there is no expansion rule <pet>"),
        ("[{sentences: ['feed {pet}']}]", "there is no list {pet}"),
        ("[{sentences: ['feed (the cat']}]", "is not in the format of custom sentences"),
        ("[{sentences: [[please]]}]", "`sentences` should be a list of text"),
        ("[{sentence: [feed]}]", "the key 'sentences' is missing"),
        ("[{sentences: ['<a>'], expansion_rules: {a: 'x <a>'}}]", "a rule refers to itself"),
    ],
)
def test_bad_custom_sentences_are_named(tmp_path, data, message):
    (tmp_path / "pets.yaml").write_text(f"language: en\nintents: {{Feed: {{data: {data}}}}}")
    with pytest.raises(MeantError, match=f"pets.yaml: .*{message}"):
        load_grammar("en", [tmp_path])


def test_custom_sentences_become_examples_with_their_fixed_slots(tmp_path):
    block = "{sentences: ['füttere {name} [mit {1..9:cups} Bechern]'], slots: {food: dry}}"
    (tmp_path / "pets.yaml").write_text(
        f"language: de\nintents: {{Feed: {{data: [{block}]}}}}", encoding="utf-8"
    )
    (tmp_path / "other.yaml").write_text("language: fr\nintents: {Autre: {data: [{sentences: [autre]}]}}")
    examples = draw_examples(load_grammar("de_DE", [tmp_path]), Home(), 1500, seed=0)
    fed = [example for example in examples if example.intent == "Feed"]
    assert {span.name for example in fed for span in example.slots} == {"name", "cups"}
    assert {(span.name, span.value) for example in fed for span in example.fixed} == {("food", "dry")}
    assert "Autre" not in {example.intent for example in examples}
    assert examples.slot_types["cups"] == "number"
    with pytest.raises(MeantError, match="no templates for 'xx', but for af, "):
        load_grammar("xx")
