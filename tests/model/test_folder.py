import errno
import gc
import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from samples import home

import meant
from meant.model import folder
from meant.model import store as loading
from meant.training import export

FORMAT_1 = Path(__file__).parents[1] / "released" / "format-1" / "model"
FORMAT_2 = FORMAT_1.parents[1] / "format-2" / "model"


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
    np.savez(model / "crf.npz", first=np.array([{}], dtype=object))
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

    monkeypatch.setattr(export, "export", interrupt)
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


def zero_a_block(path):
    content = bytearray(path.read_bytes())
    start = len(content) // 2
    content[start : start + 4096] = bytes(len(content[start : start + 4096]))
    path.write_bytes(content)


@pytest.mark.parametrize("name", folder.FILES[1:])
def test_one_changed_bit_is_refused_by_name(model, name):
    content = bytearray((model / name).read_bytes())
    content[len(content) // 2] ^= 1
    (model / name).write_bytes(content)
    with pytest.raises(meant.MeantError, match=f"{name}: is damaged or from another model"):
        meant.load(model)


@pytest.mark.parametrize("release", [FORMAT_1, FORMAT_2])
@pytest.mark.parametrize(
    "name", ["confidence.npz", "crf.npz", "encoder.onnx", "tokenizer.json", "words.json"]
)
def test_damage_to_an_older_model_is_refused_by_name(tmp_path, release, name):
    model = shutil.copytree(release, tmp_path / "model")
    (model / name).write_bytes(b"")
    with pytest.raises(meant.MeantError, match=name):
        meant.load(model)


def test_saving_over_a_model_keeps_its_modes(old, tmp_path):
    model = shutil.copytree(FORMAT_1, tmp_path / "model")
    for file in model.iterdir():
        file.chmod(0o600)
    (model / "lists.json").chmod(0o640)
    model.chmod(0o700)
    old.model.save(model)
    modes = {file.name: file.stat().st_mode & 0o777 for file in (model, *model.iterdir())}
    assert modes == dict.fromkeys(folder.FILES, 0o600) | {"model": 0o700, "lists.json": 0o640}


@pytest.fixture
def old():
    return meant.load(FORMAT_1)


def test_a_folder_replaced_while_it_loads_gives_the_new_model_whole(old, tmp_path, monkeypatch):
    model, load = shutil.copytree(FORMAT_1, tmp_path / "model"), loading.NGrams.load

    def replace_midway(path):
        monkeypatch.undo()
        old.accepting_from(0.9).model.save(model)
        return load(path)

    monkeypatch.setattr(loading.NGrams, "load", replace_midway)
    found = meant.load(model)
    assert (found.model.manifest.accept_from, found.model.identity) == (0.9, meant.load(model).model.identity)


def test_saving_gives_no_fresh_checksum_to_a_file_damaged_since_loading(model, tmp_path):
    loaded = meant.load(model)
    zero_a_block(model / folder.ENCODER)
    with pytest.raises(meant.MeantError, match=folder.ENCODER):
        loaded.model.save(tmp_path / "copy")


@pytest.mark.parametrize("mount", ["-t tmpfs tmpfs", "--bind store"])
def test_saving_on_a_mount_point(tmp_path, mount):
    (tmp_path / "store").mkdir()
    (tmp_path / "volume").mkdir()
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'mount {mount} volume && "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*inside, "true"], cwd=tmp_path).returncode:
        pytest.skip("this needs a mount namespace")
    script = f"""
import meant, os, pathlib
os.mkdir("volume/lost+found")
for threshold in 0.8, 0.9:
    meant.load({str(FORMAT_1)!r}).accepting_from(threshold).model.save(pathlib.Path("volume"))
    assert meant.load("volume").model.manifest.accept_from == threshold
print(*os.listdir("volume"))
"""
    listed = subprocess.check_output([*inside, sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert set(listed.split()) == {"lost+found", *folder.FILES}
    assert sorted(tmp_path.iterdir()) == [tmp_path / "store", tmp_path / "volume"]


def test_a_finished_model_that_cannot_be_put_in_place_is_kept(old, tmp_path, monkeypatch):
    model, rename = shutil.copytree(FORMAT_1, tmp_path / "model"), Path.rename

    def busy(source, destination):
        if source in (model, model / "words.json"):
            raise OSError(errno.EBUSY, "Busy")
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", busy)
    with pytest.raises(meant.MeantError, match=r"Busy\. The new model is whole, at") as refusal:
        old.accepting_from(0.9).model.save(model)
    assert meant.load(model).model.identity == old.model.identity
    monkeypatch.undo()
    old.model.save(model)
    assert meant.load(str(refusal.value).partition("whole, at ")[2]).model.manifest.accept_from == 0.9


def test_the_draft_of_a_killed_run_is_removed_and_that_of_a_live_one_is_not(old, tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / ".model.new-0badf00d")
    with folder.replacing(tmp_path / "model") as draft:
        old.model.save(tmp_path / "model")
        shutil.copytree(FORMAT_1, draft, dirs_exist_ok=True)
        assert sorted(tmp_path.iterdir()) == [draft, tmp_path / "model"]
    assert list(tmp_path.iterdir()) == [tmp_path / "model"]
