"""Alerts in a real engine, over its API and its stream."""

import asyncio
import csv
import io
import sys
from contextlib import asynccontextmanager

import aiohttp
import pytest

from activity_engine.recording import format_time
from scripts.rig.engine import Engine
from scripts.rig.processes import PATIENCE
from tests.engine.made_up import START, write_csv
from tests.engine.noon import zone_at_noon
from tests.engine.test_care_routine import DAY, HOUR, between, days
from tests.engine.test_care_routine import MOTION as KITCHEN
from tests.panel.served import serving

HOB, MOTION, STOVE = "sensor.hob", "binary_sensor.motion", "stove_left_on:kitchen"
CARE = {
    "sensors": [
        {"id": HOB, "room": "kitchen", "device_class": "power", "unit": "kW", "role": "stove"},
        {"id": MOTION, "room": "kitchen", "device_class": "motion"},
    ],
    "limits": {"stove_minutes": 0.02},
}


class Client:
    def __init__(self, session, socket):
        self.session, self.socket = session, socket

    async def ask(self, method, path, body=None, status=200):
        async with self.session.request(method, f"/api/{path}", json=body) as reply:
            assert reply.status == status, await reply.text()
            return None if status == 204 else await reply.json()

    async def states(self, states):
        await self.socket.send_json({"type": "states", "states": states})

    async def pushed(self, id, **expected):
        """The first state of this alert on the stream that is as expected."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for alert in (await self.socket.receive_json()).get("care", {}).get("alerts", ()):
                    if alert["id"] == id and expected.items() <= alert.items():
                        return alert


@asynccontextmanager
async def connected(engine):
    async with engine.serving():
        headers = {"Authorization": f"Bearer {engine.connection['token']}"}
        async with aiohttp.ClientSession(engine.url, headers=headers) as http, http.ws_connect("/api/stream") as socket:
            yield Client(http, socket)


@pytest.fixture
def engine(tmp_path):
    return Engine(tmp_path / "home")


async def test_a_stove_alert_is_pushed_and_survives_a_restart(engine, tmp_path):
    async with connected(engine) as client:
        await client.ask("PATCH", "settings", {"care": CARE, "time_zone": zone_at_noon()})
        await client.states({HOB: "1.5", MOTION: "on"})
        await client.states({MOTION: "off"})
        alert = await client.pushed(STOVE, on=True)
        assert (alert["reason"]["key"], alert["urgent"]) == ("stove_unattended", True)
        await client.ask("POST", "care/acknowledge", {"id": STOVE}, 204)
    async with connected(engine) as client:
        first = {one["id"]: one for one in (await client.socket.receive_json())["care"]["alerts"]}[STOVE]
        assert (first["on"], first["since"], first["acknowledged"]) == (True, alert["since"], True)
        await client.states({HOB: "1.5", MOTION: "off"})

        await client.ask("POST", "care/snooze", {"id": STOVE, "minutes": 241}, 400)
        await client.ask("POST", "care/snooze", {"id": "nothing", "minutes": 1}, 400)
        await client.ask("POST", "care/snooze", {"id": STOVE, "minutes": 60}, 204)
        assert (await client.pushed(STOVE, on=False))["snoozed_until"]
        await client.ask("POST", "care/snooze", {"id": STOVE, "minutes": 0.01}, 204)
        assert (await client.pushed(STOVE, on=True, acknowledged=False))["since"] > alert["since"]

        await client.ask("POST", "care/away", {"away": True}, 204)
        await client.ask("POST", "care/visitor", {"minutes": 60}, 204)
        view = await client.ask("GET", "care")
        assert view["away"]
        assert view["visitor_until"]
        assert [one["id"] for one in view["alerts"] if one["on"]] == [STOVE]

        await client.states({MOTION: "on"})
        await client.pushed(STOVE, on=False)
        summary = await client.ask("GET", "care/summary")
        assert summary["last_sign"]["room"] == "kitchen"
        assert [line["key"] for line in summary["lines"]] == ["away", "first_sign", "last_sign", "alerted", "alerted"]
        assert {one["id"]: one["status"] for one in await client.ask("GET", "care/sensors")} == {
            HOB: "ok",
            MOTION: "ok",
        }

        listed = [{"id": "sensor.cooktop_power", "room": "kitchen", "unit": "W"}, {"id": "sensor.fridge_power"}]
        proposed = await client.ask("POST", "care/roles", listed)
        assert [one["role"] for one in proposed] == ["stove", ""]
        covered = {one["kind"]: one for one in await client.ask("POST", "care/coverage", {"sensors": proposed})}
        assert covered["stove_left_on"]["reason"]["key"] == "covered_by_timer"
        assert not covered["fridge_left_open"]["covered"]
        assert await client.ask("GET", "care/habits") == []
        await client.ask("PATCH", "settings", {"time_zone": "Asia/Tokyo"})

    # A bare export has no rooms, units or roles: they come from the home, as do its limit and its clock.
    rows = [(HOB, 0.002, 0), (MOTION, "on", 0), (HOB, 1.5, 60), (MOTION, "off", 120), (HOB, 1.4, 600)]
    rows = [(id, state, format_time(START + at)) for id, state, at in rows]
    export = write_csv(tmp_path / "export.csv", "entity_id,state,last_changed", rows)
    (row,) = csv.DictReader(io.StringIO(engine.command("alerts", export)))
    assert list(row.values())[:4] == [format_time(START + 121.2), "", "kitchen", "stove_left_on"]
    assert "since 09:01" in row["reason"]


async def test_alerts_run_while_models_are_rebuilt(tmp_path, monkeypatch):
    endless, start = (sys.executable, "-c", "import signal; signal.pause()"), asyncio.create_subprocess_exec
    workers = []

    async def start_endless(*_, **pipes):
        workers.append(await start(*endless, **pipes))
        return workers[-1]

    monkeypatch.setattr(asyncio, "create_subprocess_exec", start_endless)
    async with serving(tmp_path, running=True) as served:
        await served.wait_for(lambda: workers, "learning to begin")
        await served.call("PATCH", "settings", {"care": CARE})
        served.engine.receive_states({HOB: "1.5", MOTION: "off"})
        await served.wait_for(lambda: [one.id for one in served.engine.board.care.alerts if one.on] == [STOVE], STOVE)
        assert [one.returncode for one in workers] == [None]


def write_traces(folder, traces, start):
    folder.mkdir()
    sensors = [(one.id, "state", one.room, one.device_class) for one in traces]
    write_csv(folder / "sensors.csv", "id,modality,room,device_class", sensors)
    rows = [(one.id, state, format_time(start + 60 * at)) for one, rows in traces.items() for at, state in rows]
    write_csv(folder / "states.csv", "entity_id,state,last_changed", rows)
    return folder


async def test_imported_history_gives_habits_to_the_engine_and_to_the_command(engine, tmp_path):
    later = write_traces(tmp_path / "later", days(2, skip=between(DAY, DAY + 9 * HOUR, KITCHEN)), START + 20 * 86_400)
    engine.command("import", write_traces(tmp_path / "past", days(13), START))
    alone = engine.command("alerts", later)
    assert [list(row.values())[:4] for row in csv.DictReader(io.StringIO(alone))] == [
        ["2023-12-06T09:00:00.000Z", "2023-12-06T13:00:00.000Z", "home", "activity_missed"]
    ]
    async with connected(engine) as client:
        await client.pushed("activity_missed")
        assert {"name": "kitchen", "time": "08:00", "start": "06:00"} in [
            line["values"] for line in await client.ask("GET", "care/habits")
        ]
        assert await asyncio.to_thread(engine.command, "alerts", later) == alone

        await client.ask("POST", "pause", {"room": "", "paused": True}, 204)
        await client.pushed("monitoring_paused", on=True)
        await client.ask("POST", "forget", {"room": "", "start": None, "end": None, "names": False}, 204)
        assert await client.ask("GET", "care/habits") == []
