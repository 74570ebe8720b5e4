import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from samples import QUICK, example, home, plan, write_jsonl

import meant
from meant.calibration.fit import with_share
from meant.config import ENGLISH_LARGE_ENCODER, MULTILINGUAL_LARGE_ENCODER
from meant.data.examples import Expect
from meant.formats.logs import LoggedRequest
from meant.parse.commands.clauses import split_clauses
from meant.parse.commands.command import Command
from meant.text.tags import Cue
from meant.text.words import word_forms
from meant.training import checkpoints, pipeline
from meant.training.fit.ngrams import fit_ngrams
from meant.training.logs import labelling, stage
from meant.training.logs.labelling import label, select
from meant.training.logs.vote import Vectors, Vote, vote
from meant.training.plan import Logged, make_plan
from meant.training.rows import NO_INTENT, Row, Sentence

NEW = [
    "wake me at nine please",
    "please play jazz",
    "please play some soul",
    "turn off the hall lights please",
]
SHORT = {**QUICK, "epochs": 3}


def clusters(*sizes, seed=0):
    """Points around the first axes, one axis for each size."""
    rng = np.random.default_rng(seed)
    axes = np.repeat(np.arange(len(sizes)), sizes)
    return (np.eye(32)[axes] + rng.normal(0, 0.08, (len(axes), 32))).astype(np.float32), axes


def voted(model, requests):
    examples, intents = clusters(8, 8, 8, seed=1)
    return vote(model, Vectors(requests, examples, np.eye(32, dtype=np.float32)[:3]), intents)


def test_the_second_encoder_and_the_neighbours_mend_the_models_mistakes():
    requests, intents = clusters(30, 30, 30)
    model = 0.9 * np.eye(3)[intents]
    model[:3] = [0.3, 0.6, 0]
    requests[3], model[3] = requests[3] + requests[40] * 0.75, [0.02, 0.9, 0]
    found = voted(model, requests)
    assert (found.intent[:3] == 0).all()
    assert (found.intent[4:] == intents[4:]).all()
    assert found.probability[3] < 0.9
    assert found.scope[4:].min() > 0.5


def test_traffic_for_a_missing_intent_is_out_of_scope_though_the_model_is_sure_of_it():
    requests, intents = clusters(30, 30, 30, 200)
    requests[90:] = requests[90:] * 0.7 + np.eye(32)[0] * 0.7
    found = voted(0.95 * np.eye(3)[intents % 3], requests)
    assert (found.intent[90:] == 0).all()
    assert np.mean(found.scope[90:] < 0.5) > 0.95
    assert found.scope[30:90].min() > 0.5


@pytest.mark.parametrize("count", [1, 3])
def test_unrelated_requests_do_not_outvote_one_another(count):
    found = voted(0.9 * np.eye(3)[:count], clusters(*[1] * count)[0])
    assert found.intent.tolist() == [*range(count)]
    assert min(found.probability.min(), found.scope.min()) > 0.8


@pytest.mark.parametrize(("outside", "learnt"), [(1, 20), (20, 10)])
def test_borderline_requests_are_left_out_where_much_of_the_log_is_out_of_scope(outside, learnt):
    scope = np.repeat([0.9, 0.6, 0.05], [10, 10, outside])
    first = np.zeros(len(scope), dtype=np.intp)
    sure, out_of_scope = select(Vote(first, np.ones(len(scope)), scope, first), scope < 0.1)
    assert np.flatnonzero(sure).tolist() == [*range(learnt)]
    assert out_of_scope.sum() == outside


def bag_of_words(sentences):
    words = sorted({word for forms in sentences for word in forms})
    return np.array([[word in forms for word in words] for forms in sentences], dtype=np.float32)


def labelled(parser, examples, texts, dev=()):
    made = make_plan(examples, dev, meant.Config(encoder="bilstm"))
    requests = [one if isinstance(one, LoggedRequest) else LoggedRequest(one, "log") for one in texts]
    logged = label(made, parser, bag_of_words, requests)
    return made, logged, {" ".join(row.typed.forms): row for row in (*logged.early, *logged.late)}


