import pytest

from meant.values.dates import read_now
from meant.values.typed import read_typed

MONDAY_NIGHT = read_now("2027-01-04T22:00:00+01:00[Europe/Oslo]")


def cases(table):
    return pytest.mark.parametrize(("text", "expected"), table.items(), ids=list(table))


@cases(
    {
        **{"seventy five percent": 75, "75%": 75, "Seventy-Five": 75, "zero": 0, "a hundred and five": 105},
        **{"minus five degrees": -5, "-5": -5, "three point five": 3.5, "point five": 0.5, "1,500": 1500},
        **{"two and a half": 2.5, "half": 0.5, "three quarters": 0.75, "2.5 million": 2_500_000},
        **{"a dozen": 12, "half a dozen": 6, "minus one and a half": -1.5, "5 thousand": 5000},
        **dict.fromkeys(["nineteen eighty four", "five apples", "1,5", "9:30", "third", "lots", "1/2", "$5"]),
        **dict.fromkeys(["billion billion", "9" * 400, "five to six"]),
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
        **dict.fromkeys(
            ["ten", "a month", "a few minutes", "ten minutes or so", "5 minutes 2 hours", "-5 s"]
        ),
        **dict.fromkeys(["five to ten minutes", "two hours thirty"]),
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
        **dict.fromkeys(
            ["tomorrow after lunch", "every Monday", "February 30", "25 o'clock", "13 am", "1/2"]
        ),
        **dict.fromkeys(["Monday the 5th of January 2027", "in 999999999999 days", "today tomorrow", "the"]),
        **dict.fromkeys(
            ["Friday the 5th of March 2028", "before nine", "Monday and Tuesday", "Sunday the 5th"]
        ),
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


@pytest.mark.parametrize(
    "now",
    [
        "2027-01-04T22:00",
        "soon",
        5,
        "2027-01-04T22:00Z[Mars]",
        "2027-01-04T22:00Z[../x]",
        "2027-01-04T22:00Z[UTC",
    ],
)
def test_a_time_needs_an_offset_and_a_real_zone(now):
    with pytest.raises(ValueError, match="such as 2027"):
        read_now(now)
