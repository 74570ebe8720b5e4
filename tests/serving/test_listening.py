"""Who may reach the server. Nothing listens here: the tests note where it would."""

import json
import re
import shlex
from pathlib import Path

import pytest

from meant.serving import server

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "tests" / "released" / "format-1" / "model"


@pytest.fixture
def started(monkeypatch):
    calls = []
    monkeypatch.setattr(server, "serve", lambda *arguments: calls.append(arguments))
    monkeypatch.setenv("MEANT_TOKEN", " ")
    return calls


@pytest.mark.parametrize("host", ["0.0.0.0", "0", "", "::", "192.0.2.1"])
def test_a_host_beyond_loopback_needs_a_token_or_the_flag(run, started, monkeypatch, host):
    code, _, err = run("serve", MODEL, "--host", host)
    assert (code, "MEANT_TOKEN" in err, started) == (2, True, [])
    assert run("serve", MODEL, "--host", host, "--no-token") == (0, "", "")
    monkeypatch.setenv("MEANT_TOKEN", "secret")
    assert (run("serve", MODEL, "--host", host), len(started)) == ((0, "", ""), 2)


@pytest.mark.parametrize("host", ["localhost", "127.0.0.2", "::1"])
def test_loopback_needs_neither(run, started, host):
    assert (run("serve", MODEL, "--host", host), len(started)) == ((0, "", ""), 1)


def test_wyoming_has_a_host_of_its_own(run, started):
    assert "--wyoming-host" in run("serve", MODEL, "--host", "0.0.0.0", "--no-token", "--wyoming", 10500)[2]
    assert run("serve", MODEL, "--wyoming", 10500, "--wyoming-host", "0.0.0.0") == (0, "", "")
    assert [(str(http), str(wyoming)) for _, _, http, wyoming, _ in started] == [
        ("0.0.0.0:5005", "127.0.0.1:10500"),
        ("127.0.0.1:5005", "0.0.0.0:10500"),
    ]
    assert "needs --wyoming" in run("serve", MODEL, "--wyoming-host", "0.0.0.0")[2]


@pytest.mark.parametrize("zone", ["Oslo", "", "../UTC", "Europe"])
def test_a_zone_that_does_not_exist_is_refused(run, started, zone):
    assert (run("serve", MODEL, "--timezone", zone)[0], started) == (2, [])
    assert run("serve", MODEL, "--timezone", "Europe/Oslo")[0] == 0


def test_arguments_add_to_the_images_command(run, started, monkeypatch):
    text = (ROOT / "deploy" / "Dockerfile").read_text()
    _, *command = json.loads(re.search(r"(?m)^ENTRYPOINT (.*)", text)[1])
    monkeypatch.setenv("MEANT_MODEL", re.search(r"MEANT_MODEL=(\S+)", text)[1])
    assert "MEANT_TOKEN" in run(*command)[2]
    monkeypatch.setenv("MEANT_TOKEN", "secret")
    for arguments in ["--workers", "2"], ["/models/other", "--no-watch"]:
        assert run(*command, *arguments)[0] == 0
    assert [(str(source.model), settings.workers, watch) for source, settings, _, _, watch in started] == [
        ("/models/model", 2, True),
        ("/models/other", 1, False),
    ]


def test_the_units_command_stays_on_loopback(run, started):
    line = re.search(r"(?m)^ExecStart=(.*) \$MEANT_OPTIONS$", (ROOT / "deploy" / "meant.service").read_text())
    assert run(*shlex.split(line[1])[1:])[0] == 0
    assert started[0][2].is_loopback
