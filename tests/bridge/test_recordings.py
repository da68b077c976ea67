"""Arrays and recordings on disk, and the simulated one."""

import time

import numpy as np
import pytest

from sensor_bridge import arrays, simulator
from sensor_bridge.arrays import read_frames
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from sensor_bridge.recordings import read_recording, write_recording
from sensor_bridge.tables import read_table


@pytest.fixture(scope="module")
def kitchen():
    return simulator.simulate(minutes=4, seed=1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sensor.npz"


def test_frames_are_sorted_with_their_points(path):
    np.savez(path, t=[2.0, 1.0], n=[1, 2], x=np.arange(3)[:, None] * np.ones(5))
    frames = read_frames(path, Modality.RADAR)
    assert (frames.t.tolist(), frames.n.tolist(), frames.x[:, 0].tolist()) == ([1, 2], [2, 1], [1, 2, 0])


def test_no_frames_is_valid(path):
    np.savez(path, t=[], x=np.empty((0, 6)))
    assert len(read_frames(path, Modality.IMU)) == 0


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "not a readable"),
        (lambda path: np.savez(path, t=[1.0]), "no array named x"),
        (lambda path: np.savez(path, t=[1.0], x=np.ones((1, 4))), "imu needs"),
        (lambda path: np.savez(path, t=[1.0], x=np.array([{}])), "not a readable"),
        (lambda path: np.savez_compressed(path, t=np.ones(9999), x=np.ones((9999, 3))), "over the limit"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(path, spoil, cause, monkeypatch):
    monkeypatch.setattr(arrays, "LARGEST_UNPACKED", 100_000)
    np.savez(path, t=[1.0], x=np.ones((1, 3)))
    spoil(path)
    with pytest.raises(InputError, match=rf"^{path}: [^\n]*{cause}[^\n]*$"):
        read_frames(path, Modality.IMU)


def test_sensors_are_added_to_a_recording_and_none_is_overwritten(kitchen, tmp_path):
    (tmp_path / "sensors.csv").write_text(existing := "id,modality,room,device_class,role\nhob,state,kitchen,,stove")
    write_recording(tmp_path, kitchen.readings[:1])
    with pytest.raises(InputError, match="already exists"):
        write_recording(tmp_path, kitchen.readings[::-1])
    assert (tmp_path / "sensors.csv").read_text() == f"{existing}\nsimulated_radar,radar,kitchen,,\n"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_list_that_a_spreadsheet_saved_is_added_to_and_a_repeated_sensor_is_read_once(kitchen, tmp_path):
    write_recording(tmp_path, kitchen.readings[:1])
    (tmp_path / "sensors.csv").write_text("id,modality,room\r\n" + 2 * "simulated_radar,Radar,hall\r\n", "utf-8-sig")
    write_recording(tmp_path, kitchen.readings[1:2])
    assert [reading.room for reading in read_recording(tmp_path)] == ["hall", "kitchen"]


def test_the_simulation_is_a_recording_with_its_truth(kitchen, tmp_path):
    kitchen.write(tmp_path)
    rates = {reading.frames.modality: len(reading.frames) / 240 for reading in read_recording(tmp_path)}
    assert rates == {"radar": 5, "doppler": 5, "lidar": 7, "thermal": 8, "depth": 7, "pose": 7, "imu": 50}
    names = list(read_table(tmp_path / "answers.csv", ["activity"], str))
    assert names[0] == names[5] == "nothing"
    assert sorted(names[1:5]) == sorted(activity.name for activity in simulator.ACTIVITIES)
    assert kitchen.answers[-1].end < time.time()


def test_the_simulated_radar_finds_the_person_only_while_the_truth_has_one(kitchen):
    radar = kitchen.readings[0].frames
    for answer in kitchen.answers:
        assert radar.n[(radar.t >= answer.start) & (radar.t < answer.end)].any() == bool(answer.zone)


def test_the_seed_decides_the_simulation():
    first, same, other = (simulator.simulate(1, seed, start=0).readings[0].frames.x for seed in (1, 1, 2))
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)
