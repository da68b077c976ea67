"""The live path on a clock of our own."""

from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.answers import Answer
from activity_engine.episodes import Episode, Follower, Reason, Status
from activity_engine.features import History, Signals
from activity_engine.live.board import Board
from activity_engine.live.episodes import read_totals
from activity_engine.live.intake import Intake
from activity_engine.live.messages import EpisodeMessage, NowMessage
from activity_engine.outline import Outline
from activity_engine.recording import Sensor
from activity_engine.settings import Settings
from activity_engine.tree import Kind, Node, Tree
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from tests.engine.made_up import HOB, KITCHEN, MOTION, START, routine, state_history, state_rows, teach, thermal
from tests.panel.served import serving

COOKING = {MOTION.id: "on", HOB.id: "1500"}
QUIET = {sensor.id: idle for sensor, (idle, _) in KITCHEN.items()}


class Live:
    def __init__(self, model, sensors, now, backgrounds=None):
        recogniser = model.recogniser
        nodes = [Node(id, "kitchen", Kind.ACTIVITY, id) for id in recogniser.activities.classes]
        nodes += [Node(id, "kitchen", Kind.ZONE, id) for id in recogniser.zones.classes]
        self.outline = Outline("home", Settings(), sensors, {"kitchen": "Kitchen"}, Tree(nodes).at(0.3), "")
        self.now, self.messages = now, []
        self.intake = Intake(History(sensors, {}, {}, 0, 0), backgrounds or {}, now)
        self.intake.expect(sensors, [sensor for sensor in sensors if sensor.modality is Modality.STATE], now)
        self.board = Board(self.outline, self.intake.history)
        self.board.listeners.add(self.messages.append)
        self.adopt(model)

    def adopt(self, model):
        self.board.rearrange(self.outline, {"kitchen": model}, self.now)

    def hold(self, states, seconds):
        self.intake.add_states(states, self.now)
        self.now += seconds
        self.board.advance(self.now)

    def stream(self, frames, start, end):
        for id, all_frames in frames.items():
            batch = all_frames[(all_frames.t > start) & (all_frames.t <= end)]
            self.intake.add_frames(Sensor(id, batch.modality, "kitchen"), batch, self.now)
        self.intake.digest(self.now)

    @property
    def events(self):
        return [(m.event, m.activity, m.reason) for m in self.messages if isinstance(m, EpisodeMessage)]


@pytest.fixture(scope="module")
def models():
    history = state_history(state_rows(routine(2)))
    swapped = [replace(d, activity="washing up" if d.activity == "cooking" else "cooking") for d in routine(2)]
    return SimpleNamespace(right=teach(history, routine(2)), swapped=teach(history, swapped))


@pytest.fixture
def live(models):
    return Live(models.right, list(KITCHEN), routine(1, 9)[0].start)


def test_an_episode_starts_and_ends_under_one_id(live):
    for states in (QUIET, COOKING, QUIET):
        live.hold(states, 600)
    assert live.events == [("started", "cooking", None), ("ended", "cooking", Reason.FINISHED)]
    assert {m.id for m in live.messages if isinstance(m, EpisodeMessage)} == {live.board.ended[0].id}


def test_an_activity_found_under_way_is_on_but_never_started(live):
    live.hold(QUIET | COOKING, 120)
    live.intake.lose_states(live.now)
    live.hold({}, 120)
    live.hold(QUIET | COOKING, 120)
    assert live.events == [("ended", "cooking", Reason.OFFLINE)]
    assert live.board.snapshot().rooms[0].now.on == ["cooking"]


def test_a_brief_dropout_and_an_agreeing_model_go_unnoticed(live, models):
    live.hold(QUIET, 60)
    live.hold(COOKING, 120)
    live.messages.clear()
    live.intake.lose_states(live.now)
    live.hold({}, 10)
    live.hold(QUIET | COOKING, 60)
    live.adopt(replace(models.right))
    live.hold({}, 60)
    assert not [message for message in live.messages if isinstance(message, EpisodeMessage | NowMessage)]


def test_a_model_that_disagrees_starts_nothing(live, models):
    live.hold(QUIET, 60)
    live.hold(COOKING, 120)
    live.adopt(models.swapped)
    live.hold({}, 120)
    assert live.events == [("started", "cooking", None), ("ended", "cooking", Reason.RELEARNED)]
    assert live.board.rooms["kitchen"].now.activity == "washing up"


