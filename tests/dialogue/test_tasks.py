"""What is asked, and when a task is done, changed or given up."""

import pytest
from scripted import Heard, Phone, Scripted

import meant

NEGATED = {"intent": "book", "reasons": ["negated"]}
BOOKED = {"day": "2027-01-08", "time": "19:00:00", "people": 4}


def test_needs_are_asked_for_in_order_and_taken_in_any(call):
    assert (call.turn.do, call.turn.say, call.turn.slot) == ("ask", "Hello.", None)
    assert call.say("a table for four", intent="book", people="four").say == "Which day?"
    assert call.say("at seven", time="seven").say == "Which day?"
    turn = call.say("Friday", day="Friday")
    assert (turn.do, turn.intent, turn.values) == ("confirm", "book", BOOKED)
    turn = call.say("go on then")
    assert (turn.do, turn.intent, turn.values) == ("act", "book", BOOKED)
    assert call.send(done="Booked.").say == "Booked. Is there anything else?"
    assert call.say("no that's brilliant thanks").do == "end"


def test_a_question_names_an_earlier_value(call):
    assert call.say("Friday", intent="book", day="Friday").say == "What time on Friday the 8th of January?"


def test_a_slot_is_needed_in_each_of_its_roles(tmp_path):
    text = 'ask = {"street.from" = "From?", "street.to" = "To?"}\n'
    text += 'tasks.move.needs = ["street.from", "street.to"]'
    (tmp_path / "line.toml").write_text(text, encoding="utf-8")
    call = Phone(meant.Dialogue(Scripted(), tmp_path / "line.toml"))
    assert call.say("to Elm Row", intent="move", street=Heard("Elm Row", role="to")).slot == "street.from"
    assert call.say("Oak Way", street="Oak Way").values == {"street.from": "Oak Way", "street.to": "Elm Row"}


def test_a_call_starts_with_what_the_program_knows(line):
    turn = line.start(intent="track", values={"code": "AB12345"})
    assert (turn.do, turn.values) == ("act", {"code": "AB12345"})
    call = Phone(line, values={"code": "AB12345"})
    assert call.say("track it", intent="track").do == "act"
    call.send(done="")
    assert call.say("track another", intent="track").slot == "code"


def test_an_unsure_intent_is_asked_about_and_not_suggested_twice(call):
    turn = call.say("parcel", intent="track", reasons=["unsure_intent"])
    assert (turn.do, turn.say, turn.values) == ("confirm", "Do you want to track a parcel?", {})
    assert call.say("no").intent is None
    assert call.say("parcel", intent="track", reasons=["unsure_intent"]).intent is None
    assert call.say("track my parcel", intent="track").slot == "code"


def test_a_task_that_was_just_declined_is_not_begun_again_by_the_rest(call):
    call.say("table", intent="book", reasons=["unsure_intent"])
    asked = call.turn
    assert call.say("no, tomorrow", day="tomorrow").intent is None
    call.turn = asked
    assert call.say("no, track a parcel", intent="track").slot == "code"


@pytest.mark.parametrize(
    ("answer", "intent"), [("the first", "track"), ("the second one", "move"), ("move it", "move")]
)
def test_two_close_intents_are_a_choice(call, answer, intent):
    turn = call.say("parcel", intent="track", reasons=["unsure_intent"], rival="move")
    assert (turn.do, turn.say) == ("ask", "Do you want to track a parcel, or to move a parcel?")
    assert (call.say(answer).intent, call.turn.slot) == (intent, "code")


def test_an_unsure_slot_is_read_back_alone_unless_the_last_question_covers_it(line):
    covered = Phone(line).say("Friday", intent="book", day=Heard("Friday", "unsure_slot"))
    assert (covered.slot, covered.values) == ("time", {})
    alone = Phone(line).say("Friday", intent="hours", day=Heard("Friday", "unsure_slot"))
    assert (alone.do, alone.values) == ("confirm", {"day": "2027-01-08"})
    assert Phone(line).say("Friday", intent="hours", day="Friday").do == "act"


