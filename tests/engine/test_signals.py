"""Every reader keeps one contract; then what each is for."""

from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.features import READERS, Observer, Signals, Summariser, survey
from sensor_bridge.frames import Frames, Modality
from tests.engine.made_up import HOUR, START, frame_history, thermal


def summarise(frames):
    return Summariser(frames.modality).add(frames)


def signal(signals, name, start=0, end=np.inf):
    rows = (signals.t >= START + start) & (signals.t < START + end)
    return signals.columns([name])[rows, 0].astype(float)


def presence(signals, start, end=np.inf):
    return signals.present[(signals.t >= START + start) & (signals.t < START + end)].mean()


@pytest.fixture(params=READERS)
def frames(request, rig):
    if request.param is Modality.SOUND:  # The simulated kitchen has no microphone.
        return Frames(Modality.SOUND, START + np.arange(200.0), np.random.default_rng(0).random((200, 521)) ** 20)
    whole = rig.frames[f"simulated_{request.param}"]
    return whole[(whole.t > START + 25) & (whole.t < START + 70)]


def test_batching_changes_nothing(frames):
    cuts = np.unique([0, *np.random.default_rng(0).integers(len(frames), size=60), len(frames)])
    summariser = Summariser(frames.modality)
    pieces = Signals.join([summariser.add(frames[first:stop]) for first, stop in pairwise(cuts)])
    whole = summarise(frames)
    assert pieces.t.tolist() == whole.t.tolist()
    np.testing.assert_allclose(pieces.values, whole.values, rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize("modality", [Modality.THERMAL, Modality.POSE, Modality.IMU])
def test_frames_with_nothing_in_them_are_a_missing_sensor(rig, modality):
    frames = rig.frames[f"simulated_{modality}"][:50]
    assert summarise(replace(frames, x=np.full(frames.x.shape, np.nan))) is None


def test_frames_that_step_back_in_time_are_ignored(frames):
    np.testing.assert_equal(summarise(frames[np.r_[:30, 5:20, 30:40]]).values, summarise(frames[:40]).values)


def test_frames_that_come_again_are_ignored(frames):
    summariser = Summariser(frames.modality)
    summariser.add(frames)
    assert summariser.add(frames[-20:]) is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fill", [np.nan, np.inf, 0.0, -1.0, 1e30])
@pytest.mark.parametrize("share", [0.2, 0.9])
def test_broken_values_give_the_same_signals_and_nothing_infinite(frames, fill, share):
    broken = np.where(np.random.default_rng(0).random(frames.x.shape) < share, fill, frames.x.astype(float))
    signals = summarise(replace(frames, x=broken))
    assert signals.names == summarise(frames[:1]).names
    assert not np.isinf(signals.values).any()


@pytest.mark.parametrize("modality", [Modality.THERMAL, Modality.DEPTH, Modality.DOPPLER])
@pytest.mark.parametrize("shape", [(1, 1), (1, 8), (8, 8), (24, 32)])
def test_a_constant_grid_of_any_size_is_an_empty_room(modality, shape):
    signals = summarise(Frames(modality, START + np.arange(40) / 4, np.full((40, *shape), 3.0)))
    assert len(signals) == 21
    assert not signals.present.any()


@pytest.mark.parametrize("modality", [modality for modality in READERS if modality not in ("imu", "sound")])
def test_sensors_see_who_is_there(rig, modality):
    signals = rig.history.signals[f"simulated_{modality}"]
    for labels, expected in ((rig.doings, 1), (rig.absences, 0)):
        for label in labels:
            assert presence(signals, label.start - START + 1, label.end - START - 1) == pytest.approx(
                expected, abs=0.05
            )


@pytest.mark.parametrize("rate", [20, 50, 100])
def test_a_rhythm_is_heard_the_same_at_any_rate(rate):
    t = np.arange(0, 10, 1 / rate)
    shaking = np.column_stack([3 * np.sin(2 * np.pi * 2 * t), 0 * t, 0 * t + 9.8])
    signals = summarise(Frames(Modality.IMU, START + t, shaking))
    assert np.exp(signal(signals, "acceleration_tempo", 4, 9)) == pytest.approx(2, abs=0.1)


def test_a_watch_on_a_table_is_nobody():
    still = np.random.default_rng(0).normal([0, 0, 9.8], 0.01, (500, 3))
    assert not summarise(Frames(Modality.IMU, START + np.arange(500) / 50, still)).present.any()


def test_a_still_person_is_not_absorbed():
    def sit(elapsed, grids):
        grids[(elapsed > 60) & (elapsed < HOUR), 4:6, 4:6] += 5

    signals = summarise(thermal(HOUR + 120, sit))
    assert (presence(signals, 5, 60), presence(signals, 62, HOUR), presence(signals, HOUR + 2)) == (0, 1, 0)


def test_a_lit_hob_is_neither_absorbed_nor_a_person():
    def light(elapsed, grids):
        grids[elapsed > 60, 1, 1] = 120

    signals = summarise(thermal(HOUR, light))
    assert signal(signals, "hot_area", 62) == pytest.approx(0.1, abs=1e-3)
    assert presence(signals, 5) == 0


def test_the_seasons_and_a_slowly_warming_wall_are_followed():
    def warm(elapsed, grids):
        grids += 8 * elapsed[:, None, None] / HOUR
        grids[:, :2] += 3 * elapsed[:, None, None] / HOUR

    history = frame_history({"grid": thermal(HOUR, warm)})
    assert not len(Observer(survey(history)["kitchen"], history).signs())


def test_moved_furniture_is_absorbed_and_people_are_seen_again():
    elapsed = np.arange(0, 1800, 0.5)
    ranges = np.random.default_rng(0).normal(4, 0.01, (len(elapsed), 90))
    ranges[elapsed < 60, 10:15] = ranges[elapsed >= 60, 30:35] = 2
    ranges[elapsed > 1700, 10:15] = 3
    signals = summarise(Frames(Modality.LIDAR, START + elapsed, ranges, angles=np.radians(np.arange(90) * 4)))
    assert (presence(signals, 1400, 1700), presence(signals, 1702)) == (0, 1)
    assert signal(signals, "distance", 1702) == pytest.approx(3)


def test_real_lidar_sees_people_walk(shared):
    scans = np.load(shared / "data/raw/lidar_leg_tracker/demo_stationary_simple_environment.npz")
    angles = scans["angle_min"] + scans["angle_increment"] * np.arange(scans["range_mm"].shape[1])
    signals = summarise(
        Frames(Modality.LIDAR, START + scans["t"] - scans["t"][0], scans["range_mm"] / 1000, None, angles)
    )
    assert signals.present.mean() > 0.5
    assert np.nanmax(signal(signals, "x")) - np.nanmin(signal(signals, "x")) > 1


@pytest.mark.parametrize("heat", [(0, 10, 10), (120, 30, 0)], ids=["radiator", "cooling hob"])
def test_what_warms_or_cools_by_itself_is_nobody(heat):
    def appliance(elapsed, grids):
        grids[:, :2, :3] += np.interp(elapsed, [60, 61, 660, 1500], [0, *heat])[:, None, None]

    assert presence(summarise(thermal(1800, appliance)), 5) < 0.002


def test_someone_in_front_of_a_window_is_seen():
    ranges = np.full((200, 90), 4.0)
    ranges[:, 10:30] = np.nan
    ranges[100:, 15:20] = 2
    signals = summarise(Frames(Modality.LIDAR, START + np.arange(200) / 2, ranges, angles=np.radians(np.arange(90))))
    assert (presence(signals, 0, 50), presence(signals, 50)) == (0, 1)
