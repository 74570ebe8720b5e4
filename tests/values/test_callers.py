"""What callers say: bounds, choices, parties, names, addresses, corrections and keys."""

import json

import pytest
from samples import SHARED

import meant
from meant.lang.vocabulary import load_language
from meant.values.codes import may_go_on, read_piece
from meant.values.dates import read_now
from meant.values.mentions import MentionFinder, overlapping
from meant.values.settings import SlotSettings
from meant.values.tokens import tokenise
from meant.values.typed import SPELT_TYPES, read_text, why_unread
from meant.values.value import Context

WEDNESDAY = "2027-01-06T10:00:00+00:00"
FAULTS = SHARED.parent / "faults" / "values.jsonl"
# A slot is a type, or one of these.
SLOTS = {
    "hour": ("time", {"between": ["09:00", "20:00"]}),
    "window": ("time", {"between": ["09:00", "20:00"], "range": True}),
    "born": ("date", {"when": "past"}),
    "ticket": ("code", {"pattern": "[A-Z]{2}[0-9]{5}"}),
    "postcode": ("code", {"pattern": "[A-Z]{1,2}[0-9][A-Z0-9]?[0-9][A-Z]{2}"}),
}
# Language and slot, then phrases by what they give: a value, `from..to`, or `-` for none, with `?` and the
# code of any doubt. Times have no seconds, and dates of January 2027 are given from their day.
READINGS = """
en hour: 16:00.. = after four; not until four; four or later; any time after 4 pm; no earlier than four
en hour: ..11:30 = by half past eleven; before 11:30; eleven thirty at the very latest; up until 11.30
en hour: 13:00..15:00 = one to three; after one and before three; between 1 and 3 | 11:50 = ten to twelve
en hour: 14:00?ambiguous = two or three; either two or half past four | 14:00 = two or so
en window: 11:50?ambiguous = ten to twelve | 11:45 = quarter to twelve
en date: ..11 = by Monday; before Tuesday; Monday at the latest | 12.. = after Monday; from Tuesday onwards
en date: 09?ambiguous = Saturday or Sunday | 2027-03-02?ambiguous = the 2nd or 3rd of March
en date: - = each Monday; every other Tuesday; the 31st of June; February 30th | 2027-06-30 = the 30th of June
en date: 14?ambiguous = next Thursday | 08 = next Friday | 11?ambiguous = the following Monday
en datetime: 09T17:00.. = Saturday after 5 pm | 13T08:15 = Wednesday 13 8:15 am
en datetime: 07T04:45 = oh four forty five
en number: ..6 = no more than six; six at the most; a maximum of 6 | 10.. = ten or more; upwards of ten
en number: 2..3 = two to three rooms; 2-3 | 2000..3000 = two to three thousand | 8?ambiguous = eight or nine
en number: - = thirty something; a bunch; a lot of us; nine to two | 40000 = forty k | 221?ambiguous = 221b
en number: 2 = my partner and I; me and a mate | 3 = me and my parents | 1 = only me; on my own
en number: 5 = myself plus four guests | - = me and my friends; my son and my daughter; me and my 6 year old
en number: 35 = DTMF: 35#; 3 5 #; thirty five hash | 3.5 = three and a 1/2
en duration: 1200..1800 = twenty to thirty minutes | ..7200 = under two hours | 12600 = 3 and a 1/2 hours
en duration: 600 = a good ten minutes | - = it's; every five minutes
en-GB born: 1974-11-02 = oh two eleven seventy four; 02111974#; oh two one one one nine seven four
en-GB born: 1974-11-02 = nineteen seventy four November the second
en-GB born: 2003-07-30 = July thirty two thousand three
en-GB born: 2026-12-19?incomplete = nineteen | 2026-12-19 = the nineteenth
en date: - = Monday between two and four | 11..13 = the 11th to the 13th
en time: 12:00?ambiguous = two hours | 12:00 = in two hours
de hour: 15:00.. = ab drei; nicht vor 15 Uhr; frühestens um drei | ..12:00 = spätestens um zwölf Uhr mittags
de date: ..11 = bis Montag; vor Dienstag | 09?ambiguous = Samstag oder Sonntag
de date: - = jeden Montag; der 31. Juni
de number: ..6 = höchstens sechs | 5 = zu fünft | 2 = mein Mann und ich | 64 = vierundsechzich
de number: - = ein Haufen
de born: 1974-11-02 = 02111974; null zwei elf vierundsiebzig
es hour: 15:00.. = a partir de las tres; de las tres en adelante | ..14:00 = antes de las dos
es time: 07:50 = las ocho de la mañana menos diez | 22:30 = las diez de la noche y media
es number: 3..5 = entre tres y cinco | 3 = yo y dos amigas | 30 = una treintena | 1.5 = un litro y medio
es date: ..11 = el lunes como muy tarde | 09?ambiguous = sábado o domingo | - = todos los lunes
fr hour: 15:00.. = à partir de 15h; après trois heures | ..12:00 = midi au plus tard
fr number: 6.. = au moins six | 2 = mon mari et moi | 50 = une cinquantaine | 2.5 = deux litres et demi
fr date: ..11 = d'ici lundi; jusqu'à lundi | 09?ambiguous = samedi ou dimanche | - = chaque lundi; le 31 juin
fr datetime: 14T09:00 = jeudi 14 à 9 heures du matin | 11T12:00 = lundi 11 à midi
en number: 2 = both of us; two of us | - = a sea of people | 1 = a cup of tea
zh hour: 15:00.. = 三点之后 | ..11:00 = 十一点前; 最迟十一点 | 14:00?ambiguous = 两点或者三点
zh number: ..6 = 不超过六个人; 六个以内 | 2..4 = 两到四个 | 2 = 我跟我妈妈 | - = 二十多
en name: Nguyen = Nguyen, N-G-U-Y-E-N; Win, spelled N G U Y E N; N for November G U Y E N; my name's Nguyen
en name: Stephen Clarke = Steven Clark, that's S T E P H E N C L A R K E; Stephen Clark C L A R K E
en name: Featherstone = Featherstone F E A T; f e a th e r s t o n e | Victor Kay = I'm Victor Kay
en name: Abbott = A double B O double T | Geoff?ambiguous = Jeoff with a G
en name: Allan?ambiguous = Alan with two Ls
en name: Ann Moss = Ann M O S S | Dot O'Neill-Day = Dot O'Neill-Day
en name: - = what was that; no; 42; Jo with two *; hang on a second
en name: O'Dea = O apostrophe D E A | Jo-Ann = Joanne, J O hyphen A N N | Mcleod = capital M c capital L e o d
en name: AL RAY COX = AL RAY COX | Ann Lee = a n n space l e e
de name: Schmitt = Schmidt, also S C H M I T T | Jörg Weiß = ich heiße Jörg Weiß | - = wie bitte
de name: Köhn = K O Umlaut H N; K wie Kaufmann Ö H N
es name: Vázquez = Vázquez | Baca = Vaca, se escribe B A C A | Luis de la Torre = soy Luis de la Torre
fr name: Renaud = Renault, ça s'écrit R E N A U D | Léa = L E accent aigu A | - = je ne sais pas
zh name: 李四 = 我叫李四; 李四 | - = 你说什么
en email: k.oneil_9@post.example.org = k dot oneil underscore nine at post dot example dot org
en email: bo55@aol.com = it's b o double five at a o l dot com; BO55@AOL.com; bo 55 at aol.com
en email: tojo@aol.com?ambiguous = to jo at aol dot com | - = jo at aol; jo aol dot com; at aol dot com
de email: eva-k@web.de = eva minus k at web Punkt de
es email: luz_3@correo.es = luz guion bajo tres arroba correo punto es
fr email: luc-b@free.fr = luc tiret b arobase free point fr
zh email: li88@163.com = li 八八 艾特 一六三 点 com
en ticket: KT48213 = k t four eight two nine I mean one three; k t 4 8 3 no sorry 8 2 1 3; that's KT48213#
en ticket: KT48213 = k d sorry t 48213; k 4 kilo t 48213 | KT48213?unsure_slot = k t four ate to one three
en ticket: - = k t 4821; k t 482133
de ticket: KT48213 = k t vier acht drei nein zwei eins drei
fr ticket: KT48213 = k t quatre huit trois pardon deux un trois
es ticket: KT48213 = ka te cuatro ocho tres perdón dos uno tres
zh ticket: KT48213 = KT四八三不对二一三
en postcode: N15AB = it's n one five a b; that's N1 5AB
en-GB phone: 07400123456 = DTMF: 07400123456#; oh seven four double oh one two four sorry three four five six
en-GB phone: 0740012345?incomplete = 07400 12345 | 0161496000?incomplete = 0161 496 000
de-DE phone: 0151234567?incomplete = 0151 234567 | 015123456789 = 0151 23456789
"""
# The words in braces are the mention that is found around those in brackets, or else with no help.
MENTIONS = """
en hour: could we make it {no later than [six]} please | any chance of {[two] or three}
en hour: {[ten] to four} is fine
en hour: ring me {between two and three} | it's {after nine} I think | move it to [six]
en date: I go {every [Monday]} | on {[the 31st] of June} | it must be here {by Monday} | move it from [Monday]
en number: room for {me and [two] colleagues} tonight | it's for {my sister and me} | {up to [six]} of them
en number: [four] at least two hours | tell me more
en number: a tea for me with [two] sugars
en date: can I pop by [tomorrow] | can I come by on [Monday]
en date: any time after three | five or six | some time {after the third}
en number: there is {no one} here
en ticket: [kt4821] to London | it's {[k t four eight three] sorry two one three} thanks
en postcode: it's {n one five a b} I think | I'm at {s w 1 a 1 a a} now
en name: put it under {[Win], spelled N G U Y E N} for two | my name is {Ola Berg} and I rang before
en name: [Tom] with a friend | a table for two
en email: write to {k dot [oneil at post] dot org} please | use {bo55@aol.com}. Thanks | see you at five
de date: wir kommen {[Samstag] oder Sonntag} vorbei
fr hour: plutôt {après [15 heures]} merci
"""


