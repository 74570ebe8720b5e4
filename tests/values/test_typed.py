import pytest

import meant
from meant.lang.vocabulary import load_language
from meant.values.dates import read_now
from meant.values.settings import SlotSettings
from meant.values.typed import read_text, read_typed
from meant.values.value import Context

MONDAY_NIGHT = read_now("2027-01-04T22:00:00+01:00[Europe/Oslo]")


def cases(table):
    return pytest.mark.parametrize(("text", "expected"), table.items(), ids=list(table))


@cases(
    {
        **{"seventy five percent": 75, "75%": 75, "Seventy-Five": 75, "zero": 0, "a hundred and five": 105},
        **{"minus five degrees": -5, "-5": -5, "three point five": 3.5, "point five": 0.5, "1,500": 1500},
        **{"two and a half": 2.5, "half": 0.5, "three quarters": 0.75, "2.5 million": 2_500_000},
        **{"a dozen": 12, "half a dozen": 6, "minus one and a half": -1.5, "5 thousand": 5000},
        **dict.fromkeys(["nineteen eighty four", "1,5", "9:30", "third", "lots", "2²"]),
        **{"a million and a half": 1_500_000, "+4": 4, "–5 degrees": -5, "19 point 5": 19.5, "1/2": 0.5},
        **{"one point five million": 1_500_000, "half a million": 500_000, "two and a half thousand": 2500},
        **{"three million two hundred thousand and one": 3_200_001, "5k": 5000, "two grand": 2000, "2½": 2.5},
        **{
            "five dollars and twenty cents": 5.2,
            "ten below zero": -10,
            "two thirds": 2 / 3,
            "25 000": 25_000,
        },
        **{"nineteen hundred": 1900, "zero point oh five": 0.05, "a couple": 2, "about twenty": 20},
        **dict.fromkeys(["billion billion", "9" * 400, "999999999999999 billion", "2 100"]),
        **dict.fromkeys(["twenty odd", "five and a bit", "two adults one child", "3 pm"]),
    }
)
def test_numbers(text, expected):
    assert read_typed("number", text, "en", None) == expected


@cases(
    {
        "the twenty first": 21,
        "21st": 21,
        "second": 2,
        "the third one": 3,
        "4": 4,
        "last": None,
        "1st 2nd": None,
    }
)
def test_ordinals(text, expected):
    assert read_typed("ordinal", text, "en", None) == expected


@pytest.mark.parametrize(
    ("language", "number", "third"),
    [
        ("da", "femoghalvfjerds", "tredje"),
        ("de", "fünfundsiebzig Prozent", "dritte"),
        ("es", "setenta y cinco", "el tercero"),
        ("fr", "soixante-quinze", "le troisième"),
        ("it", "settantacinque", "terzo"),
        ("nl", "vijfenzeventig", "derde"),
        ("pt", "setenta e cinco", "terceiro"),
    ],
)
def test_other_languages(language, number, third):
    assert [read_typed("number", text, language, None) for text in (number, "1,5", "1.500")] == [
        75,
        1.5,
        1500,
    ]
    assert read_typed("ordinal", third, language, None) == 3


@cases(
    {
        **{"ten minutes": 600, "for 90 seconds": 90, "half an hour": 1800, "an hour and a half": 5400},
        **{"one and a half hours": 5400, "a quarter of an hour": 900, "1h30m": 5400, "2.5 days": 216_000},
        **{
            "two hours and twenty five minutes": 8700,
            "one second": 1,
            "twenty second": 20,
            "a half hour": 1800,
        },
        **{"a couple of minutes": 120, "forty-five minute": 2700, "three quarters of an hour": 2700},
        **dict.fromkeys(["ten", "a month", "a few minutes", "5 minutes 2 hours", "-5 s"]),
        **{"two hours thirty": 9000, "ten minutes or so": 600, "forty five seconds": 45, "1:30:00": 5400},
        **{"two nights": 172_800, "½ hour": 1800, "a 15-minute": 900, "an hour and three quarters": 6300},
        **dict.fromkeys(["1:30", "every hour"]),
    }
)
def test_durations(text, expected):
    assert read_typed("duration", text, "en", None) == expected


