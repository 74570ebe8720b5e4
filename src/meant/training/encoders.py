"""Choosing and loading the encoder and its tokenizer."""

import logging
from collections import Counter
from dataclasses import dataclass
from typing import Any

import regex
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import nn

from meant.config import BILSTM, ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Config
from meant.errors import MeantError
from meant.network.encoders import Encoder, PretrainedEncoder, RecurrentEncoder
from meant.network.loading import loading
from meant.runtime.features import Featuriser

logger = logging.getLogger(__name__)

MAX_TOKENS = 512
UNKNOWN = "[UNK]"
# The English encoder has over 90% of an English text's words whole, and about half of a French one's.
_READABLE_SHARE = 0.7
_LATIN = regex.compile(r"\p{Latin}+")


@dataclass(frozen=True)
class Backbone:
    encoder: Encoder
    featuriser: Featuriser
    pad_id: int
    special_ids: tuple[int, ...] = ()
    mask_id: int | None = None
    mlm: transformers.PreTrainedModel | None = None
    """The encoder with its masked-language head, where pre-training needs it."""
    mlm_is_new: bool = False
    """Whether the encoder came without such a head, as MiniLM does, so that it starts at random."""


def _load_tokenizer(name: str) -> Any:
    with loading("encoder", name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise MeantError(f"the encoder {name!r} has no tokenizer that the `tokenizers` library can run")
    return tokenizer


def choose_encoder(words: Counter[str]) -> str:
    """The English encoder, unless too few of the data's words are whole words to it."""
    tokenizer = _load_tokenizer(ENGLISH_ENCODER).backend_tokenizer
    spelt = Counter({word: count for word, count in words.items() if word[0].isalpha()})
    # It has single letters of other scripts too, which is not reading them.
    read = sum(n for word, n in spelt.items() if _LATIN.fullmatch(word) and tokenizer.token_to_id(word))
    if read >= _READABLE_SHARE * spelt.total():
        return ENGLISH_ENCODER
    logger.warning(
        f"the English encoder knows only {read / spelt.total():.0%} of these words, so training takes "
        f"the multilingual {MULTILINGUAL_ENCODER}; --encoder chooses another"
    )
    return MULTILINGUAL_ENCODER


def load_backbone(name: str, words: Counter[str], config: Config) -> Backbone:
    with_mlm = config.pretrains and config.contrastive_weight < 1 and _has_mlm(name)
    if name == BILSTM:
        vocabulary = {word: i for i, word in enumerate([UNKNOWN, *sorted(words)])}
        by_word = Tokenizer(models.WordLevel(vocabulary, unk_token=UNKNOWN))
        by_word.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        return Backbone(RecurrentEncoder(len(vocabulary), config.dropout), Featuriser(by_word, MAX_TOKENS), 0)

    tokenizer = _load_tokenizer(name)
    loader = transformers.AutoModelForMaskedLM if with_mlm else transformers.AutoModel
    with loading("encoder", name):
        whole, report = loader.from_pretrained(
            name,
            attn_implementation="eager",
            dtype="float32",
            trust_remote_code=False,
            output_loading_info=True,
        )
    if whole.config.is_encoder_decoder:
        raise MeantError(f"{name!r} is an encoder-decoder model; give an encoder, such as BERT or RoBERTa")
    model = whole.base_model
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    model.get_input_embeddings().requires_grad_(not config.freeze_embeddings)
    if not config.encoder_dropout:
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    featuriser = Featuriser(backend, _token_limit(model))
    cls_last = featuriser(["a"]).ids[-1] == tokenizer.cls_token_id
    return Backbone(
        PretrainedEncoder(model, -1 if cls_last else 0, bool(config.bfloat16)),
        featuriser,
        pad_id=tokenizer.pad_token_id or 0,
        special_ids=tuple(tokenizer.all_special_ids),
        mask_id=tokenizer.mask_token_id,
        mlm=whole if with_mlm else None,
        mlm_is_new=with_mlm and bool(report["missing_keys"]),
    )


def _has_mlm(name: str) -> bool:
    if name != BILSTM and _load_tokenizer(name).mask_token_id is not None:
        with loading("encoder", name):
            architecture = type(transformers.AutoConfig.from_pretrained(name, trust_remote_code=False))
        if architecture in transformers.MODEL_FOR_MASKED_LM_MAPPING:
            return True
    logger.warning(f"the encoder {name!r} is no masked language model, so pre-training is contrastive only")
    return False


def _token_limit(model: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", -1)
    if positions <= 0:  # Positions are relative, as in XLNet.
        return MAX_TOKENS
    # RoBERTa numbers its positions from after the padding index.
    offset = getattr(getattr(model, "embeddings", None), "padding_idx", -1) + 1
    return int(min(MAX_TOKENS, positions - offset))
