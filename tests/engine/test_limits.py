"""Input past a limit is refused with a message, before it has cost much."""

import asyncio
import os
import pickle
import zlib
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from activity_engine.answers import Answer, read_answers
from activity_engine.features import History
from activity_engine.folder import write_whole
from activity_engine.home import Home
from activity_engine.live.intake import MOST_FAST_SENSORS, Intake
from activity_engine.recording import Sensor, read_recording
from activity_engine.server import rates
from sensor_bridge.arrays import read_frames
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from sensor_bridge.messages import Ping
from sensor_bridge.packing import pack, unpack
from tests.benchmarks.kills import make_home
from tests.benchmarks.refusals import MB, bad_requests, refuse_each
from tests.engine.made_up import START, routine, thermal, write_answers
from tests.panel.served import TOKEN, serving

BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.mark.parametrize(("size", "cause"), [(1_000_000_001, "1 GB"), (900_000_000, "100,000 characters")])
@pytest.mark.parametrize("header", [b"", b"entity_id,state,last_changed\n"])
def test_a_huge_table_is_not_read(tmp_path, header, size, cause):
    with (tmp_path / "history.csv").open("wb") as file:
        file.write(header)
        file.truncate(size)
    with pytest.raises(InputError, match=f"history.csv: .*limit of {cause}"):
        read_recording(tmp_path / "history.csv")


def test_too_many_answers_are_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 50,000 answers"):
        read_answers(write_answers(tmp_path / "answers.csv", routine(1)[:1] * 50_001))


@pytest.mark.parametrize(("count", "rooms"), [(10_001, 1), (201, 201)])
def test_a_recording_has_only_so_many_sensors_and_rooms(tmp_path, count, rooms):
    sensors = [Sensor(f"binary_sensor.s{n}", room=f"room {n % rooms}") for n in range(count)]
    with closing(Home(tmp_path)) as home:
        with pytest.raises(InputError, match="limit of 10,000 sensors in 200 rooms"):
            home.import_history(History(sensors, {}, {}, START, START))
        assert not home.outline().sensors


def test_a_room_takes_only_so_many_names(tmp_path):
    answers = [Answer(START + n, START + n + 1, "kitchen", "", f"activity {n}") for n in range(50_000)]
    with closing(Home(make_home(tmp_path / "home"))) as home:
        with pytest.raises(InputError, match="limit of 200 activity names"):
            home.answer(answers)
        assert not home.outline().tree.nodes
        home.answer(answers[:200])
        home.answer(answers[:1])


def test_a_bridge_cannot_add_sensors_without_end():
    intake, frames = Intake(History([], {}, {}, 0, 0), {}, START), thermal(1, lambda *_: None)
    with pytest.raises(InputError, match="the limit is 255"):
        intake.add_frames(Sensor("grid", Modality.THERMAL, "x" * 256), frames, START)
    for number in [*range(MOST_FAST_SENSORS), 0]:
        intake.add_frames(Sensor(f"grid{number}", Modality.THERMAL), frames, START)
    with pytest.raises(InputError, match="limit of 500 sensors"):
        intake.add_frames(Sensor("another", Modality.THERMAL), frames, START)


@pytest.mark.parametrize(("path", "megabytes"), [("answers", 16), ("history", 512)])
async def test_a_huge_request_is_refused_before_it_is_sent(tmp_path, path, megabytes):
    async with serving(tmp_path) as served:
        reader, writer = await asyncio.open_connection(served.client.host, served.client.port)
        head = f"POST /api/{path} HTTP/1.1\r\nHost: engine\r\nAuthorization: Bearer {TOKEN}\r\n"
        writer.write(f"{head}Content-Length: {megabytes * 1024**2 + 1}\r\n\r\n".encode())
        reply = (await reader.readuntil(b"}")).decode()
        writer.close()
    assert " 413 " in reply
    assert f"the limit is {megabytes} MB" in reply


async def test_a_real_engine_refuses_bombs_in_little_memory(tmp_path):
    peaks = [peak async for *_, peak in refuse_each(make_home(tmp_path / "home"), bad_requests())]
    assert peaks[-1] - peaks[0] < 200 * MB


