"""Home Assistant's conversation agent, trained from its templates. Needs the `home-assistant` extra."""

from meant.errors import require_extra

require_extra("home-assistant", "hassil", "home_assistant_intents", "websockets")

from meant.home_assistant.assistant import Assistant, Call, Outcome  # noqa: E402
from meant.home_assistant.dialogue import Dialogue  # noqa: E402
from meant.home_assistant.home import Home  # noqa: E402
from meant.home_assistant.sources import read_home  # noqa: E402
from meant.home_assistant.training import train  # noqa: E402

__all__ = ["Assistant", "Call", "Dialogue", "Home", "Outcome", "read_home", "train"]
