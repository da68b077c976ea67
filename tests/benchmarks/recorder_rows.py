"""The rows that a day adds to a real recorder. It replays a file from emitted.py. In Home Assistant's environment:

EMITTED=FILE pytest tests/benchmarks/recorder_rows.py --confcutdir tests/benchmarks -s
"""

import asyncio
import json
import logging
import os
import re
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import aiohttp
import pytest
from homeassistant.helpers.recorder import session_scope
from pytest_homeassistant_custom_component.common import async_fire_time_changed_exact
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done
from sqlalchemy import text

from custom_components.activity_discovery import coordinator
from custom_components.activity_discovery.client import EngineClient, Stream
from tests.integration.conftest import hass_config_dir  # noqa: F401
from tests.integration.helpers import set_up

DAY = 86_400
TABLES = ("states", "state_attributes", "events", "event_data")


class Replay(EngineClient):
    """Both the client and its socket: a real connection would not survive the skipping clock."""

    def __init__(self):
        self.replies = {"info": {"home": "made-up", "version": "0", "protocols": [1]}}
        self.messages = asyncio.Queue()

    async def request(self, method, path, parse, body=None, seconds=None):
        self.replies["settings"] |= body if method == "PATCH" else {}
        return parse(self.replies.get(path, []))

    async def stream(self):
        return Stream(self)

    async def receive_json(self, **_):
        return await self.messages.get()

    async def __aiter__(self):
        while True:
            yield aiohttp.WSMessage(aiohttp.WSMsgType.TEXT, json.dumps(await self.messages.get()), None)

    async def send_json(self, _=None):
        pass

    close = send_json


def count_rows(hass):
    with session_scope(hass=hass, read_only=True) as session:
        rows = Counter({table: session.scalar(text(f"SELECT count(*) FROM {table}")) for table in TABLES})
        ids = session.scalars(text("SELECT states_meta.entity_id FROM states JOIN states_meta USING (metadata_id)"))
        return rows, Counter("".join(filter(lambda letter: not letter.isdigit(), id)) for id in ids)


def multiplied(lines, homes):
    """As many such homes under one roof, all doing the same."""

    def copies(part):
        written = json.dumps(part)
        return [json.loads(re.sub(r'room_\d|(?<=")[0-9a-f]{16}', rf"\g<0>{n}", written)) for n in range(homes)]

    for moment, path, body in lines:
        if path == "stream" and "care" in body:
            body["care"]["alerts"] = list(
                {a["id"]: a for some in copies(body["care"]["alerts"]) for a in some}.values()
            )
        if path == "stream" and "rooms" in body:
            body["rooms"] = [room for rooms in copies(body["rooms"]) for room in rooms]
        yield moment, path, copies(body) if "room" in body else [body]


@pytest.mark.parametrize("homes", [1, 10])
async def test_a_day(recorder_mock, hass, enable_custom_integrations, freezer, monkeypatch, homes):
    logging.disable(logging.INFO)
    hass.loop.set_debug(False)
    emitted = await asyncio.to_thread(Path(os.environ["EMITTED"]).read_text)
    lines = list(multiplied(map(json.loads, emitted.splitlines()), homes))
    engine, start = Replay(), lines[0][0]
    monkeypatch.setattr(coordinator, "client_for", lambda *_: engine)

    async def play(begin, end):
        for moment, path, bodies in lines:
            if begin <= moment - start < end:
                freezer.move_to(now := datetime.fromtimestamp(moment, UTC))
                async_fire_time_changed_exact(hass, now)
                for body in bodies:
                    engine.messages.put_nowait(body) if path == "stream" else engine.replies.update({path: body})
                await hass.async_block_till_done()
        spent = time.thread_time()
        await async_wait_recording_done(hass)
        return spent, *await recorder_mock.async_add_executor_job(count_rows, hass)

    await play(0, 120)
    entry = await set_up(hass, {}, "made-up")
    before, after = await play(120, DAY), await play(DAY, 2 * DAY)
    seconds, rows, states = (later - earlier for earlier, later in zip(before, after, strict=True))
    print(f"\n{len(hass.states.async_all())} entities, {seconds:.1f} s of CPU; {rows.total()} rows: {dict(rows)}")
    print(*(f"{count:6} {kind}" for kind, count in states.most_common()), sep="\n")
    await hass.config_entries.async_unload(entry.entry_id)
