"""The steps that set up care, shared by the config flow and the options flow."""

from collections.abc import Mapping
from itertools import batched
from typing import Any

import probatio
from homeassistant.config_entries import ConfigFlowResult
from homeassistant.core import valid_entity_id

from ..delivery import SIDEBAR
from ..errors import EngineError
from ..flows.base import PartsFlow, UserInput
from ..flows.forms import TOGGLE, Fields, checkboxes, entities
from ..inputs.choice import own_entities
from ..texts import async_load_texts, say
from .client import CareClient, Watched
from .coverage import async_describe_coverage
from .forms import flaw_in, limit_fields, limits_from, plan_fields, sensor_fields
from .lifeline import async_beat
from .plan import OPTION, read_plan
from .watched import APPLIANCES, PEOPLE, ROLES, candidates, describe, role_of, room_names, shows_people

_BATCH = 500
_EDITED = ("name", "room")


class CareFlow(PartsFlow):
    """Parts that start at `roles`, `coverage`, `limits` and `notifications`. `care` offers them during set-up."""

    _devices: dict[str, Watched]
    """What the bridges' sensors could watch, by the value of each checkbox."""
    _sensors_left: list[Watched]

    @property
    def _care(self) -> dict[str, Any]:
        return self._draft["care"]

    async def async_step_care(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is None:
            return self._form("care", {probatio.Required("wanted", default=True): TOGGLE})
        if not user_input["wanted"]:
            return await self._async_next_part()
        self._parts_left = [self.async_step_notifications, *self._parts_left]
        return await self.async_step_roles()

    async def async_step_roles(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is not None:
            self._confirm(user_input)
            return await self.async_step_sensor()
        await async_load_texts(self.hass)
        try:
            proposed = await self._async_proposals()
        except EngineError as error:
            return self._abort_for(error)
        saved = self._care["sensors"]
        self._devices = {_key(one): one for one in (*proposed, *saved) if not valid_entity_id(one["id"])}
        # Once there has been a choice, what it left out is not proposed again.
        ticked = saved or [one for one in proposed if valid_entity_id(one["id"])]
        fields: Fields = {probatio.Optional(role): entities(barred=own_entities(self.hass)) for role in ROLES}
        entered: dict[str, list[str]] = {}
        for one in ticked:
            field, value = (role_of(one), one["id"]) if valid_entity_id(one["id"]) else ("devices", _key(one))
            entered.setdefault(field, []).append(value)
        if self._devices:
            labels = {key: self._label(one) for key, one in self._devices.items()}
            fields[probatio.Optional("devices")] = checkboxes(labels)
        fields[probatio.Optional("adjust", default=False)] = TOGGLE
        return self._form("roles", fields, entered=entered)

    async def async_step_sensor(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is not None:
            sensor = self._sensors_left.pop(0)
            sensor |= {"room": "", "minutes": None, "above": None} | user_input
        if not self._sensors_left:
            self._draft["care"] = self._care | {"rooms": room_names(self.hass, self._care["sensors"])}
            return await self.async_step_coverage()
        sensor = self._sensors_left[0]
        entered = {field: value for field, value in sensor.items() if value not in ("", None)}
        fields = sensor_fields(is_appliance=role_of(sensor) in APPLIANCES)
        return self._form("sensor", fields, entered=entered, sensor=self._label(sensor))

    async def async_step_coverage(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is not None:
            return await (self.async_step_roles() if user_input["back"] else self._async_next_part())
        fields = {probatio.Required("back", default=False): TOGGLE}
        try:
            coverage = await async_describe_coverage(self.hass, CareClient(self._client), self._draft)
        except EngineError as error:
            return self._abort_for(error)
        return self._form("coverage", fields, coverage=coverage)

    async def async_step_limits(self, user_input: UserInput = None) -> ConfigFlowResult:
        fields = limit_fields(self._saved["care"]["limits"])
        if user_input is None:
            return self._form("limits", fields)
        self._draft["care"] = self._care | {"limits": self._care["limits"] | limits_from(user_input)}
        try:
            await CareClient(self._client).coverage(self._care)  # Lets the engine object while the form is open.
        except EngineError as error:
            return self._error_form("limits", fields, error, user_input)
        return await self._async_next_part()

    async def async_step_notifications(self, user_input: UserInput = None) -> ConfigFlowResult:
        await async_load_texts(self.hass)
        saved = self._options.get(OPTION, {"caregiver": [SIDEBAR]})
        fields = plan_fields(self.hass, read_plan(saved))
        if user_input is None:
            return self._form("notifications", fields, entered=saved)
        plan = read_plan(user_input)
        if flaw := flaw_in(plan):
            return self._form("notifications", fields, flaw, user_input)
        # A saved one is not tried again, so that its service being down blocks no other change.
        is_new = plan.heartbeat != saved.get("heartbeat")
        if plan.heartbeat and is_new and (problem := await async_beat(self.hass, plan.heartbeat)):
            return self._form("notifications", fields, "heartbeat_failed", user_input, detail=problem)
        self._options = {**self._options, OPTION: user_input}
        return await self._async_next_part()

    async def _async_proposals(self) -> list[Watched]:
        client = CareClient(self._client)
        found: dict[str, Watched] = {}
        for batch in list(batched(candidates(self.hass, self._draft), _BATCH, strict=False)) or [()]:
            found |= {_key(one): one for one in await client.propose_roles(batch) if one["role"] or shows_people(one)}
        return list(found.values())

    def _confirm(self, chosen: Mapping[str, Any]) -> None:
        """Asks further about what is in no room, about added appliances, and about the rest if the user wishes."""
        saved = {_key(one): one for one in self._care["sensors"]}
        sensors = [dict(self._devices[key]) for key in chosen.get("devices", ())]
        for role in ROLES:
            for entity_id in dict.fromkeys(chosen.get(role, ())):
                new = describe(self.hass, self._draft, entity_id) | {"role": "" if role == PEOPLE else role}
                old = saved.get(_key(new), new)
                sensors.append(old | {field: value for field, value in new.items() if value and field not in _EDITED})
        self._draft["care"] = self._care | {"sensors": sensors}
        self._sensors_left = [
            one
            for one in sensors
            if chosen["adjust"] or (_key(one) not in saved and (one["role"] == "appliance" or not one["room"]))
        ]

    def _label(self, sensor: Watched) -> str:
        return say(self.hass, f"role_{role_of(sensor)}", name=sensor.get("name") or sensor["id"])


def _key(sensor: Watched) -> str:
    return f"{role_of(sensor)}/{sensor['id']}"
