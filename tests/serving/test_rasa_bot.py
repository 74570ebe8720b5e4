"""What a Rasa bot gets from real models."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from starlette.testclient import TestClient

import meant
from meant.serving.app import create_app
from meant.serving.service import Service, _ask_for_a_zone


def post(service, text, route="/model/parse", **more):
    return TestClient(create_app(service)).post(route, json={"text": text, **more}).json()


@pytest.mark.parametrize(
    ("unsafe", "plain", "intent"),
    [
        ("cancel the alarm for seven", "set the alarm for seven", "set_alarm"),
        ("leave the hall lights on", "turn the hall lights off", "lights_off"),
    ],
)
def test_the_bot_acts_only_on_what_is_accepted(demo, unsafe, plain, intent):
    service = Service(meant.load(demo[0]))
    message = post(service, unsafe)
    assert (message["intent"]["name"], message["entities"]) == ("nlu_fallback", [])
    if not message.get("negated"):
        assert message["intent_ranking"][1]["name"] == service.parser.parse(unsafe).ranking[0].intent
    assert post(service, plain)["intent"]["name"] == intent


@pytest.mark.parametrize("zone", [ZoneInfo("Pacific/Kiritimati"), ZoneInfo("Pacific/Pago_Pago")], ids=str)
def test_tomorrow_is_counted_in_the_servers_zone_unless_the_request_has_a_time(tutorial, zone):
    """These zones are 25 hours apart, so they never share a date."""
    service, text = Service(meant.load(tutorial[0]), zone=zone), "book a table for tomorrow"
    before, (entity,), after = datetime.now(zone), post(service, text)["entities"], datetime.now(zone)
    assert entity["value"] in {str(moment.date() + timedelta(1)) for moment in (before, after)}
    assert post(service, text, "/v1/parse", now="2027-01-04T22:00:00Z")["slots"][0]["value"] == "2027-01-05"


def test_with_no_zone_tomorrow_is_a_fallback_and_the_operator_is_told_once(tutorial, caplog):
    _ask_for_a_zone.cache_clear()
    for _ in range(2):
        message = post(Service(meant.load(tutorial[0])), "book a table for tomorrow")
        assert (message["intent"]["name"], message["entities"]) == ("nlu_fallback", [])
    assert caplog.text.count("--timezone") == 1
