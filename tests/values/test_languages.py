"""Phrases in each language, and what other libraries write for any number, date or length of time."""

import json
from datetime import date, datetime, timedelta
from typing import get_args

import pytest
from babel.dates import format_date, format_time
from babel.numbers import format_decimal
from babel.units import format_unit
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

import meant
from meant.lang import languages
from meant.lang.vocabulary import VALUES, load_language
from meant.text.fields import SlotType

MONDAY = "2027-01-04T09:00:00+01:00"
FULL = ["en-US", "en-GB", "de", "es", "fr", "zh"]
seeded = settings(derandomize=True, deadline=None, max_examples=25)

# Language, type, and phrases by their value. A date or time of January 2027 is given from its day.
PHRASES = """
de number: 1.5 = anderthalb
de number: 28 = achtundzwanzig, acht und zwanzig | 1200000 = eine Million zweihunderttausend
de number: 3.5 = drei Komma fünf, dreieinhalb | -5 = minus fünf Grad, fünf Grad unter null | 1 = ein Zimmer
de number: 3.5 = drei Euro fünfzig | 500000 = eine halbe Million | 2 = zwo
de duration: 900 = eine Viertelstunde | 5400 = anderthalb Stunden, 1 Std. 30 Min. | 1800 = eine halbe Stunde
de time: 13:00 = ein Uhr
de time: 14:30 = halb drei, halb drei nachmittags, 14 Uhr 30, 14.30 Uhr, vierzehn Uhr dreißig
de time: 07:15 = viertel acht, Viertel nach sieben | 07:45 = dreiviertel acht, Viertel vor acht
de time: 07:25 = fünf vor halb acht | 22:00 = zehn Uhr abends, heute Abend um zehn | 00:00 = Mitternacht
de datetime: 05T07:00 = morgen früh um sieben, morgen um 7 Uhr morgens | 08T20:00 = Freitagabend um acht
de datetime: 06 = übermorgen, am Mittwoch, am 6.1., den sechsten Januar
de datetime: 06 = 06.01.2027, in zwei Tagen, am sechsten
de datetime: 01 = vor drei Tagen, letzten Freitag | 15 = Freitag nächster Woche, nächste Woche Freitag
de datetime: 04T09:30 = in einer halben Stunde | 31 = Ende des Monats | 05T12:00 = morgen Mittag
de date: 1985-03-03 = dritter März neunzehnhundertfünfundachtzig, 3.3.85 | 2027-03-29 = Ostermontag
es number: 1500000 = un millón y medio | 21 = veintiún euros | 2.5 = dos coma cinco, dos y medio | 100 = cien
es number: 50 = cincuenta por ciento | 2000000000 = dos mil millones | 6 = media docena
es duration: 5400 = una hora y media, hora y media | 900 = un cuarto de hora | 30 = treinta segundos
es time: 13:00 = la una, la una de la tarde
es time: 10:15 = las diez y cuarto, diez y quince | 10:05 = las diez y cinco
es time: 12:00 = mediodía
es time: 07:45 = las ocho menos cuarto, un cuarto para las ocho | 15:00 = a las 15 horas, 15h
es datetime: 05T09:00 = mañana a las nueve de la mañana, mañana por la mañana a las 9 | 06 = pasado mañana
es datetime: 08 = el viernes, el próximo viernes, el 8 de enero, el día 8, dentro de cuatro días, 8/1
es datetime: 01 = hace tres días, el viernes pasado | 15 = el viernes de la semana que viene
es datetime: 04T22:00 = esta noche a las diez | 31 = a fin de mes | 04T12:00 = en tres horas
es date: 1985-03-01 = primero de marzo de mil novecientos ochenta y cinco
fr number: 97 = quatre-vingt-dix-sept | 70 = septante | 2.5 = deux virgule cinq | 1500000 = un million et demi
fr number: 50 = cinquante pour cent | 200000 = deux cent mille | 7 = sept | 80 = quatre-vingts
fr duration: 1800 = une demi-heure
fr duration: 5400 = une heure et demie, 1h30, une heure trente | 2700 = trois quarts d'heure
fr time: 07:00 = sept heures
fr time: 15:30 = 15h30, quinze heures trente, trois heures et demie | 12:30 = midi et demi
fr time: 19:45 = huit heures moins le quart du soir | 17:00 = dix-sept heures | 00:15 = minuit et quart
fr datetime: 05T09:00 = demain matin à neuf heures, demain à 9h du matin | 06 = après-demain, dans deux jours
fr datetime: 08 = vendredi, vendredi prochain, le 8 janvier, le huit, 08/01/2027 | 01 = il y a trois jours
fr datetime: 15 = vendredi de la semaine prochaine
fr datetime: 04T20:00 = ce soir à huit heures | 04T12:00 = dans trois heures
fr date: 2027-09-07 = sept septembre
fr date: 1985-03-01 = le premier mars mille neuf cent quatre-vingt-cinq, 1er mars 1985
zh number: 23 = 二十三 | 105 = 一百零五 | 150 = 一百五 | 15000 = 一万五, 1.5万 | 3.5 = 三点五 | -5 = 零下五度
zh time: 12:00 = 中午12点
es time: 23:15 = once y cuarto de la noche
zh number: 2 = 两个人, 两杯 | 0.25 = 四分之一 | 10 = 十 | 35000 = 3万5千
zh duration: 5400 = 一个半小时, 一小时三十分钟 | 1800 = 半小时 | 900 = 一刻钟 | 259200 = 三天
zh time: 15:30 = 下午三点半, 15点30分 | 09:15 = 九点一刻 | 08:05 = 八点零五分 | 07:55 = 差五分八点, 八点差五分
zh datetime: 05T08:00 = 明天早上八点, 明早8点 | 06 = 后天, 周三, 1月6号, 一月六日, 两天后
zh datetime: 15 = 下周五, 下个星期五
zh datetime: 04T20:00 = 今晚八点 | 04T09:30 = 半小时后 | 31 = 月底, 这个月31号 | 04T12:30 = 中午十二点半
zh date: 1985-03-03 = 一九八五年三月三日, 1985年3月3日, 85年3月3号
zh date: 2027-02-05 = 下个月五号 | 2028-05-01 = 明年五月一号
da number: 2.5 = to komma fem | -5 = minus fem grader
it number: 3.5 = tre virgola cinque | 2000000 = due milioni | 50 = cinquanta per cento
nl number: 28 = acht en twintig | -5 = min vijf | 1.5 = anderhalf
pt number: 1500 = mil e quinhentos | 2.5 = dois vírgula cinco
"""


