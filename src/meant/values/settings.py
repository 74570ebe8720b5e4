"""What a config may say about a slot's values."""

from pydantic import BaseModel, ConfigDict

from meant.data.fields import SlotType


class SlotSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    type: SlotType | None = None
    open: bool | None = None
    """Whether text that is not in the slot's list is its own value."""
