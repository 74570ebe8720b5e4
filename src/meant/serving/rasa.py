"""Rasa's HTTP API, for Rasa's clients and for a Rasa bot that uses meant as its NLU server."""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import regex
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from meant.data.fields import MAX_CHARACTERS
from meant.data.json_text import parse_object
from meant.data.words import split_words
from meant.errors import MeantError
from meant.runtime import folder
from meant.runtime.request import Request as Keys
from meant.runtime.result import CONFIRM_FROM, DIGITS, Result
from meant.serving import schemas
from meant.serving.guards import check_token, json_body, reply
from meant.serving.service import Service

ROUTES = ("/model/parse", "/status", "/version")
RASA_VERSION = "3.6.21"
"""The release whose API this is."""

_BUTTON = regex.compile(r"/([^{@]++)(?:@([0-9.]++))?(\{.+\})?", regex.DOTALL)
_REASONS = {400: "BadRequest", 401: "NotAuthenticated", 503: "ServiceUnavailable"}


def failure(status: int, message: str) -> dict[str, Any]:
    content = {"version": RASA_VERSION, "status": "failure", "message": message}
    return {
        **content,
        "reason": _REASONS.get(status, "BadRequest"),
        "details": {},
        "help": None,
        "code": status,
    }


def _message(text: str, ranking: dict[str, float], entities: list[dict[str, Any]]) -> dict[str, Any]:
    intents = [{"name": name, "confidence": confidence} for name, confidence in ranking.items()]
    return {
        "text": text,
        "intent": intents[0] if intents else {"name": None, "confidence": 0.0},
        "intent_ranking": intents,
        "entities": entities,
        "text_tokens": [[word.start, word.end] for word in split_words(text)],
    }


def _with_retrieval(message: dict[str, Any], names: dict[str, float]) -> dict[str, Any]:
    """For `faq/ask_name`, Rasa reports `faq`, and the whole name under `response_selector`."""
    selectors: dict[str, Any] = {}
    for name, confidence in names.items():
        if "/" in name:
            found = {"confidence": confidence, "intent_response_key": name}
            response = {**found, "responses": None, "utter_action": f"utter_{name}"}
            selectors.setdefault(name.partition("/")[0], {"response": response, "ranking": []})
            selectors[name.partition("/")[0]]["ranking"].append(found)
    default = {"default": next(iter(selectors.values()))} if selectors else {}
    return {
        **message,
        "response_selector": {"all_retrieval_intents": list(selectors), **default, **selectors},
    }


def from_result(result: Result) -> dict[str, Any]:
    ranking = {"nlu_fallback": CONFIRM_FROM} if result.decision == "reject" and result.ranking else {}
    for item in result.ranking:
        name = item.intent.partition("/")[0]
        ranking[name] = min(1.0, round(ranking.get(name, 0) + item.confidence, DIGITS))
    entities = [
        {
            **{"entity": slot.name, "start": slot.start, "end": slot.end, "value": slot.value},
            **{"extractor": "meant", "confidence_entity": slot.confidence},
            **{key: label for key, label in (("role", slot.role), ("group", slot.group)) if label},
        }
        for slot in result.slots
    ]
    message = {**_message(result.text, ranking, entities), "decision": result.decision}
    return _with_retrieval(message, {item.intent: item.confidence for item in result.ranking})


def from_button(text: str, intents: tuple[str, ...]) -> dict[str, Any] | None:
    """`/inform{"city": "Oslo"}`. The intent need not be the model's: `/restart` has no examples."""
    start = len(text) - len(text.lstrip())
    match = _BUTTON.match(text, start) if len(text) <= MAX_CHARACTERS else None
    if not match or (len((name := match[1].strip()).split()) != 1 and name not in intents):
        return None
    try:
        confidence = min(1.0, float(match[2] or 1))
    except ValueError:
        confidence = 0.0
    given = {}
    with suppress(MeantError, ValueError, RecursionError):  # As in Rasa, bad JSON leaves the intent standing.
        content = parse_object(match[3] or "{}")
        json.dumps(content, allow_nan=False)
        given = content
    entities = [
        {"entity": key, "start": match.start(3), "end": match.end(3), "value": value, "extractor": "meant"}
        for key, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    message = _message(text, {name.partition("/")[0]: confidence}, entities)
    return _with_retrieval({**message, "decision": "accept"}, {name: confidence})


def add_routes(app: FastAPI, service: Service) -> None:
    path = service.parser.path
    digest = hashlib.sha256((path / folder.MANIFEST).read_bytes() + (path / folder.CLASSIFIER).read_bytes())

    async def parse(request: Request) -> Response:
        def work(body: bytes) -> Response:
            content = json_body(body)
            check_token(service.token, request, request.query_params.get("token"), content.get("token"))
            text = content.get("text")
            if isinstance(text, str) and (pressed := from_button(text, service.parser.intents)):
                return reply(pressed)
            try:
                return reply(
                    from_result(service.parse({k: content[k] for k in content.keys() & Keys.model_fields}))
                )
            except MeantError as error:
                raise HTTPException(400, str(error)) from None

        return await service.queue.answer(request, work)

    async def status(request: Request) -> Response:
        check_token(service.token, request, request.query_params.get("token"))
        content = {"model_file": path.resolve().name, "model_id": digest.hexdigest()[:32]}
        return reply({**content, "num_active_training_jobs": 0})

    async def versions() -> Response:
        content = {"version": RASA_VERSION, "minimum_compatible_version": RASA_VERSION}
        return reply({**content, "meant_version": version("meant")})

    app.post(ROUTES[0], summary="Parse a message, as Rasa does", openapi_extra=schemas.RASA_PARSE)(parse)
    app.get(ROUTES[1], summary="The model, as Rasa reports it", openapi_extra=schemas.RASA_STATUS)(status)
    app.get(ROUTES[2], summary="The release of Rasa whose API this is")(versions)
