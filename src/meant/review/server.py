"""The review page's server. It has one user, on this machine, so the standard library's is enough."""

import json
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
_ACTIONS = {"/answer": Session.answer, "/skip": Session.skip, "/undo": Session.undo}
_HEADERS = {**PAGE_HEADERS, "Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}


class ReviewServer(ThreadingHTTPServer):
    """It takes its port at once, so that one in use is found before the logs are read."""

    session: Session

    def __init__(self, port: int) -> None:
        self.lock, self.files = threading.Lock(), page_files(Path(__file__).parent / "page")
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise MeantError(
                f"cannot listen on port {port}: {error.strerror}; choose another --port"
            ) from None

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
        route = self.path.partition("?")[0]
        if self._is_foreign():
            self._refuse(HTTPStatus.FORBIDDEN, "only the review page, at localhost, may call this server")
        elif route == "/state":
            with self.server.lock:
                state = self.server.session.state()
            self._send_json(HTTPStatus.OK, state)
        elif route in self.server.files:
            self._send(HTTPStatus.OK, *self.server.files[route])
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        stated = self.headers.get("Content-Length", "0")
        if not (stated.isdecimal() and len(stated) < 10 and int(stated) <= MAX_LINE_BYTES):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the limit is {MAX_LINE_BYTES:,} bytes")
            return
        body = self.rfile.read(int(stated))
        # Another site's form can send no JSON, and its script would have to ask first.
        if self._is_foreign() or self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.FORBIDDEN, "only the review page, at localhost, may call this server")
        elif self.path not in _ACTIONS:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        else:
            try:
                with self.server.lock:
                    _ACTIONS[self.path](self.server.session, parse_object(body.decode()))
                    state = self.server.session.state()
            except (MeantError, UnicodeDecodeError) as error:
                self._refuse(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
            else:
                self._send_json(HTTPStatus.OK, state)

    def _is_foreign(self) -> bool:
        """A site whose name leads here still sends that name. Any port will do, for a tunnel."""
        host = self.headers.get("Host", "")
        origin = self.headers.get("Origin", f"http://{host}")
        return host.partition(":")[0] not in _NAMES or origin != f"http://{host}"

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send_json(status, {"error": message})

    def _send_json(self, status: HTTPStatus, content: Any) -> None:
        self._send(status, json.dumps(content).encode(), "application/json")

    def _send(self, status: HTTPStatus, content: bytes, media_type: str) -> None:
        self.send_response(status)
        sent = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(content))}
        for name, value in (_HEADERS | sent).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""
