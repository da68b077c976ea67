"""Each room's activities by zone, as they are or as they would be at another λ."""

import time
from collections import Counter, defaultdict

import msgspec
from aiohttp import web

from ...answers import Label
from ...home import Home
from ...live.engine import Engine
from ...recogniser import Reliability, RoomModel
from ...store.diary import Diary
from ...tree import Kind, Node, Origin, Tree
from ..bodies import json_reply
from ..queries import read_preview

_RECENT = 3 * 86_400
_LEAST_UNFAMILIAR = 1800.0


class Named(msgspec.Struct):
    id: str
    name: str
    parts: list[str]
    """The names of those that were merged or grouped into it."""


class Activity(Named):
    zone: str | None
    origin: Origin
    answers: int
    answers_needed: int
    seconds: float
    reliability: float | None
    confused_with: str | None


def activity_routes(engine: Engine) -> list[web.RouteDef]:
    async def activities(request: web.Request) -> web.Response:
        granularity, models = read_preview(request, engine.board.outline), engine.board.models
        return json_reply(await engine.saver.run(lambda home: _rooms(home, models, granularity)))

    return [web.get("/api/panel/activities", activities)]


def _rooms(home: Home, models: dict[str, RoomModel], granularity: float) -> list[dict[str, object]]:
    outline, labels = home.outline(), home.labels()
    tree = outline.tree.at(granularity)
    return [
        {
            "id": room,
            "name": name,
            "zones": [Named(node.id, node.name, _parts(tree, node)) for node in tree.current(room, Kind.ZONE)],
            "activities": _activities(tree, room, labels[room], models[room].reliability if room in models else {}),
            "hidden": [
                Named(node.id, node.name, []) for node in tree.nodes.values() if node.room == room and node.hidden
            ],
            "has_groups": any(node.is_group for node in tree.of(room, Kind.ACTIVITY)),
            "unfamiliar": _unfamiliar_share(home, room, labels[room]),
        }
        for room, name in outline.rooms.items()
    ]


def _activities(tree: Tree, room: str, labels: list[Label], reliability: dict[str, Reliability]) -> list[Activity]:
    """Each is in the zone that its answers name most often."""
    shown: dict[str | None, str | None] = {id: tree.shown(id) for id, node in tree.nodes.items() if node.room == room}
    answers, activities = defaultdict(list), []
    for label in labels:
        answers[shown.get(label.activity)].append(label)
    for node in tree.current(room, Kind.ACTIVITY):
        one = Reliability.together({id: reliability[id] for id in tree.members(node.id) if id in reliability})
        zones = Counter(zone for label in answers[node.id] if (zone := shown.get(label.zone)))
        twin = shown.get(one.confused_with)
        activities.append(
            Activity(
                node.id,
                node.name,
                _parts(tree, node),
                max(zones, key=zones.__getitem__, default=None),
                node.origin,
                one.answers,
                one.answers_needed,
                sum(label.end - label.start for label in answers[node.id]),
                one.score,
                None if twin == node.id else twin,
            )
        )
    return activities


def _parts(tree: Tree, node: Node) -> list[str]:
    others = (one for one in tree.of(node.room, node.kind) if one is not node and not one.is_group)
    return [one.name for one in others if tree.shown(one.id) == node.id]


def _unfamiliar_share(home: Home, room: str, labels: list[Label]) -> float | None:
    """Of the last days' activity since the newest answer, if that is so much that the room's figures are stale."""
    since = max([time.time() - _RECENT, *(label.end for label in labels if label.activity)])
    unfamiliar, recognised = Diary(home.database).seconds(room, since)
    return unfamiliar / (unfamiliar + recognised) if unfamiliar > max(recognised, _LEAST_UNFAMILIAR) else None
