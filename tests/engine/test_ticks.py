"""A tick waits for the bridges that owe it frames, and for nothing else."""

import asyncio

import pytest

from activity_engine.features import TICK
from activity_engine.live.ticks import Ticks
from sensor_bridge.messages import PROTOCOL, CaughtUp, Hello, Ping
from sensor_bridge.packing import pack
from tests.engine.made_up import HOUR, START
from tests.panel.served import serving


async def is_done(task):
    await asyncio.sleep(0)
    return task.done()


async def test_a_tick_is_complete_as_soon_as_the_last_bridge_has_delivered():
    ticks = Ticks()
    for bridge in ("shed", "loft"):
        ticks.hear(bridge, START - TICK)
    completion = asyncio.create_task(ticks.complete(START))
    for bridge in ("shed", "loft"):
        assert not await is_done(completion)
        ticks.hear(bridge, START)
    assert await is_done(completion)


@pytest.mark.parametrize("heard", [[], [START - 5], [START + HOUR]], ids=["no bridge", "stalled", "clock set back"])
async def test_nothing_else_is_waited_for(heard):
    ticks = Ticks()
    for until in heard:
        ticks.hear("shed", until)
    assert await is_done(asyncio.create_task(ticks.complete(START)))


async def test_a_tick_goes_ahead_without_a_bridge_that_stays_behind(monkeypatch):
    monkeypatch.setattr("time.time", lambda: START - 0.001)
    ticks = Ticks()
    ticks.hear("shed", START - TICK)
    assert await ticks.next() == START


async def test_a_served_engine_hears_how_far_its_bridges_have_got(tmp_path):
    async def say(message):
        for one in (message, Ping(0)):
            await socket.send_bytes(pack(one))
        await socket.receive_bytes()

    headers = {"Authorization": "Bearer the-bridge-token"}
    async with serving(tmp_path) as served, served.client.ws_connect("/api/uplink", headers=headers) as socket:
        await say(Hello(PROTOCOL, "shed", "run"))
        await socket.receive_bytes()  # Its devices come before the answer to the ping.
        await say(CaughtUp(START - TICK))
        completion = asyncio.create_task(served.engine.ticks.complete(START))
        assert not await is_done(completion)
        await say(CaughtUp(START))
        assert await is_done(completion)
