"""What is stored, and episodes as a file to take away."""

import asyncio
import io
from datetime import datetime

from aiohttp import hdrs, web

from sensor_bridge.frames import LATEST_TIME
from sensor_bridge.tables import write_table

from ...episodes import Episode
from ...home import DATABASE, STORAGE_CAP, Home
from ...live.engine import Engine
from ...live.episodes import read_episodes
from ...outline import Outline
from ...store.diary import Diary
from ..bodies import json_reply


def storage_routes(engine: Engine) -> list[web.RouteDef]:
    async def storage(_: web.Request) -> web.Response:
        return json_reply(await engine.saver.run(_storage))

    async def export(_: web.Request) -> web.Response:
        episodes = await read_episodes(engine, 0, LATEST_TIME)
        body = await asyncio.to_thread(_spreadsheet, episodes, engine.board.outline)
        headers = {hdrs.CONTENT_DISPOSITION: 'attachment; filename="episodes.csv"'}
        return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=headers)

    return [web.get("/api/panel/storage", storage), web.get("/api/episodes.csv", export)]


def _storage(home: Home) -> dict[str, object]:
    return {
        "inventory": Diary(home.database).inventory(),
        "database_bytes": sum(path.stat().st_size for path in home.folder.glob(f"{DATABASE}*")),
        "cap_bytes": STORAGE_CAP,
        "forgotten": home.blanks.forgotten(),
    }


def _spreadsheet(episodes: list[Episode], outline: Outline) -> bytes:
    """On the home's clock. The byte order mark tells Excel that it is UTF-8."""
    zone, text = outline.settings.zone, io.StringIO()
    names: dict[str | None, str] = {id: outline.tree.name(id) for id in outline.tree.nodes}

    def clock(seconds: float | None) -> str:
        return datetime.fromtimestamp(seconds, zone).isoformat(timespec="milliseconds") if seconds else ""

    rows = (
        (clock(one.start), clock(one.end), outline.rooms.get(one.room, one.room), names.get(one.zone, ""), name)
        for one in episodes
        if (name := names.get(one.activity))
    )
    write_table(text, ["start", "end", "room", "zone", "activity"], rows)
    return text.getvalue().encode("utf-8-sig")
