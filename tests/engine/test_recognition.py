import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.ensemble import ExtraTreesClassifier

from activity_engine.answers import NOTHING, Label
from activity_engine.episodes import Follower, Status
from activity_engine.episodes.smoothing import SteadyChoice
from activity_engine.features import Observer
from activity_engine.recogniser import RoomModel
from activity_engine.recogniser.ensemble import Inputs, normalised
from activity_engine.recogniser.fitting import flatten
from activity_engine.recording import Sensor
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.packing import pack, unpack
from tests.engine.made_up import (
    DAY,
    HOUR,
    KITCHEN,
    MOTION,
    START,
    episodes,
    frame_history,
    routine,
    share_recognised,
    state_at,
    state_history,
    state_rows,
    teach,
)

LATER = routine(2, first_day=90)


def kitchen(doings):
    return state_history(state_rows(doings))


@pytest.fixture(scope="module")
def model():
    return teach(kitchen(routine(4)), routine(4))


@pytest.mark.parametrize("answers", [3, 12, 300])
def test_any_number_of_answers_teaches_and_an_empty_room_stays_empty(answers):
    doings = routine(75)
    found = episodes(teach(kitchen(doings), doings[:answers]), kitchen(LATER))
    assert [one.activity for one in found] == [one.activity for one in LATER]
    for one, truth in zip(found, LATER, strict=True):
        assert 0 <= one.start - truth.start <= 30
        assert abs(one.end - truth.end) <= 60


def test_one_answer_is_enough_to_start():
    model = teach(kitchen(routine(2)), routine(2)[:1])
    assert share_recognised(episodes(model, kitchen(LATER)), LATER[:1]) > 0.9
    assert (model.reliability["cooking"].score, model.reliability["cooking"].answers_needed) == (None, 2)


def test_answers_about_times_with_no_data_teach_nothing():
    assert teach(kitchen(routine(1)), LATER).recogniser is None


def test_an_answer_that_begins_in_an_empty_room_does_not_haunt_it():
    early = [replace(doing, start=doing.start - 50, end=doing.start + 10) for doing in routine(3)]
    assert teach(kitchen(routine(3)), early).recogniser.patience.max() <= 120


def test_nobody_there_something_unfamiliar_and_offline_are_three_states(model):
    listening = Label(START + 10 * DAY, START + 10 * DAY + 600, None, "listening")
    lost = [(sensor.id, "unavailable", listening.end + 2 * HOUR) for sensor in KITCHEN]
    history = state_history([*state_rows([listening])[:-1], *lost])
    times = listening.start + 300, listening.end + HOUR, listening.end + 3 * HOUR
    assert [state_at(model, history, t).status for t in times] == [Status.UNFAMILIAR, Status.EMPTY, Status.OFFLINE]


def test_nothing_is_an_outcome_of_its_own():
    doings = [replace(doing, activity="listening") if doing.activity == "cooking" else doing for doing in routine(3)]
    labels = [replace(doing, activity=NOTHING) if doing.activity == "listening" else doing for doing in doings]
    model = teach(kitchen(doings), labels)
    assert state_at(model, kitchen(doings), doings[0].start + 300).status is Status.IDLE


def test_a_sleeper_behind_a_door_sensor_stays_asleep():
    door = Sensor("binary_sensor.door", room="kitchen", device_class="door")
    nights = [Label(START + day * DAY - HOUR, START + day * DAY + 7 * HOUR, None, "sleeping") for day in range(8)]
    edges = [t for night in nights for t in (night.start, night.end)]
    history = state_history([(door.id, *row) for t in edges for row in (("on", t - 3), ("off", t))], [door])
    model = teach(history, nights[:4])
    assert state_at(model, history, nights[6].start + 5 * HOUR).activity == "sleeping"
    assert state_at(model, history, nights[6].end + 5 * HOUR).status is Status.EMPTY


