"""What pose and depth show of someone's arms, wherever they stand."""

import numpy as np
import pytest

from sensor_bridge.frames import Frames, Modality
from tests.engine.made_up import START
from tests.engine.test_signals import signal, summarise

ELAPSED = np.arange(1, 81) / 8


@pytest.mark.parametrize(("column", "distance"), [(1, 2.0), (5, 3.0)])
def test_an_outstretched_arm_is_the_same_anywhere_in_the_room(column, distance):
    depth = np.full((len(ELAPSED), 10, 10), 4.0)
    depth[ELAPSED > 3, 2:9, column : column + 3] = distance
    depth[ELAPSED > 3, 2:9:2, column] += 0.6  # The body's edge, mixed with the wall.
    depth[ELAPSED > 6, 3, column + 2] -= 0.5
    signals = summarise(Frames(Modality.DEPTH, START + ELAPSED, depth))
    assert signal(signals, "reach", 0, 6) == pytest.approx(0)
    for name, expected in {"reach": 0.5, "reach_x": 0.1, "reach_y": -0.2}.items():
        assert signal(signals, name, 7) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("scale", [0.1, 0.3])
@pytest.mark.parametrize(("moving", "still"), ["xy", "yx"], ids=["wiping", "chopping"])
def test_a_hand_that_goes_across_differs_from_one_that_goes_up_and_down(scale, moving, still):
    joints = {5: (0.4, 0), 6: (-0.4, 0), 7: (0.4, 0.5), 9: (0.8, 0.5), 11: (0.3, 1), 12: (-0.3, 1)}
    pose = np.zeros((len(ELAPSED), 17, 3))
    pose[:, list(joints)] = [(0.5 + scale * x, 0.3 + scale * y, 1) for x, y in joints.values()]
    pose[:, 9, "xy".index(moving)] += scale * 0.1 * (-1) ** np.arange(len(ELAPSED))
    signals = summarise(Frames(Modality.POSE, START + ELAPSED, pose))
    assert np.expm1(signal(signals, f"left_wrist_{moving}_pace")) == pytest.approx(0.2 * 8, abs=0.01)
    assert signal(signals, f"left_wrist_{still}_pace") == pytest.approx(0, abs=0.01)
    assert signal(signals, "left_upper_arm_length") == pytest.approx(0.5, abs=0.01)
    assert signal(signals, "left_forearm_x") == pytest.approx(1, abs=0.05)
    assert np.isnan(signal(signals, "right_forearm_x")).all()
