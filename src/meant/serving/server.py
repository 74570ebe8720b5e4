"""`meant serve` from start to end: its sockets, its signals, and when it reloads."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from meant.errors import MeantError
from meant.model import folder
from meant.serving.handle import has_left_a_thread
from meant.serving.listening import Address
from meant.serving.metrics import SHARED_FOLDER
from meant.serving.supervisor import SECONDS_BETWEEN_CHECKS, Stopped, Supervisor
from meant.serving.worker import Settings, Source

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5


def serve(source: Source, settings: Settings, address: Address, wyoming: Address | None, watch: bool) -> None:
    folder.read_versioned(source.model)  # The commonest mistake is told before any worker starts.
    source = Source._make(path and path.absolute() for path in source)
    with ExitStack() as stack, suppress(Stopped):
        signals = stack.enter_context(_Signals().caught())
        scratch = stack.enter_context(_scratch_folder()) if settings.workers > 1 else None
        listeners = stack.enter_context(ExitStack())
        http = listeners.enter_context(address.listen())
        agent = None if wyoming is None else listeners.enter_context(wyoming.listen())
        supervisor = Supervisor(source, settings, (http, agent), scratch, lambda: signals.stop, _warn)
        stack.callback(supervisor.stop)
        stack.callback(listeners.close)  # First, or the kernel goes on letting clients in.

        watcher = _Watcher(source)
        supervisor.load()
        supervisor.replace_the_lost()
        also = f", and Wyoming at tcp://{_address(agent)}" if agent else ""
        _say(f"Serving at http://{_address(http)}/{also}")
        _tell_systemd("READY=1")
        while True:
            time.sleep(SECONDS_BETWEEN_CHECKS)
            supervisor.replace_the_lost()
            if signals.reload or (watch and watcher.has_settled_anew()):
                signals.reload, watcher = False, _Watcher(source)
                try:
                    _say(f"Reloaded: the model is {supervisor.load()}")
                except MeantError as error:
                    _warn(f"the new model is refused, and the old one stays: {error}")
    if has_left_a_thread():
        os._exit(0)  # Python would wait for ever for the request that hangs.


class _Signals:
    stop = reload = False

    @contextmanager
    def caught(self) -> Iterator["_Signals"]:
        with ExitStack() as stack:
            for name in "SIGINT", "SIGTERM", "SIGHUP":
                if number := getattr(signal, name, None):
                    stack.callback(signal.signal, number, signal.signal(number, self._note))
            yield self

    def _note(self, number: int, frame: object) -> None:
        if number == signal.SIGINT and self.stop:
            raise KeyboardInterrupt  # A second Ctrl-C does not wait.
        if number in (signal.SIGINT, signal.SIGTERM):
            self.stop = True
        else:
            self.reload = True


class _Watcher:
    """It looks by path, which also works through a symbolic link and on a network file system."""

    def __init__(self, source: Source) -> None:
        self._files = [*folder.files(source.model), *filter(None, [source.lists, source.dialogue])]
        self._loaded = self._seen = folder.stamp(*self._files)
        self._looked = time.monotonic()

    def has_settled_anew(self) -> bool:
        """Whether the files have changed, and then stood still from one look to the next."""
        if time.monotonic() - self._looked < _SECONDS_BETWEEN_LOOKS:
            return False
        before, self._seen, self._looked = self._seen, folder.stamp(*self._files), time.monotonic()
        return before == self._seen != self._loaded


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """For the workers' metrics, and their copy of the model."""
    try:
        temporary = TemporaryDirectory(prefix="meant-")
    except OSError as error:
        raise MeantError(f"several workers need a temporary folder; set TMPDIR to one ({error})") from None
    with temporary as name, folder.held(Path(name)):
        os.environ[SHARED_FOLDER] = name
        try:
            yield Path(name)
        finally:
            del os.environ[SHARED_FOLDER]


def _address(listener: socket.socket) -> Address:
    return Address(*listener.getsockname()[:2])


def _say(message: str) -> None:
    with suppress(OSError):  # The server outlives a closed terminal, and a full disk.
        print(message, file=sys.stderr, flush=True)


def _warn(message: str) -> None:
    with suppress(OSError):
        logger.warning(message)


def _tell_systemd(state: str) -> None:
    """As sd_notify(3) does. A leading @ names an abstract socket."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(state.encode(), f"\0{address[1:]}" if address[0] == "@" else address)
