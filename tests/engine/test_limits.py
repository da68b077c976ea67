"""Input past a limit is refused with a message, before it has cost much."""

import asyncio
import pickle
from contextlib import closing

import numpy as np
import pytest

from activity_engine.answers import Answer, read_answers
from activity_engine.features import History
from activity_engine.home import Home
from activity_engine.live.intake import MOST_FAST_SENSORS, Intake
from activity_engine.recording import Sensor, read_recording
from sensor_bridge.arrays import read_frames
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from sensor_bridge.packing import pack, unpack
from tests.benchmarks.kills import make_home
from tests.engine.made_up import START, routine, thermal, write_answers
from tests.panel.served import TOKEN, serving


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


def test_nothing_is_unpickled(tmp_path, monkeypatch):
    np.savez(tmp_path / "grid.npz", t=np.array([START], object), x=np.zeros((1, 2, 2)))
    for name in ("load", "loads"):
        monkeypatch.setattr(pickle, name, lambda *_, **__: pytest.fail("unpickled"))
    with pytest.raises(InputError, match="not a readable"):
        read_frames(tmp_path / "grid.npz", Modality.THERMAL)
    with pytest.raises(InputError):
        unpack(pack(("|O", [1], bytes(8))), np.ndarray)
