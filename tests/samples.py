"""Small made-up data sets, and tiny encoders built on the spot."""

import json
import random
import re
import string
from pathlib import Path

import pytest

import meant
from meant.training.plan import make_plan

SHARED = Path(__file__).parents[2] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED.is_dir(), reason=f"the public corpora are not in {SHARED}")

ROOT = Path(__file__).parents[1]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")

TEMPLATES = {
    "alarm": ["wake me at [time]", "set an alarm for [time]", "alarm at [time] please"],
    "music": ["play [genre]", "play some [genre] in the [room]", "put on [genre] music"],
    "lights": ["turn off the [room] lights", "lights off in the [room]", "lights off"],
    "train": ["book a ticket to [city]", "book a train to [city]"],
    "plane": ["book a ticket to [city]", "book a flight to [city]"],
}
VALUES = {
    "time": ["nine", "seven", "half past six", "noon"],
    "genre": ["jazz", "rock", "soul", "hip hop"],
    "room": ["kitchen", "hall", "living room"],
    "city": ["hanoi", "oslo", "new york", "lima", "cairo", "rome"],
}
UNSEEN_TEMPLATES = {
    "alarm": ["please wake me at [time]", "set alarm at [time] please"],
    "music": ["please play [genre] music", "put on some [genre] in the [room]"],
    "lights": ["turn the lights off in the [room]", "turn off the [room] lights please"],
    "train": ["please book me a train to [city]"],
    "plane": ["book me a flight to [city]"],
}
UNSEEN_VALUES = {
    "time": ["half past nine", "six"],
    "genre": ["soul jazz", "funk"],
    "room": ["attic", "room"],
    "city": ["york", "quito"],
}
QUICK = {"epochs": 25, "encoder_rate": 3e-3, "freeze_embeddings": False, "bfloat16": False}
# Most tests of training have no need of cues, which take an encoder with random weights long to learn.
QUICK["spoken"] = False


def row(marked, intent, **more):
    """`row("play [jazz](genre)", "music")` as a line of a data file."""
    text, slots = "", []
    for plain, value, name in re.findall(r"([^\[]*)(?:\[(.*?)\]\((.*?)\))?", marked):
        text += plain
        if name:
            slots.append({"name": name, "start": len(text), "end": len(text) + len(value)})
            text += value
    return {"text": text, "intent": intent, "slots": slots, **more}


def example(marked, intent, **more):
    return meant.Example(**row(marked, intent, **more))


def home_rows(each=24, seed=0, heard=False):
    """A ticket goes by the speaker's `transport`; a train or a flight is booked whatever that is."""
    rng, rows = random.Random(seed), []
    for intent, templates in TEMPLATES.items():
        for i in range(each):
            template = templates[i % len(templates)]
            marked = re.sub(r"\[(\w+)\]", lambda m: f"[{rng.choice(VALUES[m[1]])}]({m[1]})", template)
            transport = intent if "ticket" in marked else rng.choice(["train", "plane"])
            rows.append(row(marked, intent, profile={"transport": transport}))
            if heard:
                text = rows[-1]["text"]
                wrong = text.replace("wake", "wait").replace("lights", "likes").replace("play", "pay")
                rows[-1]["heard"] = [[{"text": wrong, "score": -0.5}, {"text": text, "score": -1.0}]]
    return rows


def home(**options):
    return meant.Dataset(meant.Example(**fields) for fields in home_rows(**options))


def unseen():
    """Wordings and values that `home` does not have."""
    return [
        example(re.sub(r"\[(\w+)\]", lambda m, i=i: f"[{UNSEEN_VALUES[m[1]][i]}]({m[1]})", template), intent)
        for intent, templates in UNSEEN_TEMPLATES.items()
        for template in templates
        for i in range(2)
    ]


def plan(examples, **settings):
    return make_plan(examples, [], meant.Config(**{"encoder": "bilstm", **settings}))


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in rows), encoding="utf-8")
    return path


def build_encoder(folder, kind="bert"):
    """A one-layer encoder with random weights, and a tokenizer in the manner of its family."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = sorted(set(re.findall(r"[a-z]+", str([TEMPLATES, VALUES]))))
    letters = [*string.ascii_lowercase, *string.digits, *"周五六在上海北京开会放音乐èûé"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters, *(f"##{c}" for c in letters)]
    vocabulary = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    template = "$A [SEP] [CLS]" if kind == "xlnet" else "[CLS] $A [SEP]"
    tokenizer.post_processor = processors.TemplateProcessing(
        template, special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    specials = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(folder)

    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    sizes["max_position_embeddings"] = 64
    if kind == "xlnet":
        sizes = {"d_model": 32, "n_layer": 1, "n_head": 2, "d_inner": 64}
    if kind != "bert":
        sizes["initializer_range"] = 0.15  # At the usual 0.02, [CLS] is slow to tell sentences apart.
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(vocabulary), pad_token_id=0, **sizes)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
