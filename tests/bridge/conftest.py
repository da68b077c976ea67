import asyncio
import json

import pytest

from scripts.rig.processes import PATIENCE
from sensor_bridge import backoff, bridge, uplink, watch
from sensor_bridge.drivers import all_drivers, ti_mmwave
from tests.bridge.devices import FAKES
from tests.bridge.engine import TOKEN, Engine


@pytest.fixture
async def engine():
    engine = Engine()
    await engine.start()
    yield engine
    await engine.stop()


@pytest.fixture
def token_file(tmp_path):
    path = tmp_path / "bridge-token"
    path.write_text(f"{TOKEN}\n")
    return path


@pytest.fixture(scope="session")
def captures(shared):
    return shared / "data" / "captures"


@pytest.fixture
def impatient(monkeypatch):
    """Shortens the waits, so that failure and recovery take a moment."""
    monkeypatch.setattr(backoff, "FIRST_DELAY", 0.02)
    monkeypatch.setattr(bridge, "STATUS_SECONDS", 0.02)
    monkeypatch.setattr(uplink, "BATCH_SECONDS", 0.02)
    monkeypatch.setattr(uplink, "PING_SECONDS", 0.05)
    # A busy machine must not pass for a device that has failed.
    monkeypatch.setattr(watch, "SILENCE_SECONDS", PATIENCE)
    monkeypatch.setattr(watch, "STOPPING_SECONDS", PATIENCE)
    monkeypatch.setattr(uplink, "PARTING_SECONDS", PATIENCE)
    monkeypatch.setattr(ti_mmwave, "REPLY_SECONDS", PATIENCE)


@pytest.fixture
def plug_in(request, tmp_path, monkeypatch):
    """Plugs in a stand-in for the named driver's device."""
    fakes = []

    def plug_in(driver, **traits):
        if driver == "mlx90640":
            example = request.getfixturevalue("captures") / "mlx90640" / "melexis_example.json"
            traits["example"] = json.loads(example.read_text())
        if driver == "microphone":
            request.getfixturevalue("yamnet")
        fakes.append(fake := FAKES[driver](tmp_path, monkeypatch))
        vars(fake).update(traits)
        fake.plug()
        return fake

    yield plug_in
    for fake in fakes:
        fake.unplug()


@pytest.fixture
async def start_bridge(engine, impatient, plug_in):
    """Runs a real bridge on the given devices. It stops before they are unplugged."""
    tasks = []

    def start_bridge(*devices, drivers=None):
        engine.bridges.configure(list(devices))
        running = bridge.Bridge(engine.url, TOKEN, "local", all_drivers() | (drivers or {})).run()
        tasks.append(asyncio.create_task(running))
        return tasks[-1]

    yield start_bridge
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
