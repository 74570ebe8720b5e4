"""The routes' bodies and answers, for OpenAPI. The routes read their bodies themselves, to bound them."""

from typing import Any

from pydantic import TypeAdapter

from meant.parse.result import Result
from meant.serving.admission import MAX_BATCH
from meant.text.fields import MAX_CHARACTERS, MAX_HYPOTHESES

Schema = dict[str, Any]


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(items: Schema, **more: int) -> Schema:
    return {"type": "array", "items": items, **more}


def _object(properties: dict[str, Schema], *required: str, **more: Any) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), **more}


def _map(values: Schema, description: str = "") -> Schema:
    return {"type": "object", "additionalProperties": values, "description": description}


_TEXT: Schema = {"type": "string", "maxLength": MAX_CHARACTERS}
_NUMBER: Schema = {"type": "number"}
_FIELD = {"anyOf": [_TEXT, _NUMBER, {"type": ["boolean", "null"]}, _map(_NUMBER), _list(_NUMBER)]}
_ENTRY = {"anyOf": [_TEXT, _NUMBER, _object({"value": {}, "synonyms": _list(_TEXT)}, "value")]}
_SCORES = {
    "score": {**_NUMBER, "description": "A log score."},
    "confidence": {
        **_NUMBER,
        "minimum": 0,
        "maximum": 1,
        "description": "A probability, in place of `score`.",
    },
}
_HYPOTHESIS = _object({"text": _TEXT, **_SCORES}, "text", additionalProperties=False)
_ONE_INPUT = [{"required": [key]} for key in ("text", "hypotheses", "asr")]
_KEYS = {
    "text": {**_TEXT, "examples": ["wake me at nine"]},
    "hypotheses": _list({"anyOf": [_HYPOTHESIS, _TEXT]}, maxItems=MAX_HYPOTHESES),
    "asr": {
        "type": ["object", "array", "string"],
        "description": "A recogniser's own reply, in place of `text`.",
    },
    "profile": _map(_FIELD, "What is known about the speaker."),
    "lists": _map(_list(_ENTRY), "Entries by slot, in place of the model's."),
    "intents": _list(_TEXT, minItems=1),
    "now": {"type": "string", "examples": ["2027-01-04T22:00:00+01:00[Europe/Oslo]"]},
    "expect": _object(
        {"intent": _TEXT, "slots": _list(_TEXT)},
        additionalProperties=False,
        description="The dialogue is inside this intent, and has just asked for these slots.",
    ),
    "id": {"anyOf": [_TEXT, _NUMBER], "description": "It comes back unchanged in the result."},
}
_RESULT = TypeAdapter(Result).json_schema(ref_template="#/components/schemas/{model}")

COMPONENTS = {
    "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    "schemas": {
        **_RESULT["$defs"],  # `Result` is among them, as its `commands` are results.
        "Error": _object({"error": {"type": "string"}}, "error"),
        "Request": _object(_KEYS, additionalProperties=False, oneOf=_ONE_INPUT),
    },
}
_ERRORS = {
    "400": "The body cannot be read.",
    "401": "The token is missing or wrong.",
    "408": "The body came too slowly.",
    "413": "The body or the batch is too large.",
    "422": "The request is not valid.",
    "503": "The queue is full.",
}


def _route(
    body: Schema | None, answer: Schema, error: str = "Error", media: str = "application/json"
) -> Schema:
    def response(description: str, schema: Schema) -> Schema:
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    failure = _ref(error) if error else {"type": "object"}
    errors = {code: response(text, failure) for code, text in _ERRORS.items() if body or code == "401"}
    request = {"requestBody": {"required": True, "content": {media: {"schema": body}}}} if body else {}
    return {
        **request,
        "responses": {"200": response("Done.", answer), **errors},
        "security": [{}, {"token": []}],
    }


PARSE = _route(_ref("Request"), _ref("Result"))
BATCH = _route(
    _object({"items": _list(_ref("Request"), maxItems=MAX_BATCH)}, "items", additionalProperties=False),
    _object({"items": _list({"anyOf": [_ref("Result"), _ref("Error")]})}, "items"),
)
_FORM = {
    "audio": {"type": "string", "format": "binary"},
    "request": {
        "type": "string",
        "description": "A request as JSON, without `text`, `hypotheses` and `asr`.",
    },
}
AUDIO = _route(_object(_FORM, "audio"), _ref("Result"), media="multipart/form-data")
MODEL = _route(
    None,
    _object(
        {
            "model": {"type": "string", "description": "Its identity, as in the header `Meant-Model`."},
            "name": {"type": "string", "description": "Its folder's."},
            "intents": _list(_TEXT),
            "slots": _list(_TEXT),
            "profile": _list(_object({"name": _TEXT, "kind": _TEXT}, "name", "kind")),
            "format_version": {"type": "integer"},
            "accept_from": {**_NUMBER, "description": "The confidence that `accept` needs."},
            "audio": {"type": "boolean"},
        }
    ),
)
READY = {"responses": {"503": {"description": _ERRORS["503"]}}}
RASA_PARSE = _route(_object(_KEYS, oneOf=_ONE_INPUT), _object({}, "text", "intent", "entities"), error="")
RASA_STATUS = _route(None, _object({}, "model_file", "model_id", "num_active_training_jobs"), error="")