def test_a_code_is_read_back_unless_a_list_vouches_for_it(line):
    turn = Phone(line).say("AB12345", intent="track", code="AB12345")
    assert (turn.do, turn.say) == ("confirm", "I have A B, 1 2, 3 4 5. Is that right?")
    assert Phone(line).say("AB12345", intent="track", code=Heard("AB12345", match="exact")).do == "act"
    assert (
        Phone(line).say("AB12345", intent="track", code=Heard("AB12345", "misheard", match="sound")).do
        == "confirm"
    )


def test_a_name_is_spelt_and_a_date_of_birth_is_read_back(line):
    call = Phone(line, intent="call_back", values={"phone": "07700900123"})
    assert "Shaw, S H A W" in call.say("Shaw", name="Shaw").say
    call.say("yes")
    assert call.say("4 May 1971", born="4 May 1971").values == {"born": "1971-05-04"}
    assert Phone(line).say("yesterday", intent="hours", born="yesterday").do == "act"


@pytest.mark.parametrize(
    "answer",
    [
        "is that right?",
        "almost",
        "yes but",
        "yes if it's by the window",
        "yeah no",
        "yes the day after",
        "can you confirm that",
        "yes and",
        "yes for 7",
        "send it",
    ],
)
def test_a_near_yes_never_leads_to_an_action(booking, answer):
    assert booking.say(answer, intent="book").do in ("confirm", "ask")


@pytest.mark.parametrize(
    "answer", ["that works", "yes book it", "perfect thanks bye", "book it", "yep, Friday"]
)
def test_a_yes_with_nothing_against_it_does(booking, answer):
    assert booking.say(answer).do == "act"


def test_a_no_that_may_be_a_yes_refuses_nothing(tracking):
    tracking.say("AB12345", code="AB12345")
    assert tracking.say("no, that's right").values == {"code": "AB12345"}
    assert tracking.say("that's not my number").slot == "code"


def test_a_yes_that_the_recogniser_doubts_is_asked_again(booking):
    assert booking.say(["yes", "no"]).do == "confirm"
    assert booking.say([{"text": "yes", "confidence": 0.2}]).do == "confirm"
    assert booking.say(["yes", "yeah"]).do == "act"


@pytest.mark.parametrize("answer", ["yes but make it Thursday", "no, Thursday", "Thursday", "yes Thursday"])
def test_a_change_to_the_last_question_is_read_back_again(booking, answer):
    turn = booking.say(answer, day="Thursday")
    assert (turn.do, turn.values) == ("confirm", BOOKED | {"day": "2027-01-07"})


def test_a_bare_no_finds_the_wrong_value_by_its_name_or_one_by_one(line, booking):
    assert booking.say("no").say == "What should I change?"
    asked = booking.turn
    assert booking.say("the time").slot == "time"
    booking.turn = asked
    assert booking.say("all sorts").values == {"people": 4}
    assert booking.say("yes").values == {"day": "2027-01-08"}
    assert booking.say("no").slot == "day"


@pytest.mark.parametrize("words", ["wrong time", "no, the time", "no, the time isn't right"])
def test_a_complaint_about_a_value_begins_no_other_task(booking, words):
    assert (booking.say(words, intent="hours").intent, booking.turn.slot) == ("book", "time")


def test_a_ruled_out_day_is_not_taken_later(call):
    call.say("book but I'm away Friday", intent="book", excluded={"day": "Friday"})
    assert call.say("Friday", day="Friday").slot == "day"
    assert call.say("Saturday", day="Saturday").slot == "time"


def test_a_day_that_may_not_have_been_ruled_out_is_dropped_but_not_barred(booking):
    assert booking.say("not not Friday", excluded={"day": "Friday"}, reasons=["correction"]).slot == "day"
    assert booking.say("Friday", day="Friday").values == BOOKED


