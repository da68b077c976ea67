"""The routes that show and edit the activity tree. docs/naming.md describes each."""

from collections.abc import Callable

import msgspec
from aiohttp import web

from ..home import Home
from ..live.engine import Engine
from ..tree import Kind, Node, Origin, Tree
from .bodies import Moment, json_reply, read_json
from .queries import read_preview


class Target(msgspec.Struct):
    id: str


class Hiding(Target):
    hidden: bool = True


class Withdrawal(msgspec.Struct):
    room: str
    start: Moment
    end: Moment


class NodeView(msgspec.Struct):
    id: str
    name: str
    origin: Origin
    parent: str | None
    level: float | None
    merged_into: str | None
    shown_as: str | None
    current: bool
    offered: bool
    pinned: bool
    hidden: bool


def tree_routes(engine: Engine) -> list[web.RouteDef]:
    async def show(request: web.Request) -> web.Response:
        outline = engine.board.outline
        granularity = read_preview(request, outline)
        tree = outline.tree.at(granularity)
        rooms = [
            {
                "id": id,
                "name": name,
                "zones": _views(tree, id, Kind.ZONE),
                "activities": _views(tree, id, Kind.ACTIVITY),
            }
            for id, name in outline.rooms.items()
        ]
        return json_reply({"granularity": granularity, "rooms": rooms})

    async def edit(change: Callable[[Tree], None], *, relearn: bool) -> web.Response:
        def act(home: Home) -> None:
            with home.records.editing_tree() as tree:
                change(tree)

        await engine.change(act, relearn=relearn)
        return web.Response(status=204)

    async def split(request: web.Request) -> web.Response:
        target = await read_json(request, Target)
        return await edit(lambda tree: tree.split(target.id), relearn=True)

    async def hide(request: web.Request) -> web.Response:
        hiding = await read_json(request, Hiding)
        return await edit(lambda tree: tree.hide(hiding.id, hiding.hidden), relearn=False)

    async def delete(request: web.Request) -> web.Response:
        target = await read_json(request, Target)
        await engine.change(lambda home: home.records.delete_node(target.id))
        return web.Response(status=204)

    async def withdraw(request: web.Request) -> web.Response:
        one = await read_json(request, Withdrawal)
        room = engine.board.outline.find_room(one.room)
        await engine.change(lambda home: home.records.withdraw(room, one.start.timestamp(), one.end.timestamp()))
        return web.Response(status=204)

    return [
        web.get("/api/tree", show),
        web.post("/api/split", split),
        web.post("/api/hide", hide),
        web.post("/api/delete", delete),
        web.post("/api/answers/withdraw", withdraw),
    ]


def _views(tree: Tree, room: str, kind: Kind) -> list[NodeView]:
    current, offered = ({node.id for node in nodes} for nodes in (tree.current(room, kind), tree.offered(room, kind)))

    def view(node: Node) -> NodeView:
        return NodeView(
            node.id,
            node.name,
            node.origin,
            node.parent,
            node.level,
            node.merged_into,
            tree.shown(node.id),
            node.id in current,
            node.id in offered,
            node.pinned,
            node.hidden,
        )

    return list(map(view, tree.of(room, kind)))
