"""The steps that choose rooms, sensors, devices and the level of detail."""

from collections import Counter

import probatio
from homeassistant.config_entries import ConfigFlowResult
from homeassistant.helpers import area_registry as ar

from ..errors import EngineError
from ..inputs.choice import describe_input, is_private, own_entities, suggested_inputs
from ..models import TIERS, RoomSetting
from ..texts import unmarked
from .base import PartsFlow, UserInput
from .devices import DeviceCatalogue
from .forms import TOGGLE, Fields, checkboxes, dropdown, entities, number, radio_buttons

PRESETS = {"coarse": 0.4, "balanced": 0.3, "fine": 0.2}
CUSTOM = "custom"


class SettingsFlow(PartsFlow):
    """Three parts, which start at `rooms`, `tier` and `granularity`."""

    _rooms_left: list[RoomSetting]
    _suggested: dict[str, list[str]]
    _catalogue: DeviceCatalogue
    _offer: str

    async def async_step_rooms(self, user_input: UserInput = None) -> ConfigFlowResult:
        areas = sorted(ar.async_get(self.hass).async_list_areas(), key=lambda area: area.name)
        names = {room["id"]: room["name"] for room in self._saved["rooms"]} | {a.id: a.name for a in areas}
        if user_input is None:
            try:
                self._suggested = await self._async_suggest()
            except EngineError as error:
                return self._abort_for(error)
            ticked = [room["id"] for room in self._saved["rooms"]] or self._suggested_rooms(areas)
            return self._form("rooms", {probatio.Required("rooms", default=ticked): checkboxes(names)})
        chosen = user_input["rooms"]
        unticked = {room["id"] for room in self._saved["rooms"]}.difference(chosen)
        self._draft["rooms"] = [RoomSetting(id=room_id, name=names[room_id]) for room_id in chosen]
        self._draft["devices"] = [device for device in self._saved["devices"] if device["room"] not in unticked]
        self._draft["entities"] = [entity for entity in self._saved["entities"] if not entity["room"]]
        self._rooms_left = list(self._draft["rooms"])
        return await self.async_step_entities()

    async def async_step_entities(self, user_input: UserInput = None) -> ConfigFlowResult:
        """Asked once for each room. An entity belongs to one room only."""
        if user_input is not None:
            self._add_inputs(self._rooms_left.pop(0)["id"], user_input["entities"])
        if not self._rooms_left:
            return await self._async_next_part()
        room = self._rooms_left[0]
        barred = [*own_entities(self.hass), *(entity["id"] for entity in self._draft["entities"])]
        ticked = [entity_id for entity_id in self._inputs_of(room["id"]) if entity_id not in barred]
        # Suggested rather than default, or clearing the list would bring it back.
        fields = {probatio.Optional("entities", default=[]): entities(barred=barred)}
        return self._form("entities", fields, entered={"entities": ticked}, room=room["name"])

    async def async_step_tier(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is None:
            field = probatio.Required("tier", default=self._draft["tier"])
            sound = probatio.Optional("sound", default=False)
            return self._form("tier", {field: radio_buttons("tier", TIERS), sound: TOGGLE})
        self._draft["tier"] = user_input["tier"]
        if self._draft["tier"] == TIERS[0] and not self._draft["devices"] and not user_input["sound"]:
            return await self._async_next_part()
        return await self.async_step_devices()

    async def async_step_devices(self, user_input: UserInput = None) -> ConfigFlowResult:
        devices = self._draft["devices"]
        if user_input is not None:
            self._draft["devices"] = [device for device in devices if device["id"] not in user_input.get("remove", ())]
            if "add" not in user_input:
                return await self._async_next_part()
            self._offer = user_input["add"]
            return await self.async_step_device()
        try:
            self._catalogue = DeviceCatalogue(await self._client.bridges(), self._draft)
        except EngineError as error:
            return self._abort_for(error)
        fields: Fields = {}
        if offers := self._catalogue.offers():
            fields[probatio.Optional("add")] = dropdown(offers)
        if devices:
            labels = {device["id"]: self._catalogue.label(device) for device in devices}
            fields[probatio.Optional("remove")] = checkboxes(labels)
        return self._form("devices", fields, error=None if self._catalogue.bridges else "no_bridge")

    async def async_step_device(self, user_input: UserInput = None) -> ConfigFlowResult:
        error = None
        if user_input is not None:
            if not user_input.get("address"):
                return await self.async_step_devices()
            device = self._catalogue.new_device(self._offer, user_input)
            if not (error := self._catalogue.problem_with(device)):
                self._draft["devices"].append(device)
                return await self.async_step_devices()
        title = self._catalogue.offers()[self._offer]
        return self._form("device", self._catalogue.fields(self._offer), error, user_input, device=title)

    async def async_step_granularity(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is None:
            preset = next((name for name, value in PRESETS.items() if value == self._draft["granularity"]), CUSTOM)
            field = probatio.Required("preset", default=preset)
            return self._form("granularity", {field: radio_buttons("preset", [*PRESETS, CUSTOM])})
        if user_input["preset"] == CUSTOM:
            return await self.async_step_slider()
        return await self.async_step_slider({"granularity": PRESETS[user_input["preset"]]})

    async def async_step_slider(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is None:
            slider = number("slider", min=0, max=1, step=0.01)
            return self._form("slider", {probatio.Required("granularity", default=self._draft["granularity"]): slider})
        self._draft["granularity"] = user_input["granularity"]
        return await self._async_next_part()

    async def _async_suggest(self) -> dict[str, list[str]]:
        """By area. The engine knows which of the right kinds still say nothing of people, such as solar power."""
        by_area = suggested_inputs(self.hass)
        described = [describe_input(self.hass, entity_id, area) for area, ids in by_area.items() for entity_id in ids]
        useless = await self._client.request("POST", "inputs/useless", dict, described)
        return {area: [entity_id for entity_id in ids if entity_id not in useless] for area, ids in by_area.items()}

    def _suggested_rooms(self, areas: list[ar.AreaEntry]) -> list[str]:
        return [area.id for area in areas if self._suggested.get(area.id) and not is_private(area)]

    def _inputs_of(self, room_id: str) -> list[str]:
        if any(room["id"] == room_id for room in self._saved["rooms"]):
            return [entity["id"] for entity in self._saved["entities"] if entity["room"] == room_id]
        return self._suggested.get(room_id, [])

    def _learned_from(self) -> str:
        """Each room, with its number of sensors."""
        counts = Counter(one["room"] for one in (*self._saved["entities"], *self._saved["devices"]))
        return ", ".join(f"{unmarked(room['name'])} ({counts[room['id']]})" for room in self._saved["rooms"]) or "-"

    def _add_inputs(self, room_id: str, entity_ids: list[str]) -> None:
        saved = {entity["id"]: entity for entity in self._saved["entities"]}
        for entity_id in dict.fromkeys(entity_ids):
            described = describe_input(self.hass, entity_id, room_id)
            self._draft["entities"].append(saved.get(entity_id, described) | described)
