"""What every driver must do. A new driver joins by adding a stand-in for its device."""

import subprocess
import sys

import numpy as np
import pytest

from sensor_bridge import watch
from sensor_bridge.drivers import all_drivers
from sensor_bridge.errors import InputError
from tests.bridge.engine import until

DRIVERS = all_drivers()
REPLAYING = [name for name, driver in DRIVERS.items() if driver.replay]
NO_FRAMES = {"empty": b"", "noise": np.random.default_rng(0).bytes(50_000), "nested": b'{"x":' + b"[" * 90_000}


@pytest.mark.parametrize("name", DRIVERS)
async def test_streams_goes_offline_when_unplugged_and_comes_back(name, plug_in, start_bridge, engine, monkeypatch):
    fake = plug_in(name)
    sensors = [f"{name}_{modality}" for modality in fake.modalities]
    start_bridge(fake.device)
    await until(lambda: engine.online(name) and all(engine.count(sensor) >= 2 for sensor in sensors))

    fake.unplug()
    with monkeypatch.context() as patch:
        if not DRIVERS[name].restart_when_silent:  # Silence is the only sign that such a device has gone.
            patch.setattr(watch, "SILENCE_SECONDS", 0.5)
        await until(lambda: not engine.online(name))
    assert len(engine.problem(name).splitlines()) == 1
    before = {sensor: engine.count(sensor) for sensor in sensors}

    fake.plug()
    await until(lambda: engine.online(name) and all(engine.count(s) > before[s] for s in sensors))
    assert engine.rooms == dict.fromkeys(sensors, "kitchen")
    assert engine.timed_to_now()
    for sensor in sensors:
        frames = engine.frames(sensor)
        assert (np.diff(frames.t) > 0).all()
        assert frames.x.dtype.kind == "f"
        assert np.isfinite(frames.x).any()
        if frames.modality in ("thermal", "depth"):
            assert frames.x.shape[1:] == (10, 10)


@pytest.mark.parametrize("name", [name for name in DRIVERS if name != "sensor-logger"])
def test_lists_its_device_while_plugged_in(name, plug_in):
    fake = plug_in(name)
    assert [found.address for found in DRIVERS[name].addresses()] == [fake.device.address]
    fake.unplug()
    assert DRIVERS[name].addresses() == []


@pytest.mark.parametrize("name", REPLAYING)
@pytest.mark.parametrize("content", NO_FRAMES.values(), ids=NO_FRAMES)
def test_invents_no_frames(name, content, tmp_path, request):
    if name == "microphone":
        request.getfixturevalue("yamnet")
    (capture := tmp_path / "capture").write_bytes(content)
    with pytest.raises(InputError, match=rf"^{capture}: [^\n]+$"):
        DRIVERS[name].replay(capture, DRIVERS[name].complete({}))


def test_offering_drivers_loads_no_hardware_library():
    script = """
import sys, sensor_bridge.cli, sensor_bridge.drivers
for driver in sensor_bridge.drivers.all_drivers().values():
    driver.offer()
print(*sys.modules)"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    libraries = {"serial", "rplidar", "cv2", "adafruit_mlx90640", "smbus2", "depthai", "blobconverter"}
    libraries |= {"ai_edge_litert", "av", "soxr"}
    assert not libraries & set(loaded.split())
