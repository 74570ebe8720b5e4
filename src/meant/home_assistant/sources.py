"""Reading a home from a file, or from a running Home Assistant over its WebSocket API."""

import json
import os
import socket
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from meant.errors import MeantError, describe, excerpt
from meant.formats.trees import yaml_trees
from meant.home_assistant.home import Home
from meant.text.json_text import parse_object
from meant.text.reading import read_text

TOKEN = "HASS_TOKEN"
MAX_REPLY_BYTES = 64_000_000
_SECONDS_TO_ANSWER = 20


def read_home(source: str | os.PathLike[str], token: str | None = None) -> Home:
    """`source` is a YAML or JSON file, or Home Assistant's URL. `token` is by default `$HASS_TOKEN`."""
    if is_url(source):
        return _fetch(str(source), token or os.environ.get(TOKEN, "").strip())
    path, text = Path(source), read_text(Path(source))
    trees = None if text.lstrip().startswith("{") else yaml_trees(path, text)
    try:
        if trees is not None and len(trees) != 1:
            raise MeantError("expected one YAML document, with `areas`, `floors` and `entities`")
        return Home.model_validate(trees[0] if trees else parse_object(text))
    except ValidationError as error:
        raise MeantError(f"{path}: {describe(error, Home.model_fields)}") from None
    except MeantError as error:
        raise MeantError(f"{path}: {error}") from None


def is_url(source: str | os.PathLike[str]) -> bool:
    return isinstance(source, str) and "://" in source


def _fetch(url: str, token: str) -> Home:
    """The socket is opened here, so that no proxy and no redirect can take the token to another host."""
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError as error:
        raise MeantError(f"Home Assistant's address is not a URL: {error}") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        raise MeantError("Home Assistant's address should be like http://homeassistant.local:8123")
    base = f"{parts.scheme}://{parts.netloc}"
    if not token:
        raise MeantError(f"{base}: set {TOKEN} to a long-lived access token, from an administrator's profile")
    try:
        with (
            socket.create_connection((parts.hostname, port), _SECONDS_TO_ANSWER) as opened,
            connect(f"ws{base[4:]}/api/websocket", sock=opened, max_size=MAX_REPLY_BYTES) as connection,
        ):
            return _registries(_signed_in(connection, token))
    except MeantError as error:
        raise MeantError(f"{base}: {error}") from None
    except OSError as error:
        raise MeantError(f"{base}: cannot be reached: {error.strerror or error}") from None
    except (WebSocketException, ValueError, LookupError, TypeError, AttributeError) as error:
        raise MeantError(f"{base}: does not answer as Home Assistant does: {excerpt(str(error))}") from None


def _signed_in(connection: ClientConnection, token: str) -> Callable[..., Any]:
    def receive() -> Any:
        return json.loads(connection.recv(_SECONDS_TO_ANSWER))

    if receive()["type"] != "auth_required":
        raise ValueError("it did not ask for a token")
    connection.send(json.dumps({"type": "auth", "access_token": token}))
    if receive()["type"] != "auth_ok":
        raise MeantError(f"the token was refused; check {TOKEN}")
    numbers = count(1)

    def ask(command: str, **arguments: Any) -> Any:
        connection.send(json.dumps({"id": next(numbers), "type": command, **arguments}))
        if not (reply := receive())["success"]:
            raise MeantError(f"{command}: {reply['error']['message']}; the token must be an administrator's")
        return reply["result"]

    return ask


def _registries(ask: Callable[..., Any]) -> Home:
    """Only the entities that are exposed to Assist."""
    floors = {floor["floor_id"]: floor for floor in ask("config/floor_registry/list")}
    areas = {area["area_id"]: area for area in ask("config/area_registry/list")}
    devices = {device["id"]: device for device in ask("config/device_registry/list")}
    exposure = ask("homeassistant/expose_entity/list")["exposed_entities"]
    states = {state["entity_id"]: state["attributes"] for state in ask("get_states")}
    exposed = [one for one in states if exposure.get(one, {}).get("conversation")]
    satellites = [one for one in states if one.startswith("assist_satellite.")]
    entries = ask("config/entity_registry/get_entries", entity_ids=exposed + satellites)

    def owners(entry: dict[str, Any]) -> list[dict[str, Any]]:
        """The entity, its device and the device that this is a part of, up to the first that has an area."""
        device = devices.get(entry.get("device_id"), {})
        chain = [entry, device, devices.get(device.get("parent_device_id"), {})]
        return chain[: next((i for i, one in enumerate(chain, 1) if one.get("area_id")), None)]

    def area_of(entry: dict[str, Any] | None) -> Any:
        return areas.get(owners(entry or {})[-1].get("area_id"), {}).get("name")

    def named(*names: str) -> dict[str, Any]:
        first, *others = dict.fromkeys(filter(None, map(str.strip, names)))
        return {"name": first, "aliases": others}

    # Among the aliases, null stands for the entity's own name. Older releases always add that name.
    lists_own_name = any(e and ("next_name_part" in e or None in e["aliases"]) for e in entries.values())
    entities = []
    for one in exposed:
        (domain, _, stem), entry = one.partition("."), entries.get(one) or {}
        own = states[one].get("friendly_name") or stem.replace("_", " ")
        if "next_name_part" in entry:  # Assist no longer goes by the name that is shown.
            parts = [owner.get("name_by_user") or owner.get("name") for owner in owners(entry)[:0:-1]]
            parts.append(entry["original_name"] if entry["name"] is None else entry["name"])
            own = " ".join(filter(None, parts))
        aliases = entry["aliases"] if entry and lists_own_name else [None, *entry.get("aliases", ())]
        names = [name for alias in aliases if (name := own if alias is None else alias).strip()]
        about = {"domain": domain, "device_class": states[one].get("device_class"), "area": area_of(entry)}
        entities.append(named(*names or [one]) | about)
    places = {one: area_of({"device_id": one}) for one in devices}
    places |= {one: area_of(entries.get(one)) for one in satellites}
    return Home.model_validate(
        {
            "floors": [named(floor["name"], *floor["aliases"]) for floor in floors.values()],
            "areas": [
                named(area["name"], *area["aliases"])
                | {"floor": floors.get(area["floor_id"], {}).get("name")}
                for area in areas.values()
            ],
            "entities": entities,
            "satellites": {one: area for one, area in places.items() if area},
            "complete": True,
        }
    )
