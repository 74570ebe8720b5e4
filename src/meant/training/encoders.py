"""Loading the encoder and its tokenizer."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import transformers
from torch import nn

from meant.check.tokenizer import MAX_TOKENS, word_featuriser
from meant.config import BILSTM, Config
from meant.errors import MeantError
from meant.model.featuriser import Featuriser
from meant.training.network.bert import first_position, is_plain_bert
from meant.training.network.encoders import Encoder, PretrainedEncoder, RecurrentEncoder
from meant.training.network.loading import loading

logger = logging.getLogger(__name__)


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


def load_backbone(config: Config, words: Collection[str]) -> Backbone:
    """`words` are the BiLSTM's vocabulary."""
    name = config.encoder or BILSTM
    with_mlm = config.pretrains and config.contrastive_weight < 1 and _has_mlm(name)
    if name == BILSTM:
        return Backbone(RecurrentEncoder(len(words) + 1, config.dropout), word_featuriser(words), 0)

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
    if config.frozen_layers and is_plain_bert(model):
        model.embeddings.requires_grad_(False)
        model.encoder.layer[: config.frozen_layers].requires_grad_(False)
    if not config.encoder_dropout:
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    featuriser = Featuriser(tokenizer.backend_tokenizer, _token_limit(model))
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
    return int(min(MAX_TOKENS, positions - first_position(model)))
