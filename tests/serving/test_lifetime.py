"""Starting, reloading, losing a worker and stopping, with `meant serve` as a process on loopback."""

import http.client
import json
import os
import select
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import meant
from meant.model.manifest import Budget

pytestmark = pytest.mark.long

RELEASED = Path(__file__).parents[1] / "released" / "format-1" / "model"
TEXT = "lights off in the hall"
SCRIPT = Path(__file__).with_name("lights.toml").read_text()


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "model")


def save_version(model, number, budget=None):
    """Each version has a value of its own for the hall."""
    saved = meant.load(RELEASED).with_lists({"room": [{"value": number, "synonyms": ["hall"]}]}).model
    replace(saved, manifest=saved.manifest.model_copy(update={"budget": budget})).save(model)
    return meant.load(model).model.identity


def ask(port, route="/v1/parse"):
    body = {"/v1/parse": json.dumps({"text": TEXT}), "/v1/dialogue": "{}"}.get(route)
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("POST" if body else "GET", route, body)
        return json.loads(connection.getresponse().read())
    finally:
        connection.close()


def value(port):
    return ask(port)["slots"][0]["value"]


def workers_of(server):
    return [child for child in psutil.Process(server.pid).children() if "spawn_main" in str(child.cmdline())]


def value_from(worker, server, port):
    others = [other for other in workers_of(server) if other != worker]
    for other in others:
        other.suspend()
    try:
        return value(port)
    finally:
        for other in others:
            other.resume()