def slot(head):
    language, name = head.split()
    kind, settings = SLOTS.get(name, (name, {}))
    return kind, Context(load_language(language), SlotSettings(**settings), read_now(WEDNESDAY))


def rows(table):
    lines = (line.split(": ", 1) for line in table.strip().splitlines())
    return [(head, row) for head, rest in lines for row in rest.split(" | ")]


def short(value):
    if isinstance(value, dict):
        return "..".join("" if end is None else short(end) for end in value.values())
    text = str(value).removesuffix("+00:00").removeprefix("2027-01-")
    return text[:-3] if text.count(":") == 2 else text


@pytest.mark.parametrize(
    ("head", "expected", "text"),
    [
        (head, *row.split(" = ")[:1], text)
        for head, row in rows(READINGS)
        for text in row.split(" = ")[1].split("; ")
    ],
)
def test_readings(head, expected, text):
    kind, context = slot(head)
    found = read_text(kind, text, context)
    assert (
        short(found.value) + (f"?{found.doubt.code}" if found.doubt else "") if found else "-"
    ) == expected


@pytest.mark.parametrize(("head", "marked"), rows(MENTIONS))
def test_mentions_are_whole(head, marked):
    kind, context = slot(head)
    tagged, whole = (marked.translate(str.maketrans("", "", marks)) for marks in ("{}", "[]"))
    text = tagged.replace("[", "").replace("]", "")
    tokens = tokenise(text, context.language, spelt=kind in SPELT_TYPES)
    if "[" in tagged:
        span = overlapping(tokens, tagged.index("["), tagged.index("]") - 1)
        found = list(MentionFinder().around(kind, tokens, span, context))[:1]
    else:
        found = MentionFinder().find(kind, tokens, context)
    expected = [whole[whole.index("{") + 1 : whole.index("}")]] if "{" in whole else []
    assert [text[mention.start : mention.end] for mention in found] == expected