@pytest.fixture
def clock(monkeypatch):
    """Stands still for the limits alone. Their waits are noted, and not waited."""
    clock = SimpleNamespace(now=0.0, waits=[])

    async def sleep(seconds):
        clock.waits.append(seconds)

    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(rates, "asyncio", SimpleNamespace(sleep=sleep))
    return clock


async def test_a_flood_of_requests_is_slowed_and_then_refused(tmp_path, clock):
    async with serving(tmp_path) as served:
        statuses = [(await served.client.get("/health")).status for _ in range(1110)]
        assert set(statuses[:1100]) == {200}
        assert (max(clock.waits[:999]), clock.waits[1049]) == (0, pytest.approx(0.5))
        assert "the limit is 100 requests a second" in (await served.get("info", status=429))["error"]
        clock.now += 1
        await served.get("info")


@pytest.mark.parametrize(
    "guess",
    [
        lambda client: client.get("/api/info", headers={"Authorization": "Bearer wrong"}),
        lambda client: client.post("/login", data={"token": "wrong"}),
    ],
)
async def test_guessing_tokens_is_cut_short(tmp_path, clock, guess):
    async with serving(tmp_path) as served:
        statuses = [(await guess(served.client)).status for _ in range(105)]
        assert (set(statuses[:100]), statuses[-1]) == ({401}, 429)
        assert "wrong tokens" in (await served.get("info", status=429))["error"]
        clock.now += 1
        await served.get("info")


@pytest.mark.parametrize(("path", "messages", "wait"), [("stream", 6, 2.5), ("uplink", 10_200, 1)])
async def test_a_socket_that_sends_too_fast_is_slowed_and_stays_open(tmp_path, clock, path, messages, wait):
    states = {"type": "states", "states": {f"sensor.s{n}": "1" for n in range(5000)}}
    async with serving(tmp_path) as served, served.client.ws_connect(f"/api/{path}", headers=BEARER) as socket:
        for _ in range(messages):
            await (socket.send_json(states) if path == "stream" else socket.send_bytes(pack(Ping(0))))
        await served.wait_for(lambda: max(clock.waits) == pytest.approx(wait, abs=0.01), "the last message's wait")
        assert not socket.closed


@pytest.mark.parametrize(("admins", "words"), [([], "integration first"), (["owner"], "administrators")])
async def test_ingress_admits_nobody_who_is_not_known_as_an_administrator(tmp_path, admins, words):
    async with serving(tmp_path, ingress="127.0.0.1") as served:
        await served.call("PATCH", "settings", {"administrators": admins})
        page, data = [
            await served.client.get(path, headers={"X-Remote-User-Id": "guest"}) for path in ("/", "/api/tree")
        ]
        assert (page.status, data.status, words in await page.text()) == (401, 401, True)


class Trap:
    """Makes a folder if it is ever unpickled."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


async def test_nothing_that_is_imported_uploaded_or_restored_is_unpickled(tmp_path):
    trap, folder = Trap(sprung := tmp_path / "sprung"), make_home(tmp_path / "home")
    np.savez(tmp_path / "grid.npz", t=np.array([trap]), x=np.zeros((1, 2, 2)))
    with pytest.raises(InputError, match="not a readable"):
        read_frames(tmp_path / "grid.npz", Modality.THERMAL)
    with pytest.raises(InputError):
        unpack(pack(("|O", [1], bytes(8))), np.ndarray)
    for content in (pickled := pickle.dumps(trap), zlib.compress(pickled)):
        for name in ("models-0123456789abcdef", "backgrounds", "evaluation"):
            write_whole(folder / "cache" / name, content)
        with closing(Home(folder)) as home:
            home.add_sensors([Sensor("grid", Modality.THERMAL, "kitchen")])
            home.database.sql.execute("REPLACE INTO signals VALUES ('grid', ?, ?)", (START, content))
            assert not home.history([], 0, 3600).signals
        async with serving(folder) as served:
            await served.get("evaluation")
            upload = await served.client.post("/api/history", data=content, headers=BEARER)
            assert upload.status == 400
    assert not sprung.exists()
    pickle.loads(pickled)
    assert sprung.exists()