def at(day, clock):
    return f"2027-01-{day:02}T{clock}:00+01:00"


def span(start, end):
    return {"from": start, "to": end}


@cases(
    {
        **{"nine": at(5, "09:00"), "at eleven": at(4, "23:00"), "nine thirty pm": at(5, "21:30")},
        **{"9:30 P.M.": at(5, "21:30"), "half past six": at(5, "06:30"), "quarter to one": at(5, "00:45")},
        **{"ten to seven": at(5, "06:50"), "seven oh five": at(5, "07:05"), "18:00": at(5, "18:00")},
        **{
            "noon": at(5, "12:00"),
            "midnight": at(5, "00:00"),
            "12 am": at(5, "00:00"),
            "730": at(5, "07:30"),
        },
        **{"six o'clock in the evening": at(5, "18:00"), "tonight at eleven": at(4, "23:00")},
        **{
            "tonight at one": at(5, "01:00"),
            "tomorrow at 7": at(5, "07:00"),
            "5 pm on Friday": at(8, "17:00"),
        },
        **{"Monday at nine am": at(11, "09:00"), "tomorrow morning at six forty five": at(5, "06:45")},
        **{"eight twenty one": at(5, "08:21"), "the fifth at noon": at(5, "12:00"), "now": at(4, "22:00")},
        **{
            "in half an hour": at(4, "22:30"),
            "twenty minutes": at(4, "22:20"),
            "an hour ago": at(4, "21:00"),
        },
        **{"today": "2027-01-04", "the day after tomorrow": "2027-01-06", "yesterday": "2027-01-03"},
        **{"Friday": "2027-01-08", "next Monday": "2027-01-11", "last Friday": "2027-01-01"},
        **{"Friday next week": "2027-01-15", "in three days": "2027-01-07", "in two months": "2027-03-04"},
        **{"March third": "2027-03-03", "the 2nd of January": "2028-01-02", "the thirty first": "2027-01-31"},
        **{"February 29": "2028-02-29", "May 5, 2030": "2030-05-05", "2027-06-01": "2027-06-01"},
        **{
            "june first twenty twenty eight": "2028-06-01",
            "Friday the 8th": "2027-01-08",
            "twenty second": "2027-01-22",
        },
        **{"tonight at 5": at(4, "17:00"), "tomorrow at twelve in the evening": at(6, "00:00")},
        **{"ten uh thirty pm": at(4, "22:30"), "20 mins after 10 PM": at(4, "22:20"), "7p": at(5, "19:00")},
        **{"an hour before midnight": at(4, "23:00"), "12 noon tomorrow": at(5, "12:00")},
        **{"oh eight hundred hours": at(5, "08:00"), "twenty to twelve in the morning": at(5, "11:40")},
        **{"25th this month": "2027-01-25", "Wednesday in a week": "2027-01-13", "friday week": "2027-01-15"},
        **{
            "a week on Friday": "2027-01-15",
            "3 weeks from tomorrow": "2027-01-26",
            "3 days ago": "2027-01-01",
        },
        **{"the end of next month": "2027-02-28", "the first Monday in March": "2027-03-01"},
        **{"the last day of February": "2027-02-28", "good friday": "2027-03-26", "25/12/1960": "1960-12-25"},
        **{"thanksgiving 2028": "2028-11-23", "two days before christmas": "2027-12-23"},
        **{"fifth of may sixty two": "1962-05-05", "may first nineteen oh five": "1905-05-01"},
        **{"june second two thousand and five": "2005-06-02", "Friday, January the 15th": "2027-01-15"},
        **dict.fromkeys(["in 2027", "2027", "in twenty twenty seven"], span("2027-01-01", "2027-12-31")),
        **dict.fromkeys(
            ["5th to 8th of May", "May 5-8", "may 5 until may 8"], span("2027-05-05", "2027-05-08")
        ),
        "the last 3 days": span("2027-01-01", "2027-01-04"),
        "the week of May 5": span("2027-05-03", "2027-05-09"),
        **{"3 Sept 28": "2028-09-03", "the first of the month": "2027-02-01", "ten of five": None},
        **{"next Friday the 9th": None},
        "the week after next": span("2027-01-18", "2027-01-24"),
        "last night": span(at(3, "18:00"), at(4, "00:00")),
        "10 pm - 2 am tomorrow": span(at(5, "22:00"), at(6, "02:00")),
        "July 1st at 9 am": "2027-07-01T09:00:00+02:00",
        "tomorrow morning": span(at(5, "06:00"), at(5, "12:00")),
        "next week": span("2027-01-11", "2027-01-17"),
        "this weekend": span("2027-01-09", "2027-01-10"),
        "in February": span("2027-02-01", "2027-02-28"),
        "from nine to five": span(at(5, "09:00"), at(5, "17:00")),
        "from 2 to 4 pm tomorrow": span(at(5, "14:00"), at(5, "16:00")),
        "tomorrow between 9 and 11": span(at(5, "09:00"), at(5, "11:00")),
        "Friday from 9 to 5 pm": span(at(8, "09:00"), at(8, "17:00")),
        "from Friday to Monday": span("2027-01-08", "2027-01-11"),
        **dict.fromkeys(["every Monday", "February 30", "25 o'clock", "13 am"]),
        **dict.fromkeys(["Monday the 5th of January 2027", "in 999999999999 days", "today tomorrow", "the"]),
        **dict.fromkeys(["Friday the 5th of March 2028", "Monday and Tuesday"]),
    }
)
def test_dates_and_times(text, expected):
    assert read_typed("datetime", text, "en", MONDAY_NIGHT) == expected


