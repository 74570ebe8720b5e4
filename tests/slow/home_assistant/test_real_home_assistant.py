"""From a sentence to the service calls, in a real Home Assistant. `make test-home-assistant` runs it.

HASS_PYTHON is a Python that has Home Assistant. HASS_MODEL may name a folder to keep the model in.
"""

import json
import os
import socket
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import httpx2 as httpx
import pytest
from websockets.sync.client import connect

from meant import MeantError
from meant.home_assistant import read_home

pytestmark = pytest.mark.skipif("HASS_PYTHON" not in os.environ, reason="HASS_PYTHON is not set")

CUSTOM = """
language: en
intents:
  FeedCat:
    data:
      - sentences: ["(feed|give) the cat {grams} grams [of food]"]
lists:
  grams: {range: {from: 1, to: 100}}
"""
KITCHEN_LIGHTS = {"light.worktop": "off", "light.pendant": "off"}
BEDROOM_LIGHTS = {"light.bedroom_lamp": "off", "light.wardrobe": "off"}


class Hass:
    def __init__(self, url, token, satellite, names, connection):
        self.url, self.token, self.satellite, self._connection = url, token, satellite, connection
        self.events, self._ids, self.agent, self.names = [], count(1), None, names
        connection.recv(30)
        connection.send(json.dumps({"type": "auth", "access_token": token}))
        assert json.loads(connection.recv(30))["type"] == "auth_ok"
        for kind in "call_service", "satellite_timer":
            self.ask("subscribe_events", event_type=kind)

    def ask(self, command, **arguments):
        self._connection.send(json.dumps({"id": next(self._ids), "type": command, **arguments}))
        while (reply := json.loads(self._connection.recv(30)))["type"] == "event":
            self.events.append(reply["event"]["data"])
        assert reply["success"], reply
        return reply["result"]

    def states(self):
        """Each device's state, with its level where one has been set."""
        found = {}
        for state in self.ask("get_states"):
            level = state["attributes"].get("brightness") or state["attributes"].get("volume_level")
            if not state["entity_id"].startswith("conversation."):
                found[state["entity_id"]] = level or state["state"]
        return found

    def reset(self):
        services = {"lock": "lock", "cover": "open_cover", "media_player": "volume_set"}
        for entity in self.states():
            domain = entity.partition(".")[0]
            data = {"entity_id": entity} | ({"volume_level": 0.5} if domain == "media_player" else {})
            self.ask(
                "call_service", domain=domain, service=services.get(domain, "turn_on"), service_data=data
            )

    def say(self, text, conversation=None, at_satellite=True):
        """The result, what is spoken, and every entity that changed."""
        before = self.states()
        self.events.clear()
        device = self.satellite if at_satellite else None
        result = self.ask(
            "conversation/process",
            text=text,
            agent_id=self.agent,
            device_id=device,
            conversation_id=conversation,
        )
        changed = {entity: state for entity, state in self.states().items() if state != before[entity]}
        return result, result["response"]["speech"].get("plain", {}).get("speech", ""), changed


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    script, folder = Path(__file__).with_name("run_hass.py"), tmp_path_factory.mktemp("hass")
    command = [os.environ["HASS_PYTHON"], "-I", script, folder, str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        about = json.loads(process.stdout.readline())
        with connect(f"ws://127.0.0.1:{port}/api/websocket", proxy=None) as connection:
            yield Hass(f"http://127.0.0.1:{port}", **about, connection=connection)


@pytest.fixture(scope="module")
def connected(running, serving, tmp_path_factory):
    """As the manual says: train, serve, and add the Wyoming integration."""
    folder = tmp_path_factory.mktemp("meant")
    (folder / "cat.yaml").write_text(CUSTOM)
    if not (model := Path(os.environ.get("HASS_MODEL", folder / "model"))).exists():
        options = ["--home", running.url, "--sentences", folder, "--count", "3000", "--output", model]
        command = [sys.executable, "-m", "meant", "home-assistant", "train", *options]
        subprocess.run(command, env=os.environ | {"HASS_TOKEN": running.token}, check=True)
    with serving(model, "--wyoming", "0", "--home", running.url, HASS_TOKEN=running.token) as (_, _, port):
        headers = {"Authorization": f"Bearer {running.token}"}
        with httpx.Client(base_url=running.url, headers=headers, timeout=120, trust_env=False) as client:
            flows = "/api/config/config_entries/flow"
            flow = client.post(flows, json={"handler": "wyoming"}).json()
            done = client.post(f"{flows}/{flow['flow_id']}", json={"host": "127.0.0.1", "port": port}).json()
        assert done["type"] == "create_entry", done
        running.agent = "conversation.meant"
        yield running


@pytest.fixture
def hass(connected):
    connected.reset()
    return connected


def test_the_home_is_read_with_only_what_is_exposed(running):
    home = read_home(running.url, running.token)
    entities = {entity.name: entity for entity in home.entities}
    assert "Boiler" not in entities
    assert (entities["Sink Blind"].device_class, entities["Sink Blind"].area) == ("blind", "Kitchen")
    assert {name for entity in home.entities for name in entity.names} == set(running.names) - {"Boiler"}
    assert [entities[name].area for name in ("Porch Light", "Strip Left Outlet")] == ["Porch", "Hall"]
    assert home.floors[0].aliases == ("downstairs",)
    assert home.area_of(running.satellite) == "Bedroom"
    with pytest.raises(MeantError, match="the token was refused"):
        read_home(running.url, "wrong")


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("turn off the kitchen lights", KITCHEN_LIGHTS),
        ("could you kill the lights in the kitchen", KITCHEN_LIGHTS),
        ("turn off the lights", BEDROOM_LIGHTS),
        ("shut the lights off please", BEDROOM_LIGHTS),
        ("kill the bedroom lamp", {"light.bedroom_lamp": "off"}),
        ("turn off the porch light", {"switch.porch_light": "off"}),
        ("kill the relay box pump", {"switch.pump": "off"}),
        ("switch the fountain off", {"switch.pump": "off"}),
        ("turn off the towel rail", {"switch.channel_3": "off"}),
        ("turn off the strip left outlet", {"switch.left_outlet": "off"}),
        ("turn off the lights downstairs", KITCHEN_LIGHTS | {"light.lantern": "off"}),
        ("turn off all the lights", KITCHEN_LIGHTS | BEDROOM_LIGHTS | {"light.lantern": "off"}),
        ("pull down the kitchen blinds", {"cover.sink_blind": "closed"}),
        ("unlock the back door", {"lock.back_door": "unlocked"}),
        ("dim the lantern to 20 percent", {"light.lantern": 51}),
        ("make it a bit louder", {"media_player.wireless": 0.6}),
        ("turn off the kitchen and hall lights", KITCHEN_LIGHTS | {"light.lantern": "off"}),
        ("turn off the hood and the lantern", {"fan.hood": "off", "light.lantern": "off"}),
        ("turn off the hood and close the kitchen blinds", {"fan.hood": "off", "cover.sink_blind": "closed"}),
    ],
)
def test_a_command_changes_its_targets_and_nothing_else(hass, text, changes):
    result, speech, changed = hass.say(text)
    assert (changed, result["response"]["response_type"]) == (changes, "action_done"), speech
    assert speech
    assert "{" not in speech


