"""The routes' bodies and answers, for OpenAPI. The routes read their bodies themselves, to bound them."""

from typing import Any

from pydantic import TypeAdapter

from meant.data.fields import MAX_CHARACTERS, MAX_HYPOTHESES
from meant.runtime.result import Result
from meant.serving.guards import MAX_BATCH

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
_HYPOTHESIS = _object({"text": _TEXT, "score": _NUMBER}, "text", additionalProperties=False)
_KEYS = {
    "text": {**_TEXT, "examples": ["wake me at nine"]},
    "hypotheses": _list(_HYPOTHESIS, minItems=1, maxItems=MAX_HYPOTHESES),
    "profile": _map(_FIELD, "What is known about the speaker."),
    "lists": _map(_list(_ENTRY), "Entries by slot, in place of the model's."),
    "intents": _list(_TEXT, minItems=1),
    "now": {"type": "string", "examples": ["2027-01-04T22:00:00+01:00[Europe/Oslo]"]},
}
_RESULT = TypeAdapter(Result).json_schema(ref_template="#/components/schemas/{model}")

COMPONENTS = {
    "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    "schemas": {
        **_RESULT.pop("$defs"),
        "Result": _RESULT,
        "Error": _object({"error": {"type": "string"}}, "error"),
        "Request": _object(
            _KEYS, additionalProperties=False, oneOf=[{"required": ["text"]}, {"required": ["hypotheses"]}]
        ),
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
    "request": {"type": "string", "description": "A request as JSON, without `text` and `hypotheses`."},
}
AUDIO = _route(_object(_FORM, "audio"), _ref("Result"), media="multipart/form-data")
MODEL = _route(
    None,
    _object(
        {
            "intents": _list(_TEXT),
            "slots": _list(_TEXT),
            "profile": _list(_object({"name": _TEXT, "kind": _TEXT}, "name", "kind")),
            "format_version": {"type": "integer"},
            "audio": {"type": "boolean"},
        }
    ),
)
RASA_PARSE = _route(_object(_KEYS, "text"), _object({}, "text", "intent", "entities"), error="")
RASA_STATUS = _route(None, _object({}, "model_file", "model_id", "num_active_training_jobs"), error="")
