"""Turns what the bridges report into the flows' choices, and those choices into device settings."""

import secrets
from collections.abc import Mapping
from typing import Any

import probatio

from ..models import TIERS, Bridge, DeviceSetting, Settings
from .forms import TEXT, Fields, dropdown

WORN, SOUND = "wearable", "sound"


class DeviceCatalogue:
    """The drivers of the chosen tier, and microphones. An offer is one driver on one bridge."""

    def __init__(self, bridges: list[Bridge], settings: Settings) -> None:
        self.bridges = bridges
        self._settings = settings
        self._rooms = {room["id"]: room["name"] for room in settings["rooms"]}
        self._drivers = {
            _offer(bridge.name, driver.name): (bridge.name, driver) for bridge in bridges for driver in bridge.drivers
        }

    def offers(self) -> dict[str, str]:
        tiers = (*TIERS[: TIERS.index(self._settings["tier"]) + 1], SOUND)
        return {offer: self._title(offer) for offer, (_, driver) in self._drivers.items() if driver.tier in tiers}

    def fields(self, offer: str) -> Fields:
        _, driver = self._drivers[offer]
        addresses = {found.address: f"{found.label} ({found.address})" for found in driver.addresses}
        # Never preselected: a serial port may be the home's Zigbee stick.
        fields: Fields = {probatio.Optional("address"): dropdown(addresses, or_typed=True)}
        if driver.tier != WORN:  # What is worn feeds whichever room is occupied.
            fields[probatio.Optional("room")] = dropdown(self._rooms)
        return fields | dict(_option_field(name, values) for name, values in driver.options.items())

    def new_device(self, offer: str, user_input: Mapping[str, str]) -> DeviceSetting:
        bridge, driver = self._drivers[offer]
        return DeviceSetting(
            id=secrets.token_hex(3),
            bridge=bridge,
            driver=driver.name,
            address=user_input["address"].strip(),
            room=user_input.get("room", ""),
            options={name: user_input[name] for name in driver.options if name in user_input},
        )

    def problem_with(self, device: DeviceSetting) -> str | None:
        """The key of the error to show, if any."""
        _, driver = self._drivers[_offer(device["bridge"], device["driver"])]
        if not device["room"] and driver.tier != WORN:
            return "room_needed"
        taken = {(other["bridge"], other["address"]) for other in self._settings["devices"]}
        return "address_taken" if (device["bridge"], device["address"]) in taken else None

    def label(self, device: DeviceSetting) -> str:
        """A device that is set up, with what is wrong with it if its bridge says so."""
        offer = _offer(device["bridge"], device["driver"])
        problems = (health.problem for b in self.bridges for health in b.devices if health.id == device["id"])
        parts = (
            self._title(offer) if offer in self._drivers else offer,
            self._rooms.get(device["room"], device["room"]),
            device["address"],
            next(problems, None),
        )
        return " · ".join(filter(None, parts))

    def _title(self, offer: str) -> str:
        bridge, driver = self._drivers[offer]
        return driver.title if len(self.bridges) == 1 else f"{driver.title} ({bridge})"


def _offer(bridge: str, driver: str) -> str:
    return f"{bridge}/{driver}"


def _option_field(name: str, values: list[str]) -> tuple[probatio.Marker, Any]:
    if not values:
        return probatio.Optional(name), TEXT
    return probatio.Required(name, default=values[0]), dropdown({value: value for value in values})
