import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import hf_hub_download
from samples import SHARED, needs_shared_data

import meant
from meant.audio import network
from meant.audio.checkpoint import Checkpoint
from meant.audio.features import log_mel
from meant.audio.network import Beams, Decoder, Encoder
from meant.audio.samples import RATE, read_samples
from meant.audio.whisper import Whisper, _rescore, _Transcript

SMALLEST = "openai/whisper-tiny"
SOUND = (np.random.default_rng(0).normal(0, 0.1, RATE) * np.hanning(RATE)).astype(np.float32)


@pytest.fixture(scope="module")
def original():
    """A small Whisper with random weights, whose width is no multiple of a block."""
    sizes = {"d_model": 48, "encoder_ffn_dim": 160, "decoder_ffn_dim": 160, "num_mel_bins": 128}
    layers = {f"{part}_{key}": 2 for part in ("encoder", "decoder") for key in ("layers", "attention_heads")}
    torch.manual_seed(0)
    config = transformers.WhisperConfig(init_std=0.1, **sizes, **layers)
    return transformers.WhisperForConditionalGeneration(config).eval()


@pytest.fixture
def folder(original, tmp_path):
    original.save_pretrained(tmp_path)
    for name in ("generation_config.json", "vocab.json", "merges.txt"):
        shutil.copyfile(hf_hub_download(SMALLEST, name), tmp_path / name)
    return tmp_path


def logits(folder):
    checkpoint = Checkpoint(str(folder))
    return Beams(Decoder(checkpoint), Encoder(checkpoint)(SOUND), [1, 2]).logits


@pytest.mark.parametrize("bins", [80, 128])
def test_the_features_are_those_of_transformers(bins):
    expected = transformers.WhisperFeatureExtractor(bins)(SOUND, sampling_rate=RATE).input_features[0]
    assert np.abs(log_mel(SOUND, bins, 3000) - expected).max() < 1e-3


def test_each_beam_has_the_logits_of_transformers(original, folder, monkeypatch):
    monkeypatch.setattr(network, "SILENCE_STRIDE", 1)
    checkpoint = Checkpoint(str(folder))
    beams = Beams(Decoder(checkpoint), Encoder(checkpoint)(SOUND), [1, 2])
    beams.extend([0, 0], [3, 4])
    beams.extend([1, 0, 1], [5, 6, 7])
    features = torch.from_numpy(log_mel(SOUND, 128, 3000)).expand(3, -1, -1)
    with torch.no_grad():
        output = original(
            features, decoder_input_ids=torch.tensor([[1, 2, 4, 5], [1, 2, 3, 6], [1, 2, 4, 7]])
        )
    expected = output.logits[:, -1].numpy()
    assert (beams.logits - expected).std() < 0.03 * expected.std()


@needs_shared_data
def test_thinned_silence_gives_the_transcript_of_the_whole_window(monkeypatch):
    whisper, order = Whisper(SMALLEST), meant.read_examples(SHARED / "coffee" / "test.jsonl")[2]
    samples = read_samples(order.audio)
    assert len(whisper._encoder(samples).bias) < 600
    thinned = whisper.listen(samples, "en", [])[0]
    monkeypatch.setattr(network, "SILENCE_STRIDE", 1)
    whole = whisper.listen(samples, "en", [])[0]
    assert thinned.text.endswith("a single shot mocha with soy milk.")
    assert thinned.score == pytest.approx(whole.score, abs=0.7)


@pytest.mark.parametrize("form", ["shards", "bfloat16", "pickle"])
def test_weights_are_read_in_each_form_that_transformers_saves(original, folder, form):
    expected = logits(folder)
    (folder / "model.safetensors").unlink()
    settings = (folder / "generation_config.json").read_bytes()
    if form == "pickle":
        torch.save(original.state_dict(), folder / "pytorch_model.bin")
    elif form == "shards":
        original.save_pretrained(folder, max_shard_size="1MB")
    else:
        original.save_pretrained(
            folder, state_dict={k: v.bfloat16() for k, v in original.state_dict().items()}
        )
    (folder / "generation_config.json").write_bytes(settings)
    assert (logits(folder) - expected).std() < 0.03 * expected.std()


def test_a_folder_may_suppress_no_tokens_and_have_no_tokenizer_json(folder):
    path = folder / "generation_config.json"
    nulls = {"suppress_tokens": None, "begin_suppress_tokens": None}
    path.write_text(json.dumps(json.loads(path.read_text()) | nulls))
    assert Whisper(str(folder)).listen(SOUND, "en", ["hall"]) == []  # Random weights never end a sentence.
    tokenizers = (Checkpoint(name).tokenizer() for name in (str(folder), SMALLEST))
    plain, whole = (one.encode(" crème <|en|>,", add_special_tokens=False).ids for one in tokenizers)
    assert plain == whole


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", None, "it has no model.safetensors"),
        ("model.safetensors", "notes", "cannot load the recogniser"),
        ("generation_config.json", None, "it has no generation_config.json"),
        ("config.json", '{"model_type": "bert"}', "is not a Whisper model"),
    ],
)
def test_a_folder_that_cannot_be_used_is_a_clear_error(folder, name, content, cause):
    (folder / name).write_text(content) if content else (folder / name).unlink()
    with pytest.raises(meant.MeantError, match=cause):
        meant.Recogniser(folder).load()


def test_a_recogniser_loads_no_torch(folder):
    code = "import sys, meant; meant.Recogniser(sys.argv[1]).load(); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, folder], text=True) == "False\n"


def test_a_transcript_gains_nothing_by_stopping_short():
    found = _rescore(
        [_Transcript(-4.4, 3, "a latte"), _Transcript(-4.9, 9, "a latte with a bit of soy milk")]
    )
    assert [(one.text[-4:], one.score < 0) for one in found] == [("milk", True), ("atte", True)]
