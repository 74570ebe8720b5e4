"""The supervisor's end of one worker: starting it, seeing that it answers, and ending it."""

import multiprocessing
import socket
import threading
import time

from prometheus_client.multiprocess import mark_process_dead

from meant.serving.admission import SECONDS_FOR_BODY
from meant.serving.worker import Settings, Worker

_SECONDS_TO_START = 120
_SECONDS_TO_END = SECONDS_FOR_BODY + 5
_LONGEST_STEP = 0.25
_THREAD = "meant-worker"


def has_left_a_thread() -> bool:
    """Whether a worker that could not be ended is still in this process."""
    return any(thread.name == _THREAD for thread in threading.enumerate())


class Handle:
    """A lone worker is a thread, which saves a process's memory."""

    def __init__(self, settings: Settings, http: socket.socket, wyoming: socket.socket | None) -> None:
        (self.orders, orders), (self._lifeline, lifeline) = multiprocessing.Pipe(), multiprocessing.Pipe()
        self.is_serving = False
        self.timeout = max(settings.timeout, _SECONDS_TO_START)
        """How long it may take over a ping."""
        self._silence, self._looked = 0.0, time.monotonic()
        self._lifeline.send_bytes(b"")
        self._runner: threading.Thread | multiprocessing.process.BaseProcess
        if settings.workers == 1:
            worker = Worker(settings, http.dup(), wyoming and wyoming.dup(), orders, lifeline)
            self._runner = threading.Thread(target=worker.run, name=_THREAD, daemon=True)
            self._runner.start()
            return
        with orders, lifeline:
            worker = Worker(settings, http, wyoming, orders, lifeline)
            self._runner = multiprocessing.get_context("spawn").Process(target=worker.run_as_process)
            self._runner.start()

    def is_lost(self) -> bool:
        """Whether it has ended or fallen silent. Each answer that it has given gets a new ping."""
        before, self._looked = self._looked, time.monotonic()
        try:
            if self._lifeline.poll():
                self._lifeline.send_bytes(self._lifeline.recv_bytes())
                self._silence = 0
            else:  # A pause of the whole server, as by Ctrl-Z, is not the worker's silence.
                self._silence += min(self._looked - before, _LONGEST_STEP)
        except (EOFError, OSError):
            return True
        return self._silence > self.timeout

    def stop(self) -> None:
        self._lifeline.close()
        self.orders.close()

    def join(self) -> str:
        """Stop it, wait for that, and say how it ended. A thread that hangs can only be left behind."""
        self.stop()
        is_silent = self._silence > self.timeout
        self._runner.join(0 if is_silent else _SECONDS_TO_END if self.is_serving else 1)
        ending = "ended"
        if not isinstance(self._runner, threading.Thread):
            self._runner.kill()
            self._runner.join()
            mark_process_dead(self._runner.pid)
            code = self._runner.exitcode or 0
            ending = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
        return "stopped answering" if is_silent else ending
