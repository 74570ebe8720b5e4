"""Which values are times or amounts, whether or not their slots have types."""

from collections.abc import Sequence

from meant.lang.vocabulary import load_language
from meant.text.fields import SlotType
from meant.text.tags import WordSpan
from meant.training.augment.corpus import Corpus
from meant.training.rows import Row
from meant.values.dates import ANY_TIME
from meant.values.typed import NO_SETTINGS, read_text
from meant.values.value import Context

_MAX_ROWS = 2000


def values_of(corpus: Corpus, *kinds: SlotType) -> Sequence[tuple[Row, WordSpan]]:
    """The examples' slots whose words one of the types can read."""
    context = Context(load_language(corpus.cues.language), NO_SETTINGS, ANY_TIME)
    return [
        (row, span)
        for row in corpus.rows[:: 1 + len(corpus.rows) // _MAX_ROWS]
        for span in row.typed.spans or ()
        if any(read_text(kind, " ".join(row.typed.forms[span.start : span.stop]), context) for kind in kinds)
    ]
