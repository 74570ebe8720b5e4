"""32 clients through 20 reloads and a killed worker. `SOAK_MODEL` names a model other than the tiny one."""

import http.client
import json
import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

import meant

MODEL = os.environ.get("SOAK_MODEL", Path(__file__).parents[1] / "released" / "format-1" / "model")
CLIENTS, RELOADS, KILLED_AT = 32, 20, 5
ITEMS = [{"text": "lights off in the hall"}, {"text": "wake me at nine"}]


def versions(folder):
    """Two models that answer differently, with the answers of each."""
    first = meant.load(MODEL)
    second = first.with_lists({slot: [{"value": 2, "synonyms": ["hall", "nine"]}] for slot in first.slots})
    answers = {}
    for parser in second, first:
        parser.model.save(folder)
        saved = meant.load(folder)
        answers[saved.model.identity] = [result.to_dict() for result in saved.parse_many(ITEMS)]
    assert len(set(map(str, answers.values()))) == 2
    return (second, first), answers


def test_soak(serving, tmp_path):
    model, log = tmp_path / "model", tmp_path / "log.jsonl"
    parsers, answers = versions(model)
    done, failed = threading.Event(), []

    def client(port):
        seen = Counter()
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while not done.wait(0.1):
                if not connection.sock:
                    connection.connect()
                own_port = connection.sock.getsockname()[1]
                try:
                    connection.request("POST", "/v1/parse/batch", json.dumps({"items": ITEMS}))
                    response = connection.getresponse()
                    items = json.loads(response.read())["items"]
                except (OSError, http.client.HTTPException):
                    failed.append(own_port)
                    connection.close()
                    continue
                identity = response.headers["Meant-Model"]
                assert items == answers[identity]
                seen[identity] += 1
        return seen

    def workers():
        return [one for one in psutil.Process(server.pid).children() if "spawn_main" in str(one.cmdline())]

    def megabytes():
        return sum(one.memory_info().rss for one in (psutil.Process(server.pid), *workers())) / 1e6

    memory = []
    with (
        serving(model, "--workers", "2", "--log", log) as (server, port),
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        clients = [pool.submit(client, port) for _ in range(CLIENTS)]
        try:
            for turn in range(RELOADS):
                time.sleep(0.3)
                parsers[turn % 2].model.save(model)
                server.send_signal(signal.SIGHUP)
                if turn == KILLED_AT:
                    victim = max(workers(), key=lambda one: len(one.net_connections()))
                    victim.suspend()
                    its_clients = {one.raddr.port for one in victim.net_connections() if one.raddr}
                    victim.kill()
                    lines = sorted(server.stderr.readline() for _ in range(2))
                    assert "killed by signal 9" in lines.pop()
                else:
                    lines = [server.stderr.readline()]
                assert lines[0].split()[-1] == list(answers)[turn % 2]
                memory.append(round(megabytes()))
        finally:
            done.set()
        seen = sum((one.result() for one in clients), Counter())

    print(f"\n{seen.total():,} answers, {len(failed)} failed; MB after each reload: {memory}")
    assert seen.keys() == answers.keys()
    assert failed
    assert sorted(failed) == sorted(its_clients & set(failed))
    assert max(memory[-5:]) < 1.05 * max(memory[-10:-5])
    logged = [json.loads(line) for line in log.read_text().splitlines()]
    assert len(logged) >= len(ITEMS) * seen.total()
    assert all(line["result"] in answers[line["model"]] for line in logged)
