import pytest
from playwright.sync_api import expect
from results import MARKUP

DIALOGUE = """
greeting = "How can I help?"
ask.people = "For how many?"

[tasks.book]
about = "book a table"
needs = ["people"]
confirm = "A table for {people}. Shall I book it?"
"""


@pytest.fixture(scope="module")
def address(serving, tutorial, tmp_path_factory):
    (file := tmp_path_factory.mktemp("line") / "dialogue.toml").write_text(DIALOGUE)
    with serving(tutorial[0], "--dialogue", file) as (_, port):
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture
def last(page, address):
    """Starts a call, and gives its last line."""
    page.goto(address)
    page.get_by_role("button", name="Conversation").click()
    expect(page.locator("#turns li")).to_contain_text(["How can I help?"])
    return page.locator("#turns li").last


def say(page, text, button="Send"):
    page.get_by_label("What was said").fill(text)
    page.get_by_role("button", name=button, exact=True).click()


def test_a_whole_call_with_the_keypad_a_refusal_and_an_offer(page, last):
    say(page, "I'd like to book a table")
    expect(last).to_contain_text("For how many?")
    say(page, "4#", "Send as keys")
    expect(last).to_contain_text("people = 4")
    say(page, "yes")
    expect(last).to_contain_text("tells your program to act")

    say(page, "hello")
    expect(page.locator("#status")).to_contain_text("waits for your program")
    expect(page.get_by_label("What was said")).to_have_value("hello")
    page.get_by_label("A value to offer").fill("6")
    page.get_by_role("button", name="It refuses").click()
    expect(last).to_contain_text("people = 6")
    say(page, "yes")
    page.get_by_label("What your program answers").fill(MARKUP)
    page.get_by_role("button", name="It is done").click()
    expect(last).to_contain_text(MARKUP)
    expect(page.locator("#program")).to_be_hidden()


def test_words_that_the_server_did_not_get_can_be_sent_again(page, last):
    page.route("**/v1/dialogue", lambda route: route.abort(), times=1)
    say(page, "I'd like to book a table")
    expect(page.locator("#status")).to_contain_text("cannot be reached")
    page.get_by_label("What was said").press("Enter")
    expect(page.locator("#turns li")).to_contain_text(["help?", "book a table", "For how many?"])
    expect(page.locator("#turns li")).to_have_count(3)
    page.get_by_role("button", name="New call").click()
    expect(page.locator("#turns li")).to_have_count(1)
