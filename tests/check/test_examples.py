import json

import pytest
from samples import example, row, write_jsonl

import meant
from meant.check.examples import check


def test_each_finding_has_its_text_file_and_line(run, tmp_path):
    first = [row("play [jazz](genre)", "music"), row("I like jazz", "music"), row("Turn on!", "on")]
    first += [row("turn on", "on"), row("turn off", "off"), row("stop", "off"), row("stop", "music")]
    files = write_jsonl(tmp_path / "a.jsonl", first), write_jsonl(tmp_path / "b.jsonl", first[1:2])
    code, out, _ = run("check", *files, "--json")
    found = {
        f["kind"]: sorted((e["file"][-7], e["line"]) for e in f["examples"])
        for f in json.loads(out)["findings"]
    }
    assert (code, "thin" in found) == (1, True)
    assert found["conflict"] == [("a", 6), ("a", 7)]
    assert found["duplicate"] == [("a", 3), ("a", 4)]
    assert found["shared"] == [("a", 2), ("b", 1)]
    assert found["unmarked"] == [("a", 1), ("a", 2), ("b", 1)]
    assert found["sound-alike"] == [("a", 3), ("a", 5)]
    assert f"{files[0]}:7: stop" in run("check", *files)[1]
    assert run("check", files[1])[0] == 0


def kinds(*examples):
    return {finding.kind for finding in check(examples)} - {"thin"}


def test_a_profile_may_give_a_text_two_intents():
    assert not kinds(*(example("a ticket", way, profile={"by": way}) for way in ("train", "plane")))


def test_what_sounds_alike():
    for first, second in [("lock the door", "unlock the door"), ("write it", "right it")]:
        assert kinds(example(first, "a"), example(second, "b")) == {"sound-alike"}
        assert not kinds(example(first, "a"), example(second, "a"))
    assert not kinds(example("open the door", "a"), example("close the door", "b"))


def test_labels_in_two_cases_are_an_error():
    assert kinds(example("hi", "Greet"), example("good morning", "greet")) == {"spelling"}


def test_labels_that_differ_in_punctuation_are_a_warning():
    (finding,) = (f for f in check([example("hi", "say-hi"), example("ho ho", "say_hi")]) if f.kind != "thin")
    assert (finding.kind, finding.is_error) == ("near-label", False)


def test_intents_that_share_most_phrases_are_for_a_request_to_choose_between():
    rows = [example(text, intent) for text in ("yes", "sure", "go ahead") for intent in ("order", "refund")]
    (finding,) = (f for f in check(rows) if f.kind != "thin")
    assert (finding.kind, finding.is_error, len(finding.examples)) == ("context", False, 6)
    assert "`intents` or `expect`" in finding.message
    assert kinds(*rows[:2]) == {"conflict"}
    assert not kinds(*(example("four", intent, expect={"intent": intent}) for intent in ("book", "order")))


def test_commands_and_negation_are_part_of_a_label():
    assert kinds(example("a and b", "a", commands=("a", "b")), example("a and b", "a")) == {"conflict"}
    assert kinds(example("don't stop", "stop", negated=True), example("don't stop", "stop")) == {"conflict"}


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["two", "15"], "number"),
        (["two rooms", "$15"], "number"),
        (["9 am", "3 pm"], "time"),
        (["3 March", "5 May"], "date"),
        (["third", "1st"], "ordinal"),
        (["ten minutes", "an hour"], "duration"),
        (["tomorrow", "March 3rd"], "date"),
        (["nine", "half past six"], "time"),
        (["tomorrow at nine", "Friday"], "datetime"),
        (["07700 900461", "07700900462"], "phone"),
        (["AB4471", "007"], "code"),
        (["two", "a few of them"], None),
        (["A", "B"], None),
        (["5 Elm Street", "12 Station Road"], None),
    ],
)
def test_a_type_is_suggested_where_all_examples_read_as_one(texts, kind):
    rows = [example(f"make it [{text}](x)", "a") for text in texts]
    found = [f.message.rpartition("=")[2] for f in check(rows) if f.kind == "type"]
    assert found == [kind] * bool(kind)
    assert not [f for f in check(rows, settled=["x"]) if f.kind == "type"]


def test_a_typed_slot_needs_no_example(run, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [row("play [jazz](genre)", "music")])
    assert run("check", path, "--set", "slots.day.type=date")[0] == 0
    assert run("check", path, "--set", "slots.day.open=true")[0] == 1


def test_check_and_train_give_one_count(run, tmp_path, monkeypatch):
    def stop(*_):
        raise meant.MeantError("stopped")

    monkeypatch.setattr("meant.training.pipeline.train_model", stop)
    rows = "book [Monday](day),book,\nnot [Friday](!day),book,\nbye,leave,\nso long,leave,test"
    (path := tmp_path / "a.csv").write_text(f"text,intent,split\n{rows}")
    assert "Examples: 3," in run("check", path)[1]
    assert "Checked 3 examples" in run("train", path, "--output", tmp_path / "model")[2]