@cases(
    {
        **{
            "5 May 2030": "2030-05-05",
            "nine thirty pm": "21:30:00",
            "2030-05-05 at 3 pm": "2030-05-05T15:00:00",
        },
        **dict.fromkeys(
            ["tomorrow", "nine", "in an hour", "5 May", "Friday at 9 pm", "next week", "tonight"]
        ),
    }
)
def test_without_the_callers_time(text, expected):
    assert read_typed("datetime", text, "en", None) == expected


def test_summer_time():
    eve = read_now("2027-03-27T22:00:00+01:00[Europe/Oslo]")
    assert read_typed("datetime", "in twelve hours", "en", eve) == "2027-03-28T11:00:00+02:00"
    assert read_typed("datetime", "tomorrow at 9", "en", eve) == "2027-03-28T09:00:00+02:00"
    assert read_typed("datetime", "2:30 am", "en", eve) == "2027-03-28T03:30:00+02:00"


def read(text, kind, language="en", now=MONDAY_NIGHT, **settings):
    return read_text(kind, text, Context(load_language(language), SlotSettings(**settings), now))


def test_the_night_that_the_clocks_change():
    repeated = read_now("2027-10-31T02:10:00+01:00[Europe/Oslo]")
    assert read("2:30 am", "datetime", now=repeated).value == "2027-10-31T02:30:00+01:00"
    skipped = read(
        "tomorrow from 2 am to 3 am", "datetime", now=read_now("2027-03-27T12:00+01:00[Europe/Oslo]")
    )
    assert skipped.value == span("2027-03-28T03:00:00+02:00", "2027-03-28T03:00:00+02:00")
    assert skipped.doubt


