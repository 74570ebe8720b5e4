import socket
import threading
import time

import pytest
import uvicorn

from meant.serving import connections

HEAD = b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 999\r\n"


async def slow_app(scope, receive, send):
    if scope["path"] == "/slow":
        await receive()
    await send({"type": "http.response.start", "status": 204})
    await send({"type": "http.response.body"})


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(connections, "SECONDS_FOR_HEADERS", 0.3)
    server = uvicorn.Server(
        uvicorn.Config(slow_app, http=connections.Connection, lifespan="off", log_config=None)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        with socket.create_connection(listener.getsockname(), 10) as client:
            yield client
        server.should_exit = True
        thread.join()


def test_a_silent_connection_is_closed(client):
    assert client.recv(1) == b""


@pytest.mark.parametrize("start", [HEAD, HEAD + b"\r\n"], ids=["headers", "a body that was not wanted"])
def test_a_trickle_keeps_no_connection_open(client, start):
    def trickle():
        for _ in range(200):
            client.sendall(b"a")
            time.sleep(0.05)

    client.sendall(start)
    with pytest.raises(ConnectionError):
        trickle()


def test_a_request_may_take_longer_than_its_headers(client):
    client.sendall(HEAD.replace(b"/ ", b"/slow ") + b"\r\n")
    time.sleep(0.6)
    client.sendall(b"a")
    assert b"204" in client.recv(999)
