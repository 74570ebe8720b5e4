"""The HTTP routes."""

import io
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from python_multipart import create_form_parser
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from meant.audio import MAX_AUDIO_BYTES, can_listen
from meant.data.profiles import ProfileField
from meant.errors import MeantError, excerpt
from meant.pages import PAGE_HEADERS, page_files
from meant.serving import rasa, schemas
from meant.serving.admission import MAX_BATCH, check_token, json_body, reply
from meant.serving.service import Service


def create_app(service: Service) -> ASGIApp:
    # FastAPI's own pages of documentation load from a CDN.
    app = FastAPI(title="meant", version=version("meant"), docs_url=None, redoc_url=None)
    app.add_exception_handler(HTTPException, _refuse)
    app.add_exception_handler(MeantError, _refuse)
    _add_parsing(app, service)
    rasa.add_routes(app, service)

    @app.get("/v1/model", summary="The model's intents, slots and profile", openapi_extra=schemas.MODEL)
    async def model(request: Request) -> Response:
        check_token(service.token, request)
        parser = (now := service.pinned()).parser
        content: dict[str, Any] = {"model": parser.model.identity, "name": now.model_name}
        content |= {"intents": parser.intents, "slots": parser.slots, "audio": can_listen()}
        if not content["audio"]:
            content["no_audio"] = 'Recordings need the `audio` extra on the server: pip install ".[audio]"'
        content |= {"timezone": now.zone and now.zone.key, "dialogue": now.dialogue is not None}
        content["profile"] = [_field(field) for field in parser.model.manifest.profile]
        return reply(
            content | parser.model.manifest.model_dump(include={"format_version", "accept_from", "budget"})
        )

    @app.get("/healthz", summary="Whether the server is up")
    async def healthz() -> Response:
        return reply({"status": "ok"})

    @app.get("/readyz", summary="Whether a request would be answered now", openapi_extra=schemas.READY)
    async def readyz() -> Response:
        service.queue.check_ready()  # A worker takes no connection until its model is warm.
        return reply({"status": "ready"})

    @app.get("/metrics", include_in_schema=False)
    async def metrics(request: Request) -> Response:
        check_token(service.token, request)
        now = service.pinned()
        return Response(
            now.metrics.text(now.parser.model.identity, now.model_name), media_type=CONTENT_TYPE_PLAIN_0_0_4
        )

    pages = page_files(Path(__file__).parent / "playground")

    async def page(request: Request) -> Response:
        content, kind = pages[request.scope["route"].path]
        return Response(content, headers=PAGE_HEADERS, media_type=kind)

    for route in pages:
        app.get(route, include_in_schema=False)(page)
    app.openapi()["components"] = schemas.COMPONENTS
    return service.metrics.around(app, {getattr(route, "path", "") for route in app.routes})


async def _refuse(request: Request, error: Exception) -> Response:
    status, message, headers = 422, str(error), None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    is_rasa = request.scope["path"] in rasa.ROUTES
    return reply(rasa.failure(status, message) if is_rasa else {"error": message}, status, headers)


def _field(field: ProfileField) -> dict[str, Any]:
    shapes: dict[str, Any] = {"options": {"options": field.options}, "vector": {"length": field.width}}
    return {"name": field.name, "kind": field.kind, **shapes.get(field.kind, {})}


def _add_parsing(app: FastAPI, service: Service) -> None:
    def one(body: bytes) -> Response:
        now = service.pinned()
        return now.reply(now.parse(json_body(body)).to_dict())

    def item(now: Service, request: Any) -> dict[str, Any]:
        try:
            return now.parse(request).to_dict()
        except MeantError as error:
            return {"error": str(error)}

    def many(body: bytes) -> Response:
        content = json_body(body)
        if content.keys() != {"items"} or not isinstance(items := content["items"], list):
            raise MeantError("a batch has one key, `items`, with a list of requests")
        if len(items) > MAX_BATCH:
            raise HTTPException(413, f"{len(items):,} items is past the limit of {MAX_BATCH:,}")
        now = service.pinned()
        return now.reply({"items": [item(now, request) for request in items]})

    def spoken(request: Request, body: bytes) -> Response:
        form = _form(request.headers.get("content-type", ""), body)
        keys = json_body(form["request"]) if form.get("request", b"").strip() else {}
        now = service.pinned()
        return now.reply(now.listen(io.BytesIO(form["audio"]), keys))

    def turn(body: bytes) -> Response:
        now = service.pinned()
        return now.reply(now.converse(json_body(body)))

    @app.post("/v1/parse", summary="Parse one request", openapi_extra=schemas.PARSE)
    async def parse(request: Request) -> Response:
        check_token(service.token, request)
        return await service.queue.answer(request, one)

    @app.post("/v1/parse/batch", summary="Parse many requests", openapi_extra=schemas.BATCH)
    async def batch(request: Request) -> Response:
        check_token(service.token, request)
        return await service.queue.answer(request, many, lane="batch")

    @app.post("/v1/parse/audio", summary="Parse a recording", openapi_extra=schemas.AUDIO)
    async def audio(request: Request) -> Response:
        check_token(service.token, request)
        return await service.queue.answer(request, partial(spoken, request), MAX_AUDIO_BYTES, lane="audio")

    @app.post("/v1/dialogue", summary="Start a call, or take its next turn", openapi_extra=schemas.DIALOGUE)
    async def dialogue(request: Request) -> Response:
        check_token(service.token, request)
        return await service.queue.answer(request, turn)


def _form(content_type: str, body: bytes) -> dict[str, bytes]:
    """A multipart form's parts. They stay in memory, so no recording reaches the disk."""
    parts: dict[str, bytes] = {}

    def take(name: bytes | None, content: bytes) -> None:
        key = (name or b"").decode(errors="replace")
        if key not in ("audio", "request") or key in parts:
            raise MeantError(
                f"the form may have one `audio` and one `request`, and not {excerpt(key)} beside"
            )
        parts[key] = content

    if not content_type.lower().startswith("multipart/form-data"):
        raise HTTPException(400, "send a multipart form, with the recording as `audio`")
    try:
        reader = create_form_parser(
            {"Content-Type": content_type.encode("latin-1")},
            lambda field: take(field.field_name, field.value or b""),
            lambda file: take(file.field_name, file.file_object.getvalue()),  # type: ignore[union-attr]
            config={"MAX_MEMORY_FILE_SIZE": 2 * MAX_AUDIO_BYTES},
        )
        reader.write(body)
        reader.finalize()
    except ValueError as error:
        raise HTTPException(400, f"the form cannot be read: {error}") from None
    if "audio" not in parts:
        raise MeantError("the form has no `audio`")
    return parts
