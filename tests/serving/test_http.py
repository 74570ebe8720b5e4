import asyncio
import json
import re
import threading
from pathlib import Path

import httpx2
import pytest
from starlette.testclient import TestClient

from meant.reasons import CODES
from meant.serving import admission as guards
from meant.serving.app import create_app
from meant.serving.metrics import Metrics
from meant.serving.service import Service

EXCHANGES = json.loads(Path(__file__).with_name("rasa_exchanges.json").read_text())


@pytest.fixture(scope="module")
def client(parser):
    return TestClient(create_app(Service(parser)))


@pytest.mark.parametrize("text", ["🙂 play jazz", "", "  ", "..."])
def test_parse_gives_the_librarys_answer_whatever_the_content_type(client, parser, text):
    response = client.post("/v1/parse", content=json.dumps({"text": text}))
    assert (response.status_code, response.json()) == (200, parser.parse(text).to_dict())


def test_a_bad_item_does_not_stop_a_batch(client, parser):
    items = client.post("/v1/parse/batch", json={"items": [{"text": "lights off"}, 7, {"txt": "a"}]}).json()[
        "items"
    ]
    assert items[0] == parser.parse("lights off").to_dict()
    assert [list(item) for item in items[1:]] == [["error"], ["error"]]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/v1/parse", b"{", 400, "not valid JSON"),
        ("/v1/parse", b"\xff", 400, "not UTF-8"),
        ("/v1/parse", b"[" * 100_000, 400, "nested too deeply"),
        ("/v1/parse", b'{"text": "\\ud800"}', 422, "text"),
        ("/v1/parse", b'{"audio": "a.wav"}', 422, "unknown key"),
        ("/v1/parse", b" " * (guards.MAX_BODY_BYTES + 1), 413, "past the limit"),
        ("/v1/parse/batch", json.dumps({"items": [1] * (guards.MAX_BATCH + 1)}), 413, "past the limit"),
        ("/v1/parse/batch", b'{"text": "a"}', 422, "`items`"),
        ("/v1/parse/audio", b"{}", 400, "multipart"),
        ("/v2", b"{}", 404, "Not Found"),
    ],
    ids=range(10),
)
def test_bad_requests(client, route, body, status, cause):
    response = client.post(route, content=body)
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_the_model_the_spec_and_the_metrics(client, parser):
    model = client.get("/v1/model").json()
    assert (model["intents"], model["format_version"]) == (
        list(parser.intents),
        parser.model.manifest.format_version,
    )
    assert model["profile"] == [{"name": "transport", "kind": "options", "options": ["plane", "train"]}]
    spec = client.get("/openapi.json").json()
    assert {"/v1/parse", "/v1/parse/batch", "/v1/parse/audio", "/model/parse"} <= spec["paths"].keys()
    assert "Result" in spec["components"]["schemas"]
    client.post("/v1/parse", json={"text": "lights off"})
    client.get("/my-secret")
    metrics = client.get("/metrics").text
    assert 'meant_results_total{decision="accept",intent="lights"}' in metrics
    assert "my-secret" not in metrics
    assert f'meant_model_info{{model="{parser.model.identity}",name="model"}} 1.0' in metrics
    assert (model["model"], model["accept_from"]) == (
        parser.model.identity,
        parser.model.manifest.accept_from,
    )


def test_the_metrics_count_reason_codes(parser):
    client = TestClient(create_app(Service(parser)))
    client.post("/v1/parse/batch", json={"items": [{"text": text} for text in ("", "...", "lights off")]})
    counts = dict(re.findall(r'meant_reasons_total{code="(\w+)"} (\d+)', client.get("/metrics").text))
    assert counts == dict.fromkeys(CODES, "0") | {"no_words": "2"}


@pytest.mark.parametrize(
    "keys",
    [
        {"text": "lights off in the hall", "expect": {"intent": "lights", "slots": ["room"]}},
        {"hypotheses": [{"text": "lights off", "confidence": 0.9}]},
        {"asr": {"text": "lights off"}},
    ],
)
def test_every_route_takes_every_kind_of_request(client, parser, keys):
    request = {**keys, "id": 7}
    expected, response = parser.parse(**request).to_dict(), client.post("/v1/parse", json=request)
    assert (response.json(), response.headers["meant-model"]) == (expected, parser.model.identity)
    assert client.post("/v1/parse/batch", json={"items": [request]}).json() == {"items": [expected]}
    message = client.post("/model/parse", json=request).json()
    assert (message["intent"]["name"], message["id"]) == ("lights", 7)


