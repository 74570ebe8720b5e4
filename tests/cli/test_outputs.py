import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import meant
from meant.text.output import Output, replacing


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "a.csv").write_text("text,intent\nplay [jazz](genre),music\n")
    return tmp_path / "a.csv"


@pytest.mark.parametrize("name", ["labels.jsonl", "labels.slots.json"])
def test_convert_keeps_a_users_work_unless_forced(run, sheet, tmp_path, name):
    kept, output = tmp_path / name, tmp_path / "labels.jsonl"
    kept.write_text('{"types": {"day": "date"}}')
    kept.chmod(0o640)
    status, _, err = run("convert", sheet, "--output", output)
    assert (status, kept.read_text()) == (2, '{"types": {"day": "date"}}')
    assert name in err
    assert set(tmp_path.iterdir()) == {sheet, kept}
    assert run("convert", sheet, "--output", output, "--force")[0] == 0
    assert ("date" in kept.read_text(), mode(kept)) == (False, 0o640)


def test_convert_makes_a_private_file_and_can_be_run_again(run, sheet, tmp_path):
    output = tmp_path / "new" / "a.jsonl"
    assert [run("convert", sheet, "--output", output)[0] for _ in range(2)] == [0, 0]
    assert mode(output) == 0o600


def test_an_input_is_kept_even_when_forced(run, sheet, tmp_path):
    (link := tmp_path / "a.jsonl").symlink_to(sheet)
    status, _, err = run("convert", sheet, "--output", link, "--force")
    assert (status, "one of the inputs" in err, sheet.read_text()[:4]) == (2, True, "text")


@pytest.mark.parametrize("kind", ["link", "link to nothing yet", "hard link"])
def test_convert_writes_through_a_link(run, sheet, tmp_path, kind):
    real, link = tmp_path / "real.jsonl", tmp_path / "link.jsonl"
    if kind != "link to nothing yet":
        real.touch()
    (link.hardlink_to if kind == "hard link" else link.symlink_to)(real)
    assert run("convert", sheet, "--output", link)[0] == 0
    assert link.samefile(real)
    assert len(meant.read_examples(real)) == 1


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        heard = threads.submit(pipe.read_text)
        Output(pipe).write("words")
    assert (heard.result(), pipe.is_fifo()) == ("words", True)


def test_a_file_that_came_during_the_work_is_kept(tmp_path):
    output = Output(tmp_path / "report.html", replaces=lambda old: old.startswith(b"report"))
    output.write("report 1")
    output.write("report 2")
    output.path.write_text("notes")
    with pytest.raises(meant.MeantError, match="--force"):
        output.write("report 3")
    assert output.path.read_text() == "notes"


def test_an_interrupted_write_is_private_and_leaves_the_old_file(tmp_path):
    (path := tmp_path / "file").write_text("old")

    def interrupted():
        with replacing(path) as file:
            file.write(b"new")
            assert [mode(other) for other in tmp_path.iterdir() if other != path] == [0o600]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("a.csv/x", "a.csv is not a folder")])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(sheet, tmp_path, name, cause):
    with pytest.raises(meant.MeantError, match=cause):
        Output(tmp_path / name, force=True)


def test_a_loop_of_links_is_an_error(tmp_path):
    (loop := tmp_path / "loop").symlink_to(loop)
    with pytest.raises(meant.MeantError, match="cannot be written"):
        Output(loop).write("words")
    assert loop.is_symlink()
