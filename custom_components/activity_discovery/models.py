"""What the engine's API carries. Words that a newer engine may add to are strings, not enums."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NotRequired, TypedDict

from .care.models import Care, CareChange, Moment
from .teaching.models import Teaching

TIERS = ("existing", "ambient", "wearable", "advanced")

STATUSES = IDLE, UNFAMILIAR, EMPTY, OFFLINE = "idle", "unfamiliar", "empty", "offline"


@dataclass(frozen=True)
class Info:
    home: str
    version: str
    protocols: list[int]
    revision: int = 0


@dataclass(frozen=True)
class Node:
    """A zone or an activity. Its id outlives renaming and retraining."""

    id: str
    name: str


@dataclass(frozen=True)
class Activity(Node):
    merged: bool
    current: bool
    answers: int
    reliability: float | None
    answers_needed: int
    confused_with: str | None


@dataclass(frozen=True)
class Now:
    status: str
    activity: str | None
    zone: str | None
    on: list[str]


@dataclass
class Room:
    id: str
    name: str
    zones: list[Node]
    activities: list[Activity]
    now: Now

    @cached_property
    def nodes(self) -> dict[str | None, Node]:
        return {node.id: node for node in (*self.zones, *self.activities)}

    def name_of(self, node_id: str | None) -> str | None:
        return node.name if (node := self.nodes.get(node_id)) else None


@dataclass
class Snapshot:
    granularity: float
    questions: int
    rooms: list[Room]
    listening: bool | None = None
    camera: Teaching = field(default_factory=Teaching)
    care: Care = field(default_factory=Care)

    @cached_property
    def _rooms(self) -> dict[str, Room]:
        return {room.id: room for room in self.rooms}

    def room(self, room_id: str) -> Room | None:
        return self._rooms.get(room_id)

    def room_of(self, node_id: str) -> Room | None:
        return next((room for room in self.rooms if node_id in room.nodes), None)


@dataclass(frozen=True)
class RoomChange:
    room: str
    now: Now


@dataclass(frozen=True)
class Episode:
    event: str
    id: str
    room: str
    activity: str
    activity_id: str
    zone: str | None
    start: Moment
    end: Moment | None
    reason: str | None


type Message = Snapshot | RoomChange | Episode | CareChange


@dataclass(frozen=True)
class Address:
    address: str
    label: str


@dataclass(frozen=True)
class Driver:
    name: str
    title: str
    tier: str
    addresses: list[Address]
    options: dict[str, list[str]]


@dataclass(frozen=True)
class DeviceHealth:
    id: str
    online: bool
    problem: str | None


@dataclass(frozen=True)
class Bridge:
    name: str
    drivers: list[Driver]
    devices: list[DeviceHealth]


# Settings stay dictionaries, so that fields from a newer engine survive being edited and sent back.


class RoomSetting(TypedDict):
    id: str
    name: str


class EntitySetting(TypedDict):
    id: str
    room: str
    device_class: str | None
    unit: str | None
    name: NotRequired[str]
    key: NotRequired[str]
    area: NotRequired[str]


class DeviceSetting(TypedDict):
    id: str
    bridge: str
    driver: str
    address: str
    room: str
    options: dict[str, Any]


class Settings(TypedDict):
    tier: str
    granularity: float
    rooms: list[RoomSetting]
    entities: list[EntitySetting]
    devices: list[DeviceSetting]
    care: dict[str, Any]