def test_sure_requests_get_an_intent_and_slots_and_no_others_do(plain_parser):
    answer = LoggedRequest("play rock please", "log", expect=Expect("music"))
    others = ["zebra quartz vex", home()[0].text, "play soul please", "please don't play jazz", answer]
    wary = plain_parser.with_lists({})  # An encoder with random weights is slow to reject anything.
    wary.model = replace(wary.model, selector=with_share(wary.model.selector, 0.6))
    made, logged, sure = labelled(wary, home(), NEW + others, [example("Play soul, please!", "music")])
    assert sure.keys() == set(NEW)
    assert [made.labels.intents[sure[text].intent] for text in NEW] == ["alarm", "music", "music", "lights"]
    assert [span[1:] for span in sure["please play jazz"].typed.spans] == [(2, 3)]
    assert [(row.typed.forms[0], row.intent) for row in logged.out_of_scope] == [("zebra", NO_INTENT)]


def test_a_request_next_to_a_held_out_example_waits_for_the_calibration(plain_parser):
    texts = {f"{one.text} now": word_forms(one.text) for one in home() if one.intent == "music"}
    made, logged, _ = labelled(plain_parser, home(), texts)
    assert logged.late
    assert logged.early
    assert all(row.typed.forms[:-1] in made.held_out for row in logged.late)
    assert not any(row.typed.forms[:-1] in made.held_out for row in logged.early)


def test_pseudo_labels_are_learnt_but_do_not_calibrate(monkeypatch):
    made = plan(home(each=8), epochs=2, spoken=False, profile="none")
    # Augmentation changes a row's words, so each is known by its own copy of the profile.
    rows = [Row(Sentence(("please",)), (), i, made.rows[0].profile.copy()) for i in (0, 1, NO_INTENT)]
    kinds = {id(row.profile): kind for row, kind in zip(rows, Logged._fields, strict=True)}
    stages, calibrate, loss = [set()], pipeline.fit_on_unseen, pipeline.FineTuningWithLogs.loss

    def watch_loss(self, groups, progress):
        stages[-1].update(kinds.get(id(group.row.profile), "example") for group in groups)
        return loss(self, groups, progress)

    def watch_calibration(network, collate, corpus, unseen):
        assert {row.typed.forms for row in unseen} == made.held_out
        stages.append(set())
        return calibrate(network, collate, corpus, unseen)

    monkeypatch.setattr(pipeline.FineTuningWithLogs, "loss", watch_loss)
    monkeypatch.setattr(pipeline, "fit_on_unseen", watch_calibration)
    logged = Logged(*([row] for row in rows))
    pipeline.fine_tune(pipeline.set_up(made.with_logs(logged)), pipeline.Environment())
    assert stages == [{"example", "early", "out_of_scope"}, {"example", "early", "late", "out_of_scope"}]


def test_only_plain_requests_are_learnt_and_without_their_fillers(parser, monkeypatch):
    cues = {"skip": Cue.NEGATION, "then": Cue.JOIN, "rock": Cue.REPAIR, "oops": Cue.REPAIR, "um": Cue.FILLER}

    def find_commands(model, text, words, *_):
        scores = 9 * np.eye(len(Cue))[[cues.get(word.form, Cue.KEEP) for word in words]]
        return [Command(text, clause, None) for clause in split_clauses(words, scores, [0] * len(words))]

    monkeypatch.setattr(labelling, "find_commands", find_commands)
    wording = parser.model.wording.model_copy(update={"filler_words": frozenset({"um"})})
    monkeypatch.setattr(parser, "model", replace(parser.model, wording=wording))
    texts = [
        "skip play jazz",
        "play jazz then play soul",
        "please play rock oops jazz",
        "please play um soul",
    ]
    sure = labelled(parser, home(), texts)[2]
    assert {text: [span[1:] for span in row.typed.spans] for text, row in sure.items()} == {
        "please play soul": [(2, 3)]
    }


def test_the_command_learns_from_a_log_whatever_its_results_repeats_and_bad_lines(run, encoder, tmp_path):
    rows = [{"text": e.text, "intent": e.intent} for e in home(each=12)]
    lines = [{"request": {"text": text}, "result": {"intent": "plane", "confidence": 1}} for text in NEW]
    log = write_jsonl(tmp_path / "log.jsonl", lines * 50)
    log.write_bytes(log.read_bytes() + b'\xff\n{"text": "cut of')
    (tmp_path / "more.txt").write_text("zebra quartz vex\n" + "long " * 200)
    settings = {**QUICK, "epochs": 15, "logs_encoder": encoder}
    code, _, printed = run(
        *("train", write_jsonl(tmp_path / "data.jsonl", rows), "--output", tmp_path / "model"),
        *("--encoder", encoder, "--logs", log, "--logs", tmp_path / "more.txt"),
        *(part for key, value in settings.items() for part in ("--set", f"{key}={json.dumps(value)}")),
    )
    assert code == 0, printed
    assert "Of 6 different logged requests" in printed
    parser = meant.load(tmp_path / "model")
    assert [parser.parse(text).ranking[0].intent for text in NEW] == ["alarm", "music", "music", "lights"]
    assert not any(map(parser.model.was_trained_on, NEW))  # So a review still offers them.
    assert not [*tmp_path.glob(".*")]


