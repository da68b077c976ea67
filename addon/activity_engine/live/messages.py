"""What the engine tells its listeners. docs/api.md describes each field."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from ..camera.views import CameraView
from ..care import CareView
from ..episodes import Episode, Reason, Status
from ..features.sounds import KEYS
from ..recogniser import Reliability
from ..recording import moment
from ..tree import Kind, Tree
from .room import LiveRoom


class NowView(Struct):
    status: Status
    activity: str | None
    zone: str | None
    on: list[str]
    since: datetime


class ZoneView(Struct):
    id: str
    name: str


class ActivityView(Struct):
    id: str
    name: str
    merged: bool
    current: bool
    answers: int
    reliability: float | None
    answers_needed: int
    confused_with: str | None


class RoomView(Struct):
    id: str
    name: str
    zones: list[ZoneView]
    activities: list[ActivityView]
    now: NowView


class Snapshot(Struct, tag="snapshot"):
    granularity: float
    questions: int
    rooms: list[RoomView]
    camera: CameraView
    listening: bool | None
    care: CareView


class CareMessage(Struct, tag="care"):
    care: CareView


class NowMessage(Struct, tag="now"):
    room: str
    now: NowView


class EpisodeMessage(Struct, tag="episode"):
    event: Literal["started", "ended"]
    id: str
    room: str
    activity: str
    activity_id: str
    zone: str | None
    start: datetime
    end: datetime | None
    reason: Reason | None


Message = Snapshot | CareMessage | NowMessage | EpisodeMessage


def now_view(room: LiveRoom, tree: Tree) -> NowView:
    activity, zone = map(tree.shown, (room.now.activity, room.now.zone))
    return NowView(room.now.status, activity, zone, tree.lit_by(*room.now.activities, zone), moment(room.since))


def room_view(room: LiveRoom, name: str, tree: Tree, reliability: dict[str, Reliability]) -> RoomView:
    activities, current = [], {node.id for node in tree.current(room.id, Kind.ACTIVITY)}
    for node in tree.offered(room.id, Kind.ACTIVITY):
        one = Reliability.together({id: reliability[id] for id in tree.members(node.id) if id in reliability})
        twin, merged = tree.shown(one.confused_with), node.merged_into is not None
        offer = twin if not merged and twin != tree.shown(node.id) else None
        needed = 0 if node.key in KEYS else one.answers_needed  # Sounds are known untaught.
        activities.append(
            ActivityView(
                node.id,
                node.name,
                merged,
                node.id in current,
                one.answers,
                one.score,
                needed,
                offer,
            )
        )
    zones = [ZoneView(node.id, node.name) for node in tree.offered(room.id, Kind.ZONE)]
    return RoomView(room.id, name, zones, activities, now_view(room, tree))


def episode_message(episode: Episode, tree: Tree) -> EpisodeMessage:
    return EpisodeMessage(
        "ended" if episode.end else "started",
        episode.id,
        episode.room,
        tree.name(episode.activity),
        tree.shown(episode.activity) or episode.activity,
        tree.name(episode.zone) or None,
        moment(episode.start),
        moment(episode.end) if episode.end else None,
        episode.reason,
    )
