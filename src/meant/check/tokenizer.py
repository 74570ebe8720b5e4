"""An encoder's tokenizer, read before torch is loaded: to choose the encoder, and to check lengths."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import regex
from tokenizers import Tokenizer, models, pre_tokenizers

from meant.config import BILSTM, ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from meant.data.examples import Example
from meant.errors import MeantError
from meant.model.featuriser import Featuriser
from meant.text.words import word_forms

MAX_TOKENS = 512
UNKNOWN = "[UNK]"
# The English encoder has over 90% of an English text's words whole, and about half of a French one's.
_READABLE_FROM = 0.7
_LATIN = regex.compile(r"\p{Latin}+")


def word_featuriser(words: Iterable[str]) -> Featuriser:
    """One token a word, for the BiLSTM."""
    vocabulary = {word: i for i, word in enumerate([UNKNOWN, *sorted(words)])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token=UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return Featuriser(tokenizer, MAX_TOKENS)


def peek_featuriser(encoder: str) -> Featuriser | None:
    """`None` where the encoder has no `tokenizer.json` within reach. Loading it then says what is wrong."""
    if encoder == BILSTM:
        return word_featuriser(())
    if encoder.startswith((".", "/", "~")) and not Path(encoder).is_dir():
        raise MeantError(f"encoder {encoder}: no such folder")
    try:
        tokenizer = _tokenizer(_file(encoder, "tokenizer.json"))
        positions = json.loads(_file(encoder, "config.json").read_bytes()).get("max_position_embeddings", 0)
        return Featuriser(tokenizer, positions if 0 < positions < MAX_TOKENS else MAX_TOKENS)
    except Exception:  # tokenizers has no narrower base class.
        return None


@lru_cache(2)
def _tokenizer(path: Path) -> Tokenizer:
    """The multilingual one takes a second to read."""
    return Tokenizer.from_file(str(path))


@lru_cache
def _file(encoder: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(encoder, name) if Path(encoder).is_dir() else Path(hf_hub_download(encoder, name))


def choose_encoder(examples: Iterable[Example]) -> str:
    """The English encoder, unless too few of the data's words are whole words to it."""
    if not (english := peek_featuriser(ENGLISH_ENCODER)):
        return ENGLISH_ENCODER
    spelt = Counter(word for example in examples for word in word_forms(example.text) if word[0].isalpha())
    # It has single letters of other scripts too, which is not reading them.
    read = sum(
        n for word, n in spelt.items() if _LATIN.fullmatch(word) and english.tokenizer.token_to_id(word)
    )
    return ENGLISH_ENCODER if read >= _READABLE_FROM * spelt.total() else MULTILINGUAL_ENCODER
