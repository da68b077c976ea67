"""From class scores to activities, on made-up scores."""

import csv
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.answers import NOTHING, Label
from activity_engine.features import Observer, digest, survey
from activity_engine.features.sounds import KEYS, names_heard
from activity_engine.features.sounds.classes import Tag
from activity_engine.recogniser import RoomModel
from activity_engine.recording import Recording, Sensor, StateLog, name_key, parse_time
from activity_engine.sound import Listener, SoundNames, add_sounds, replay_room
from activity_engine.sound.adapting import adapt
from activity_engine.tree import Kind, Origin, Tree
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.messages import Reading
from sensor_bridge.recordings import write_recording
from tests.engine.made_up import START, frame_history, thermal, write_answers
from tests.engine.test_commands import run, table

SILENCE = {494: 0.9}
FRYING, TAP, TALK = (
    {Tag.FRYING: 0.6, Tag.SIZZLE: 0.4},
    {Tag.WATER_TAP: 0.6, Tag.SINK: 0.4, Tag.WATER: 0.4},
    {Tag.SPEECH: 0.9},
)
FAINT_MICROWAVE, HOOD = (
    {Tag.MICROWAVE_OVEN: 0.02, 300: 0.3},
    {Tag.MICROWAVE_OVEN: 0.09, Tag.MECHANICAL_FAN: 0.3, 514: 0.2},
)


def scores(*parts, step=0.975):
    """Each part is seconds and what is heard in them."""
    rows = []
    for seconds, heard in parts:
        row = np.zeros(521)
        row[list(heard)] = list(heard.values())
        rows += [row] * round(seconds / step)
    x = np.array(rows) * np.random.default_rng(0).uniform(0.8, 1.1, (len(rows), 521))
    return Frames(Modality.SOUND, START + step * np.arange(len(x)), x.astype(np.float16))


def history_of(*parts, **options):
    return frame_history({"mic": scores(*parts, **options)})


def found(history, adaptations=None):
    """Seconds from the start at which each activity first began and last ended."""
    tree, spans = Tree([]), {}
    model = RoomModel(survey(history)["kitchen"], adaptations=adaptations or {})
    for start, end, activity, _ in replay_room("kitchen", model, history, tree):
        spans[tree.name(activity)] = (spans.get(tree.name(activity), [start - START])[0], end - START)
    return spans


def test_the_classes_and_activities_have_their_published_names(shared):
    with (shared / "models" / "yamnet_class_map.csv").open() as file:
        names = [name_key(row["display_name"]) for row in csv.DictReader(file)]
    assert [one for one in Tag if not all(word in names[one] for word in name_key(one.name).split())] == []
    with (shared / "data" / "sound" / "activity_labels.csv").open() as file:
        assert {row["activity"] for row in csv.DictReader(file)} == set(KEYS)


@pytest.mark.parametrize("step", [0.48, 0.975, 2])
def test_several_are_on_at_once_at_any_frame_rate(step):
    parts = (30, SILENCE), (60, FRYING), (60, FRYING | TAP | TALK), (120, SILENCE)
    spans = found(history_of(*parts, step=step))
    assert spans.keys() == {"frying_food", "washing", "chatting"}
    assert spans["frying_food"] == pytest.approx((35, 175), abs=5)
    assert spans["washing"] == pytest.approx((93, 162), abs=5)


@pytest.mark.parametrize(
    ("one", "expected"), [(Tag.TOILET_FLUSH, {"flushing_toilet"}), (Tag.BATHTUB, set()), (Tag.MICROWAVE_OVEN, set())]
)
def test_three_seconds_are_a_flush_but_no_bath_or_meal(one, expected):
    assert found(history_of((60, SILENCE), (3, {one: 0.9}), (60, SILENCE))).keys() == expected


def test_one_noise_does_not_pass_for_several():
    assert found(history_of((60, TAP | {Tag.BATHTUB: 0.2, Tag.TOILET_FLUSH: 0.15}))).keys() == {"washing"}


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([(300, TALK | FRYING | {Tag.TELEVISION: 0.2})], {"watching_tv"}),
        ([(20, TALK | {Tag.TELEVISION: 0.4}), (45, FRYING)] * 3, {"watching_tv"}),
        ([(20, TALK | {Tag.MUSIC: 0.7}), (45, FRYING)] * 3, {"chatting", "music"}),
        ([(20, {Tag.TELEVISION: 0.4}), (120, SILENCE), (45, FRYING)], {"watching_tv", "frying_food"}),
        ([(60, FRYING | {Tag.MUSIC: 0.8})], {"music", "frying_food"}),
    ],
)
def test_a_television_does_not_make_the_home_cook(parts, expected):
    assert found(history_of((30, SILENCE), *parts)).keys() == expected


def test_a_television_that_home_assistant_knows_takes_the_blame_while_it_is_on():
    frames = scores((100, TALK | FRYING), (200, SILENCE), (100, FRYING))
    sensors = [Sensor("mic", Modality.SOUND, "kitchen"), Sensor("media_player.lg", room="kitchen", device_class="tv")]
    states = {"media_player.lg": StateLog.of([START - 1, START + 100], ["playing", "off"])}
    spans = found(digest(Recording(sensors, states, {"mic": frames}, START, frames.t[-1])))
    assert spans.keys() == {"watching_tv", "frying_food"}
    assert spans["frying_food"][0] > 300


