import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path

import pytest
from filelock import FileLock
from samples import QUICK, ROOT, TUTORIAL, build_encoder, home

import meant
from meant.cli import main


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a trained model go to one worker, so that it is trained once. The slowest start."""

    def model(item):
        return next((name for name in ("demo", "tutorial") if name in item.fixturenames), None)

    items.sort(key=lambda item: not model(item))
    for item in items:
        if {"train", "demo", "tutorial", "serving"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.long)
        item.add_marker(pytest.mark.xdist_group(model(item) or item.path.stem))


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """`once(name, build)` calls `build(folder)` in one worker alone, and gives each the folder and the JSON
    that it returned. With MEANT_TEST_MODELS set to a folder, these are kept there from run to run.
    """
    base = tmp_path_factory.getbasetemp()
    root = Path(os.environ.get("MEANT_TEST_MODELS") or (base if worker_id == "master" else base.parent))

    def once(name, build):
        folder, record = root / name, root / f"{name}.json"
        with FileLock(root / f"{name}.lock"):
            if not record.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                record.write_text(json.dumps(build(folder), default=str))
        return folder, json.loads(record.read_text())

    return once


@pytest.fixture(scope="session")
def encoder(once):
    return once("encoder", build_encoder)[1]


@pytest.fixture(scope="session")
def parser(encoder, once):
    """A tiny model that decides as any other does, with cues and near misses."""
    config = meant.Config(encoder=encoder, batch_size=16, **QUICK | {"spoken": True, "epochs": 40})
    _, path = once("home", lambda folder: meant.train(home(), folder / "model", config, progress=False).path)
    return meant.load(path)


@pytest.fixture(scope="session")
def plain_parser(encoder, once):
    """The same without cues, for tests that need each word taken as it is."""
    config = meant.Config(encoder=encoder, batch_size=16, **QUICK)
    _, path = once("plain", lambda folder: meant.train(home(), folder / "model", config, progress=False).path)
    return meant.load(path)


@pytest.fixture
def train(encoder, tmp_path):
    """Trains with the tiny encoder, into `tmp_path / name`."""

    def train(examples, name="model", dev=None, **settings):
        config = meant.Config(**{"encoder": encoder, **QUICK, **settings})
        return meant.train(examples, tmp_path / name, config, dev=dev, progress=False)

    return train


@pytest.fixture
def run(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def serving():
    """Starts `meant serve` on free loopback ports, and gives the process and those ports."""

    @contextmanager
    def serving(model, *options, **environment):
        command = [sys.executable, "-m", "meant", "serve", str(model), "--port", "0", *options]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
        ) as server:
            try:
                found = (re.findall(r"127\.0\.0\.1:(\d+)", line) for line in server.stderr)
                yield server, *map(int, next(filter(None, found), ()))
            finally:
                server.terminate()

    return serving


@pytest.fixture(scope="session")
def demo(once):
    """`meant demo` with the real encoder: the model's folder, and what was printed."""

    def build(folder):
        done = subprocess.run(
            [sys.executable, "-m", "meant", "demo"], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    folder, printed = once("demo", build)
    return folder / "demo-model", printed


@pytest.fixture(scope="session")
def tutorial(once):
    """The tutorial's commands before `serve`: the last model's folder, and what each printed."""

    def build(folder):
        shutil.copytree(ROOT / "examples" / "booking", folder, dirs_exist_ok=True)
        lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", TUTORIAL)).partition("meant serve")[0].splitlines()
        printed = []
        for line in lines:
            with (
                chdir(folder),
                redirect_stdout(io.StringIO()) as output,
                pytest.raises(SystemExit) as stopped,
            ):
                main(shlex.split(line)[1:])
            assert stopped.value.code == 0, output.getvalue()
            printed.append(output.getvalue())
        return printed

    folder, printed = once("tutorial", build)
    return folder / "model", printed