@pytest.mark.parametrize(
    ("text", "language", "value", "unit"),
    [
        *[("three rooms", "en", 3, "rooms"), ("6 kids", "en", 6, "kids"), ("$5", "en", 5, "$")],
        *[
            ("22°C", "en", 22, "°C"),
            ("22 degrees celsius", "en", 22, "degrees celsius"),
            ("7", "en", 7, None),
        ],
        *[
            ("-$1,200.50", "en", -1200.5, "$"),
            ("two nights", "en", 2, "nights"),
            ("21 Grad", "de", 21, "Grad"),
        ],
        *[("acht und zwanzig tabletten", "de", 28, "tabletten"), ("百分之五十", "zh", 50, "百分之")],
        *[(f"25{space}000 €", "fr", 25_000, "€") for space in " \u00a0\u202f"],
    ],
)
def test_a_number_keeps_its_unit(text, language, value, unit):
    assert read(text, "number", language)[:4] == (value, (), unit, None)


@pytest.mark.parametrize(
    ("text", "kind", "keys", "values"),
    [
        ("tomorrow at three", "datetime", {}, [at(5, "15:00"), at(5, "03:00")]),
        ("three", "datetime", {}, [at(5, "03:00"), at(5, "15:00")]),
        ("three thirty", "time", {}, ["15:30:00", "03:30:00"]),
        ("nine pm", "time", {"between": ["08:00", "18:30"]}, ["21:00:00"]),
        ("half ten am", "time", {"language": "en-US"}, ["10:30:00", "09:30:00"]),
        ("1/2", "date", {}, ["2028-01-02", "2027-02-01"]),
        ("the 2nd of January", "date", {}, ["2028-01-02", "2027-01-02"]),
        ("the third of March", "date", {"when": "past"}, ["2026-03-03", "2025-03-03"]),
        ("Friday, October the 16th", "date", {}, ["2026-10-16", "2027-10-16"]),
        ("Sunday the 5th", "date", {}, ["2027-09-05", "2027-01-05"]),
        ("2019", "datetime", {}, [span("2019-01-01", "2019-12-31"), at(5, "20:19")]),
    ],
)
def test_a_guess_has_a_doubt_and_its_alternatives(text, kind, keys, values):
    found = read(text, kind, **keys)
    assert [found.value, *found.alternatives] == values
    assert found.doubt


@pytest.mark.parametrize(
    ("text", "kind", "keys", "value"),
    [
        ("nine", "datetime", {}, at(5, "09:00")),
        ("today at eleven", "datetime", {}, at(4, "23:00")),
        ("tomorrow at three", "datetime", {"between": ["08:00", "18:30"]}, at(5, "15:00")),
        ("three", "time", {"between": ["22:00", "06:00"]}, "03:00:00"),
        ("half ten", "time", {"language": "en-GB", "between": ["08:00", "18:30"]}, "10:30:00"),
        ("eight tonight", "time", {}, "20:00:00"),
        ("afternoon", "time", {}, span("12:00:00", "18:00:00")),
        ("2 to 4 pm", "time", {}, span("14:00:00", "16:00:00")),
        ("1/2", "date", {"language": "en-GB"}, "2027-02-01"),
        ("Monday 1/2", "date", {}, "2027-02-01"),
        ("1/2/2028", "date", {"language": "en-US"}, "2028-01-02"),
        ("25/12/1960", "date", {"language": "en-US"}, "1960-12-25"),
        ("the 2nd of January", "date", {"when": "future"}, "2028-01-02"),
        ("5 May 30", "date", {"when": "past"}, "1930-05-05"),
        ("Friday", "date", {"when": "past"}, "2027-01-01"),
        ("nine pm", "datetime", {"when": "past"}, at(4, "21:00")),
        ("tonight", "date", {}, "2027-01-04"),
        ("fifteen", "date", {}, "2027-01-15"),
        ("mother's day", "date", {"language": "en-GB"}, "2027-03-07"),
    ],
)
def test_settings_and_regions_leave_no_doubt(text, kind, keys, value):
    found = read(text, kind, **keys)
    assert (found.value, found.doubt) == (value, None)