def test_rain_is_no_tap_and_neither_a_tap_nor_talk_is_a_person():
    signals = history_of((30, TAP | TALK), (30, {Tag.RAIN: 0.6, Tag.WATER: 0.6}), (30, {Tag.DISHES: 0.5})).signals[
        "mic"
    ]
    assert (signals.columns(["running_water", "person"])[[25, 55, 85]] >= 1).tolist() == [[1, 0], [0, 0], [0, 1]]


def test_a_sound_ends_when_its_microphone_does_though_the_room_is_still_watched():
    history = frame_history({"mic": scores((60, {Tag.TELEVISION: 0.5})), "grid": thermal(300, lambda *_: None)})
    assert found(history)["watching_tv"][1] == pytest.approx(75, abs=1)


def test_suggestions_put_what_is_done_before_what_accompanies_it():
    signals = history_of((30, SILENCE), (30, TALK | {Tag.FRYING: 0.4})).signals["mic"]
    assert names_heard(signals, START + 45, START + 50) == ["frying_food", "chatting"]
    assert names_heard(signals, START, START + 20) == names_heard(signals, START - 9, START - 4) == []


def test_following_in_steps_gives_what_replay_gives():
    random = np.random.default_rng(0)
    kinds = [SILENCE, FRYING, TAP, TALK, FRYING | TALK, {Tag.TOILET_FLUSH: 0.5}]
    history = history_of(*[(random.integers(3, 40), kinds[one]) for one in random.integers(6, size=30)])
    add_sounds(tree := Tree([]), "kitchen")
    model, names = RoomModel(survey(history)["kitchen"]), SoundNames("kitchen").follow(tree)
    whole = list(Listener(model, history, START, names).advance(history.end))
    listener = Listener(model, history, START, names)
    stops = np.append(np.sort(random.uniform(START, history.end, 200)), history.end)
    assert [change for stop in stops for change in listener.advance(stop)] == whole
    assert len(whole) > 20
    assert all(before != after for (_, before), (_, after) in pairwise(whole))


def test_a_sound_keeps_its_node_through_renaming_and_joins_a_typed_namesake():
    tree, names = Tree([]), SoundNames("kitchen")
    typed = tree.add("kitchen", Kind.ACTIVITY, "Frying food", Origin.PERSON)
    assert names.follow(tree).report(["frying_food", "music"]) == [typed.id]
    add_sounds(tree, "kitchen", sorted(names.wanted))
    tree.rename(typed.id, "Dinner")
    assert [tree.name(id) for id in names.follow(tree).report(["frying_food", "music"])] == ["Dinner", "music"]
    assert not names.wanted


def test_two_short_answers_teach_this_homes_microwave_and_its_hood():
    day = [(200, SILENCE), (60, FAINT_MICROWAVE), (200, SILENCE), (60, HOOD), (200, SILENCE), (60, FRYING)]
    history = history_of(*day, *day)
    add_sounds(tree := Tree([]), "kitchen")
    names = SoundNames("kitchen").follow(tree)
    microwave = Label(START + 230, START + 235, None, names.ids["microwave"])
    labels = [microwave, Label(START + 490, START + 495, None, NOTHING), Label(START + 750, START + 755, None, "own")]
    observer, later = Observer(survey(history)["kitchen"], history), history_of(*day)
    adaptations = adapt(observer, labels, names)
    assert adaptations.keys() == {"microwave"}
    assert found(later)["microwave"] == pytest.approx((467, 530), abs=10)
    assert found(later, adaptations)["microwave"] == pytest.approx((205, 272), abs=10)
    assert found(later, adaptations)["frying_food"] == found(later)["frying_food"]
    # An answer that is mostly silence does not teach that silence is a microwave.
    sloppy = adapt(observer, [replace(microwave, start=START)], names)
    assert found(later, sloppy)["microwave"][0] > 200


def test_commands_hear_a_recording_untaught_then_ask_and_learn_from_it(tmp_path):
    typing = {Tag.COMPUTER_KEYBOARD: 0.7, Tag.COUGH: 0.3}
    frames = scores(*[(60, SILENCE), (60, FRYING), (60, SILENCE), (60, typing)] * 3)
    write_recording(recording := tmp_path / "recording", [Reading("mic", "kitchen", frames)])
    data = ("--data", tmp_path / "home")
    assert [row["activity"] for row in table("recognize", recording, *data)] == ["frying_food"] * 3
    assert not data[1].exists()

    assert run("import", recording, *data).returncode == 0
    assert len(table("questions", "--count", 2, *data)) == 2
    doings = [Label(START + 80, START + 100, None, "Frying food"), Label(START + 200, START + 220, None, "Working")]
    table("answer", write_answers(tmp_path / "answers.csv", doings), *data)
    assert [row["activity"] for row in table("recognize", recording, *data)] == ["Frying food", "Working"] * 3


def test_a_tap_heard_running_alone_raises_its_alert_but_washing_up_does_not(tmp_path):
    washing_up = [(20, TAP), (10, TAP | {Tag.DISHES: 0.5})] * 20
    frames = scores(*washing_up, (120, SILENCE), (600, TAP), (120, SILENCE))
    write_recording(tmp_path, [Reading("mic", "kitchen", frames)])
    (alert,) = table("alerts", tmp_path)
    assert (alert["room"], alert["alert"]) == ("kitchen", "tap_left_running")
    assert parse_time(alert["start"]) - START == pytest.approx(720 + 300, abs=30)
