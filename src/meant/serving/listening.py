"""Where the server listens, and who may reach it there."""

import ipaddress
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from meant.errors import MeantError

TOKEN = "MEANT_TOKEN"
BACKLOG = 2048


def token() -> str | None:
    return os.environ.get(TOKEN, "").strip() or None


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def resolved(self) -> "Address":
        """As numbers, so that the address that is judged is the one that is bound."""
        with self._explained():
            (*_, place), *_ = socket.getaddrinfo(self.host or None, 0, self._family, flags=socket.AI_PASSIVE)
        return Address(socket.getnameinfo(place, socket.NI_NUMERICHOST)[0], self.port)

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback

    def listen(self) -> socket.socket:
        with self._explained():
            listener = socket.create_server(self, family=self._family, backlog=BACKLOG)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    @property
    def _family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if ":" in self.host else socket.AF_INET

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, TypeError) as error:
            raise MeantError(f"cannot listen on {self}: {error}") from None


def check_protected(http: Address, no_token: bool) -> None:
    if not (http.is_loopback or token() or no_token):
        raise MeantError(
            f"anyone who can reach {http} could use the server. Set {TOKEN} to a secret for clients to send, "
            "or give --no-token if that is meant. Home Assistant needs only --wyoming-host."
        )
