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


@pytest.mark.parametrize("workers", ["1", "2"])
def test_many_clients_then_sigterm_with_a_request_in_flight(serving, parser, workers):
    good = json.dumps({"text": "play jazz", "profile": {"secret": "private"}})
    bodies = [good] * 18 + ["{private", " " * 4_000_001]

    def post_all(port):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        for body in bodies:
            connection.request("POST", "/v1/parse", body)
            yield (response := connection.getresponse()).status, json.loads(response.read())
        connection.close()

    with serving(parser.path, "--workers", workers) as (server, port):
        with ThreadPoolExecutor(8) as pool:
            for answers in pool.map(lambda _: list(post_all(port)), range(8)):
                assert [status for status, _ in answers] == [200] * 18 + [400, 413]
                assert all(answer == parser.parse(**json.loads(good)).to_dict() for _, answer in answers[:18])
        metrics = httpx2.get(f"http://127.0.0.1:{port}/metrics", trust_env=False).text
        assert 'meant_requests_total{route="/v1/parse",status="200"} 144.0' in metrics

        with socket.create_connection(("127.0.0.1", port), 60) as slow:
            head = (
                f"POST /v1/parse HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: {len(good)}"
            )
            slow.sendall(f"{head}\r\n\r\n".encode())
            assert b"100 Continue" in slow.recv(100)
            server.terminate()
            time.sleep(1)
            slow.sendall(good.encode())
            assert b'"intent":"music"' in slow.makefile("rb").read()
        assert (server.wait(30), server.stderr.read()) == (0, "")


def test_a_port_in_use_is_a_clear_error(run, parser):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = run("serve", parser.path, "--port", taken.getsockname()[1])
    assert (code, "cannot listen on" in err) == (2, True)


def test_wyoming(serving, parser, tmp_path):
    (lists := tmp_path / "lists.json").write_text('{"room": [{"value": "area-1", "synonyms": ["hall"]}]}')

    async def ask(port, message):
        async with AsyncTcpClient("127.0.0.1", port) as client:
            await client.write_event(message.event())
            return await asyncio.wait_for(client.read_event(), 30)

    with serving(parser.path, "--wyoming", "0", "--lists", lists) as (server, _, port):
        (program,) = Info.from_event(asyncio.run(ask(port, Describe()))).intent
        assert (program.installed, program.models[0].installed, program.models[0].languages) == (
            True,
            True,
            ["en"],
        )
        for junk in (b"[]\n", b'{"type": "transcript", "data_length": 9999999999}\n', b"x" * 70_000):
            with socket.create_connection(("127.0.0.1", port), 30) as connection:
                connection.sendall(junk)
                assert connection.recv(1) == b""
        for kind in (Transcript, Recognize):
            found = asyncio.run(ask(port, kind("lights off in the hall", context={"satellite_id": "s"})))
            assert Intent.from_event(found) == Intent("lights", [Entity("room", "area-1")])
        for text in ("lights off in the kitchen", "", "a" * 3000):
            assert NotRecognized.from_event(asyncio.run(ask(port, Transcript(text)))).text is None
        server.terminate()
        assert (server.wait(30), server.stderr.read()) == (0, "")
