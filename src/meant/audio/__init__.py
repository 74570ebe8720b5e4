"""From speech to a result. The `audio` extra is not imported until the first recording."""

import os
import threading
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, BinaryIO

from meant.data.hypotheses import Hypothesis
from meant.data.request import Request
from meant.errors import MeantError, require_extra
from meant.parse.parser import Parser
from meant.parse.result import Result
from meant.values.entries import Lists

if TYPE_CHECKING:
    from meant.audio.whisper import Whisper

DEFAULT_RECOGNISER = "openai/whisper-base"
MAX_AUDIO_BYTES = 25_000_000
_NEEDED = ("av", "huggingface_hub", "onnx", "safetensors")

Audio = str | os.PathLike[str] | BinaryIO


def can_listen() -> bool:
    return all(map(find_spec, _NEEDED))


class Recogniser:
    """A Whisper model, by its Hugging Face name or its folder. It is loaded when first needed.

    Threads may share it, and take turns. Needs the `audio` extra.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        self._name = os.fspath(model or DEFAULT_RECOGNISER)
        self._whisper: Whisper | None = None
        self._turn = threading.Lock()

    def parse(self, parser: Parser, audio: Audio, **request: Any) -> Result:
        """Understand a recording. `request` has the keys of `Parser.parse`, but for the text."""
        return self.parse_request(parser, audio, request)

    def parse_request(self, parser: Parser, audio: Audio, request: Mapping[str, Any]) -> Result:
        return parser.parse_request(self.with_hypotheses(parser, audio, request))

    def with_hypotheses(self, parser: Parser, audio: Audio, request: Mapping[str, Any]) -> dict[str, Any]:
        """The request, with what was heard."""
        if request.keys() & {"text", "hypotheses", "asr"}:
            raise MeantError("a request with audio has neither `text` nor `hypotheses` nor `asr`")
        parser.parse_request({**request, "text": ""})  # A bad request is refused before the slow part.
        hypotheses = self.hypotheses(parser, audio, Request.read({**request, "text": ""}).lists)
        return {**request, "hypotheses": hypotheses}

    def hypotheses(self, parser: Parser, audio: Audio, lists: Lists | None = None) -> tuple[Hypothesis, ...]:
        """The n-best list, leaning to the words of `parser`. Without speech it holds one empty text."""
        require_extra("audio", *_NEEDED)
        from meant.audio.samples import has_speech, read_samples

        samples = read_samples(audio)
        found: list[Hypothesis] = []
        if has_speech(samples):
            names = parser.reader.with_lists(lists or {}).listed_names()
            with self._turn:
                found = self.load().listen(samples, parser.model.spoken_language, names)
        return tuple(found or [Hypothesis("")])

    def load(self) -> "Whisper":
        require_extra("audio", *_NEEDED)
        from meant.audio.whisper import Whisper

        self._whisper = self._whisper or Whisper(self._name)
        return self._whisper
