"""Both real ends of the uplink, over loopback."""

import asyncio
import time

import aiohttp
import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.server.bridges import Bridges
from sensor_bridge import clock, uplink
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.messages import PROTOCOL, Batch, Device, FromEngine, Hello, Ping, Pong, Reading
from sensor_bridge.outbox import Outbox
from sensor_bridge.packing import pack, unpack
from sensor_bridge.uplink import Uplink
from tests.bridge.engine import TOKEN, until

pytestmark = pytest.mark.usefixtures("impatient")


def reading(number, sensor="wrist"):
    return Reading(sensor, "", Frames(Modality.IMU, np.array([clock.now()]), np.full((1, 3), float(number))))


async def converse(engine, *messages):
    """Sends messages by hand, and returns once the engine has dealt with them."""
    async with (
        aiohttp.ClientSession(headers={"Authorization": f"Bearer {TOKEN}"}) as session,
        session.ws_connect(f"{engine.url}/api/uplink") as socket,
    ):
        for message in (Hello(PROTOCOL, "shed", "run"), *messages, Ping(0)):
            await socket.send_bytes(message if isinstance(message, bytes) else pack(message))
        while not isinstance(reply := unpack(await socket.receive_bytes(), FromEngine), Pong):
            pass
        return reply


async def test_frames_arrive_once_and_in_order_through_outages(engine):
    link = Uplink(engine.url, TOKEN, "shed")
    async with link.running():
        for number in range(60):
            link.send(reading(number))
            await asyncio.sleep(0.005)
            if number % 20 == 5:
                await engine.stop()
            elif number % 20 == 10:
                await engine.start()
    assert engine.frames("wrist").x[:, 0].tolist() == list(range(60))


async def test_a_batch_sent_again_is_ignored(engine):
    first, second = Batch(1, [reading(1)]), Batch(2, [reading(2)])
    await converse(engine, first)
    pong = await converse(engine, first, second)
    assert engine.frames("wrist").x[:, 0].tolist() == [1, 2]
    assert pong.delivered == 2


async def test_bad_messages_and_refused_frames_cost_nothing_else(engine, caplog):
    misshapen = reading(0)
    misshapen.frames.x = np.zeros((1, 4))
    refused = [Batch(number, [reading(0, "unwelcome"), reading(number)]) for number in (2, 3)]
    await converse(engine, b"\xc1", {"type": "FromTheFuture"}, Batch(1, [misshapen]), *refused)
    assert engine.frames("wrist").x[:, 0].tolist() == [2, 3]
    assert "imu needs" in caplog.text
    assert caplog.text.count("unwelcome: not wanted here") == 1


@pytest.mark.parametrize("error", [-86_400, 3600])
async def test_a_wrong_clock_is_corrected(engine, error, monkeypatch):
    monkeypatch.setattr(clock, "_BOOT_TIME", clock._BOOT_TIME + error)
    link, began = Uplink(engine.url, TOKEN, "shed"), time.time()
    async with link.running():
        link.send(reading(0))
    # The offset is off by at most a round trip, which is shorter than all of this.
    took = time.time() - began
    assert began - took <= engine.frames("wrist").t[0] <= began + 2 * took


def test_a_slow_reply_leaves_a_good_offset_alone():
    assert clock.corrected_offset(100.0, sent=0, engine_time=100.1, received=30) == 100
    assert clock.corrected_offset(0.0, sent=0, engine_time=100.5, received=1) == 99.5


def test_a_full_outbox_drops_the_oldest():
    outbox = Outbox(capacity=10 * len(pack(Batch(1, [reading(0)]))))
    for number in range(25):
        outbox.add(reading(number))
        outbox.seal(0)
    assert outbox.next_after(0)[0] == 16
    outbox.confirm(25)
    assert not outbox


async def test_each_bridge_is_told_its_own_devices(engine):
    mine, other = (Device(id=name, bridge=name, driver="ld2450", address="") for name in ("shed", "loft"))
    engine.bridges.configure([mine, other])
    told = []
    async with Uplink(engine.url, TOKEN, "shed", told.append).running():
        await until(lambda: told)
        engine.bridges.configure([moved := replace(mine, room="hall")])
        await until(lambda: len(told) == 2)
        assert [bridge.name for bridge in engine.bridges.report()] == ["shed"]
    assert told == [[mine], [moved]]
    await until(lambda: not engine.bridges.report())


async def run(link):
    async with link.running():
        await until(lambda: False)


@pytest.mark.parametrize(("protocol", "older"), [(PROTOCOL - 1, "bridge"), (PROTOCOL + 1, "engine")])
async def test_another_protocol_names_the_side_to_update(engine, protocol, older, monkeypatch):
    monkeypatch.setattr(uplink, "PROTOCOL", protocol)
    with pytest.raises(InputError, match=f"update the {older}"):
        await run(Uplink(engine.url, TOKEN, "shed"))


async def test_a_second_bridge_of_the_same_name_takes_over(engine):
    first = asyncio.create_task(run(Uplink(engine.url, TOKEN, "shed")))
    await until(engine.bridges.report)
    async with Uplink(engine.url, TOKEN, "shed").running():
        with pytest.raises(InputError, match="another bridge named shed"):
            await first
        assert len(engine.bridges.report()) == 1


async def test_an_address_without_a_scheme_is_refused(engine):
    with pytest.raises(InputError, match="not an address"):
        await run(Uplink(f"127.0.0.1:{engine.port}", TOKEN, "shed"))


async def test_a_bridge_says_it_has_caught_up_only_after_the_frames_of_that_time(engine):
    marks = []
    engine.bridges = Bridges(engine._receive, lambda name, tick: marks.append((name, tick, engine.count("wrist"))))
    link = Uplink(engine.url, TOKEN, "shed")

    def streamed_for_long_enough():
        link.send(reading(0))
        return len(marks) >= 10

    async with link.running():
        await until(streamed_for_long_enough)
    times = engine.frames("wrist").t
    for name, tick, delivered in marks:
        assert name == "shed"
        assert tick / uplink.BATCH_SECONDS == pytest.approx(round(tick / uplink.BATCH_SECONDS), abs=1e-3)
        assert delivered >= np.count_nonzero(times <= tick)


@pytest.mark.parametrize(("elapsed", "expected"), [(0.1, 0.08), (0.27, 0.03), (0.31, 0.08)])
def test_a_device_is_looked_at_as_the_engines_tick_ends(elapsed, expected, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: 1000 + elapsed)
    monkeypatch.setattr(clock, "engine_offset", 60.2)
    assert clock.pause(0.08) == pytest.approx(expected)
