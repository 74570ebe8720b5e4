"""The grammar of dates and times: a phrase is made of parts, each at most once and in any order."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice

from meant.values.durations import LENGTH

Phrase = Mapping[str, str]
"""What the patterns below captured, by group name."""

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
STEPS = {"before_last": -2, "last": -1, "this": 0, "next": 1, "coming": 1, "following": 1, "after_next": 2}
OFFSETS = {"yesterday": -1, "today": 0, "tomorrow": 1}
CLOCK_KEYS = frozenset(
    {"hour", "minute", "second", "off", "way", "toward", "compact", "lone", "meridiem", "period", "minutes"}
)

_MAX_PHRASES = 12

_WEEKDAY, _STEP = "|".join(WEEKDAYS), "|".join(STEPS)
_MONTH = f"(?P<month>{'|'.join(MONTHS)}) "
_DAY = r"(?:day )?(?P<day>\d\d?)(?:th)? "
_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d|(?:1[6-9]|20) (?:0 \d|\d\d)|[12] \d \d \d) "
_SHORT_YEAR = r"(?P<year>\d\d|0 \d) "
_ANY_YEAR = r"(?P<year>\d{4}|\d\d) "
_MARK = "(?:[-/] )?"
_OF = "(?:[-/] |of )?(?:the )?"
_NUMBERS = r"(?P<first>\d\d?){0}(?P<other>\d\d?)"
_PERIOD = "dawn|morning|midday|afternoon|evening|night"
_RUN = "(?P<run>day|weekend|week|month|quarter|year) "
_HOUR = r"(?P<hour>\d\d?|noon|midnight) "
_OCLOCK = "(?:oclock )?"
_MINUTES = r"(?:a |1 (?=quarter))?(?P<{}>3 quarter|0 \d|\d\d?|half|quarter) (?P<minutes>minute )?"
_MINUTE, _OFF = _MINUTES.format("minute"), _MINUTES.format("off")
# `at 5` is no day, and `the 5` is no time.
_NO_TIME, _NO_DAY = "(?<!at )", "(?<!the )"
# A unit with no count, as in `the day after`, cannot follow a number: that number is its count.
_LENGTH = rf"(?:(?<!\d )|(?=\d))(?P<length>{LENGTH})"

# Where two patterns fit the same words, the earlier is the likelier.
_PATTERNS = [
    ("date", r"(?P<year>\d{4})(?: [-/] |\.)(?P<month>\d\d?)(?: [-/] |\.)(?P<day>\d\d?) "),
    ("date", _NUMBERS.format("(?: [-/] |[.])") + f"(?: [-/] |[.]){_ANY_YEAR}"),
    ("date", _NUMBERS.format(" / ") + " "),
    ("nth", rf"(?P<nth>[1-5]th|last) (?P<counted>{_WEEKDAY}|day) "),
    ("date", rf"{_NO_TIME}{_DAY}{_OF}{_MONTH}(?P<year>1[3-9]|2\d) $"),
    ("date", f"{_NO_TIME}{_DAY}{_OF}{_MONTH}"),
    ("date", f"{_MONTH}{_OF}{_DAY}"),
    ("date", f"{_MONTH}{_MARK}{_YEAR}[-/] {_DAY}"),
    ("date", f"{_DAY}[-/] {_YEAR}{_MARK}{_MONTH}"),
    ("date", rf"{_NO_TIME}{_DAY}(?:of (?:the |month )+|(?:of )?(?=\d\d?th ))(?P<month>\d\d?)(?:th)? "),
    ("date", rf"{_NO_TIME}(?:day )?(?P<day>\d\d?)th "),
    ("date", rf"(?:(?<=the )|(?=day )){_DAY}"),
    ("date", f"(?P<offset>{'|'.join(OFFSETS)}) "),
    ("date", r"@(?P<holiday>\S+) "),
    ("date", _MONTH),
    ("date", r"(?P<month>\d\d?) [-/] (?P<year>\d{4}) "),
    ("date", r"(?P<year>\d{4}) [-/] (?P<month>\d\d?) "),
    ("date", r"(?P<year>(?:19|20)\d\d)(?P<month>0\d|1[0-2])(?P<day>\d\d) "),
    ("date", r"(?<=day )(?P<day>\d\d?) (?=at (?:noon|midnight))"),
    ("date", r"(?<=day )(?P<day>1[3-9]|[23]\d) (?!\d|oclock|hour)"),
    ("year", f"(?P<named>in year|in|year) {_YEAR}"),
    ("year", f"{_YEAR}(?P<named>year) "),
    ("year", rf"{_NO_TIME}(?=\d{{4}} ){_YEAR}"),
    ("year", rf"(?P<year>\d\d|\d \d) year (?={'|'.join(MONTHS)})"),
    ("year", f"^{_YEAR}(?={'|'.join(MONTHS)})"),
    ("year", f"(?<=.){_NO_TIME}(?:and )?{_YEAR}"),
    ("weekday", f"(?P<weekday>{_WEEKDAY}) "),
    ("run", f"(?P<run_step>{_STEP}) {_RUN}"),
    ("run", f"{_RUN}(?P<run_step>{_STEP}) "),
    ("run", rf"(?<!\d ){_RUN}"),
    ("step", f"(?P<step>{_STEP}) "),
    ("edge", "(?P<edge>start|middle|end) "),
    ("now", "(?P<now>now) "),
    ("clock", rf"{_NO_DAY}(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?::(?P<second>\d\d))? (?:oclock |hour )?"),
    ("clock", rf"{_OFF}(?P<way>past|after|to|before) (?:at )?(?P<toward>half )?{_HOUR}{_OCLOCK}"),
    ("clock", f"{_HOUR}{_OCLOCK}(?:of |in )?(?P<period>{_PERIOD}|noon) (?P<way>minus) {_OFF}"),
    ("clock", f"{_HOUR}{_OCLOCK}(?:of |in )?(?P<period>{_PERIOD}|noon) and_minutes {_MINUTE}"),
    ("clock", f"(?P<way>minus) {_OFF}{_HOUR}{_OCLOCK}"),
    ("clock", f"{_HOUR}{_OCLOCK}(?:(?P<meridiem>am|pm) )?(?P<way>minus) {_OFF}"),
    (
        "clock",
        f"{_HOUR}(?:oclock (?:and |and_minutes |past )?|and_minutes ){_MINUTE}"
        r"(?:(?:and )?(?P<second>\d\d?) second )?",
    ),
    ("clock", rf"{_NO_DAY}(?P<hour>\d\d?) (?=\d\d |0 \d ){_MINUTE}{_OCLOCK}"),
    ("clock", f"(?P<hour>noon|midnight) (?!12 ){_MINUTE}"),
    ("clock", rf"{_NO_DAY}(?P<compact>\d{{3,4}}) (?:oclock |hour )?"),
    ("clock", r"(?P<compact>0 \d{3}|0 \d \d\d|0 \d 0 \d) (?:oclock |hour )?"),
    ("clock", f"(?P<toward>half|quarter|3 quarter) {_HOUR}{_OCLOCK}"),
    ("clock", f"{_HOUR}oclock "),
    ("clock", "(?P<hour>noon|midnight) "),
    ("clock", r"(?P<hour>\d\d?) (?=am |pm )"),
    ("clock", rf"{_NO_DAY}(?<![-/] )(?<!\d )(?P<lone>)(?P<hour>\d\d?) (?![-/] \d|\d)"),
    ("meridiem", "(?P<meridiem>am|pm) "),
    ("period", f"(?P<period>{_PERIOD}|noon|midnight) "),
    ("shift", f"(?P<shift>in|after) {_LENGTH}(?:later )?"),
    ("stretch", rf"(?P<stretch>next|coming|following|last) (?=\d){_LENGTH}"),
    ("shift", f"(?P<shift>back) {_LENGTH}(?:ago )?"),
    ("shift", f"{_LENGTH}(?P<shift>later|ago|after|before|from) "),
    ("shift", f"(?<!at )(?!second |minute |hour |day |month |year ){_LENGTH}"),
    # These numbers are only a date where they are nothing else.
    ("date", r"(?<=day )(?P<day>\d\d?) (?=at |\d\d?[:.]|\d\d? (?:am|pm|oclock))"),
    ("date", f"{_NO_TIME}{_DAY}{_OF}{_MONTH}{_OF}{_SHORT_YEAR}"),
    ("date", f"{_MONTH}{_OF}{_DAY}{_OF}{_SHORT_YEAR}"),
    ("date", rf"{_DAY}(?:of (?:the )?|(?=\d\d?th ))(?P<month>\d\d?)(?:th)? {_OF}{_SHORT_YEAR}"),
    ("date", _NO_TIME + _NUMBERS.format("[.]") + " "),
    ("date", f"{_NO_TIME}(?:0 )?{_NUMBERS.format(' (?:0 )?')} {_YEAR}"),
    ("date", f"{_NO_TIME}(?:0 )?{_NUMBERS.format(' (?:0 )?')} {_SHORT_YEAR}"),
    ("date", r"^(?P<first>\d ?\d) ?(?P<other>\d ?\d) ?(?P<year>(?:1 ?9 ?|2 ?0 ?)?\d ?\d) $"),
    ("date", rf"{_MONTH}{_OF}(?P<year>3[2-9]|[4-9]\d) "),
    ("date", rf"{_NO_TIME}(?P<bare>)(?P<day>\d\d?) (?=$|of |{_STEP})"),
    ("year", f"^(?P<named>){_YEAR}$"),
]
_PARTS = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS]
_LINK = re.compile(r"(?:at|the|of|[-/]|in(?! \d)) (?!$)")


@lru_cache(4096)
def parse_phrase(symbols: str) -> tuple[Phrase, ...]:
    """The ways in which the symbols are one date or time, likeliest first. Some may name no real one."""
    starts: dict[int, list[tuple[str, dict[str, str], int]]] = {}

    def parts_at(position: int) -> list[tuple[str, dict[str, str], int]]:
        if position not in starts:
            starts[position] = [
                (
                    kind,
                    {key: text for key, text in found.groupdict().items() if text is not None},
                    found.end(),
                )
                for kind, pattern in _PARTS
                if (found := pattern.match(symbols, position))
            ]
        return starts[position]

    def extend(position: int, kinds: frozenset[str], phrase: dict[str, str]) -> Iterator[Phrase]:
        if position == len(symbols):
            yield phrase
            return
        for kind, groups, end in parts_at(position):
            if kind not in kinds and phrase.keys().isdisjoint(groups):
                yield from extend(end, kinds | {kind}, phrase | groups)
        if link := _LINK.match(symbols, position):
            yield from extend(link.end(), kinds, phrase)

    return tuple(islice(filter(None, extend(0, frozenset(), {})), _MAX_PHRASES))
