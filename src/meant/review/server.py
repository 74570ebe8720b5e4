"""The review page's server. It has one user, on this machine, so the standard library's is enough."""

import json
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from meant.errors import MeantError
from meant.pages import PAGE_HEADERS, page_files
from meant.review.session import Session
from meant.text.json_text import MAX_LINE_BYTES, parse_object

HOST = "127.0.0.1"
_NAMES = (HOST, "localhost")
_CHANGES = {"/answer": Session.answer, "/skip": Session.skip, "/undo": Session.undo}
_FORBIDDEN = "open the address that `meant review` has printed, on the same machine"
_HEADERS = {**PAGE_HEADERS, "Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}


class ReviewServer(ThreadingHTTPServer):
    """It takes its port at once, so that one in use is found before the logs are read."""

    session: Session

    def __init__(self, port: int) -> None:
        self.lock, self.files = threading.Lock(), page_files(Path(__file__).parent / "page")
        self.token, self.tickets = secrets.token_hex(16), set[str]()
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise MeantError(
                f"cannot listen on port {port}: {error.strerror}; choose another --port"
            ) from None

    @property
    def address(self) -> str:
        """Its token keeps the machine's other users out."""
        return f"http://{HOST}:{self.server_port}/{self.token}/"

    def one_time_address(self) -> str:
        """For a browser's command line, which other users can read."""
        self.tickets.add(ticket := f"/{secrets.token_hex(16)}")
        return f"http://{HOST}:{self.server_port}{ticket}"

    def serve(self, session: Session) -> None:
        self.session = session
        self.serve_forever()


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # The page was closed.
            super().handle()

    def do_GET(self) -> None:
        route = self._route()
        if self.path in self.server.tickets or route == "":
            self.server.tickets.discard(self.path)
            self._send(HTTPStatus.SEE_OTHER, b"", "text/plain", Location=f"/{self.server.token}/")
        elif route is None:
            self._refuse(HTTPStatus.FORBIDDEN, _FORBIDDEN)
        elif route == "/state":
            self._send_state(HTTPStatus.OK)
        elif route in self.server.files:
            self._send(HTTPStatus.OK, *self.server.files[route])
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        stated = self.headers.get("Content-Length", "0")
        if not (stated.isdecimal() and len(stated) < 10 and int(stated) <= MAX_LINE_BYTES):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the limit is {MAX_LINE_BYTES:,} bytes")
            return
        body, route = self.rfile.read(int(stated)), self._route()
        try:
            if route is None:
                self._refuse(HTTPStatus.FORBIDDEN, _FORBIDDEN)
            elif route == "/reading":
                self._send_json(HTTPStatus.OK, self.server.session.reading(parse_object(body.decode())))
            elif route in _CHANGES:
                with self.server.lock:
                    _CHANGES[route](self.server.session, parse_object(body.decode()))
                self._send_state(HTTPStatus.OK)
            else:
                self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        except (MeantError, UnicodeDecodeError) as error:
            self._send_state(HTTPStatus.UNPROCESSABLE_ENTITY, error=str(error))

    def _route(self) -> str | None:
        """What follows the token, in a call from the page itself. Any port will do, for a tunnel."""
        host = self.headers.get("Host", "")
        if host.partition(":")[0] not in _NAMES or self.headers.get("Origin") not in (None, f"http://{host}"):
            return None
        token, slash, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        return slash + rest if secrets.compare_digest(token.encode(), self.server.token.encode()) else None

    def _send_state(self, status: HTTPStatus, **more: str) -> None:
        with self.server.lock:
            state = self.server.session.state()
        self._send_json(status, {"state": state, **more})

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send_json(status, {"error": message})

    def _send_json(self, status: HTTPStatus, content: Any) -> None:
        self._send(status, json.dumps(content).encode(), "application/json")

    def _send(self, status: HTTPStatus, content: bytes, media_type: str, **headers: str) -> None:
        self.send_response(status)
        sent = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(content))}
        for name, value in (_HEADERS | sent | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""