def test_reliability_shows_what_the_sensors_cannot_tell_apart(model):
    assert min(one.score for one in model.reliability.values()) > 0.9
    doings, random = routine(20), np.random.default_rng(0)
    labels = [
        replace(d, activity=str(random.choice(["soup", "stew"]))) if d.activity == "cooking" else d for d in doings
    ]
    reliability = teach(kitchen(doings), labels).reliability
    assert reliability["washing up"].score > 0.9
    assert reliability["soup"].score < 0.7
    assert (reliability["soup"].confused_with, reliability["washing up"].confused_with) == ("stew", None)


def test_the_rig_recognises_zones_and_activities_and_nothing_in_an_empty_room(rig_model, later_rig):
    found = episodes(rig_model, later_rig.history)
    assert share_recognised(found, later_rig.doings) > 0.8
    for doing in later_rig.doings:
        assert state_at(rig_model, later_rig.history, doing.end - 3).zone == doing.zone
    for absence in later_rig.absences:
        assert not [one for one in found if one.start < absence.end and one.end > absence.start + 10]


@pytest.mark.parametrize("left", [["thermal", "imu", "lidar"], ["pose"], ["imu"]])
def test_recognition_carries_on_with_the_sensors_that_are_left(rig_model, later_rig, left):
    signals = {id: one for id, one in later_rig.history.signals.items() if id.removeprefix("simulated_") in left}
    assert share_recognised(episodes(rig_model, replace(later_rig.history, signals=signals)), later_rig.doings) > 0.6


@pytest.mark.parametrize(("gap", "status"), [(10, Status.ACTIVE), (20, Status.OFFLINE)])
def test_a_brief_dropout_changes_nothing(rig_model, later_rig, gap, status):
    end = later_rig.doings[1].end - 2
    signals = {id: one[(one.t < end - gap) | (one.t > end)] for id, one in later_rig.history.signals.items()}
    assert state_at(rig_model, replace(later_rig.history, signals=signals), end).status is status


def test_a_movement_that_was_never_named_is_unfamiliar():
    def wrist(*hertz):
        t = np.arange(0, 60 * len(hertz), 0.05)
        tempo = np.repeat(hertz, 1200)
        shake = np.column_stack([tempo * np.sin(2 * np.pi * tempo * t), 0 * t, 0 * t + 9.8])
        noisy = shake + np.random.default_rng(len(hertz)).normal(0, 0.2, shake.shape)
        return frame_history({"watch": Frames(Modality.IMU, START + t, noisy)})

    clips = [(20, "stirring"), (40, "stirring"), (80, "whisking"), (100, "whisking")]
    model = teach(wrist(1, 2), [Label(START + t, START + t + 5, None, name) for t, name in clips])
    later = wrist(2, 7, 1)
    states = [state_at(model, later, START + t) for t in (50, 110, 170)]
    assert [now.activity or now.status for now in states] == ["whisking", Status.UNFAMILIAR, "stirring"]


def test_tick_by_tick_gives_what_one_pass_gives(rig_model, later_rig):
    history = later_rig.history
    end = history.start + 100
    follower = Follower(rig_model, history, history.start)
    stepwise = [change for until in np.arange(history.start, end + 0.1, 0.5) for change in follower.advance(until)]
    assert len(stepwise) > 2
    assert stepwise == list(Follower(rig_model, history, history.start).advance(end))


def test_a_stored_model_recognises_the_same(rig_model, later_rig):
    assert episodes(unpack(pack(rig_model), RoomModel), later_rig.history) == episodes(rig_model, later_rig.history)


def test_a_flattened_forest_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    x, unseen = random.normal(size=(2, 300, 6)).astype(np.float32)
    forest = ExtraTreesClassifier(10, min_samples_leaf=2, random_state=0).fit(x, (x[:, :2] > 0).sum(axis=1))
    np.testing.assert_allclose(flatten(forest).probabilities(unseen), forest.predict_proba(unseen), atol=1e-6)


