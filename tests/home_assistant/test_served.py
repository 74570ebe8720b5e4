"""The commands and the Wyoming events. The model is barely trained, so the sentences are the templates'."""

import asyncio
import json
import time

import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.intent import Entity, Intent

from meant.cli import main
from meant.parse.result import Result, Slot
from meant.serving.home_assistant import Agent
from meant.serving.service import Service

HOME = "areas: [Hall]\nentities: [{name: %s, domain: light}]\nsatellites: {abc: Hall}"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assist")
    (folder / "home.yaml").write_text(HOME % "Lantern")
    quick = ["--count", "100", "--encoder", "bilstm", "--set", "epochs=1", "--set", "spoken=false"]
    with pytest.raises(SystemExit, match="0"):
        main(
            [
                "home-assistant",
                "train",
                "--home",
                f"{folder}/home.yaml",
                "--output",
                f"{folder}/model",
                *quick,
            ]
        )
    return folder / "model"


def say(port, text, **context):
    async def ask():
        async with AsyncTcpClient("127.0.0.1", port) as client:
            await client.write_event(Transcript(text, context=context).event())
            return await asyncio.wait_for(client.read_event(), 30)

    return asyncio.run(ask())


@pytest.mark.long
def test_parse_knows_the_home_that_was_trained_with(run, model):
    status, output, _ = run(
        "home-assistant", "parse", model, "turn on the lantern", "lights off", "--area", "hall"
    )
    slots = [json.loads(line)["calls"][0]["slots"] for line in output.splitlines()]
    assert (status, slots) == (0, [{"name": "Lantern"}, {"domain": "light", "area": "Hall"}])
    assert "its areas are Hall" in run("home-assistant", "parse", model, "lights off", "--area", "Attic")[2]


@pytest.mark.long
def test_other_models_are_refused(run, parser, model):
    assert "has no templates" in run("home-assistant", "parse", parser.path, "lights off")[2]
    assert (
        "--home needs"
        in run("serve", parser.path, "--wyoming", "0", "--home", model.with_name("home.yaml"))[2]
    )


@pytest.mark.long
def test_it_speaks_asks_and_follows_the_home(serving, model, tmp_path):
    (home := tmp_path / "home.yaml").write_text(HOME % "Torch")
    with serving(model, "--wyoming", "0", "--home", home) as (_, _, port):
        slots = [Entity("domain", "light"), Entity("area", "Hall")]
        found = Intent.from_event(say(port, "lights off", device_id="abc"))
        assert found == Intent("HassTurnOff", slots, "Turned off the lights")
        asked = say(port, "lights off", conversation_id="1")
        assert (asked.type, asked.data["continue_conversation"]) == ("handled", True)
        assert say(port, "yes", conversation_id="1").type == "intent"
        assert say(port, "").data == {"text": "Sorry, I couldn't understand that"}

        assert say(port, "turn on the torch").type == "intent"
        home.write_text(HOME % "Beacon")
        deadline = time.monotonic() + 30
        while (event := say(port, "turn on the beacon")).type != "intent" and time.monotonic() < deadline:
            time.sleep(0.3)
        assert Intent.from_event(event).entities == [Entity("name", "Beacon")]


@pytest.mark.parametrize(
    ("slots", "decision", "event"),
    [
        (["domain", "area"], "accept", "intent"),
        (["domain", "area"], "confirm", "not-recognized"),
        (["area"], "accept", "not-recognized"),  # It would work the area's blinds and locks too.
        (["domain", "area", "area"], "accept", "not-recognized"),  # Only the last area would count.
    ],
)
def test_an_ordinary_models_result_is_sent_only_if_it_is_taken_as_meant(
    parser, monkeypatch, slots, decision, event
):
    found = Result("x", "HassTurnOff", 1, decision, tuple(Slot(name, "x", 0, 1, "x", 1) for name in slots))
    monkeypatch.setattr(Service, "parse", lambda *_: found)
    assert [one.type for one in Agent(Service(parser))._recognise({"text": "x"})] == [event]
