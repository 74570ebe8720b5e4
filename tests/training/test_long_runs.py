"""Resuming, several processes, and the student."""

import os
import socket
import subprocess
import sys
from unittest.mock import Mock

import pytest
from samples import QUICK, home, home_rows, write_jsonl

import meant
from meant.training import checkpoints
from meant.training.distributed import ProcessGroup
from meant.training.finetuning import FineTuning

TEXTS = ["wait me at nine", "play soul in the hall", "book a ticket to lima"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("settings", "stop"), [({}, 3), ({}, 5), ({"preset": "tiny", "student_epochs": 4}, 7)]
)
def test_an_interrupted_run_resumes_to_the_same_model(train, tmp_path, monkeypatch, caplog, settings, stop):
    settings = {"epochs": 5, "spoken": True, **settings}
    expected = train(home(), "whole", **settings).parse_many(TEXTS)
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    epochs, epoch = [], FineTuning.batches

    def counted(*arguments):
        epochs.append(1)
        if len(epochs) == stop:
            raise KeyboardInterrupt
        return epoch(*arguments)

    monkeypatch.setattr(FineTuning, "batches", counted)
    with pytest.raises(KeyboardInterrupt):
        train(home(), **settings)
    assert train(home(), **settings).parse_many(TEXTS) == expected
    assert len(epochs) == 5 + settings.get("student_epochs", 0) + 1
    assert "resumes after epoch" in caplog.text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "whole"]


def test_a_checkpoint_of_other_data_is_not_taken_up(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    path = tmp_path / "checkpoint"
    checkpoints.Checkpoint(path, home()).keep("stage", done=1)
    assert checkpoints.Checkpoint(path, home()).state("stage") == {"done": 1}
    assert checkpoints.Checkpoint(path, home(seed=1)).state("stage") is None
    assert "starts anew" in caplog.text


def test_a_checkpoint_is_private_to_its_owner(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    path = tmp_path / "checkpoint"
    for _ in ("new", "left open to all by an earlier run"):
        checkpoints.Checkpoint(path).keep("stage", words=["4111"])
        assert path.stat().st_mode & 0o777 == 0o600
        path.chmod(0o644)


def test_processes_wait_for_the_main_one_as_long_as_labelling_takes(monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setattr("accelerate.PartialState", state := Mock())
    ProcessGroup()
    assert state.call_args.kwargs["timeout"].days >= 1


@pytest.mark.long
def test_two_processes_take_the_steps_of_one(train, encoder, tmp_path, capfd):
    settings = {**QUICK, "epochs": 3, "dropout": 0.0, "batch_size": 17, "profile": "none", "spoken": True}
    data, model = write_jsonl(tmp_path / "data.jsonl", home_rows()), tmp_path / "two"
    command = [sys.executable, "-m", "meant", "train", data, "--output", model, "--encoder", encoder]
    command += [f"--set={key}={str(value).lower()}" for key, value in settings.items()]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    group = {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port)}
    group |= {"OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    processes = [
        subprocess.Popen(command, env=os.environ | group | {"RANK": r, "LOCAL_RANK": r}) for r in "01"
    ]
    try:
        assert [process.wait(240) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    assert capfd.readouterr().err.count("Saved") == 1
    for ours, theirs in zip(
        meant.load(model).parse_many(TEXTS), train(home(), **settings).parse_many(TEXTS), strict=True
    ):
        assert ours.confidence == pytest.approx(theirs.confidence, abs=0.01)


@pytest.mark.long
def test_tiny_keeps_the_profile_the_lists_and_the_confidence(train):
    parser = train(home(), preset="tiny", student_epochs=25, batch_size=16)
    for way in ("train", "plane"):
        assert parser.parse("book a ticket to lima", profile={"transport": way}).intent == way
    assert parser.parse("lights off in the hall", lists={"room": ["Haul"]}).slots[0].value == "Haul"
    assert parser.parse("qzxv plorf").decision != "accept"


@pytest.mark.long
def test_tiny_learns_how_people_talk(train):
    parser = train(home(), preset="tiny", student_epochs=30, spoken=True, spoken_rate=1.5, epochs=10)
    assert parser.parse("do not play soul music").negated
    both = parser.parse("put on some rock and then wake me at noon")
    assert [command.intent for command in both.commands] == ["music", "alarm"]
