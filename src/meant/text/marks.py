"""What recognisers write for sounds that are not speech, such as [BLANK_AUDIO] and (phone ringing)."""

import re

from meant.text.words import Word, split_words, word_forms

_MARK = re.compile(
    r"\[[^\[\]]*\] | \([^()]*\) | （[^（）]*） | <[^<>]*> | \*[^*]+\* | [♪♫][^♪♫]*[♪♫]", re.VERBOSE
)
_SOUND = re.compile(
    r"(?:applau|audio|background|bark|beep|breath|buzz|chatter|cheer|chim|chuckl|clap|click|cough|crosstalk"
    r"|cry|exhal|footstep|gasp|groan|hum|inhal|knock|laugh|mumbl|music|noise|pause|ring|rustl|sigh|silence"
    r"|sing|slam|sneez|sniff|sound|speak|static|throat|whisper|whistl|yawn)(?:e|e?s|se|[mp]?ing|ter)?"
)
# These stand for words that were said. Closing the gap would make "the [inaudible] lights" all the lights.
_UNHEARD = frozenset({"inaudible", "indistinct", "pii", "redacted", "unintelligible"})


def spoken_words(text: str) -> list[Word]:
    """The words of a transcript, with their offsets in it, less those of its non-speech marks."""
    if not _MARK.search(text):
        return split_words(text)
    rest = split_words(_MARK.sub(lambda mark: _blank(mark) if _may_be_mark(mark[0]) else mark[0], text))
    if not rest:
        return []
    return split_words(_MARK.sub(lambda mark: _blank(mark) if _is_mark(mark, rest[0]) else mark[0], text))


def _blank(mark: re.Match[str]) -> str:
    return " " * len(mark[0])


def _may_be_mark(enclosed: str) -> bool:
    """Not a word outside the recogniser's vocabulary, nor an area code."""
    return enclosed[1:-1].lower() != "unk" and not any(map(str.isdigit, enclosed))


def _is_mark(mark: re.Match[str], first: Word) -> bool:
    """People type asides too, as in "lights off (kitchen)". So within a sentence, a mark names a sound."""
    forms = word_forms(mark[0])
    if not _may_be_mark(mark[0]) or _UNHEARD.intersection(forms):
        return False
    apart = mark.end() <= first.start or mark.string[: mark.start()].rstrip().endswith(tuple(".?!。？！"))
    return apart or mark[0][0] in "♪♫" or any(map(_SOUND.fullmatch, forms))
