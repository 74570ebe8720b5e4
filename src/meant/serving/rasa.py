"""Rasa's HTTP API, for Rasa's clients and for a Rasa bot that uses meant as its NLU server."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import regex
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from meant.data.request import Request as Keys
from meant.errors import MeantError
from meant.model.manifest import Manifest
from meant.parse.result import DIGITS, Result, Slot
from meant.serving import schemas
from meant.serving.admission import check_token, json_body, reply
from meant.serving.service import Service, is_plain
from meant.text.fields import MAX_CHARACTERS
from meant.text.json_text import parse_object
from meant.text.words import split_words

ROUTES = ("/model/parse", "/status", "/version")
RASA_VERSION = "3.6.21"
"""The release whose API this is."""

_FALLBACK = "nlu_fallback"
_BEYOND_RASA = ("decision", "reasons", "negated", "excluded", "commands")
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


def _entities(slots: Iterable[Slot]) -> list[dict[str, Any]]:
    return [
        {
            **{"entity": slot.name, "start": slot.start, "end": slot.end, "value": slot.value},
            **{"extractor": "meant", "confidence_entity": slot.confidence},
            **{key: label for key, label in (("role", slot.role), ("group", slot.group)) if label},
        }
        for slot in slots
    ]


def from_result(result: Result, manifest: Manifest) -> dict[str, Any]:
    """A Rasa bot acts on any intent but the fallback, which has the threshold as its confidence."""
    fallback = {_FALLBACK: manifest.accept_from}
    more = {key: value for key, value in result.to_dict().items() if key in _BEYOND_RASA}
    if not is_plain(result):
        return _with_retrieval(more | _beyond_one_command(result, manifest, fallback), {})
    ranking = fallback if result.decision != "accept" and result.ranking else {}
    for item in result.ranking:
        name = item.intent.partition("/")[0]
        ranking[name] = min(1.0, round(ranking.get(name, 0) + item.confidence, DIGITS))
    message = {**_message(result.text, ranking, _entities(_sure_slots(result))), **more}
    return _with_retrieval(message, {item.intent: item.confidence for item in result.ranking})


def _sure_slots(result: Result) -> list[Slot]:
    """Rasa fills its slots from a fallback's entities too, and a form then goes on with them."""
    doubted = {reason.slot for reason in result.reasons if reason.code != "unsure_intent"}
    if result.decision == "reject" or None in doubted:
        return []
    return [slot for slot in result.slots if slot.name not in doubted]


def _beyond_one_command(result: Result, manifest: Manifest, fallback: dict[str, float]) -> dict[str, Any]:
    """Rasa's `a+b` where the examples had it. Otherwise a bare fallback, since the two-stage fallback
    asks "Did you mean" of the runner-up, and a yes would do what was forbidden, or half of what was asked.
    """
    commands = result.commands
    said = [one.intent for one in commands if one.intent and is_plain(one)]
    labels = [list(label) for label in manifest.multi_intents if sorted(label) == sorted(said)]
    if not labels or len(said) < len(commands):
        return {**_message(result.text, fallback, []), "decision": "reject"}
    confidence = round(math.prod(one.confidence for one in commands), DIGITS)
    ranking = {"+".join(said if said in labels else labels[0]): confidence}
    overall = math.prod(one.overall_confidence or one.confidence for one in commands)
    is_sure = confidence >= manifest.accept_from and overall >= manifest.overall_from
    if is_sure and all(one.decision == "accept" for one in commands):
        entities = _entities(slot for one in commands for slot in one.slots)
        return {**_message(result.text, ranking, entities), "decision": "accept", "reasons": []}
    return {**_message(result.text, fallback | ranking, []), "decision": "confirm"}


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
    async def parse(request: Request) -> Response:
        def work(body: bytes) -> Response:
            content, now = json_body(body), service.pinned()
            check_token(service.token, request, request.query_params.get("token"), content.get("token"))
            if request.query_params.get("emulation_mode"):
                raise HTTPException(
                    400, "emulation_mode is not supported; leave it out for Rasa's own format"
                )
            text = content.get("text")
            if isinstance(text, str) and (pressed := from_button(text, now.parser.intents)):
                return now.reply(pressed)
            keys = {key: value for key, value in content.items() if key in Keys.model_fields}
            try:
                result = now.parse(keys)
            except MeantError as error:
                raise HTTPException(400, str(error)) from None
            now.warn_if_undated(keys, result)
            echo = {"id": result.id} if "id" in content else {}
            return now.reply(from_result(result, now.parser.model.manifest) | echo)

        return await service.queue.answer(request, work)

    async def status(request: Request) -> Response:
        check_token(service.token, request, request.query_params.get("token"))
        now = service.pinned()
        content = {"model_file": now.model_name, "model_id": now.parser.model.identity[:32]}
        return reply({**content, "num_active_training_jobs": 0})

    async def versions() -> Response:
        content = {"version": RASA_VERSION, "minimum_compatible_version": RASA_VERSION}
        return reply({**content, "meant_version": version("meant")})

    app.post(ROUTES[0], summary="Parse a message, as Rasa does", openapi_extra=schemas.RASA_PARSE)(parse)
    app.get(ROUTES[1], summary="The model, as Rasa reports it", openapi_extra=schemas.RASA_STATUS)(status)
    app.get(ROUTES[2], summary="The release of Rasa whose API this is")(versions)
