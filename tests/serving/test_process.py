"""`meant serve` as a process, on loopback."""

import asyncio
import http.client
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, NotRecognized, Recognize

TEXT = "lights off in the hall"


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_server_from_its_start_to_sigterm(serving, parser, tmp_path, workers):
    """One test, since starting and stopping are most of the time."""
    (lists := tmp_path / "lists.json").write_text('{"room": [{"value": "area-1", "synonyms": ["hall"]}]}')
    with serving(parser.path, "--workers", workers, "--wyoming", "0", "--lists", lists) as (server, *ports):
        many_clients_get_the_librarys_answers(ports[0], parser)
        wyoming_gets_only_what_is_accepted(ports[1])
        sigterm_closes_both_ports_at_once_and_answers_what_was_on_its_way(server, *ports)
        assert (server.wait(30), server.stderr.read()) == (0, "")


def many_clients_get_the_librarys_answers(port, parser):
    good = {"text": "play jazz", "profile": {"secret": "private"}}
    bodies, expected = [json.dumps(good)] * 18 + ["{private", " " * 4_000_001], parser.parse(**good).to_dict()

    def post_all():
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        for body in bodies:
            connection.request("POST", "/v1/parse", body)
            yield (response := connection.getresponse()).status, json.loads(response.read())
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        for answers in pool.map(lambda _: list(post_all()), range(8)):
            assert [status for status, _ in answers] == [200] * 18 + [400, 413]
            assert all(answer == expected for _, answer in answers[:18])
    metrics = httpx2.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text
    assert 'meant_requests_total{route="/v1/parse",status="200"} 144.0' in metrics


def wyoming_gets_only_what_is_accepted(port):
    async def ask(message):
        async with AsyncTcpClient("127.0.0.1", port) as client:
            await client.write_event(message.event())
            return await asyncio.wait_for(client.read_event(), 30)

    (program,) = Info.from_event(asyncio.run(ask(Describe()))).intent
    (model,) = program.models
    assert (program.installed, model.installed, model.languages) == (True, True, ["en"])
    for junk in (b"[]\n", b'{"type": "transcript", "data_length": 9999999999}\n', b"x" * 70_000):
        with socket.create_connection(("127.0.0.1", port), 30) as connection:
            connection.sendall(junk)
            assert connection.recv(1) == b""
    for kind in (Transcript, Recognize):
        found = asyncio.run(ask(kind(TEXT, context={"satellite_id": "s"})))
        assert Intent.from_event(found) == Intent("lights", [Entity("room", "area-1")])
    for text in ("lights off in the kitchen", "", "a" * 3000):
        assert NotRecognized.from_event(asyncio.run(ask(Transcript(text)))).text is None


def sigterm_closes_both_ports_at_once_and_answers_what_was_on_its_way(server, port, wyoming):
    body = json.dumps({"text": TEXT}).encode()
    head = f"POST /v1/parse HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n".encode()
    request = head + b"\r\n" + body
    event = json.dumps({"type": "recognize", "data": {"text": TEXT}}).encode() + b"\n"

    def is_open(port):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    idle, stalled, late, slow, expecting, agent = (
        socket.create_connection(("127.0.0.1", number), 30) for number in [port] * 5 + [wyoming]
    )
    with idle, stalled, late, slow, expecting, agent:
        expecting.sendall(head + b"Expect: 100-continue\r\n\r\n")
        assert b"100 Continue" in expecting.recv(100)
        stalled.sendall(request[:-1])
        slow.sendall(request[:-1])
        server.terminate()
        while is_open(port) or is_open(wyoming):
            time.sleep(0.05)
        late.sendall(request)
        agent.sendall(event)
        assert idle.recv(1) == b""
        slow.sendall(request[-1:])
        expecting.sendall(body)
        assert all(b'"lights"' in client.makefile("rb").read() for client in (late, slow, expecting, agent))
        assert stalled.recv(1) == b""


def test_a_port_in_use_is_a_clear_error(run, parser):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = run("serve", parser.path, "--port", taken.getsockname()[1])
    assert (code, "cannot listen on" in err) == (2, True)