def test_a_range_that_the_program_cannot_take_is_asked_for_again(call):
    turn = call.say("Friday after six", intent="book", day="Friday", time=Heard("after six", "range"))
    assert (turn.slot, turn.values) == ("time", {"day": "2027-01-08"})


@pytest.mark.parametrize(
    ("answer", "meaning", "change"),
    [
        ("no the day after", {}, {"day": "2027-01-09"}),
        ("make it the next day", {"day": "the next day"}, {"day": "2027-01-09"}),
        ("a week later", {}, {"day": "2027-01-15"}),
        ("half an hour earlier", {}, {"time": "18:30:00"}),
        ("one hour later", {"people": "one"}, {"time": "20:00:00"}),
        ("the day after tomorrow", {"day": "the day after tomorrow"}, {"day": "2027-01-06"}),
    ],
)
def test_a_day_or_time_counts_from_the_one_under_discussion(booking, answer, meaning, change):
    assert booking.say(answer, **meaning).values == BOOKED | change


def test_another_task_is_done_and_the_first_goes_on(call):
    call.say("a table on Friday", intent="book", day="Friday")
    assert call.say("when do you open", intent="hours").do == "act"
    turn = call.send(done="At noon.")
    assert turn.say.startswith("At noon. You also wanted to book a table.")
    assert (turn.slot, turn.values) == ("time", {"day": "2027-01-08"})


@pytest.mark.parametrize("words", ["no, the hours", "the hours instead"])
def test_a_task_in_place_of_another_does_not_bring_it_back(booking, words):
    assert booking.say(words, intent="hours").do == "act"
    assert booking.send(done="").intent is None


def test_two_tasks_in_a_breath_are_done_in_order(call):
    turn = call.say("hours and track", commands=[{"intent": "hours"}, {"intent": "track"}])
    assert (turn.do, turn.intent) == ("act", "hours")
    assert call.send(done="").slot == "code"


def test_a_yes_may_add_a_task_but_not_one_in_place_of_this(booking):
    asked = booking.turn
    assert (booking.say("yes and track my parcel", intent="track").do, booking.turn.intent) == ("act", "book")
    assert booking.send(done="").intent == "track"
    booking.turn = asked
    assert (booking.say("yeah track my parcel", intent="track").do, booking.turn.intent) == ("ask", "track")


def test_a_yes_with_an_unsure_task_and_another_value_is_no_agreement(booking):
    assert (
        booking.say("yes and Thursday", intent="hours", day="Thursday", reasons=["unsure_intent"]).do
        == "confirm"
    )


@pytest.mark.parametrize(
    ("words", "do"),
    [("lovely, thanks", "end"), ("yes", "ask"), ("maybe", "ask"), ("that's wrong", "handover")],
)
def test_the_answer_to_anything_else(call, words, do):
    call.say("hours", intent="hours")
    call.send(done="")
    assert call.say(words).do == do


def test_a_code_is_kept_for_the_next_task_but_not_for_the_same_again(tracking):
    tracking.say("AB12345", code="AB12345")
    tracking.say("yes")
    done = tracking.send(done="")
    assert tracking.say("move it", intent="move").slot == "street"
    assert tracking.say("Mill Lane", street="Mill Lane").values["code"] == "AB12345"
    tracking.turn = done
    assert tracking.say("track another", intent="track").slot == "code"


@pytest.mark.parametrize(
    ("words", "meaning"),
    [("forget it", {}), *((words, NEGATED) for words in ("don't book it", "no, don't, stop"))],
)
def test_a_task_is_given_up(booking, words, meaning):
    assert (booking.say(words, **meaning).do, booking.turn.intent) == ("ask", None)
    assert booking.say("yes").do == "ask"


