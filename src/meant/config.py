"""How a model is built and trained. A preset is a value of the one `Config`."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from meant.errors import MeantError, describe
from meant.text.fields import Language
from meant.values.settings import SlotSettings

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BILSTM = "bilstm"
ENGLISH_LARGE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_LARGE_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"

# Both papers' presets go without what `default` adds.
_AS_PUBLISHED = {
    "profile": "attention",
    "share_slots": False,
    "mishear": 0.0,
    "swap_values": 0.0,
    "label_smoothing": 0.0,
    "spoken": False,
    "calibrate": False,
    "class_means": False,
    "ngrams": False,
    "batch_size": 32,
    "frozen_layers": 0,
}

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "tiny": {"student": True},
    "accurate": {"ensemble": True},
    "c2a": {
        **_AS_PUBLISHED,
        "pooling": "cls",
        "cross_attention": True,
        "contrastive_attention": True,
        "pretrain_epochs": 1,
        "head_rate": 1e-3,
        "beta2": 0.98,
        "keep": "loss",
        "patience": 3,
    },
    "jpis": {
        **_AS_PUBLISHED,
        "encoder": BILSTM,
        "pooling": "slot-to-intent",
        "dropout": 0.4,
        "encoder_rate": 4e-5,
        "head_rate": 4e-3,
        "gold_intent": 0.9,
        "keep": "overall",
    },
}


class Config(BaseModel):
    """`Config(preset="jpis", epochs=50)` is that preset with one change.

    Only `preset`, `encoder`, `seed`, `slots`, `language`, `cues` and `out_of_scope_share` are stable.
    The others are experimental.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    preset: str = "default"
    """`default`, `tiny`, `accurate`, `c2a` or `jpis`."""
    encoder: str | None = Field(default=None, min_length=1)
    """A Hugging Face name, a folder or `bilstm`. By default it is chosen by the data's language."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """On one machine, the same seed and data give the same model."""
    slots: dict[str, SlotSettings] = {}
    """By slot name: its type, and how its list is matched."""
    language: Language = "en"
    """The language of values and cues, with a region where that matters, as in `en-GB`."""
    cues: str | None = Field(default=None, min_length=1)
    """A TOML file of ways to negate, correct, join and pad a command, which adds to meant's own."""
    out_of_scope_share: float = Field(default=0.25, gt=0, lt=1)
    """The share of requests that are expected to be of no intent. The higher it is, the less is accepted."""
    logs_encoder: str | None = Field(default=None, min_length=1)
    """The sentence encoder that helps to label logs. By default it is chosen by the data's language."""

    # The network
    pooling: Literal["mean", "cls", "attention", "slot-to-intent"] = "mean"
    profile: Literal["prior", "attention", "none"] = "prior"
    leave_out: tuple[str, ...] = ()
    """Profile fields that the model does not see."""
    share_slots: bool = True
    """Whether slots that play one part under different intents are learnt as one."""
    cross_attention: bool = False
    partner: Literal["manual", "hypotheses"] = "manual"
    """What cross attention pairs a transcript with in training."""
    alone_weight: float = Field(default=0.5, ge=0, le=1)
    """The share of the intent loss in which a sentence is its own partner, as one transcript is in use."""
    contrastive_attention: bool = False
    pool_size: int = Field(default=1000, ge=1, le=100_000)
    pool_repeats: int = Field(default=6, ge=1, le=64)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    encoder_dropout: bool = False
    freeze_embeddings: bool = True
    frozen_layers: int | None = Field(default=None, ge=0)
    """How many of a BERT's lowest layers stay as they are. By default it follows from the data's size."""

    student: bool = False
    """Whether the trained network then teaches a small one, which is the one saved."""
    student_epochs: int | None = Field(default=None, ge=1)

    ensemble: bool = False
    """Whether a second encoder learns the intents too, and is saved beside the first."""
    second_encoder: str | None = Field(default=None, min_length=1)
    """It must have the first's tokens. By default it is chosen by the data's language."""
    second_epochs: int | None = Field(default=None, ge=1)

    # Pre-training, on pairs of typed text and transcript
    pretrain_epochs: int = Field(default=0, ge=0)
    pretrain_steps: int = Field(default=0, ge=0)
    """Above 0, it overrules `pretrain_epochs`."""
    pretrain_batch_size: int = Field(default=32, ge=2)
    contrastive_weight: float = Field(default=0.5, ge=0, le=1)
    contrastive_temperature: float = Field(default=0.2, gt=0)
    mask_share: float = Field(default=0.15, gt=0, le=1)

    # Fine-tuning
    epochs: int | None = Field(default=None, ge=1)
    """By default it follows from the size of the data."""
    batch_size: int | None = Field(default=None, ge=1)
    """By default 32, and 64 for large data."""
    encoder_rate: float = Field(default=2e-4, gt=0)
    """For a pretrained encoder, with cross and contrastive attention. The BiLSTM learns at `head_rate`."""
    head_rate: float = Field(default=5e-3, gt=0)
    beta2: float = Field(default=0.999, gt=0, lt=1)
    warmup: float = Field(default=0.1, ge=0)
    """Below 1, a share of all steps; else a number of steps."""
    decay: bool = True
    intent_weight: float = Field(default=0.5, gt=0, lt=1)
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    gold_intent: float = Field(default=1.0, ge=0, le=1)
    """How often the slot decoder is trained with the right intent rather than the predicted one."""
    mishear: float | None = Field(default=None, ge=0, le=0.5)
    """The share of words of typed text that training garbles. By default 0.12, or 0.18 for large data."""
    swap_values: float | None = Field(default=None, ge=0, le=1)
    """The share of slots that training gives another of their values. By default 0.4, or 0.15."""
    spoken: bool = True
    """Whether training also teaches negation, corrections, several commands, fillers and short answers."""
    spoken_rate: float | None = Field(default=None, gt=0, le=10)
    """How many such sentences it makes for each example, in each epoch. By default 0.2 to 0.4."""
    adapter: bool = True
    """Whether the English encoder starts from what it has learnt of them in advance."""
    calibrate: bool = True
    """Without it, confidence is the plain softmax."""
    class_means: bool = True
    """Whether the intent layer starts from, and ends near, the intents' mean vectors."""
    ngrams: bool = True
    """Whether a linear model on n-grams adds to the intent scores."""
    keep: Literal["last", "loss", "overall"] = "last"
    """Which epoch is kept, where there is dev data: the last, or the best by this measure."""
    patience: int | None = Field(default=None, ge=1)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    bfloat16: bool | None = None
    """Whether the encoder trains in bfloat16. By default it does where the device has that type."""

    def __init__(self, /, **settings: Any) -> None:
        preset = settings.get("preset", "default")
        if not isinstance(preset, str) or preset not in PRESETS:
            raise MeantError(f"unknown preset {preset!r}; the presets are {', '.join(PRESETS)}")
        try:
            super().__init__(**{**PRESETS[preset], **settings})
        except ValidationError as error:
            raise MeantError(describe(error, Config.model_fields)) from None

    def for_language(self, language: str | None) -> "Config":
        """The language that the data states counts, unless this config sets one."""
        return (
            self if not language or "language" in self.model_fields_set else self.replace(language=language)
        )

    @property
    def pretrains(self) -> bool:
        return bool(self.pretrain_epochs or self.pretrain_steps)

    def replace(self, **changes: Any) -> "Config":
        """A copy with some settings changed. Another preset keeps what was set apart from this one."""
        given, preset = self.model_dump(include=self.model_fields_set), PRESETS[self.preset]
        own = {key: value for key, value in given.items() if key not in preset or value != preset[key]}
        return Config(**{"preset": self.preset, **own, **changes})
