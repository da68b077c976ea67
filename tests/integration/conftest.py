"""Home Assistant runs in this process. The engine is a real one, in a process of its own."""

import shutil
from contextlib import AsyncExitStack

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from custom_components.activity_discovery import client, coordinator
from custom_components.activity_discovery.care import lifeline, notifier
from custom_components.activity_discovery.const import DOMAIN
from scripts.rig.engine import Engine
from scripts.rig.processes import PATIENCE
from tests.integration.family import LOOK, Clock, Family
from tests.integration.helpers import Relay, add_entry, set_states, wait_for_state
from tests.integration.kitchen import DEVICE_CLASSES, QUIET, write_history
from tests.integration.phones import PushService


@pytest.fixture(autouse=True)
def _integration(enable_custom_integrations, socket_enabled, monkeypatch):
    monkeypatch.setattr(coordinator, "RETRY_SECONDS", 0.1)
    monkeypatch.setattr(coordinator, "GRACE_SECONDS", PATIENCE)
    monkeypatch.setattr(client, "TIMEOUT", PATIENCE)


@pytest.fixture(autouse=True)
async def _about_noon(hass):
    """The engine keeps the real time, so the home is put where no night, midnight or change of clocks is near."""
    hours_behind = dt_util.utcnow().hour - 12
    await hass.config.async_set_time_zone(f"Etc/GMT{hours_behind or 1:+}")


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(coordinator, "GRACE_SECONDS", 0)


@pytest.fixture(autouse=True)
async def _unload_afterwards(hass):
    yield
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        await hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
def hass_config_dir(hass_tmp_config_dir):
    """Setting up copies the blueprints there."""
    return hass_tmp_config_dir


@pytest.fixture
def expected_lingering_timers():
    """The reply that closes a WebSocket sets aiohttp's heartbeat going once more."""
    return True


@pytest.fixture(scope="session")
def taught_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    engine = Engine(folder / "engine")
    engine.teach(write_history(folder / "history"))
    return engine.folder


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def new_engine(tmp_path, stack):
    """Running, and has learned nothing."""
    engine = Engine(tmp_path / "new")
    await stack.enter_async_context(engine.serving())
    return engine


@pytest.fixture
def stopped_engine(tmp_path, taught_folder):
    """Knows the kitchen's two activities."""
    return Engine(shutil.copytree(taught_folder, tmp_path / "taught"))


@pytest.fixture
async def engine(stopped_engine, stack):
    await stack.enter_async_context(stopped_engine.serving())
    return stopped_engine


@pytest.fixture
async def relay(engine, stack):
    return await stack.enter_async_context(Relay(engine.port).open())


@pytest.fixture
async def kitchen(hass):
    """The area and its sensors, with nobody there."""
    area = ar.async_get(hass).async_create("Kitchen")
    registry = er.async_get(hass)
    for entity_id, device_class in DEVICE_CLASSES.items():
        domain, name = entity_id.split(".")
        registry.async_get_or_create(domain, "test", name, suggested_object_id=name, original_device_class=device_class)
        registry.async_update_entity(entity_id, area_id=area.id)
    set_states(hass, QUIET)
    return area


@pytest.fixture
async def entry(hass, kitchen, engine, relay):
    """The integration, set up on the taught engine and following the kitchen."""
    entry = await add_entry(hass, engine.connection | {"url": relay.url})
    await wait_for_state(hass, "sensor.kitchen_activity", "empty")
    yield entry
    await hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(dt_util, "utcnow", clock.now)
    monkeypatch.setattr(dt_util, "now", lambda zone=None: clock.now().astimezone(zone or dt_util.DEFAULT_TIME_ZONE))
    monkeypatch.setattr("custom_components.activity_discovery.clock.monotonic", clock.monotonic)
    monkeypatch.setattr(notifier, "LOOK_EVERY", LOOK)
    monkeypatch.setattr(lifeline, "BEAT_EVERY", LOOK)
    return clock


@pytest.fixture
async def family(hass, hass_admin_user, stack, clock):
    family = Family(hass, await stack.enter_async_context(PushService().open()), hass_admin_user)
    await family.register()
    return family
