"""Bytes from real devices, against values that other decoders got from them."""

import json
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from sensor_bridge.drivers import all_drivers
from sensor_bridge.drivers.ld2450 import Ld2450Parser
from sensor_bridge.drivers.rplidar import RplidarParser
from sensor_bridge.drivers.ti_mmwave import Config, TiMmwaveParser
from sensor_bridge.errors import InputError
from sensor_bridge.grids import coarsen
from tests.bridge.test_parsers import parse

close = partial(assert_allclose, atol=1e-3)


@pytest.fixture
def replay(captures):
    def replay(capture, **options):
        driver = all_drivers()[capture.partition("/")[0].replace("_", "-")]
        (frames,) = driver.replay(captures / capture, driver.complete(options))
        return frames

    return replay


@pytest.mark.parametrize(
    ("capture", "count"),
    [
        ("ti_mmwave/awr1642_sdk3.6.dat", 100),
        ("ti_mmwave/awr1642_sdk2.1.dat", 99),
        ("ti_mmwave/iwr1642_sdk3.4_points_only.dat", 102),
        ("ti_mmwave/iwr6843aop_sdk3.6_damaged.dat", 0),
        ("rplidar/scan_stale_prefix.bin", 6),
        ("rplidar/scan_long.bin", 32),
        ("rplidar/scan_restart_midstream.bin", 12),
        ("ld2450/office-desk-30s.bin", 337),
        ("ld2450/office-empty-15s.bin", 180),
    ],
)
def test_every_read_size_gives_the_same_frames(captures, capture, count):
    config = Config.read(captures / "ti_mmwave" / "awr1642_sdk2.1.cfg")
    parsers = {"ti_mmwave": partial(TiMmwaveParser, config), "rplidar": RplidarParser, "ld2450": Ld2450Parser}
    parser, data = parsers[capture.partition("/")[0]], (captures / capture).read_bytes()
    whole = parse(parser(), data)
    assert sum(map(len, whole)) == count
    for size in (1 if len(data) < 12_000 or "ti_" in capture else 31, 7, 64, 4095):
        for expected, frames in zip(whole, parse(parser(), data, range(0, len(data), size)), strict=True):
            assert_array_equal(frames.x, expected.x)
            assert_array_equal(frames.t, expected.t)


def test_ti_sdk3(replay):
    radar = replay("ti_mmwave/awr1642_sdk3.6.dat")
    assert (radar.n[0], radar.n.sum()) == (6, 827)
    close(
        radar.x[:3],
        [[0.0491, 0.2571, 0, 0, 20.2], [0.0409, 0.6532, 0, 0, 24.2], [-0.6749, 1.8437, 0, 0, 34.7]],
    )
    radar = replay("ti_mmwave/iwr1642_sdk3.4_points_only.dat")
    assert (radar.n[0], radar.n.sum()) == (8, 928)
    close(radar.x[0], [0.0477, 0.3016, 0, 0, 23.4])
    close(np.unique(radar.x[:, 3]), [-0.9739, 0])


def test_ti_sdk2(replay, captures):
    radar = replay("ti_mmwave/awr1642_sdk2.1.dat", config=str(captures / "ti_mmwave" / "awr1642_sdk2.1.cfg"))
    assert (radar.n[0], radar.n.sum()) == (5, 551)
    close(radar.x[:3, :2], [[0.0195, 0.6543], [0.0391, 1.2207], [-0.2930, 1.8535]])
    moving = radar.x[:, 3] != 0
    assert np.repeat(np.arange(167, 266), radar.n)[moving].tolist() == [232, 260]
    close(radar.x[moving, 3], np.array([-2, -8]) * 0.1251)


def test_rplidar(replay):
    lidar = replay("rplidar/scan_stale_prefix.bin")
    close(lidar.x[0, 351], 1.97075)
    close(lidar.angles[351], np.radians(351))
    close(np.diff(lidar.t) * 2000, [310, 309, 309, 310, 310], atol=0.01)
    assert np.nanmin(lidar.x) > 0


def test_ld2450(replay):
    radar = replay("ld2450/office-desk-30s.bin")
    as_sent = np.rint(radar.x[:, [0, 1, 3]] * [1000, 1000, 100])
    assert np.bincount(radar.n).tolist() == [85, 252]
    assert_array_equal(as_sent[[0, -1]], [[310, 1038, 39], [551, 1108, -72]])
    assert_array_equal(as_sent.sum(axis=0), [97_761, 256_127, 1090])
    assert not replay("ld2450/office-empty-15s.bin").n.any()


def test_lepton(replay):
    close(replay("lepton/agc_off.tjsn").x[0, 0, 0], 19.182)
    close(replay("lepton/agc_off.tjsn").x.mean(), 298.8506 - 273.15)
    close(replay("lepton/fox.tjsn").x.mean(), 265.3718 - 273.15)


def test_mlx90640(replay, captures):
    expected = json.loads((captures / "mlx90640" / "melexis_example.json").read_text())["expected_celsius"]
    close(replay("mlx90640/melexis_example.json").x[0], coarsen(np.array(expected)), atol=2e-3)


def test_apple_watch(replay):
    imu = replay("sensor_logger/apple_watch_WristMotion.csv")
    assert imu.x.shape == (1702, 6)
    close([imu.t[0] - 1719102681, np.diff(imu.t).max()], [0.2794, 12.37], atol=0.01)
    close(imu.x[0, 2:4], [(0.851267 + 0.007421) * 9.80665, 0.262128])


def test_android_export(replay):
    imu = replay("sensor_logger/android_export")
    assert imu.x.shape == (725, 3)
    close(imu.x[0], [-0.39744, 4.37421, 8.77026])
    close(np.linalg.norm(imu.x, axis=1).mean(), 9.814)


def test_iphone_push(replay):
    imu = replay("sensor_logger/push_iphone_excerpt.json")
    close(imu.x[0, :3], np.array([0.9714, -0.1195, 0.2174]) * 9.80665, atol=0.1)
    close(imu.x[0, 3:], [0.0013, -0.0120, -0.0090])


@pytest.mark.parametrize(
    ("capture", "cause"),
    [
        ("ti_mmwave/iwr6843aop_sdk3.6_damaged.dat", "bytes were lost"),
        ("ti_mmwave/awr1642_sdk2.1.dat", "--config"),
        ("rplidar/framegrabber_dump.txt", "no whole frame"),
        ("lepton/agc_on.tjsn", "not temperatures"),
        ("sensor_logger/spreadsheet_mangled_first20.csv", "line 2: .* not whole nanoseconds"),
        ("sensor_logger/push_android_barometer.jsonl", "no acceleration"),
        ("sensor_logger/android_export/Accelerometer.csv", "no acceleration with gravity"),
    ],
)
def test_unusable_captures_say_why(replay, capture, cause):
    with pytest.raises(InputError, match=f"{capture}: .*{cause}"):
        replay(capture)
