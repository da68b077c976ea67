"""Thermal, depth and pose decoding."""

import json
import os

import numpy as np
import pytest

from sensor_bridge.driver import DeviceError
from sensor_bridge.drivers import oak_d
from sensor_bridge.drivers.lepton import LeptonParser
from sensor_bridge.drivers.mlx90640 import Mlx90640Parser
from tests.bridge import wires


def masked_times(times, image_at):
    parser = LeptonParser()
    frames = [frame for index, t in enumerate(times) for frame in parser.feed(image_at(index), t)]
    return [frame.t[0] for frame in frames if np.isnan(frame.x).all()]


def test_a_pause_in_video_is_masked_until_values_settle():
    assert masked_times([0, 0.5, 1.5, 2, 2.5, 3, 3.5], lambda i: wires.lepton_image(seed=i)) == [
        1.5,
        2,
        2.5,
        3,
    ]


def test_frozen_video_counts_as_a_pause():
    assert masked_times([0, 0.5, 1, 1.5], lambda i: wires.lepton_image(seed=i // 3)) == [1.5]


def test_a_shutter_in_the_telemetry_is_masked():
    def image_at(index):
        return wires.lepton_image(seed=index, status=0x20 if index == 1 else 0x30)

    assert masked_times(np.arange(7) / 2, image_at) == [0.5, 1, 1.5, 2]


@pytest.mark.parametrize("rows", [120, 122])
def test_telemetry_is_not_taken_for_pixels(rows):
    (frames,) = LeptonParser().feed(wires.lepton_image(21)[:rows], 0)
    np.testing.assert_allclose(frames.x, 21, atol=0.02)


def test_low_gain_has_coarser_steps():
    image = np.full((122, 160), 2942, np.uint16)
    image[120:] = 0
    image[121, 208 - 160] = 1
    np.testing.assert_allclose(LeptonParser().feed(image, 0)[0].x, 21.05, atol=0.01)


def test_an_ordinary_camera_is_refused():
    with pytest.raises(DeviceError, match="Y16"):
        LeptonParser().feed(np.zeros((120, 160, 3), np.uint8), 0)


def test_a_broken_mlx90640_pixel_is_left_out_however_often_it_reconnects(captures):
    example = json.loads((captures / "mlx90640" / "melexis_example.json").read_text())
    example["eeprom"][64 + 100] = 0
    for _ in range(6):
        parser = Mlx90640Parser(example["eeprom"])
    halves = [parser.feed(example[f"subpage{half}"][:832], 0x1901, half, 0) for half in (0, 1)]
    assert halves[0] == []
    assert halves[1][0].x.min() > 26
    assert parser.feed([0] * 832, 0, 0, 1) == []


def test_depth_leaves_out_pixels_without_a_reading():
    millimetres = np.full((400, 640), 2000, np.uint16)
    millimetres[:, :96] = 0
    depth = oak_d.decode_depth(millimetres)
    assert np.isnan(depth[:, 0]).all()
    assert (depth[:, 1:] == 2).all()


def test_joints_come_in_coco_order_and_finer_than_the_maps():
    nose, right_wrist, left_wrist, left_ankle = places = [(0.5, 0.11), (0.33, 0.52), (0.71, 0.5), (0.6, 0.9)]
    pose = oak_d.decode_pose(wires.heat_maps(dict(zip([0, 4, 7, 13], places, strict=True))))
    np.testing.assert_allclose(pose[[0, 9, 10, 15], :2], [nose, left_wrist, right_wrist, left_ankle], atol=0.003)
    assert (pose[:, 2] == 0).sum() == 13


def test_a_stray_joint_is_nobody():
    assert not oak_d.decode_pose(wires.heat_maps({0: (0.5, 0.5)}))[:, 2].any()


def test_depthai_telemetry_is_off_whatever_the_environment_says(monkeypatch):
    monkeypatch.setenv("DEPTHAI_TELEMETRY", "1")
    oak_d.load_depthai()
    assert os.environ["DEPTHAI_TELEMETRY"] == "0"
