"""A running bridge, with devices that misbehave."""

import asyncio
import sys
import termios
import threading

import pytest
import serial
from msgspec.structs import replace

from sensor_bridge import serial_ports, watch
from sensor_bridge.driver import Driver
from sensor_bridge.drivers import ld2450, rplidar
from sensor_bridge.messages import Device
from tests.bridge.devices import Terminal
from tests.bridge.engine import until


async def stop(bridge):
    bridge.cancel()
    await asyncio.gather(bridge, return_exceptions=True)


async def test_a_wedged_device_is_retried_and_holds_up_no_other(plug_in, start_bridge, engine, monkeypatch):
    monkeypatch.setattr(watch, "WEDGED_SECONDS", 0.3)
    monkeypatch.setattr(watch, "STOPPING_SECONDS", 0.05)
    freed, attempts = threading.Event(), []

    def hang(*_):
        attempts.append(1)
        freed.wait()
        yield []

    stuck = Driver(name="stuck", title="Stuck", tier="ambient", addresses=list, stream=hang)
    start_bridge(Device(id="s", driver="stuck", address=""), plug_in("ld2450").device, drivers={"stuck": stuck})
    await until(lambda: len(attempts) >= 2 and "stopped responding" in engine.problem("s"))
    count = engine.count("ld2450_radar")
    await until(lambda: engine.count("ld2450_radar") > count)
    assert not engine.online("s")
    freed.set()


async def test_a_device_that_sends_only_noise_is_offline_until_it_recovers(plug_in, start_bridge, engine, monkeypatch):
    monkeypatch.setattr(watch, "SILENCE_SECONDS", 0.5)
    radar = plug_in("ld2450", silent=True)
    start_bridge(radar.device)
    await until(lambda: radar.port.write(b"\xaa\xff\x03\x00noise") or "sends nothing" in engine.problem("ld2450"))
    assert not engine.batches
    radar.silent = False
    await until(lambda: engine.online("ld2450"))


async def test_only_chosen_ports_are_opened(plug_in, start_bridge, engine, tmp_path, monkeypatch):
    opened, real_open = [], serial.Serial.open
    monkeypatch.setattr(serial.Serial, "open", lambda port: opened.append(port.name) or real_open(port))
    radar, zigbee = plug_in("ld2450"), Terminal(tmp_path / "by-id" / "usb-Zigbee_stick-if00")
    start_bridge(radar.device)
    await until(lambda: engine.online("ld2450"))
    offer = next(offer for offer in engine.bridges.report()[0].drivers if offer.name == "ld2450")
    assert str(zigbee.link) in [found.address for found in offer.addresses]
    assert set(opened) == {radar.device.address}
    assert radar.heard == b""
    zigbee.close()


def test_twin_adapters_are_both_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(serial_ports, "LINKS", tmp_path)
    for link, port in {
        "by-id/usb-CP2102": "tty1",
        "by-path/socket1": "tty1",
        "by-path/socket2": "tty2",
    }.items():
        (tmp_path / link).parent.mkdir(exist_ok=True)
        (tmp_path / link).symlink_to(tmp_path / port)
    assert [found.label for found in ld2450.DRIVER.addresses()] == ["CP2102", "socket2"]


async def test_new_settings_leave_other_devices_streaming(plug_in, start_bridge, engine):
    radar, lidar = plug_in("ld2450"), plug_in("rplidar")
    start_bridge(radar.device, lidar.device)
    await until(lambda: engine.online("ld2450") and engine.online("rplidar"))
    heard = lidar.heard
    engine.bridges.configure([replace(radar.device, room="hall"), lidar.device])
    await until(lambda: engine.rooms.get("ld2450_radar") == "hall")
    assert lidar.heard == heard

    engine.bridges.configure([replace(lidar.device, bridge="shed")])
    await until(lambda: not lidar.scanning and not engine.bridges.report()[0].devices)


async def test_settings_that_cannot_work_are_explained(start_bridge, engine, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    cases = {
        "no driver named sonar": ("sonar", {}),
        "no option named speed": ("ld2450", {"speed": "9"}),
        "signs must be": ("sensor-logger", {"signs": "up"}),
        "set the token option": ("sensor-logger", {"token": "short"}),
        "set the config option": ("ti-mmwave", {}),
        "pip install '.[lepton]'": ("lepton", {}),
    }
    start_bridge(*(Device(id=id, driver=name, address="", options=given) for id, (name, given) in cases.items()))
    await until(lambda: all(expected in engine.problem(expected) for expected in cases))
    assert not any(map(engine.online, cases))


async def test_the_lidar_motor_stops_and_stays_stopped(plug_in, start_bridge, engine, monkeypatch):
    dtr = []  # A pseudo-terminal has no such line.
    monkeypatch.setattr(serial.Serial, "_update_dtr_state", lambda port: dtr.append(port.dtr))
    lidar = plug_in("rplidar")
    attributes = termios.tcgetattr(lidar.port.host)
    attributes[2] |= termios.HUPCL
    termios.tcsetattr(lidar.port.host, termios.TCSANOW, attributes)
    bridge = start_bridge(lidar.device)
    await until(lambda: engine.online("rplidar"))
    assert dtr[-1] is False
    await stop(bridge)
    await until(lambda: not lidar.scanning)
    assert dtr[-1] is True
    assert not termios.tcgetattr(lidar.port.host)[2] & termios.HUPCL


@pytest.mark.parametrize(
    ("traits", "problem"),
    [
        ({"silent": True}, "does not start"),
        ({"health": b"\0"}, "cut short"),
        ({"health": b"\2\1\0"}, "code: 1)"),
    ],
)
async def test_a_lidar_that_will_not_start_says_why(traits, problem, plug_in, start_bridge, engine, monkeypatch):
    monkeypatch.setattr(rplidar, "REPLY_SECONDS", 0.3)
    start_bridge(plug_in("rplidar", **traits).device)
    await until(lambda: problem in engine.problem("rplidar"))
    assert not engine.batches


async def test_the_ti_radar_is_configured_then_stopped(plug_in, start_bridge, engine):
    radar = plug_in("ti-mmwave")
    bridge = start_bridge(radar.device)
    await until(lambda: engine.online("ti-mmwave"))
    await stop(bridge)
    await until(lambda: not radar.running)
    commands = [line.split()[0] for line in radar.heard.decode().splitlines()]
    assert " ".join(commands) == "sensorStop sensorStop flushCfg profileCfg frameCfg sensorStart sensorStop"


async def test_a_refused_configuration_names_the_line(plug_in, start_bridge, engine):
    radar = plug_in("ti-mmwave", refuses=b"frameCfg")
    start_bridge(radar.device)
    await until(lambda: "refused 'frameCfg 0 1 32 0 200 1 0' (Error -1)" in engine.problem("ti-mmwave"))
    assert b"sensorStart" not in radar.heard