def test_from_before_a_span_is_no_bound():
    kind, context = slot("en hour")
    tokens = tokenise("from ten", context.language)
    found = [MentionFinder().read(kind, tokens, span, context).value for span in (range(1, 2), range(2))]
    assert list(map(short, found)) == ["10:00", "10:00.."]


def test_a_choice_keeps_its_other_values():
    kind, context = slot("en datetime")
    found = read_text(kind, "Saturday at 6 or 7 pm", context)
    assert list(map(short, (found.value, *found.alternatives))) == ["09T18:00", "09T19:00"]


@pytest.mark.parametrize(
    ("text", "measure"),
    {
        "two minutes": "time",
        "$2": "money",
        "two adults": "person",
        "2%": "percent",
        "two pizzas": None,
    }.items(),
)
def test_a_unit_has_its_measure(text, measure):
    kind, context = slot("en number")
    assert read_text(kind, text, context).measure == measure


def test_dictation():
    _, ticket = slot("en ticket")
    assert read_piece("code", "it's k for kilo t double four", ticket) == ["KT44"]
    assert read_piece("code", "let me look", ticket) == read_piece("code", "oh hang on", ticket) == []
    assert [may_go_on("code", code, ticket) for code in ("KT44", "KT44123", "4")] == [True, False, False]
    assert [why_unread("code", text, ticket).code for text in ("k t 44", "44")] == ["incomplete", "no_value"]
    _, phone = slot("en-GB phone")
    assert read_piece("phone", "oh seven four", phone) == ["074"]
    assert [may_go_on("phone", number, phone) for number in ("07400", "07400123", "07400123456")] == [
        True,
        True,
        False,
    ]


@pytest.mark.skipif(not FAULTS.exists(), reason="needs the shared files")
def test_phrases_from_other_tools_bug_reports():
    for row in map(json.loads, FAULTS.read_text(encoding="utf-8").splitlines()):
        keys = {"language": row["language"], "now": WEDNESDAY, **row.get("settings", {})}
        assert meant.read_value(row["text"], row["type"], **keys) == row["right"], row["text"]
