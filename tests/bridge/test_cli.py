"""The command, as a process."""

import asyncio
import sys
from asyncio.subprocess import PIPE

import numpy as np
from msgspec.structs import replace

from sensor_bridge import simulator
from sensor_bridge.recordings import read_recording, write_recording
from tests.bridge import wires
from tests.bridge.engine import until


async def start(*arguments):
    command = [sys.executable, "-m", "sensor_bridge", *map(str, arguments)]
    return await asyncio.create_subprocess_exec(*command, stdout=PIPE, stderr=PIPE)


async def run(*arguments):
    process = await start(*arguments)
    output, messages = await process.communicate()
    return process.returncode, output.decode(), messages.decode()


async def test_replay_writes_a_recording_or_nothing(tmp_path):
    (capture := tmp_path / "capture.bin").write_bytes(wires.ld2450_frame([(100, 2000, 0)]) * 3)
    out = tmp_path / "recording"
    refusal = f"sensor-bridge: {capture}: no whole frame found: is it from this device?\n"
    assert await run("replay", "rplidar", capture, "--out", out) == (1, "", refusal)
    assert not out.exists()

    result = await run("replay", "ld2450", capture, "--out", out, "--room", "hall")
    assert result == (0, "id,modality,frames\nld2450_radar,radar,3\n", "")
    (reading,) = read_recording(out)
    assert (reading.room, reading.frames.x[0, 1]) == ("hall", 2)


async def test_devices_is_csv_when_piped():
    status, output, _ = await run("devices")
    assert (status, output.splitlines()[0]) == (0, "driver,address,label")


async def test_play_delivers_every_frame_timed_to_now(engine, token_file, tmp_path):
    readings = simulator.simulate(minutes=1, start=1000).readings
    readings = [replace(each, frames=each.frames[each.frames.t >= 1059.5]) for each in readings]
    write_recording(tmp_path, readings)
    status, *_ = await run("play", tmp_path, "--engine", engine.url, "--token-file", token_file)
    assert status == 0
    assert engine.timed_to_now()
    for reading in readings:
        received = engine.frames(reading.sensor)
        np.testing.assert_array_equal(received.x, reading.frames.x)
        np.testing.assert_allclose(np.diff(received.t), np.diff(reading.frames.t), atol=1e-3)


async def test_simulate_streams_until_stopped(engine, token_file):
    process = await start("simulate", "--engine", engine.url, "--token-file", token_file)
    await until(lambda: len(engine.rooms) == 7)
    process.terminate()
    await process.communicate()
    assert (process.returncode, set(engine.rooms.values())) == (0, {"kitchen"})


async def test_a_wrong_token_ends_the_bridge_with_one_line(engine, token_file):
    token_file.write_text("another")
    result = await run("run", "--engine", engine.url, "--token-file", token_file)
    assert result == (1, "", f"sensor-bridge: {engine.url}: the engine refused the token\n")
