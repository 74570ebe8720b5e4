import gc
import json
import os
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from samples import home

import meant
from meant.runtime import folder
from meant.training import pipeline


@pytest.fixture
def model(parser, tmp_path):
    return shutil.copytree(parser.path, tmp_path / "model")


def edit_manifest(model, **changes):
    path = model / "meant.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def test_a_copied_folder_gives_the_same_answers(parser, model):
    assert sorted(file.name for file in model.iterdir()) == sorted(folder.FILES)
    assert meant.load(model).parse("play jazz") == parser.parse("play jazz")


def test_a_later_format_says_to_upgrade(model):
    edit_manifest(model, format_version=folder.FORMAT_VERSION + 1)
    with pytest.raises(meant.MeantError, match="upgrade meant"):
        meant.load(model)


@pytest.mark.parametrize("name", folder.FILES)
@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"{junk")])
def test_a_lost_or_damaged_file_is_a_clear_error(model, name, harm):
    harm(model / name)
    with pytest.raises(meant.MeantError, match=str(model)):
        meant.load(model)


@pytest.mark.parametrize("changes", [{"intents": ["one"]}, {"slots": []}])
def test_labels_must_fit_the_weights(model, changes):
    edit_manifest(model, **changes)
    with pytest.raises(meant.MeantError, match="do not fit the weights"):
        meant.load(model)


def test_a_pickle_is_never_loaded(model):
    np.savez(model / folder.CRF, first=np.array([{}], dtype=object))
    edit_manifest(model, checksums=folder.checksums(model))
    with pytest.raises(meant.MeantError, match="allow_pickle"):
        meant.load(model)


def test_a_wrong_path_is_no_download(tmp_path):
    with pytest.raises(meant.MeantError, match="no such model folder"):
        meant.load(tmp_path / "someone" / "model")


def test_what_is_not_a_model_is_never_replaced(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "thesis.txt").write_text("mine")
    for name in ("model", "model/thesis.txt"):
        with pytest.raises(meant.MeantError, match="is not a model"):
            train(home(), name)
    assert (tmp_path / "model" / "thesis.txt").read_text() == "mine"


def test_retraining_replaces_the_model_and_keeps_other_files(train, model):
    (model / "notes.txt").write_text("mine")
    assert train(home()[:48], epochs=1).intents == ("alarm", "music")
    assert (model / "notes.txt").read_text() == "mine"
    assert list(model.parent.iterdir()) == [model]


def test_an_interrupted_run_leaves_the_old_model_whole(train, parser, model, monkeypatch):
    def interrupt(network, samples, target):
        (target / folder.ENCODER).write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(pipeline, "export", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(home(), epochs=1)
    assert meant.load(model).parse("play jazz") == parser.parse("play jazz")
    assert list(model.parent.iterdir()) == [model]


@pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="memory is read from /proc")
def test_loading_again_and_again_takes_no_more_memory(model):
    def pages_after(loads):
        for _ in range(loads):
            meant.load(model).parse("lights off in the haul", lists={"room": ["hall"]})
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1])

    before = pages_after(5)
    assert (pages_after(50) - before) * os.sysconf("SC_PAGE_SIZE") < 60e6


def test_a_parser_pickles_by_its_path_with_what_it_was_given(parser):
    given = parser.with_lists({"room": [{"value": "r1", "synonyms": ["hall"]}]}).accepting_from(0.99)
    pickled = pickle.dumps(given)
    assert len(pickled) < 2000
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = pool.submit(given.parse, "lights off in the hall").result()
    assert result == given.parse("lights off in the hall")
    assert result.slots[0].value == "r1"
