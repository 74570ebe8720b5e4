"""From words to token ids. Training and parsing share this code."""

from collections.abc import Sequence
from typing import NamedTuple

from tokenizers import Tokenizer

from meant.errors import MeantError

# SentencePiece and byte-level BPE give these where no piece joins the space to what follows, as in Chinese.
_LONE_SPACES = frozenset("▁Ġ")


class Tokens(NamedTuple):
    ids: list[int]
    starts: list[int]
    """The position of each word's first token."""


class Featuriser:
    """Tokenises word by word, so that no token crosses the edge of a slot."""

    def __init__(self, tokenizer: Tokenizer, max_tokens: int) -> None:
        # A published tokenizer may be set to cut or pad text, without a word.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.max_tokens = max_tokens

    def __call__(self, forms: Sequence[str]) -> Tokens:
        encoding = self.tokenizer.encode([f" {form}" for form in forms], is_pretokenized=True)
        ids: list[int] = []
        starts: list[int] = []
        for token_id, token, word in zip(encoding.ids, encoding.tokens, encoding.word_ids, strict=True):
            if word is not None:
                starts += [len(ids)] * (word + 1 - len(starts))
            if token not in _LONE_SPACES:
                ids.append(token_id)
        if len(ids) > self.max_tokens:
            raise MeantError(
                f"the text makes {len(ids)} tokens, past this model's limit of {self.max_tokens}"
            )
        # A word of which the tokenizer keeps nothing shares a neighbour's token.
        starts += [len(ids)] * (len(forms) - len(starts))
        return Tokens(ids, [min(start, len(ids) - 1) for start in starts])
