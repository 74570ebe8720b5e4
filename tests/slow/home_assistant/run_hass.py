"""A real Home Assistant on a loopback port, with a small home of devices that only keep their state.

Run it with Home Assistant's own Python: `run_hass.py FOLDER PORT`. It prints a line of JSON when it is up,
and stops when its standard input closes.
"""

import asyncio
import json
import sys
from datetime import timedelta
from types import MappingProxyType

from homeassistant import auth, bootstrap, config_entries, core, core_config, loader
from homeassistant.auth.models import TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN
from homeassistant.components import cover, fan, light, lock, media_player, switch
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.http import config as http_config
from homeassistant.components.intent import async_register_timer_handler
from homeassistant.components.network import util as network_util
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry
from homeassistant.setup import async_setup_component
from homeassistant.util import slugify


class Switched:
    is_on, brightness = True, None

    async def async_turn_on(self, *_, **settings):
        self.is_on, self.brightness = True, settings.get("brightness")
        self.async_write_ha_state()

    async def async_turn_off(self, **_):
        self.is_on = False
        self.async_write_ha_state()


class Light(Switched, light.LightEntity):
    _attr_color_mode = light.ColorMode.BRIGHTNESS
    _attr_supported_color_modes = frozenset({light.ColorMode.BRIGHTNESS})


class Switch(Switched, switch.SwitchEntity):
    pass


class Fan(Switched, fan.FanEntity):
    _attr_supported_features = fan.FanEntityFeature.TURN_ON | fan.FanEntityFeature.TURN_OFF


class Blind(cover.CoverEntity):
    _attr_device_class, _attr_is_closed = cover.CoverDeviceClass.BLIND, False

    async def async_open_cover(self, **_):
        self._attr_is_closed = False
        self.async_write_ha_state()

    async def async_close_cover(self, **_):
        self._attr_is_closed = True
        self.async_write_ha_state()


class Lock(lock.LockEntity):
    _attr_is_locked = True

    async def async_lock(self, **_):
        self._attr_is_locked = True
        self.async_write_ha_state()

    async def async_unlock(self, **_):
        self._attr_is_locked = False
        self.async_write_ha_state()


class Player(media_player.MediaPlayerEntity):
    _attr_state, _attr_volume_level = media_player.MediaPlayerState.PLAYING, 0.5
    _attr_supported_features = media_player.MediaPlayerEntityFeature.VOLUME_SET

    async def async_set_volume_level(self, volume):
        self._attr_volume_level = round(volume, 2)
        self.async_write_ha_state()


DEVICES = [
    ("light", Light, "Worktop", "Kitchen"),
    ("light", Light, "Pendant", "Kitchen"),
    ("cover", Blind, "Sink Blind", "Kitchen"),
    ("lock", Lock, "Back Door", "Kitchen"),
    ("switch", Switch, "Freezer", "Kitchen"),
    ("fan", Fan, "Hood", "Kitchen"),
    ("light", Light, "Lantern", "Hall"),
    ("light", Light, "Bedroom Lamp", "Bedroom"),
    ("light", Light, "Wardrobe", "Bedroom"),
    ("media_player", Player, "Wireless", "Bedroom"),
    ("switch", Switch, "Boiler", "Hall"),
]
HIDDEN = "Boiler"
OWN_NAME = entity_registry.COMPUTED_NAME
# Switches of devices in the hall: the device, the entity's own name, its own area, and its aliases.
ON_DEVICES = [
    ("Relay Box", "Porch Light", "Porch", [OWN_NAME]),
    ("Relay Box", "Pump", None, [OWN_NAME, "fountain"]),
    ("Relay Box", "Channel 3", None, ["towel rail"]),
    ("Relay Box", "Spare", "Porch", []),
    ("Left Outlet", None, None, [OWN_NAME]),
]
LOOPBACK = "127.0.0.1"


def stay_on_loopback(port):
    """Home Assistant would listen on every interface, and look for its route to the internet."""

    def check(event, arguments):
        if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
            assert arguments[1][0] in (LOOPBACK, "::1"), arguments[1]
        if event == "socket.getaddrinfo":
            assert arguments[0] == LOOPBACK, arguments[0]

    sys.addaudithook(check)
    http_config._DEFAULT_CONFIG.update(server_host=[LOOPBACK], server_port=port)
    network_util.async_get_source_ip = lambda _: LOOPBACK


