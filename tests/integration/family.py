"""Those who are notified, and a clock that a test can move."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

from homeassistant.core import Context
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_mock_service

from custom_components.activity_discovery import logbook
from custom_components.activity_discovery.care.plan import OPTION
from tests.integration.helpers import eventually
from tests.integration.phones import button

TABLET, NEAR, FAR, SMS = "notify.mobile_app_tablet", "notify.mobile_app_near", "notify.mobile_app_far", "notify.sms"
LOOK = timedelta(seconds=0.02)


async def settle(job="_async_attempt"):
    """Wait until what is on its way has arrived, and its receipt is back."""
    await eventually(lambda: not any(task.get_coro().__name__ == job for task in asyncio.all_tasks()), "rest")


class Clock:
    """Home Assistant's. The engine keeps the real time."""

    def __init__(self):
        self._ahead = self._passed = timedelta()

    def now(self):
        return datetime.now(UTC) + self._ahead

    def monotonic(self):
        return time.monotonic() + self._passed.total_seconds()

    async def pass_on(self, **span):
        self._passed += timedelta(**span)
        await self.jump(**span)

    async def set(self, moment):
        """Time passes until then. To an earlier moment, the clock can only jump."""
        seconds = (datetime.fromisoformat(moment) - self.now()).total_seconds()
        await (self.pass_on if seconds > 0 else self.jump)(seconds=seconds)

    async def jump(self, **span):
        self._ahead += timedelta(**span)
        await asyncio.sleep(3 * LOOK.total_seconds())  # Timers fire in order, so a look comes first.
        await settle()


class Family:
    """Three phones behind the real `mobile_app`, and a service that can only send texts."""

    def __init__(self, hass, service, user):
        self._hass, self._user = hass, user
        self.service, self.sounds = service, service.sounds
        self._texts = async_mock_service(hass, *SMS.split("."))

    async def register(self):
        for name in ("tablet", "near", "far"):
            data = self.service.registration(name) | {"webhook_id": name, "user_id": self._user.id}
            MockConfigEntry(domain="mobile_app", data=data, unique_id=name).add_to_hass(self._hass)
        assert await async_setup_component(self._hass, "mobile_app", {})
        await self._hass.async_block_till_done()

    @property
    def texts(self):
        return [call.data["message"] for call in self._texts]

    async def push(self, phone, number):
        push = await self.service.push(phone, number)
        await settle()
        return push

    def plan(self, entry, **plan):
        self._hass.config_entries.async_update_entry(entry, options={OPTION: plan})

    async def press(self, push, title):
        context = Context(user_id=self._user.id)
        self._hass.bus.async_fire("mobile_app_notification_action", button(push, title), context=context)
        await self._hass.async_block_till_done()


def described(hass, events):
    describers = {}
    logbook.async_describe_events(hass, lambda _, event_type, describe: describers.update({event_type: describe}))
    return [describers[event.event_type](event) for event in events]


async def press(hass, entity_id):
    await hass.services.async_call("button", "press", {"entity_id": entity_id}, blocking=True)