def test_a_zone_nested_too_deeply_costs_only_its_item(client):
    deep = {"text": "hi", "now": f"2027-01-04T22:00:00Z[{'a/' * 900}a]"}
    items = client.post("/v1/parse/batch", json={"items": [deep, {"text": "hi"}]}).json()["items"]
    assert (items[0]["error"].startswith("now:"), items[1]["text"]) == (True, "hi")


def test_a_batch_is_answered_by_one_model_through_a_reload(parser, monkeypatch):
    service, count = Service(parser), Metrics.count

    def reload(*arguments):
        service.parser = parser.accepting_from(1.0).with_lists({"room": ["attic"]})
        count(*arguments)

    monkeypatch.setattr(Metrics, "count", reload)
    batch = {"items": [{"text": "lights off in the hall"}] * 2}
    first, second = TestClient(create_app(service)).post("/v1/parse/batch", json=batch).json()["items"]
    assert first == second != service.parse(batch["items"][0]).to_dict()


def test_the_token(parser):
    client, body = TestClient(create_app(Service(parser, token="key"))), {"text": "lights off"}
    for route in ("/v1/parse", "/v1/parse/batch", "/v1/parse/audio", "/v1/dialogue", "/model/parse"):
        assert client.post(route, json=body, headers={"Authorization": "Bearer other"}).status_code == 401
    assert [client.get(r).status_code for r in ("/v1/model", "/metrics", "/status", "/healthz", "/")] == [
        401
    ] * 3 + [200] * 2
    assert client.post("/v1/parse", json=body, headers={"Authorization": "bearer key"}).status_code == 200
    assert client.post("/model/parse?token=key", json={**body, "token": None}).status_code == 200
    assert client.post("/model/parse", json={**body, "token": "key"}).status_code == 200
    assert client.post("/model/parse", json={**body, "token": "kéy"}).json()["reason"] == "NotAuthenticated"


def test_a_full_queue_answers_503_and_loses_none_that_it_took(parser, monkeypatch):
    go, service, parse = threading.Event(), Service(parser), Service.parse
    monkeypatch.setattr(Service, "parse", lambda *arguments: go.wait(60) and parse(*arguments))

    async def flood():
        async with httpx2.AsyncClient(
            transport=httpx2.ASGITransport(create_app(service)), base_url="http://meant"
        ) as c:
            posts = [
                asyncio.create_task(c.post("/v1/parse", json={"text": "a"}))
                for _ in range(guards.MAX_QUEUED + 1)
            ]
            await asyncio.wait(posts, return_when=asyncio.FIRST_COMPLETED)
            assert [(await c.get(route)).status_code for route in ("/readyz", "/healthz")] == [503, 200]
            go.set()
            return sorted(response.status_code for response in await asyncio.gather(*posts))

    assert asyncio.run(flood()) == [200] * guards.MAX_QUEUED + [503]
    assert service.queue.waiting == 0


def shape(value):
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return [shape(item) for item in value[:1]] if isinstance(value, list) else type(value)


@pytest.mark.parametrize("exchange", EXCHANGES, ids=lambda exchange: exchange["request"]["text"])
def test_exchanges_observed_with_a_rasa_bot(client, exchange):
    found, expected = client.post("/model/parse", json=exchange["request"]).json(), exchange["response"]
    assert shape(found) == shape(expected)
    assert found["intent"]["name"] == expected["intent"]["name"]
    for ours, theirs in zip(found["entities"], expected["entities"], strict=True):
        assert {**ours, "confidence_entity": 0} == {**theirs, "confidence_entity": 0}


def test_rasas_fallback_empty_text_and_errors(client):
    def post(**body):
        return client.post("/model/parse", json=body).json()

    rejected = post(text="play jazz", intents=["alarm"])
    assert rejected["intent"]["name"] == rejected["intent_ranking"][0]["name"] == "nlu_fallback"
    assert post(text="")["intent"] == {"name": None, "confidence": 0.0}
    assert post(text="/affirm@0.9")["intent"] == {"name": "affirm", "confidence": 0.9}
    assert post(text='/a{"b": NaN}')["entities"] == []
    assert post().keys() == {"version", "status", "message", "reason", "details", "help", "code"}
    refusal = client.post("/model/parse?emulation_mode=luis", json={"text": "lights off"}).json()
    assert (refusal["code"], "emulation_mode" in refusal["message"]) == (400, True)
    assert client.get("/status").json()["num_active_training_jobs"] == 0
    assert client.get("/version").json()["minimum_compatible_version"] == "3.6.21"
