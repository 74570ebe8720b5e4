import io
import json

import av
import numpy as np
import pytest
from samples import SHARED, example, needs_shared_data, write_jsonl
from starlette.testclient import TestClient

import meant
from meant.audio.samples import RATE, has_speech, read_samples
from meant.data.hypotheses import Hypothesis
from meant.serving.app import create_app
from meant.serving.service import Service
from meant.text.words import word_forms

SMALLEST = "openai/whisper-tiny"
NOISE = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)


def tone(seconds, rate=RATE):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)


def save(path, samples, rate=RATE, codec="pcm_s16le", layout="mono"):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        planes = np.tile(samples.astype(np.float32), (stream.layout.nb_channels, 1))
        frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "rate", "codec", "layout"),
    [
        ("a.wav", 8000, "pcm_mulaw", "mono"),
        ("a.wav", 96000, "pcm_s24le", "5.1"),
        ("a.flac", 22050, "flac", "stereo"),
        ("a.mp3", 44100, "libmp3lame", "stereo"),
        ("a.webm", 48000, "libopus", "mono"),
        ("a.m4a", 44100, "aac", "mono"),
    ],
)
def test_any_rate_and_channels_give_the_same_tone(tmp_path, name, rate, codec, layout):
    samples = read_samples(save(tmp_path / name, tone(1, rate), rate, codec, layout))
    assert len(samples) == pytest.approx(RATE, rel=0.06)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples) == pytest.approx(440, abs=3)


def test_what_is_no_recording_is_a_clear_error(tmp_path):
    save(tmp_path / "inner.wav", tone(1))
    playlist = f"ffconcat version 1.0\nfile '{tmp_path / 'inner.wav'}'\n".encode()
    for content, cause in [(b"", "is empty"), (b"my notes", "is not WAV"), (playlist, "is not WAV")]:
        (tmp_path / "a.wav").write_bytes(content)
        with pytest.raises(meant.MeantError, match=rf"a\.wav: .*{cause}"):
            read_samples(tmp_path / "a.wav")
    with pytest.raises(meant.MeantError, match="past the limit of 30 seconds"):
        read_samples(save(tmp_path / "long.flac", tone(31), codec="flac"))


def test_silence_and_noise_are_rejected(parser, tmp_path):
    recogniser = meant.Recogniser(SMALLEST)
    bursts = NOISE * (np.arange(len(NOISE)) // 6000 % 2)
    assert [has_speech(one) for one in (0 * NOISE, NOISE, tone(3), bursts)] == [False, False, False, True]
    for samples in (0 * NOISE, NOISE, bursts, NOISE[:10]):
        result = recogniser.parse(parser, save(tmp_path / "a.wav", samples), lists={"room": ["hall"]})
        assert (result.text, result.decision) == ("", "reject")


@needs_shared_data
def test_hypotheses_differ_and_lists_lean_the_recogniser(parser):
    order = meant.read_examples(SHARED / "coffee" / "test.jsonl")[0]
    names = [span.value for span in order.slots]
    found = meant.Recogniser(SMALLEST).hypotheses(
        parser.with_lists({"genre": [*names, "<|en|>"]}), order.audio
    )
    assert len({word_forms(one.text) for one in found}) == len(found) > 1
    assert "light roast" in " ".join(word_forms(found[0].text))


@pytest.fixture
def hearing(monkeypatch, tmp_path):
    """A recording, and a recogniser that hears `play jazz in the hall` in it."""

    class Fixed:
        def listen(self, samples, language, names):
            return [Hypothesis("Play some jazz in the hall.", -0.1)]

    monkeypatch.setattr(meant.Recogniser, "load", lambda self: Fixed())
    return save(tmp_path / "a.wav", np.concatenate([0 * tone(1), tone(1)]))


def test_parse_and_input_lines(run, parser, hearing, tmp_path):
    code, out, _ = run("parse", parser.path, "--audio", hearing, "--json")
    assert (code, json.loads(out)["intent"]) == (0, "music")
    lines = [
        {"audio": "a.wav"},
        {"audio": "none.wav"},
        {"audio": "a.wav", "text": "a"},
        {"text": "lights off"},
    ]
    code, out, _ = run("parse", parser.path, "--input", write_jsonl(tmp_path / "in.jsonl", lines))
    assert [json.loads(line).get("intent", "error") for line in out.splitlines()] == [
        "music",
        "error",
        "error",
        "lights",
    ]


def test_evaluate_scores_values_and_counts_extra_slots(run, parser, hearing, tmp_path):
    rows = [
        {"audio": "a.wav", "intent": "music", "slots": [{"name": "genre", "value": v}]}
        for v in ("Jazz", "rock")
    ]
    code, out, _ = run(
        "evaluate",
        parser.path,
        write_jsonl(tmp_path / "t.jsonl", rows),
        "--json",
        "--report",
        tmp_path / "r.html",
    )
    ((name, scores),) = json.loads(out).items()
    assert (code, name, scores["labelled_right"], scores["extra_slots"], scores["overall"]) == (
        0,
        "audio",
        50,
        2,
        0,
    )
    typed = example("play some [jazz](genre) in the [hall](room)", "music", audio=str(hearing))
    assert (meant.evaluate(parser, [typed]).audio.overall, meant.evaluate(parser, [typed]).audio.wer) == (
        100,
        0,
    )


def test_the_audio_route(parser, hearing):
    def post(audio, **form):
        response = TestClient(create_app(Service(parser))).post("/v1/parse/audio", files=audio, data=form)
        return response.status_code, response.json()

    sound = {"audio": ("a.wav", hearing.read_bytes())}
    status, result = post(sound, request='{"lists": {"room": [{"value": 1, "synonyms": ["hall"]}]}}')
    assert (status, result["slots"][1]["value"]) == (200, 1)
    assert post(sound, request="{")[0] == 400
    assert post({"audio": ("a.wav", io.BytesIO(b"notes"))})[0] == post({"other": sound["audio"]})[0] == 422