def test_a_second_log_without_its_flag_is_not_taken_for_examples(run, tmp_path):
    data = write_jsonl(tmp_path / "data.jsonl", [{"text": "play jazz", "intent": "music"}])
    log = write_jsonl(tmp_path / "log.jsonl", [{"text": "wake me", "intent": "music", "decision": "accept"}])
    code, _, printed = run("train", data, "--output", tmp_path / "model", "--logs", log, log)
    assert code == 2
    assert "put --logs before each log" in printed


def test_a_stopped_run_does_not_label_again(encoder, tmp_path, monkeypatch):
    (log := tmp_path / "log.txt").write_text("\n".join(NEW))
    config = meant.Config(encoder=encoder, logs_encoder=encoder, student=True, student_epochs=2, **SHORT)
    found = Logged([Row(Sentence(("jazz", "again"), [(1, 0, 1)]), (), 2, plan(home()).rows[0].profile)])
    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    with monkeypatch.context() as patch:
        patch.setattr(stage, "label", lambda *_: patch.setattr(pipeline, "set_up", None) or found)
        with pytest.raises(TypeError):
            meant.train(home(each=8), tmp_path / "model", config, logs=log, progress=False)
    monkeypatch.setattr(stage, "label", None)
    assert meant.train(home(each=8), tmp_path / "model", config, logs=log, progress=False).intents


@pytest.mark.parametrize("kind", ["pretrained", "bilstm"])
def test_no_word_of_a_log_can_be_read_from_the_folder(encoder, tmp_path, monkeypatch, kind):
    secrets = ("4111111111111111", "07700900123", "okonkwo")
    (log := tmp_path / "log.txt").write_text(f"play jazz {' '.join(secrets)}")
    config = meant.Config(encoder=encoder if kind == "pretrained" else kind, logs_encoder=encoder, **SHORT)
    data = [replace(one, profile={}) for one in home(each=8)]  # With a profile there are no n-grams.
    learnt = Row(Sentence(("play", "jazz", *secrets), [(1, 1, 5)]), (), 2, plan(data).rows[0].profile)
    monkeypatch.setattr(stage, "label", lambda *_: Logged([learnt] * 5))
    model = meant.train(data, tmp_path / "model", config, logs=log, progress=False).model
    for file in model.path.iterdir():
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        assert not [secret for secret in secrets if secret.encode() in content], file
    # A hash can be found by trying, so the n-grams must be those of the examples alone.
    expected = fit_ngrams(plan(data).rows, len(model.manifest.intents))
    assert (model.ngrams.rarity == expected.rarity).all()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(["play music", "wake me"], ENGLISH_LARGE_ENCODER), (["放音乐", "叫醒我"], MULTILINGUAL_LARGE_ENCODER)],
)
def test_the_second_encoder_fits_the_language(texts, expected, tmp_path, monkeypatch):
    def stop(config, progress):
        raise meant.MeantError(config.logs_encoder)

    monkeypatch.setattr(stage, "FrozenEncoder", stop)
    (log := tmp_path / "log.txt").write_text("hello")
    with pytest.raises(meant.MeantError, match=expected):
        meant.train(map(meant.Example, texts, "ab"), tmp_path / "model", encoder="bilstm", logs=[log])


def test_a_missing_log_or_second_encoder_shows_before_any_training(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "set_up", None)
    config = meant.Config(encoder="bilstm", logs_encoder=str(tmp_path / "none"))
    with pytest.raises(meant.MeantError, match=r"log\.txt: No such file"):
        meant.train(home(), tmp_path / "model", config, logs=tmp_path / "log.txt")
    (tmp_path / "log.txt").write_text("hello")
    with pytest.raises(meant.MeantError, match="none: no such folder"):
        meant.train(home(), tmp_path / "model", config, logs=tmp_path / "log.txt")
