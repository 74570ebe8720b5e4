"""The routes' bodies and answers, for OpenAPI. The routes read their bodies themselves, to bound them."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core.core_schema import IsInstanceSchema

from meant.data.request import Request
from meant.dialogue.events import Event
from meant.dialogue.questions import Turn
from meant.parse.result import Result
from meant.serving.admission import MAX_BATCH

Schema = dict[str, Any]


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _list(items: Schema, **more: int) -> Schema:
    return {"type": "array", "items": items, **more}


def _object(properties: dict[str, Schema], *required: str, **more: Any) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), **more}


class _WithDoubts(GenerateJsonSchema):
    def is_instance_schema(self, schema: IsInstanceSchema) -> Schema:
        return {"type": "string"} if issubclass(schema["cls"], str) else super().is_instance_schema(schema)


_TEXT: Schema = {"type": "string"}
_ONE_INPUT = [{"required": [key]} for key in ("text", "hypotheses", "asr")]
_REFERENCE = _ref("{model}")["$ref"]
_REQUEST = Request.model_json_schema(ref_template=_REFERENCE)
_EVENT = Event.model_json_schema(ref_template=_REFERENCE)
_ANSWERS = TypeAdapter(Result | Turn, config={"arbitrary_types_allowed": True}).json_schema(
    ref_template=_REFERENCE, schema_generator=_WithDoubts
)
# What `to_dict` leaves out.
for _name, _key in ("Reason", "warning"), ("Turn", "request"), ("Turn", "result"):
    del _ANSWERS["$defs"][_name]["properties"][_key]
_HEARD = _object({"hypotheses": _list(_ref("Hypothesis"))}, "hypotheses")

COMPONENTS = {
    "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    "schemas": {
        **_ANSWERS["$defs"],
        **_REQUEST.pop("$defs"),
        **_EVENT.pop("$defs"),
        "Event": _EVENT,
        "Request": {**_REQUEST, "oneOf": _ONE_INPUT, "examples": [{"text": "wake me at nine"}]},
        "Error": _object({"error": _TEXT}, "error"),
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
AUDIO = _route(_object(_FORM, "audio"), {"allOf": [_ref("Result"), _HEARD]}, media="multipart/form-data")
DIALOGUE = _route(_ref("Event"), _ref("Turn"))
DIALOGUE["responses"]["404"] = {**DIALOGUE["responses"]["422"], "description": "The server has no dialogue."}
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
            "accept_from": {"type": "number", "description": "The confidence that `accept` needs."},
            "budget": {"type": ["object", "null"], "description": "Its `max_error`, and whether `overall`."},
            "timezone": {"type": ["string", "null"], "description": "For requests that have no `now`."},
            "dialogue": {"type": "boolean"},
            "audio": {"type": "boolean"},
            "no_audio": {"type": "string", "description": "Why `audio` is false."},
        }
    ),
)
READY = {"responses": {"503": {"description": "The queue is full, or is not moving."}}}
RASA_PARSE = _route(
    _object(_REQUEST["properties"], oneOf=_ONE_INPUT), _object({}, "text", "intent", "entities"), error=""
)
RASA_STATUS = _route(None, _object({}, "model_file", "model_id", "num_active_training_jobs"), error="")