def phrases():
    for line in PHRASES.strip().splitlines():
        head, _, groups = line.partition(": ")
        for value, texts in (group.split(" = ") for group in groups.split(" | ")):
            yield from ((*head.split(), text, value) for text in texts.split(", "))


@pytest.mark.parametrize(("language", "kind", "text", "value"), list(phrases()))
def test_phrases(language, kind, text, value):
    expected = {
        "time": f"{value}:00",
        "datetime": f"2027-01-{value}{':00+01:00' * ('T' in value)}",
        "date": value,
    }.get(kind) or float(value)
    assert meant.read_value(text, kind, language=language, now=MONDAY) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *[("de", "vom 5. bis zum 8. Mai"), ("es", "del 5 al 8 de mayo"), ("fr", "du 5 au 8 mai")],
        *[("zh", "从5月5号到8号"), ("es", "entre el 5 y el 8 de mayo")],
    ],
)
def test_ranges(language, text):
    found = meant.read_value(text, "date", language=language, now=MONDAY)
    assert found == {"from": "2027-05-05", "to": "2027-05-08"}


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "it", "nl", "pt"])
@seeded
@given(st.integers(-1000, 1000) | st.integers(0, 10**9 - 1))
def test_any_number_in_words_reads_back(language, number):
    assert meant.read_value(num2words(number, lang=language), "number", language=language) == number