def test_several_workers_always_have_one_model(serving, model, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    log = tmp_path / "log.jsonl"
    (script := tmp_path / "line.toml").write_text(SCRIPT)
    with serving(model, "--workers", "2", "--log", log, "--dialogue", script, TMPDIR=str(scratch)) as (
        server,
        port,
    ):
        identity = save_version(model, 1)
        server.send_signal(signal.SIGHUP)
        assert server.stderr.readline() == f"Reloaded: the model is {identity}\n"
        assert [value_from(worker, server, port) for worker in workers_of(server)] == [1, 1]

        (model / "encoder.onnx").write_bytes(b"half")
        server.send_signal(signal.SIGHUP)
        assert f"the old one stays: {model / 'encoder.onnx'}: is damaged" in server.stderr.readline()

        save_version(model, 2)
        script.write_text(SCRIPT.replace("tasks.lights", "tasks.lamps"))
        server.send_signal(signal.SIGHUP)
        assert f"the old one stays: {script}:" in server.stderr.readline()

        killed, kept = workers_of(server)
        killed.kill()
        assert "a worker was killed by signal 9" in server.stderr.readline()
        while not (new := set(workers_of(server)) - {kept}):
            time.sleep(0.05)
        assert value_from(new.pop(), server, port) == 1
        assert ask(port, "/v1/model")["model"] == identity

        with ThreadPoolExecutor(8) as pool:
            assert set(pool.map(value, [port] * 100)) == {1}
        assert [json.loads(line)["model"] for line in log.read_text().splitlines()] == [identity] * 103
        server.terminate()
        assert (server.wait(30), server.stderr.read(), list(scratch.glob("meant-*"))) == (0, "", [])


def test_watching_follows_a_folder_a_link_the_lists_and_the_dialogue(serving, model, tmp_path):
    (link := tmp_path / "current").symlink_to(model)
    (lists := tmp_path / "lists.json").write_text("{}")
    (script := tmp_path / "line.toml").write_text(SCRIPT)
    options = "--watch", "--lists", lists, "--dialogue", script
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(notify := str(tmp_path / "notify"))
        with serving(link, *options, NOTIFY_SOCKET=notify) as (server, port):
            assert (systemd.recv(99), ask(port, "/readyz")) == (b"READY=1", {"status": "ready"})
            identity = save_version(model, 1)
            assert (identity in server.stderr.readline(), value(port)) == (True, 1)

            shutil.rmtree(model)
            assert ("no such model folder" in server.stderr.readline(), value(port)) == (True, 1)

            identity = save_version(tmp_path / "next", 2)
            link.unlink()
            link.symlink_to("next")
            assert (identity in server.stderr.readline(), value(port)) == (True, 2)
            assert ask(port, "/status")["model_file"] == "next"

            lists.write_text('{"room": [{"value": 3, "synonyms": ["hall"]}]}')
            assert (identity in server.stderr.readline(), value(port)) == (True, 3)

            assert ask(port, "/v1/dialogue")["say"] == "Yes?"
            script.write_text(SCRIPT.replace("Yes?", "Well?"))
            assert (identity in server.stderr.readline(), ask(port, "/v1/dialogue")["say"]) == (True, "Well?")


def test_no_reload_drops_or_loosens_an_error_budget(serving, tmp_path):
    def point_at(number, budget):
        identity = save_version(tmp_path / str(number), number, budget)
        link.unlink(missing_ok=True)
        link.symlink_to(str(number))
        return identity

    link = tmp_path / "current"
    point_at(1, Budget(max_error=0.05, overall=True))
    with serving(link) as (server, port):
        looser = None, Budget(max_error=0.1, overall=True), Budget(max_error=0.05, overall=False)
        for number, budget in enumerate(looser, 2):
            point_at(number, budget)
            server.send_signal(signal.SIGHUP)
            assert ("in use has an error budget of 5%" in server.stderr.readline(), value(port)) == (True, 1)
        identity = point_at(5, Budget(max_error=0.02, overall=True))
        server.send_signal(signal.SIGHUP)
        assert (identity in server.stderr.readline(), value(port)) == (True, 5)
        assert ask(port, "/v1/model")["budget"] == {"max_error": 0.02, "overall": True}


@pytest.mark.parametrize("workers", [1, 2])
def test_a_worker_that_cannot_start_ends_the_server_with_the_reason(run, model, workers):
    (model / "words.json").unlink()
    code, _, err = run("serve", model, "--port", 0, "--workers", workers)
    assert (code, err) == (2, f"error: {model}: the model lacks words.json; copy the whole folder again\n")


def test_a_worker_that_dies_as_it_starts_ends_the_server(run, model, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif 'spawn_main' in str(sys.orig_argv): os._exit(7)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    code, _, err = run("serve", model, "--port", 0, "--workers", 2)
    assert (code, "Serving" in err) == (2, False)
    assert err.endswith("error: a worker ended with status 7 before it had loaded the model\n")


def test_a_silent_worker_is_replaced_and_holds_up_no_reload(serving, model):
    with serving(model, "--workers", "2", "--worker-timeout", "2") as (server, port):
        silent, killed = old = workers_of(server)
        silent.suspend()
        try:
            identity = save_version(model, 1)
            server.send_signal(signal.SIGHUP)
            killed.kill()
            assert sorted(server.stderr.readline() for _ in range(3)) == [
                f"Reloaded: the model is {identity}\n",
                "warning: a worker stopped answering, so another is started\n",
                "warning: a worker was killed by signal 9, so another is started\n",
            ]
        finally:
            with suppress(psutil.NoSuchProcess):
                silent.kill()
        assert [value_from(worker, server, port) for worker in set(workers_of(server)) - set(old)] == [1, 1]


HANGING = """
import threading
from meant.serving import worker
from meant.serving.service import Service

parse, never, worker._TIMEOUTS_FOR_A_REQUEST = Service.parse, threading.Event(), 2
Service.parse = lambda self, request: never.wait() if request["text"] == "hang" else parse(self, request)
"""


def test_a_worker_whose_requests_hang_is_not_ready_and_is_replaced(serving, model, tmp_path):
    """It is the only one. A pause of the whole server is no reason to replace it."""
    (tmp_path / "sitecustomize.py").write_text(HANGING)
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    with serving(model, "--worker-timeout", "1", PYTHONPATH=path) as (server, port):
        try:
            server.send_signal(signal.SIGSTOP)
            time.sleep(1.2)
            server.send_signal(signal.SIGCONT)
            assert ask(port, "/readyz") == {"status": "ready"}
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as hung:
                hung.request("POST", "/v1/parse", '{"text": "hang"}')
                while "error" not in (answer := ask(port, "/readyz")):
                    time.sleep(0.05)
                assert "no request has been answered" in answer["error"]
                assert not select.select([server.stderr], [], [], 0)[0]
                assert "a worker stopped answering" in server.stderr.readline()
            while "error" in ask(port, "/readyz"):
                time.sleep(0.05)
            assert value(port) == 7
            server.terminate()
            assert server.wait(30) == 0
        finally:
            server.kill()


def test_sigterm_while_a_model_loads_is_a_clean_exit(serving, model, tmp_path):
    (lists := tmp_path / "lists.json").write_text("{}")
    with serving(model, "--lists", lists) as (server, _):
        lists.write_text(json.dumps({"room": ["hall"] * 30_000}))
        server.send_signal(signal.SIGHUP)
        time.sleep(0.1)
        server.terminate()
        assert server.wait(60) == 0
