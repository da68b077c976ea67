import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from activity_engine.recording.esphome_radar import MOST_FRAMES, find_radars
from sensor_bridge.frames import Frames
from tests.bridge.test_parsers import seeded

X, Y, SPEED = (f"sensor.hall_target_1_{quantity}" for quantity in ("x", "y", "speed"))


def radar(length=None, speed=None):
    (found,) = find_radars({X: length, Y: length, SPEED: speed})
    return found


def test_entities_are_grouped_by_device():
    names = [
        "a_target_1_x",
        "a_target_1_y",
        "a_target_2_x",
        "a_target_1_x_2",
        "a_target_1_y_2",
        "b_target1_x",
    ]
    units = {f"sensor.{name}": "mm" for name in [*names, "b_target1_y", "c_target_1_x", "a_target_1_angle"]}
    found = find_radars(units | {"sensor.c_target_1_y": "%"})
    sizes = {each.id: len(each.entities) for each in found}
    assert sizes == {"sensor.a_targets": 3, "sensor.a_targets_2": 2, "sensor.b_targets": 2}


@pytest.mark.parametrize(
    ("length", "speed", "states"),
    [(None, None, (-508, 1524, 254)), ("in", "in/s", (-20, 60, 10)), ("cm", "km/h", (-50.8, 152.4, 0.9144))],
)
def test_units_become_metres(length, speed, states):
    hall = radar(length, speed)
    hall.add((entity, str(state), 10) for entity, state in zip((X, Y, SPEED), states, strict=True))
    np.testing.assert_allclose(hall.frames_until(10).x, [[-0.508, 1.524, np.nan, 0.254, np.nan]], rtol=1e-5)


def test_silence_holds_an_empty_slot_is_nobody_and_unavailable_is_no_frame():
    hall = radar()
    story = {10: "900", 11: "unknown", 11.5: "0", 12: "unavailable", 13: "900"}
    hall.add((entity, state, time) for time, state in story.items() for entity in (X, Y))
    frames = hall.frames_until(13)
    assert dict(zip(frames.t, frames.n, strict=True)) == {10: 1, 10.5: 1, 11: 0, 11.5: 0, 13: 1}


def test_a_stray_old_state_does_not_fill_memory():
    hall = radar()
    hall.add([(X, "0", 0)])
    assert len(hall.frames_until(1_800_000_000)) == MOST_FRAMES


states = st.sampled_from(["0", "700", "-300", "unknown", "unavailable", "nan", "inf", ""])


@seeded
@given(st.lists(st.tuples(st.sampled_from([X, Y, SPEED, "sensor.other"]), states, st.floats(0, 9.9))))
def test_live_gives_what_bulk_gives(rows):
    bulk, live, parts = radar(), radar(), []
    bulk.add(rows)
    for second in range(11):
        live.add(row for row in rows if second - 1 < row[2] <= second)
        parts.append(live.frames_until(second))
    expected, joined = bulk.frames_until(10), Frames.join(parts)
    for field in ("t", "x", "n"):
        np.testing.assert_array_equal(getattr(joined, field), getattr(expected, field))
