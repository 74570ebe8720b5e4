"""Times that the value grammar finds in a command, whatever slots its intent has."""

from meant.lang.vocabulary import load_language
from meant.values.dates import ANY_TIME
from meant.values.mentions import MentionFinder, TooManyValues
from meant.values.tokens import tokenise
from meant.values.typed import NO_SETTINGS
from meant.values.value import Context


def later_times(text: str, start: int, end: int, language: str) -> list[tuple[int, int]]:
    """Where it gives a length of time, or a time that is not now, today or past."""
    context, finder = Context(load_language(language), NO_SETTINGS, ANY_TIME), MentionFinder()
    tokens = tokenise(text, context.language, start, end)
    try:
        moments, lengths = finder.find("datetime", tokens, context), finder.find("duration", tokens, context)
    except TooManyValues:
        return [(start, end)]
    later = [one for one in moments if _end(one.value.value) > ANY_TIME.isoformat()]
    alone = [one for one in lengths if not any(m.start < one.end and one.start < m.end for m in moments)]
    return [(one.start, one.end) for one in (*later, *alone)]


def _end(value: str | dict[str, str | None] | None) -> str:
    """A range's end, as "last week" has passed and "this week" has not. What has no end is later than any."""
    return (value["to"] if isinstance(value, dict) else value) or "9999"
