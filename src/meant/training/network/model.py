"""The one network that every preset is a setting of.

words -> encoder -> [profile attention] -> sentence vector (cls | mean | attention | slot-to-intent)
      -> [+ a second encoder's mean] -> [cross attention] -> [contrastive attention]
      -> intent scores [+ profile prior]
      -> tag scores + the intent's bias -> CRF
      -> [cue scores]
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from meant.config import Config
from meant.data.profiles import ProfileSchema
from meant.text.tags import Cue
from meant.training.network.contrastive_attention import ContrastiveAttention
from meant.training.network.crf import IntentCRF
from meant.training.network.cross_attention import CrossAttention
from meant.training.network.encoders import Encoder, PretrainedEncoder, mean_state, summary_state
from meant.training.network.profile_attention import ProfileAttention
from meant.training.network.profile_prior import ProfilePrior
from meant.training.network.slot_to_intent import AttentionPooling, SlotToIntent


class Inputs(NamedTuple):
    """A batch of sentences. The masks are `None` where nothing is padded."""

    ids: Tensor
    starts: Tensor
    profile: Tensor
    token_mask: Tensor | None = None
    word_mask: Tensor | None = None


class Outputs(NamedTuple):
    vectors: Tensor
    """One for each sentence."""
    tag_scores: Tensor
    """For each word, before the intent's bias."""
    cue_scores: Tensor | None


class Network(nn.Module):
    def __init__(
        self,
        config: Config,
        encoder: Encoder,
        schema: ProfileSchema,
        intent_count: int,
        slot_count: int,
        with_cues: bool = False,
    ) -> None:
        """The profile's and the slots' parts are built only if the data has them."""
        super().__init__()
        self.encoder = encoder
        self.pooling = config.pooling
        self.dropout = nn.Dropout(config.dropout)

        use = config.profile if schema.fields else None
        self.profile_attention = ProfileAttention(encoder.size, schema.slices) if use == "attention" else None
        self.prior = ProfilePrior(schema, intent_count) if use == "prior" else None
        size = encoder.size + (self.profile_attention.size if self.profile_attention else 0)

        self.word_pooling: SlotToIntent | AttentionPooling | None = None
        if config.pooling == "slot-to-intent" and slot_count:
            self.word_pooling = SlotToIntent(size, intent_count, slot_count)
        elif config.pooling in ("slot-to-intent", "attention"):
            self.word_pooling = AttentionPooling(size)

        self.cross = CrossAttention(size) if config.cross_attention else None
        self.contrastive = (
            ContrastiveAttention(size, config.pool_repeats, config.pool_size)
            if config.contrastive_attention
            else None
        )
        self.intent = nn.Linear(size, intent_count)
        self.crf = IntentCRF(size, intent_count, slot_count)
        self.cues = nn.Linear(encoder.size, len(Cue)) if with_cues else None
        self.second: Encoder | None = None
        self.second_scale = 1.0

    def at_encoder_rate(self) -> set[nn.Parameter]:
        """A pretrained encoder's parameters, and those of C²A-SLU's blocks on top of it.

        At the heads' rate, what contrastive attention takes from its pool soon outgrows the sentence's own
        vector, and each refresh of the pool then undoes what was learnt.
        """
        if not isinstance(self.encoder, PretrainedEncoder):
            return set()
        return {p for part in (self.encoder, self.cross, self.contrastive) if part for p in part.parameters()}

    def encode(self, inputs: Inputs) -> Outputs:
        states = self.dropout(self.encoder(inputs.ids, inputs.token_mask))
        if self.profile_attention:
            # Applied to every token, so that the profile reaches the intent under any pooling.
            states = self.profile_attention(states, inputs.profile)
        if torch.onnx.is_in_onnx_export():  # One sentence needs two nodes for this, and a batch ten.
            words = states.index_select(1, inputs.starts[0])
        else:
            words = torch.gather(states, 1, inputs.starts[..., None].expand(-1, -1, states.shape[-1]))
        if self.word_pooling:
            vectors = self.word_pooling(words, inputs.word_mask)
        elif self.pooling == "cls":
            vectors = summary_state(self.encoder, states, inputs.token_mask)
        else:
            vectors = mean_state(states, inputs.token_mask)
        if self.second:
            other = mean_state(self.second(inputs.ids, inputs.token_mask), inputs.token_mask)
            vectors = torch.cat([vectors, self.second_scale * other], 1)
        return Outputs(
            vectors, self.crf(words), self.cues(words[..., : self.encoder.size]) if self.cues else None
        )

    def classify(
        self, vectors: Tensor, partners: Tensor, profile: Tensor, visible: Tensor | None = None
    ) -> Tensor:
        """Intent scores. `visible` says which of the pool's sentences each row may attend to."""
        if self.cross:
            vectors = self.cross(vectors, partners)
        if self.contrastive:
            vectors = self.contrastive(vectors, visible)
        scores: Tensor = self.intent(vectors)
        return scores + self.prior(profile) if self.prior else scores
