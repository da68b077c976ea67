"""The API's requests, on a small home and a large one: `python -m tests.benchmarks.api_speed`.

The figures are CPU time, with this client's and any worker's. Learning that a request only sets off is left out.
So are the sockets, and requests that need a camera's pictures or a model.
"""

import asyncio
import resource
import tempfile
import time
from contextlib import closing
from pathlib import Path

import msgspec

from activity_engine.home import Home
from activity_engine.recording import Sensor, format_time
from sensor_bridge.packing import pack
from tests.benchmarks.panel_speed import add_evaluation, fill
from tests.engine.made_up import DAY, HOB, HOUR, routine, state_history, state_rows
from tests.panel.served import TOKEN, serving

HOMES = {"2 days, 2 rooms": (2, 1), "90 days, 7 rooms": (90, 6)}


def requests(engine, now):
    """In an order in which each can succeed."""
    outline, room = engine.board.outline, "room 0"
    first, second, *_ = (
        node.id for node in outline.tree.nodes.values() if (node.room, node.kind) == (room, "activity")
    )
    entities = [*(s for s in outline.sensors if s.modality == "state"), HOB]
    hour, day = (f"start={now - seconds}&end={now}" for seconds in (HOUR, DAY))
    span = {"start": format_time(now - 600), "end": format_time(now - 300)}
    long_ago = f"start={format_time(now - 399 * DAY)}"
    watched = [{"id": s.id, "room": s.room, "device_class": s.device_class} for s in entities]
    past = [(format_time(now - DAY + 20 * n), str(n)) for n in range(4000)]

    for path in ("knowledge", "questions?count=20", "questions?count=100", "care/routines", "info", "settings", "tree"):
        yield "GET", path, None
    yield "PATCH", "settings", {"entities": msgspec.to_builtins(entities), "care": {"sensors": watched}}
    engine.receive_states({s.id: "off" for s in entities})
    for path in (
        *("bridges", "inputs", "past/gaps?days=30", "session", "calls", "camera", "clips", "evaluation"),
        *("care", "care/sensors", "care/habits", "care/summary", f"questions/now?room={room}"),
        *("questions/now?room=kitchen", f"episodes?start={format_time(now - 30 * DAY)}&end={format_time(now)}"),
        *(f"episodes?{long_ago}&end={format_time(now)}", f"episodes/totals?start={format_time(now - DAY)}"),
        *(f"episodes/totals?{long_ago}", "episodes.csv", "panel/home", "panel/evidence", "panel/sensors"),
        *("panel/frames", "panel/storage", "panel/activities?granularity=0.3", f"panel/timeline?{day}"),
        *(f"panel/matrix?room={one}&{period}" for one in (room, "kitchen") for period in (hour, day)),
    ):
        yield "GET", path, None
    yield "PATCH", "settings", {"granularity": 0.4}
    yield "POST", "inputs/useless", msgspec.to_builtins([Sensor(f"sensor.plug_{n}") for n in range(5000)])
    yield "POST", "past", {"start": past[0][0], "end": past[-1][0], "states": {HOB.id: past}}
    yield "POST", "past/done", None
    yield "POST", "history", pack(state_history(state_rows(routine(30))))
    yield "POST", "answers", [span | {"room": room, "activity": "reading"}]
    yield "POST", "answers/now", {"room": room, "activity": "reading"}
    yield "POST", "answers/withdraw", span | {"room": room}
    query = "SELECT id, start FROM episodes LIMIT 1"
    id, start = engine.saver.start(lambda home: home.database.sql.execute(query).fetchone()).result()
    yield "POST", "panel/correct", {"id": id, "start": start, "activity": "reading"}
    yield "POST", "rename", {"id": first, "name": "sewing"}
    yield "POST", "merge", {"id": first, "into": second}
    for path in ("split", "hide", "delete"):
        yield "POST", path, {"id": first}
    yield "POST", "care/roles", watched
    yield "POST", "care/coverage", {"sensors": watched}
    yield "POST", "care/snooze", {"id": "no_sign_of_life", "minutes": 5}
    yield "POST", "care/acknowledge", {"id": "no_sign_of_life"}
    yield "POST", "care/away", {"away": False}
    yield "POST", "care/visitor", {"minutes": 5}
    yield "PATCH", "camera", {"cameras": {room: "camera.one"}}
    yield "POST", "clips/discard", {"ids": []}
    yield "DELETE", "endpoint", None
    yield "POST", "backup/begin", None
    yield "POST", "backup/end", None
    yield "PATCH", "sensors", {HOB.id: False}
    yield "POST", "pause", {"room": room, "paused": True}
    yield "POST", "forget", span | {"room": room, "names": False}
    yield "POST", "evaluation", None


def cpu():
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


async def measure(folder, now):
    async with serving(folder) as served:
        for method, path, body in requests(served.engine, now):
            content, began = {"data" if isinstance(body, bytes) else "json": body}, cpu()
            headers = {"Authorization": f"Bearer {TOKEN}"}
            reply = await served.client.request(method, f"/api/{path}", headers=headers, timeout=None, **content)
            size, seconds = len(await reply.read()), cpu() - began
            assert reply.ok, (path, await reply.text())
            print(f"{1000 * seconds:7.0f} ms {size:>10,} bytes  {method} {path[:70]}", flush=True)


if __name__ == "__main__":
    for title, size in HOMES.items():
        with tempfile.TemporaryDirectory() as scratch:
            with closing(Home(Path(scratch))) as home, home.database.transaction():
                fill(home, now := time.time(), *size)
                add_evaluation(home)
            print(f"{title}: {Path(scratch, 'home.db').stat().st_size // 2**20} MB")
            asyncio.run(measure(Path(scratch), now))