def test_the_kitchen_lights_are_the_only_service_calls(hass):
    assert hass.say("switch off the lamps in the kitchen")[1] == "Turned off the lights"
    calls = [(e["domain"], e["service"], e["service_data"]["entity_id"]) for e in hass.events]
    passed_on = sorted(call for call in calls if call[0] != "homeassistant")
    assert passed_on == [("light", "turn_off", ["light.pendant"]), ("light", "turn_off", ["light.worktop"])]


@pytest.mark.parametrize(
    "text",
    [
        "don't turn off the kitchen lights",
        "turn off all the lights except the hall",
        "turn off the kitchen lights but not the pendant",
        "turn off the attic lights",
        "turn off the reading light in the kitchen",
        "turn off the [inaudible] lights",
        "turn off the kitchen",
        "turn off the boiler",
        "turn off the relay box channel 3",
        "turn off the spare",
        "turn off the back door",
        "close the back door",
        "turn off the hall fans",
        "turn off the hood and order a pizza",
        "[BLANK_AUDIO]",
        "yes",
    ],
)
def test_what_is_unclear_calls_no_service_and_is_answered(hass, text):
    _, speech, changed = hass.say(text)
    assert (changed, hass.events) == ({}, [])
    assert speech
    assert "Error" not in speech


@pytest.mark.parametrize(
    ("answer", "changes"),
    [("yes please", KITCHEN_LIGHTS | BEDROOM_LIGHTS | {"light.lantern": "off"}), ("no", {})],
)
def test_with_no_satellite_it_asks_before_it_darkens_the_house(hass, answer, changes):
    result, speech, changed = hass.say("turn off the lights", at_satellite=False)
    assert (speech, changed) == ("Did you mean: turn off lights everywhere?", {})
    assert result["continue_conversation"]
    assert hass.say("yes", at_satellite=False)[2] == {}  # In another conversation.
    _, speech, changed = hass.say(answer, result["conversation_id"], at_satellite=False)
    assert changed == changes
    assert speech


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("is the back door locked", "Yes"),
        ("which lights are on in the kitchen", "Pendant and Worktop"),
        ("do you know what time it is", ":"),
        ("feed the cat 20 grams", "Fed 20 grams"),
        ("please could you give the cat thirty grams now", "Fed 30 grams"),
    ],
)
def test_queries_and_custom_sentences_are_answered(hass, text, spoken):
    _, speech, changed = hass.say(text)
    assert spoken in speech
    assert not changed


def test_timers(hass):
    assert hass.say("set a timer for 1 hour")[1] == "Timer set for 1 hour"
    assert hass.say("set a pasta timer for 1.5 hours")[1] == "Timer set for 1 hour and 30 minutes named pasta"
    assert hass.events == [{"kind": "started", "seconds": 5400, "name": "pasta"}]
    assert hass.say("cancel the pasta timer")[1] == "Timer cancelled"
    assert hass.say("how long is left on my timer")[1].endswith(" left.")


def test_a_delayed_command_is_run_in_home_assistants_own_words(hass):
    before = hass.states()
    assert hass.say("kill the kitchen lights in 2 seconds")[2] == {}
    time.sleep(5)
    assert hass.states() == before | KITCHEN_LIGHTS


def test_the_speakers_words_are_never_rendered(hass):
    assert "49" not in hass.say("set a timer for 5 minutes called {{ 7 * 7 }}")[1]


def test_a_renamed_device_needs_no_training(hass):
    hass.ask("config/entity_registry/update", entity_id="switch.freezer", name="Zorblax")
    deadline = time.monotonic() + 60
    while not (changed := hass.say("shut off the zorblax")[2]) and time.monotonic() < deadline:
        time.sleep(3)
    assert changed == {"switch.freezer": "off"}
