import asyncio
import json
import time
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensor_bridge.drivers.sensor_logger import DRIVER
from sensor_bridge.drivers.sensor_logger.listener import Session
from sensor_bridge.drivers.sensor_logger.motion import MotionParser, Series
from sensor_bridge.drivers.sensor_logger.pushes import decode_push
from tests.bridge.engine import until
from tests.bridge.test_parsers import seeded
from tests.bridge.wires import wrist_push

NOW = 1_800_000_000
G = 9.80665


def push(number, times):
    return decode_push(json.dumps(wrist_push(number, times)).encode())


def upright(**z_of_sensors):
    return {name: Series.of([[NOW * 1e9, 0, 0, z]]) for name, z in z_of_sensors.items()}


@pytest.mark.parametrize(
    ("signs", "sensors"),
    [
        ("auto", upright(totalacceleration=G, accelerometer=0, gravity=G)),
        ("auto", upright(accelerometer=0, gravity=-G)),
        ("auto", upright(accelerometer=0, gravity=G, accelerometeruncalibrated=G)),
        ("auto", upright(accelerometeruncalibrated=-1)),
        ("android", upright(accelerometer=0, gravity=G)),
        ("ios", upright(accelerometer=0, gravity=-G)),
    ],
)
def test_a_phone_lying_face_up_reads_the_same_on_every_platform(signs, sensors):
    assert MotionParser(signs).feed(sensors).x[0, :3] == pytest.approx([0, 0, G])


def test_the_phone_is_ignored_once_its_watch_has_spoken():
    parser = MotionParser("auto")
    watch = parser.feed({"wristmotion": Series.of([[NOW * 1e9, 0, 0, -1, 0, 0, 0, 0.5, 0, 0]])})
    assert watch.x[0] == pytest.approx([0, 0, G, 0.5, 0, 0])
    assert parser.feed(upright(totalacceleration=G)) is None


@seeded
@given(st.permutations([1, 2, 3, 3, 4, 5]))
def test_pushes_that_overtake_or_repeat_come_out_in_order_once(order):
    session, times = Session("auto"), []
    for number in (0, *order):
        session.add(push(number, [NOW - 1 + number / 10]), NOW)
        times += [t for frames in session.release(NOW) for t in frames.t]
    assert np.subtract(times, NOW - 1) == pytest.approx(np.arange(6) / 10, abs=1e-4)


def test_a_lost_push_is_waited_for_only_briefly():
    session = Session("auto")
    for number in (0, 2):
        session.add(push(number, [NOW - 3 + number]), NOW)
    assert [len(session.release(NOW + wait)) for wait in (0, 1, 2)] == [1, 0, 1]


@pytest.mark.parametrize(("phone_clock", "expected"), [(-0.5, -0.5), (-600, 0), (600, 0)])
def test_only_a_wrong_phone_clock_is_corrected(phone_clock, expected):
    session = Session("auto")
    session.add(push(0, [NOW + phone_clock]), NOW)
    assert session.release(NOW)[0].t[0] - NOW == pytest.approx(expected, abs=1e-4)


async def test_the_listener_takes_only_its_own_token(plug_in, start_bridge, engine):
    watch = plug_in("sensor-logger")
    start_bridge(watch.device)
    await until(lambda: engine.online("sensor-logger"))
    watch.unplug()
    body = json.dumps(wrist_push(0, [time.time()]))
    requests = [
        ("/", body, {}),
        ("/a-token-for-another", body, {}),
        ("/%C3%A9", body, {}),
        ("/data", body, {"Authorization": f"Bearer {watch.token}"}),
        (f"/{watch.token}", "{", {}),
        (
            f"/{watch.token}",
            '{"payload": [{"name": "test"}, {"name": "gravity", "values": {"x": null}}]}',
            {},
        ),
    ]
    assert [await asyncio.to_thread(watch.post, *each) for each in requests] == [401, 401, 401, 200, 400, 200]


@pytest.mark.parametrize(("standardised", "z"), [("false", -G), ("true", G)])
def test_a_zipped_iphone_export(standardised, z, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("walk/Metadata.csv", f"version,platform,standardisation\n3,ios,{standardised}")
        archive.writestr("walk/Gyroscope.csv", "")
        for sensor, value in {"Gravity": z, "Accelerometer": 0}.items():
            archive.writestr(f"walk/{sensor}.csv", f"time,seconds_elapsed,z,y,x\n{NOW}000000000,0,{value},0,0")
    (frames,) = DRIVER.replay(path, DRIVER.complete({}))
    assert frames.x[0] == pytest.approx([0, 0, G])