async def start(folder, port):
    stay_on_loopback(port)
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    config = {"intent_script": {"FeedCat": {"speech": {"text": "Fed {{ grams }} grams"}}}}
    hass.config_entries = config_entries.ConfigEntries(hass, config)
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {})
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    domains = {domain for domain, *_ in DEVICES}
    for name in (
        "homeassistant",
        "http",
        "auth",
        "api",
        "websocket_api",
        "config",
        "conversation",
        *config,
        *domains,
    ):
        assert await async_setup_component(hass, name, config), name
    return hass


async def furnish(hass):
    """Gives the id of a satellite in the bedroom, whose timers are reported as events."""
    ground = floor_registry.async_get(hass).async_create("Ground Floor", aliases={"downstairs"})
    areas = {
        name: area_registry.async_get(hass).async_create(name, floor_id=floor).id
        for name, floor in (
            ("Kitchen", ground.floor_id),
            ("Hall", ground.floor_id),
            ("Bedroom", None),
            ("Porch", None),
        )
    }
    for domain, kind, name, area in DEVICES:
        entity = kind()
        entity._attr_name, entity._attr_unique_id, entity._attr_should_poll = name, name, False
        await hass.data[domain].async_add_entities([entity])
        entity_registry.async_get(hass).async_update_entity(entity.entity_id, area_id=areas[area])
        async_expose_entity(hass, "conversation", entity.entity_id, name != HIDDEN)

    entry = config_entries.ConfigEntry(
        **{"domain": "sun", "title": "Satellite", "source": "user", "data": {}, "options": {}},
        **{"version": 1, "minor_version": 1, "unique_id": None, "subentries_data": ()},
        discovery_keys=MappingProxyType({}),
    )
    hass.config_entries._entries[entry.entry_id] = entry  # It only owns devices, and is never set up.
    devices = device_registry.async_get(hass)
    device = devices.async_get_or_create(config_entry_id=entry.entry_id, identifiers={("test", "satellite")})
    devices.async_update_device(device.id, area_id=areas["Bedroom"])

    def made(make, name, **more):
        return make(config_entry_id=entry.entry_id, identifiers={("test", name)}, name=name, **more).id

    owners = {name: made(devices.async_get_or_create, name) for name in ("Relay Box", "Strip")}
    for owner in owners.values():
        devices.async_update_device(owner, area_id=areas["Hall"])
    owners["Left Outlet"] = made(
        devices.async_get_or_create_child, "Left Outlet", parent_device_id=owners["Strip"]
    )
    for owner, name, area, aliases in ON_DEVICES:
        entity = Switch()
        entity._attr_name, entity._attr_has_entity_name, entity._attr_should_poll = name, True, False
        entity._attr_unique_id = name or owner
        entity.entity_id = f"switch.{slugify(name or owner)}"
        await hass.data["switch"].async_add_entities([entity])
        entity_registry.async_get(hass).async_update_entity(
            entity.entity_id, device_id=owners[owner], area_id=areas.get(area), aliases=aliases
        )
        async_expose_entity(hass, "conversation", entity.entity_id, True)

    @core.callback
    def report(kind, timer):
        hass.bus.async_fire("satellite_timer", {"kind": kind, "seconds": timer.seconds, "name": timer.name})

    async_register_timer_handler(hass, device.id, report)
    return device.id


async def main(folder, port):
    hass = await start(folder, int(port))
    satellite = await furnish(hass)
    user = await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
    refresh = await hass.auth.async_create_refresh_token(
        user,
        client_name="meant",
        token_type=TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN,
        access_token_expiration=timedelta(days=1),
    )
    await hass.async_start()
    await hass.async_block_till_done()
    entries = entity_registry.async_get(hass).entities.values()
    names = [name for entry in entries for name in entity_registry.async_get_entity_aliases(hass, entry)]
    about = {"token": hass.auth.async_create_access_token(refresh), "satellite": satellite, "names": names}
    print(json.dumps(about), flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await hass.async_stop()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
