"""Intents and slots from speech transcripts. Importing this package loads no torch."""

from meant.audio import Recogniser
from meant.config import Config
from meant.data.examples import Dataset, Example
from meant.data.formats import read_examples
from meant.errors import MeantError
from meant.evaluation.budget import calibrate
from meant.evaluation.evaluate import evaluate
from meant.runtime.parser import Parser, load
from meant.runtime.result import Result, Slot
from meant.training import train
from meant.values.typed import read_value

__all__ = [
    "Config",
    "Dataset",
    "Example",
    "MeantError",
    "Parser",
    "Recogniser",
    "Result",
    "Slot",
    "calibrate",
    "evaluate",
    "load",
    "read_examples",
    "read_value",
    "train",
]