def test_what_the_caller_said_not_to_do_is_never_offered(call):
    turn = call.say("don't track it", intent="track", reasons=["negated"])
    assert (turn.do, turn.intent) == ("ask", None)
    assert "track" not in turn.say + call.say("mumble").say


@pytest.mark.parametrize("code", ["condition", "unused_words", "cut_off"])
def test_a_doubt_about_the_whole_needs_a_yes_to_the_whole(call, code):
    turn = call.say("hours on Friday if", intent="hours", day="Friday", reasons=[code])
    assert (turn.do, turn.values) == ("confirm", {"day": "2027-01-08"})
    assert "hear the hours" in turn.say
    assert call.say("yes").do == "act"


def test_an_exception_that_the_task_cannot_carry_is_not_passed_over(line):
    assert Phone(line).say("hours but not Friday", intent="hours", excluded={"day": "Friday"}).do == "confirm"
    assert (
        Phone(line).say("not Friday, Monday", intent="hours", excluded={"day": "Friday"}, day="Monday").do
        == "act"
    )


def test_an_intent_that_is_no_task_is_declined(call):
    assert call.say("tell me a joke", intent="joke").say.startswith("Sorry, I can't help with that. You can")


def test_a_refusal_with_an_offer_needs_one_yes(booking):
    booking.say("yes")
    turn = booking.send(refuse="time", say="Seven is full.", offer="19:30:00")
    assert (turn.do, turn.say, turn.values) == (
        "confirm",
        "Seven is full. Would 7:30 pm do?",
        {"time": "19:30:00"},
    )
    assert (booking.say("fine").do, booking.turn.values) == ("act", BOOKED | {"time": "19:30:00"})


def test_a_refused_value_is_barred_until_something_else_changes(booking):
    booking.say("yes")
    booking.send(refuse="time", offer="19:30:00")
    assert booking.say("no").slot == "time"
    assert booking.say("seven", time="seven").slot == "time"
    turn = booking.say("Saturday at seven", day="Saturday", time="seven")
    assert (turn.do, turn.values) == ("confirm", BOOKED | {"day": "2027-01-09"})


def test_repeat_and_wait_cost_no_try(tracking):
    for _ in range(2):
        assert tracking.say("sorry, say that again").say == "Which code?"
        assert tracking.say("hang on it's on my phone somewhere").say == "Take your time."
        assert tracking.send(silence=True).say == "Take your time."
    assert tracking.say("hang on it's AB12345", code="AB12345").do == "confirm"


@pytest.mark.parametrize(
    "event", [{"silence": True}, {"text": "mumble"}, {"text": "what?"}, {"text": "hold on"}]
)
def test_every_loop_ends_in_a_handover_with_what_is_known(line, event):
    call = Phone(line)
    call.say("Friday", intent="book", day="Friday")
    line.parser.meaning, turns = {}, 0
    while call.send(**event).do == "ask":
        assert (turns := turns + 1) < 10
    assert (call.turn.do, call.turn.intent, call.turn.values) == ("handover", "book", {"day": "2027-01-08"})


@pytest.mark.parametrize(
    ("words", "do"),
    [
        ("can I talk to someone", "handover"),
        ("this is hopeless, a real person please", "handover"),
        ("bye", "end"),
    ],
)
def test_the_caller_can_leave_at_any_time(booking, words, do):
    assert booking.say(words).do == do


def test_a_caller_is_not_let_go_with_the_last_question_unanswered(booking):
    assert booking.say("that's everything").do == "confirm"


def test_a_caller_who_wants_the_task_and_gives_no_value_is_handed_over(tracking):
    for _ in range(4):
        assert tracking.say("no").say == "Do you want to track a parcel?"
        tracking.say("yes")
    assert tracking.turn.do == "handover"


def test_a_caller_who_twice_does_not_know_is_handed_over(tracking):
    assert tracking.say("I haven't got one").slot == "code"
    assert tracking.say("no I don't have any number", intent="move").do == "handover"
