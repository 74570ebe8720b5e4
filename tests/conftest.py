import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stdout

import pytest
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
        item.add_marker(pytest.mark.xdist_group(model(item) or item.path.stem))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return build_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def parser(encoder, tmp_path_factory):
    output = tmp_path_factory.mktemp("home") / "model"
    return meant.train(home(), output, meant.Config(encoder=encoder, batch_size=16, **QUICK), progress=False)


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
                yield server, *map(int, re.findall(r"127\.0\.0\.1:(\d+)", server.stderr.readline()))
            finally:
                server.terminate()

    return serving


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """`meant demo` with the real encoder: the model's folder, and what was printed."""
    folder = tmp_path_factory.mktemp("demo")
    done = subprocess.run([sys.executable, "-m", "meant", "demo"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / "demo-model", done.stdout


@pytest.fixture(scope="session")
def tutorial(tmp_path_factory):
    """The tutorial's commands before `serve`: the last model's folder, and what each printed."""
    folder = shutil.copytree(ROOT / "examples" / "booking", tmp_path_factory.mktemp("tutorial") / "booking")
    lines = "".join(re.findall(r"(?s)```sh\n(.*?)```", TUTORIAL)).partition("meant serve")[0].splitlines()
    printed = []
    for line in lines:
        with chdir(folder), redirect_stdout(io.StringIO()) as output, pytest.raises(SystemExit) as stopped:
            main(shlex.split(line)[1:])
        assert stopped.value.code == 0, output.getvalue()
        printed.append(output.getvalue())
    return folder / "model", printed