def test_live_gives_what_replay_gives(rig_model, later_rig):
    history, saved = later_rig.history, []
    live = Live(rig_model, history.sensors, history.start)
    changes, before = [], None
    for tick in np.arange(np.ceil(history.start * 2) / 2, history.start + 110, 0.5):
        live.now = tick + 0.3
        live.stream(later_rig.frames, tick - 0.4 if changes else 0, tick + 0.1)
        live.board.advance(tick)
        if (now := live.board.rooms["kitchen"].now) != before:
            changes.append((tick, before := now))
        if tick % 30 == 0:
            saved.append(live.intake.take_unsaved(live.now).signals["simulated_thermal"])
    assert len(changes) > 2
    assert changes == list(Follower(rig_model, history, history.start).advance(tick))
    stored, whole = Signals.join([part for part in saved if part])[:-1], history.signals["simulated_thermal"]
    np.testing.assert_allclose(stored.values, whole[np.isin(whole.t, stored.t)].values, atol=0.01)


def test_late_frames_teach_but_fire_nothing(rig_model, later_rig):
    history = later_rig.history
    live = Live(rig_model, history.sensors, history.end + 60)
    live.stream(later_rig.frames, 0, history.end)
    live.hold({}, 30)
    assert not [message for message in live.messages if isinstance(message, EpisodeMessage | NowMessage)]
    assert live.board.rooms["kitchen"].now.status is Status.OFFLINE
    stored = live.intake.take_unsaved(live.now).signals["simulated_pose"]
    assert stored.present.sum() == history.signals["simulated_pose"].present.sum()


def test_frames_from_the_future_are_refused(live, rig):
    live.now = START
    with pytest.raises(InputError, match="from the future"):
        live.stream(rig.frames, 0, START + 300)


def test_esphome_targets_arrive_as_a_radar():
    targets = [Sensor(f"sensor.den_target_1_{quantity}", room="den", unit="cm") for quantity in "xy"]
    intake = Intake(History([], {}, {}, 0, 0), {}, START)
    intake.expect([], targets, START)
    intake.add_states({targets[0].id: "50", targets[1].id: "200", "sensor.not_chosen": "1"}, START + 0.1)
    intake.digest(START + 2)
    assert intake.newcomers == [Sensor("sensor.den_targets", Modality.RADAR, "den")]
    assert intake.history.states == {}
    assert intake.history.signals["sensor.den_targets"].columns(["x", "y"]).tolist() == [[0.5, 2]] * 4


def test_a_merge_does_not_end_the_episode_under_way(live):
    live.hold(QUIET, 60)
    live.hold(COOKING, 120)
    live.outline.tree.merge("cooking", "washing up")
    live.adopt(teach(state_history(state_rows(routine(2))), list(map(live.outline.tree.resolve_label, routine(2)))))
    live.hold({}, 120)
    assert live.events == [("started", "cooking", None)]
    assert live.board.snapshot().rooms[0].now.on == ["cooking", "washing up"]


@pytest.mark.parametrize("sensor", ["simulated_thermal", "simulated_radar"])
def test_a_restart_in_the_middle_of_an_activity_finds_it_again_and_starts_nothing(rig_model, rig, sensor):
    doing, frames = rig.doings[1], {sensor: rig.frames[sensor]}
    before = Live(rig_model, rig.history.sensors, middle := round(doing.start + 10))
    before.stream(frames, 0, middle)
    after = Live(rig_model, rig.history.sensors, middle + 0.5, before.intake.queue.backgrounds())
    for tick in np.arange(middle + 0.5, middle + 20, 0.5):
        after.stream(frames, tick - 0.5, tick)
        after.board.advance(tick)
    assert after.board.rooms["kitchen"].now.activity == doing.activity
    assert "started" not in [event for event, *_ in after.events]


async def test_what_ended_just_before_midnight_was_last_seen_then_though_it_is_not_stored_yet(tmp_path):
    async with serving(tmp_path) as served:
        await served.change(lambda home: home.add_sensors(KITCHEN))
        await served.engine.answer([Answer(START - 600, START - 300, "kitchen", "", "cooking")])
        (cooking,) = served.engine.board.outline.tree.of("kitchen", Kind.ACTIVITY)
        served.engine.board.ended.append(Episode("id", "kitchen", cooking.id, None, START - 60, START - 10))
        (total,) = await read_totals(served.engine, START, START + 5)
    assert (total.last_seen.timestamp(), total.seconds) == (START - 10, 0)


def test_a_sensor_that_starts_in_an_empty_room_is_stored_even_if_a_save_comes_before_it_is_added():
    intake, sensor = Intake(History([], {}, {}, 0, 0), {}, START), Sensor("grid", Modality.THERMAL, "kitchen")
    intake.add_frames(sensor, thermal(1, lambda *_: None), START + 1)
    intake.take_unsaved(START + 1)
    intake.expect([sensor], [], START + 1)
    assert len(intake.take_unsaved(START + 1).signals["grid"]) == 1