def test_one_answer_does_not_make_everything_that_activity(rig, later_rig):
    first = rig.doings[0]
    found = episodes(teach(rig.history, [replace(first, start=first.end - 10, end=first.end - 5)]), later_rig.history)
    others = [replace(d, activity=first.activity) for d in later_rig.doings if d.zone != first.zone]
    assert share_recognised(found, [d for d in later_rig.doings if d.activity == first.activity]) > 0.5
    assert share_recognised(found, others) < 0.2


def test_what_went_on_in_another_room_tells_two_activities_apart():
    bed = Sensor("binary_sensor.bed", room="bedroom", device_class="occupancy")
    random, rows, doings = np.random.default_rng(0), [(bed.id, "off", START), (MOTION.id, "off", START)], []
    for start in START + 3 * HOUR * np.arange(1, 61) + random.uniform(0, HOUR, 60):
        from_bed = random.random() < 0.5
        doings.append(Label(start, start + 180, None, "up from bed" if from_bed else "passing by"))
        rows += [(MOTION.id, "on", start), (MOTION.id, "off", start + 180)]
        rows += [(bed.id, "on", start - HOUR), (bed.id, "off", start - 10)] * from_bed
    history = state_history(rows, [MOTION, bed])
    assert share_recognised(episodes(teach(history, doings[:40]), history), doings[40:]) > 0.85


def test_a_models_bad_answers_do_not_replace_a_better_recogniser():
    doings = routine(12)
    good, later = doings[:16], doings[16:]
    old = teach(kitchen(good), good)
    # A higher peak moves the hob's threshold, which must not pass for a change of sensors.
    history = state_history([(id, state.replace("1500", "1600"), t) for id, state, t in state_rows(doings)])
    swap = {"cooking": "washing up", "washing up": "cooking"}
    wrong = [replace(doing, activity=swap[doing.activity]) for doing in later]

    def is_kept_against(answers, by_model):
        return old.beats(teach(history, good + [replace(one, by_model=by_model) for one in answers]))

    assert is_kept_against(wrong, by_model=True)
    assert not is_kept_against(later, by_model=True)
    assert not is_kept_against(wrong, by_model=False)
    assert not old.beats(teach(history, good[1:]))


def test_strong_evidence_switches_at_once_and_weak_in_time():
    def ticks_to_switch(probabilities):
        choice = SteadyChoice(proof=0.5, margin=0.05)
        choice.update([1.0, 0.0])
        return next((tick for tick in range(1, 100) if choice.update(probabilities)), None)

    assert [ticks_to_switch([1 - p, p]) for p in (0.9, 0.6, 0.52)] == [1, 4, None]


def test_experts_vote_together_as_they_do_one_by_one(rig_model, later_rig):
    history, recogniser = later_rig.history, rig_model.recogniser
    blocks = Observer(rig_model.layout, history).features(np.arange(history.start, history.end, 2.0))
    for number, block in enumerate(blocks.values()):
        block[number::9] = np.nan
    inputs = Inputs.of(blocks, recogniser.scales)
    for ensemble in (recogniser.zones, recogniser.activities):
        votes = sum(one.weight * one.vote(inputs, len(ensemble.classes)) for one in ensemble.experts)
        np.testing.assert_allclose(ensemble.probabilities(inputs), normalised(votes), atol=1e-4)


def test_wrong_answers_that_are_outvoted_cost_little_reliability():
    doings, other = routine(60), {"cooking": "washing up", "washing up": "cooking"}
    labels = [replace(d, activity=other[d.activity]) if i % 5 == 0 else d for i, d in enumerate(doings[::7])]
    model = teach(kitchen(doings), labels)
    assert share_recognised(episodes(model, kitchen(LATER)), LATER) > 0.9
    assert min(one.score for one in model.reliability.values()) > 0.82


def test_answers_that_follow_each_other_without_a_gap_can_be_held_out():
    names = ["cooking", "washing up"] * 6
    doings = [Label(START + 600 * i, START + 600 * (i + 1), None, name) for i, name in enumerate(names)]
    uses = [replace(doing, end=doing.end - 1) for doing in doings]
    assert min(one.score for one in teach(kitchen(uses), doings).reliability.values()) > 0.5