@seeded
@given(st.integers(0, 10**9))
def test_any_number_in_chinese_characters_reads_back(number):
    # Japanese writes numbers as Chinese does, but for the zero that keeps 105 apart from 150.
    text = num2words(number, lang="ja")
    if "0" not in str(number):
        assert meant.read_value(text, "number", language="zh") == number


@pytest.mark.parametrize("language", ["en", "de", "fr"])
@seeded
@given(st.integers(1, 159))
def test_any_ordinal_reads_back(language, number):
    assert (
        meant.read_value(num2words(number, lang=language, to="ordinal"), "ordinal", language=language)
        == number
    )


@pytest.mark.parametrize("language", [*FULL, "es-MX", "de-CH"])
@seeded
@given(st.decimals(-(10**9), 10**9, places=2))
def test_any_number_in_digits_reads_back(language, number):
    text = format_decimal(number, locale=language.replace("-", "_"))
    assert meant.read_value(text, "number", language=language) == float(number)


@pytest.mark.parametrize("language", FULL)
@seeded
@given(st.dates(date(1950, 1, 1), date(2045, 12, 31)), st.sampled_from(["short", "medium", "long", "full"]))
def test_any_date_reads_back(language, day, form):
    text = format_date(day, form, locale=language.replace("-", "_"))
    assert meant.read_value(text, "date", language=language, now=MONDAY) == day.isoformat()


@seeded
@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_any_date_in_english_words_reads_back(day):
    text = f"the {num2words(day.day, to='ordinal')} of {day:%B} {num2words(day.year, to='year')}"
    assert meant.read_value(text, "date") == day.isoformat()


@pytest.mark.parametrize("language", FULL)
@seeded
@given(st.datetimes(datetime(2027, 1, 1), datetime(2027, 1, 2)))
def test_any_time_reads_back(language, moment):
    text = format_time(moment, "h:mm:ss a" if language[:2] == "en" else "HH:mm:ss", locale=language[:2])
    between = ["00:00", "11:59"] if moment.hour < 12 else ["12:00", "24:00"]
    found = meant.read_value(
        text, "time", language=language, between=between if language[:2] != "en" else None
    )
    assert found == f"{moment:%H:%M:%S}"


@pytest.mark.parametrize("language", FULL)
@seeded
@given(st.dictionaries(st.sampled_from(["day", "hour", "minute", "second"]), st.integers(1, 59), min_size=1))
def test_any_duration_reads_back(language, counts):
    units = sorted(counts, key=["day", "hour", "minute", "second"].index)
    text = " ".join(format_unit(counts[unit], f"duration-{unit}", locale=language[:2]) for unit in units)
    seconds = timedelta(**{f"{unit}s": count for unit, count in counts.items()}).total_seconds()
    assert meant.read_value(text, "duration", language=language) == seconds


@pytest.mark.parametrize("code", languages(VALUES))
@settings(seeded, max_examples=40)
@given(st.data())
def test_no_text_makes_a_reader_raise(code, data):
    language = load_language(code)
    known = [" ".join(phrase) for phrase in (*language.words.phrases, *language.spelling.phrases)]
    piece = st.sampled_from([*known, *language.scales]) | st.from_regex(r"[0-9]{1,4}[-/.:]?", fullmatch=True)
    text = data.draw(st.lists(piece | st.text(max_size=3), max_size=5).map(" ".join))
    text = f"{text} " * data.draw(st.sampled_from([1, 1, 4, 2000 // (len(text) + 1)]))
    now = data.draw(st.sampled_from([None, MONDAY, "0001-01-02T00:00Z", "9999-12-31T23:00-05:00"]))
    for kind in filter(language.reads, get_args(SlotType)):
        json.dumps(meant.read_value(text, kind, language=code, now=now), allow_nan=False)
