"""Intents and slots from speech transcripts. Importing this package loads no torch."""

from meant.audio import Recogniser
from meant.calibration import calibrate
from meant.config import Config
from meant.data.examples import Dataset, Example
from meant.dialogue.line import Dialogue
from meant.dialogue.questions import Turn
from meant.errors import MeantError
from meant.evaluation.evaluate import evaluate
from meant.formats import read_examples
from meant.parse.parser import Parser, load
from meant.parse.result import Result, Slot
from meant.reasons import Reason
from meant.training import train
from meant.values.typed import read_value

__all__ = [
    "Config",
    "Dataset",
    "Dialogue",
    "Example",
    "MeantError",
    "Parser",
    "Reason",
    "Recogniser",
    "Result",
    "Slot",
    "Turn",
    "calibrate",
    "evaluate",
    "load",
    "read_examples",
    "read_value",
    "train",
]
