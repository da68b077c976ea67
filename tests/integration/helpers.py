import asyncio
from contextlib import asynccontextmanager, suppress

from homeassistant.const import ATTR_DEVICE_CLASS
from homeassistant.helpers import issue_registry as ir
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.activity_discovery.const import DOMAIN
from custom_components.activity_discovery.coordinator import client_for
from scripts.rig.processes import LOOPBACK, free_port, until
from tests.integration.kitchen import DEVICE_CLASSES

GRANULARITY = "number.activity_discovery_granularity"
LAST_SIGN = "sensor.activity_discovery_last_sign_of_life"
UNREACHABLE = "binary_sensor.activity_discovery_engine_unreachable"
KITCHEN_SETTINGS = {
    "rooms": [{"id": "kitchen", "name": "Kitchen"}],
    "entities": [{"id": id, "room": "kitchen", "device_class": kind} for id, kind in DEVICE_CLASSES.items()],
}


async def add_entry(hass, connection):
    client = client_for(hass, connection)
    await client.change_settings(KITCHEN_SETTINGS)
    return await set_up(hass, connection, (await client.info()).home)


async def set_up(hass, connection, home):
    entry = MockConfigEntry(domain=DOMAIN, unique_id=home, data=connection)
    entry.add_to_hass(hass)
    await hass.config_entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()
    return entry


def set_states(hass, states):
    for entity_id, state in states.items():
        hass.states.async_set(entity_id, state, {ATTR_DEVICE_CLASS: DEVICE_CLASSES[entity_id]})


async def eventually(find, what):
    async def ask():
        return find()

    return await until(ask, what)


async def wait_for_state(hass, entity_id, *wanted, **attributes):
    def find():
        state = hass.states.get(entity_id)
        matches = state and (not wanted or state.state in wanted) and attributes.items() <= state.attributes.items()
        return state if matches else None

    return await eventually(find, f"{entity_id} to be {wanted} {attributes}")


async def at_rest(hass, entry):
    """Wait until the engine has learned all there is, and what it has said has arrived."""
    client = entry.runtime_data.client
    await client.questions(1)
    for granularity in (0.31, 0.3):
        await client.change_settings({"granularity": granularity})
        await wait_for_state(hass, GRANULARITY, str(granularity))


def repairs(hass):
    return [issue.translation_key for (domain, _), issue in ir.async_get(hass).issues.items() if domain == DOMAIN]


async def act(hass, action, **data):
    return await hass.services.async_call(
        DOMAIN, action, data, blocking=True, return_response=action == "get_questions"
    )


class Relay:
    """The network between Home Assistant and the engine, which a test can cut."""

    def __init__(self, engine_port):
        self._engine_port = engine_port
        self.port = free_port()
        self._writers = set()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.is_cut, self.refused = False, 0

    @asynccontextmanager
    async def open(self):
        async with await asyncio.start_server(self._carry, LOOPBACK, self.port):
            yield self
            self.cut()

    def cut(self):
        self.is_cut = True
        for writer in self._writers:
            writer.close()

    def mend(self):
        self.is_cut = False

    async def _carry(self, from_client, to_client):
        self.refused += self.is_cut
        with suppress(OSError):
            if not self.is_cut:
                self._writers.add(to_client)  # Before waiting, or a cut meanwhile would miss it.
                from_engine, to_engine = await asyncio.open_connection(LOOPBACK, self._engine_port)
                self._writers.add(to_engine)
                await asyncio.gather(_copy(from_client, to_engine), _copy(from_engine, to_client))
        to_client.close()


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