@pytest.mark.parametrize(
    ("text", "kind"), [("tomorrow at three", "date"), ("Friday", "time"), ("3 pm", "date")]
)
def test_a_type_drops_nothing_that_was_said(text, kind):
    assert read(text, kind) is None


@cases(
    {
        **dict.fromkeys(
            ["AB 4471", "ab-4471", "A B four four seven one", "a b double four seven one"], "AB4471"
        ),
        **dict.fromkeys(["alpha bravo forty four seventy one", "A for Alpha B for Bravo 44 71"], "AB4471"),
        **{"a as in apple bee as in boy 4471": "AB4471", "double oh seven": "007", "d for bravo 1": "B1"},
        **{"x ray triple 2 uh double u": "X222W", "SAVE20": "SAVE20", "one hundred and five": "105"},
        **dict.fromkeys(["it was not 4471", "the", "?"]),
    }
)
def test_codes(text, expected):
    assert meant.read_value(text, "code") == expected


@pytest.mark.parametrize(
    ("text", "pattern", "value"),
    [
        ("oh b one oh", "[A-Z]{2}[0-9]{2}", "OB10"),
        ("see you 12", "[A-Z]{2}[0-9]{2}", "CU12"),
        ("a b 12", r"[a-z]{2}-\d+", "ab-12"),
        ("a b 123", "[A-Z]{2}[0-9]{2}", None),
        ("a " * 60 + "1", "(A+)+(A|AA)+B", None),
    ],
)
def test_a_pattern_settles_a_code(text, pattern, value):
    assert meant.read_value(text, "code", pattern=pattern) == value


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("oh double seven double oh nine hundred four six one", "en", "07700900461"),
        ("plus four seven twenty two twelve thirty four fifty six", "en", "+4722123456"),
        ("one eight hundred five five five oh one four two", "en", "18005550142"),
        *[("(555) 014-2298", "en", "5550142298"), ("+44 (0)20 7946 0958", "en", "+442079460958")],
        ("zéro six douze trente-quatre soixante-dix quatre-vingt-onze", "fr", "0612347091"),
        ("null drei null zwo drei einundzwanzig", "de", "0302321"),
        ("seiscientos doce treinta y cuatro cincuenta y seis", "es", "6123456"),
        *[("幺三八零零一三八零零零", "zh", "13800138000"), ("070 123 45 67", "sv", "0701234567")],
        *[("call me", "en", None), ("1" * 16, "en", None), ("555 ab 12345", "en", None)],
    ],
)
def test_phone_numbers(text, language, value):
    assert meant.read_value(text, "phone", language=language) == value


def test_a_region_knows_the_length_of_its_phone_numbers():
    assert [bool(read(text, "phone", "en-US").doubt) for text in ("555 014 2298", "555 014 229")] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("clock", {}, "unknown type 'clock'"),
        ("date", {"language": "sv"}, "not read in the language 'sv', but in de, en, es, fr, zh"),
        ("date", {"language": "English"}, "not a language code"),
        ("date", {"now": "soon"}, "now: 'soon'"),
        ("date", {"between": ["08:00", "09:00"]}, "`between` is for a slot of type time or datetime"),
        ("time", {"between": ["8am", "9am"]}, "not a time of day"),
        ("code", {"pattern": "("}, "not a regular expression"),
        ("code", {"patern": "a"}, "unknown key"),
    ],
)
def test_read_value_names_a_bad_argument(kind, keys, cause):
    with pytest.raises(meant.MeantError, match=cause):
        meant.read_value("one", kind, **keys)


@pytest.mark.parametrize(
    "now",
    [
        "2027-01-04T22:00",
        "soon",
        5,
        "2027-01-04T22:00Z[Mars]",
        "2027-01-04T22:00Z[../x]",
        "2027-01-04T22:00Z[UTC",
        f"2027-01-04T22:00Z[{'a/' * 500}]",
    ],
)
def test_a_time_needs_an_offset_and_a_real_zone(now):
    with pytest.raises(ValueError, match="such as 2027"):
        read_now(now)
