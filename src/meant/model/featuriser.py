"""From words to token ids. Training and parsing share this code."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Self

from tokenizers import Tokenizer

from meant.errors import MeantError
from meant.text.words import REMEMBERED_WORDS

MAX_TOKENS = 512
# SentencePiece and byte-level BPE give these where no piece joins the space to what follows, as in Chinese.
_LONE_SPACES = frozenset("▁Ġ")


class Tokens(NamedTuple):
    ids: list[int]
    starts: list[int]
    """The position of each word's first token."""


class Featuriser:
    """Tokenises word by word, so that no token crosses the edge of a slot."""

    def __init__(self, tokenizer: Tokenizer, max_tokens: int = MAX_TOKENS) -> None:
        # A published tokenizer may be set to cut or pad text, without a word.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens
        self.pieces = lru_cache(REMEMBERED_WORDS)(partial(_pieces, tokenizer))
        # What the tokenizer puts around a sentence, such as [CLS] and [SEP].
        whole = tokenizer.encode([" a"], is_pretokenized=True)
        inner = [i for i, word in enumerate(whole.word_ids) if word is not None]
        self._before, self._after = whole.ids[: inner[0]], whole.ids[inner[-1] + 1 :]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(Tokenizer.from_file(str(path)))

    def save(self, path: Path) -> None:
        self.tokenizer.save(str(path), pretty=False)

    def __call__(self, forms: Sequence[str]) -> Tokens:
        ids, starts = self._before.copy(), []
        for form in forms:
            starts.append(len(ids))
            ids += self.pieces(form)
        ids += self._after
        if len(ids) > self.max_tokens:
            raise MeantError(
                f"the text makes {len(ids)} tokens, past this model's limit of {self.max_tokens}"
            )
        # A word of which the tokenizer keeps nothing shares a neighbour's token.
        return Tokens(ids, starts if self._after else [min(start, len(ids) - 1) for start in starts])


def _pieces(tokenizer: Tokenizer, form: str) -> tuple[int, ...]:
    encoding = tokenizer.encode([f" {form}"], is_pretokenized=True, add_special_tokens=False)
    return tuple(
        i for i, token in zip(encoding.ids, encoding.tokens, strict=True) if token not in _LONE_SPACES
    )
