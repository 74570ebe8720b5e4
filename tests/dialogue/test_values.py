"""Repeats, dictation, edits and the keypad."""

import pytest
from scripted import FILE, Heard, Phone, Scripted

import meant


def test_each_try_is_asked_for_differently(tracking):
    says = [tracking.turn.say, tracking.say("mumble").say, tracking.say("mumble").say]
    assert all("Which code?" in say for say in says)
    assert ["slowly" in say for say in says] == [False, True, False]
    assert "spell" in says[2]


def test_the_files_own_retry_is_used_and_then_the_keypad(line):
    call = Phone(line, intent="book", values={"day": "2027-01-08", "time": "19:00:00"})
    assert call.say("mumble").say == "How many guests?"
    assert "keypad" in call.say("mumble").say
    assert call.send(keys="12#").values["people"] == 12


def test_a_refused_value_is_not_offered_again(tracking):
    tracking.say("AB12345", code="AB12345")
    assert tracking.say("no").slot == "code"
    assert tracking.say("AB12345", code=Heard("AB12345", alternatives=("AD12345",))).values == {
        "code": "AD12345"
    }
    tracking.say("no")
    assert [tracking.say("AB12345", code="AB12345").do for _ in range(2)] == ["ask", "handover"]


def test_a_value_that_two_tries_have_outweighs_one_that_is_ahead_in_one(tracking):
    tracking.say("AB12345", code=Heard("AB12345", alternatives=("AP12345", "AD12345")))
    assert tracking.say("no").slot == "code"
    turn = tracking.say("AB12345", code=Heard("AB12345", alternatives=("AV12345", "AP12345")))
    assert turn.values == {"code": "AP12345"}


def test_the_other_of_two_values_is_offered_when_the_first_is_refused(call):
    either = Heard("Friday", "ambiguous", alternatives=("2027-01-09",))
    assert call.say("Friday or Saturday", intent="hours", day=either).values == {"day": "2027-01-08"}
    assert call.say("no").values == {"day": "2027-01-09"}


def test_a_code_comes_in_pieces(tracking):
    assert tracking.say("a for apple b for bravo").say == "A B. Go on."
    assert tracking.say("double one").say == "A B 1 1. Go on."
    assert tracking.say("three four five").values == {"code": "AB11345"}


def test_a_caller_may_start_a_code_again(tracking):
    tracking.say("a b one")
    assert tracking.say("a b one two").say == "A B 1 2. Go on."
    assert tracking.say("no").say.endswith("slowly.")
    assert tracking.say("a d 1 2 3 4 5", code="a d 1 2 3 4 5").values == {"code": "AD12345"}


def test_a_number_that_was_read_back_too_soon_goes_on(line):
    call = Phone(line, intent="call_back")
    assert call.say("07700 90012", phone="07700 90012").do == "confirm"
    assert call.say("three").values == {"phone": "07700900123"}


def test_keys_come_in_pieces_and_are_read_back(line):
    call = Phone(line, intent="call_back")
    assert call.send(keys="07700").slot == "phone"
    assert (call.send(keys="900123#").do, call.turn.values) == ("confirm", {"phone": "07700900123"})


def test_one_is_yes_only_once_the_caller_has_been_told(booking):
    assert "press 1" in booking.send(keys="1").say
    assert booking.send(keys="1").do == "act"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("no, the last digit is three", "AB15043"),
        ("no it ends in a three", "AB15043"),
        ("the first letter is k", "KB15042"),
        ("the second digit should be nine", "AB19042"),
        ("the last two digits are seven seven", "AB15077"),
        ("D, not B", "AD15042"),
        ("no not b d", "AD15042"),
        ("it's d for delta instead of b", "AD15042"),
        ("no, I said fifteen", "AB11542"),
        ("no it's zero four nine", "AB15049"),
    ],
)
def test_part_of_a_code_is_corrected(tracking, words, code):
    tracking.say("AB15042", code="AB15042")
    assert (tracking.say(words).do, tracking.turn.values) == ("confirm", {"code": code})


def test_an_edit_that_breaks_the_pattern_is_not_made(tracking):
    tracking.say("AB15042", code="AB15042")
    assert tracking.say("no the first letter is three").slot == "code"


def test_an_edit_may_follow_a_bare_no(tracking):
    tracking.say("AB15042", code="AB15042")
    tracking.say("no")
    assert tracking.say("the last one is three").values == {"code": "AB15043"}


def test_the_value_that_is_named_as_wrong_says_which_slot_changes(booking):
    assert booking.say("no, six not seven", people="six").values == {
        "people": 4,
        "day": "2027-01-08",
        "time": "18:00:00",
    }


def test_an_edit_finds_its_value_among_several(call):
    asked = call.say("AB19042 to fifty park road", intent="move", code="AB19042", street="fifty park road")
    assert call.say("no I said fifteen").values == {"code": "AB19042", "street": "fifteen park road"}
    call.turn = asked
    assert call.say("no, d not b").values == {"code": "AD19042", "street": "fifty park road"}
    call.turn = asked
    assert call.say("no, bark not park").values["street"] == "fifty bark road"


@pytest.mark.parametrize(
    ("words", "meaning"),
    [("no, S M Y T H", {"name": "S M Y T H"}), ("no it's Smyth", {"name": "Smyth"}), ("y not i", {})],
)
def test_part_of_a_name_is_corrected(line, words, meaning):
    call = Phone(line, intent="call_back", values={"phone": "07700900123"})
    call.say("John Smith", name="John Smith")
    assert call.say(words, **meaning).values == {"name": "John Smyth"}


@pytest.mark.parametrize(
    ("words", "address"), [("no, j o e", "joe@gmail.com"), ("ymail not gmail", "jo@ymail.com")]
)
def test_part_of_an_address_is_corrected(call, words, address):
    call.say("jo at gmail dot com", intent="hours", email="jo at gmail dot com")
    assert call.say(words).values == {"email": address}


def test_a_slot_that_takes_no_range_is_offered_none(call):
    month = {"from": "2027-01-01", "to": "2027-01-31"}
    call.say("Friday", intent="hours", day=Heard("Friday", "misheard", alternatives=(month,)))
    assert call.say("no").values == {}


def test_a_callers_words_stay_text(call):
    street = '{code} <audio src="x"/>\x1b[2J'
    turn = call.say(street, intent="move", code="AB12345", street=street)
    assert turn.say == 'A B, 1 2, 3 4 5 to {code}  audio src="x"/ [2J?'
    assert turn.values["street"] == street


@pytest.mark.parametrize(
    ("language", "edit", "yes", "question"),
    [
        ("de", "nein, die letzte Ziffer ist drei", "ja genau", "Ist das richtig?"),
        ("fr", "non, le dernier chiffre est trois", "c'est ça", "C'est bien cela ?"),
        ("es", "no, el último dígito es un tres", "eso es", "¿Es correcto?"),
        ("zh", "不对，最后一位是三", "对的", "对吗？"),
    ],
)
def test_a_code_is_corrected_in_each_language(tmp_path, language, edit, yes, question):
    (tmp_path / "dialogue.toml").write_text(FILE, encoding="utf-8")
    call = Phone(meant.Dialogue(Scripted(language), tmp_path / "dialogue.toml"), intent="track")
    assert call.say("AB15042", code="AB15042").say.endswith(question)
    call.say(edit)
    assert (call.say(yes).do, call.turn.values) == ("act", {"code": "AB15043"})
