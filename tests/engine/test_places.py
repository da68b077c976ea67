import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.answers import Answer
from activity_engine.features import find_places, matrix, survey
from activity_engine.home import Home
from activity_engine.recording import Sensor
from activity_engine.routines import setup_of
from tests.engine.made_up import HOUR, START, routine, state_history, state_rows

KITCHEN = ["binary_sensor.kitchen_motion", "binary_sensor.kitchen_fridge", "binary_sensor.tap"]
STUDY = ["binary_sensor.desk", "binary_sensor.chair", "binary_sensor.drawer"]
THERMOMETER = "sensor.desk_temperature"


def two_people(seed=0, rooms=None):
    """Each keeps to one room, whatever the other does."""
    random, rows = np.random.default_rng(seed), [(THERMOMETER, "20", START)]
    for group in (KITCHEN, STUDY):
        rows += [(id, "off", START) for id in group]
        for visit in START + 600 * np.arange(1, 80) + random.uniform(0, 500, 79):
            for id, time in zip(random.permutation(group).tolist(), visit + np.array([0, 3, 7]), strict=True):
                rows += [(id, "on", time), (id, "off", time + 2)]
    return state_history(rows, [Sensor(id, room=(rooms or {}).get(id, "")) for id in [*KITCHEN, *STUDY, THERMOMETER]])


@pytest.mark.parametrize("seed", range(5))
def test_entities_that_are_used_together_share_a_room(seed):
    places = find_places(two_people(seed))
    assert {places[id] for id in KITCHEN} == {"kitchen"}
    assert {places[id] for id in [*STUDY, THERMOMETER]} == {"place 1"}


def test_a_known_room_takes_in_its_group():
    places = find_places(two_people(rooms={STUDY[0]: "office"}))
    assert STUDY[0] not in places
    assert {places[id] for id in STUDY[1:]} == {"office"}


def test_one_room_is_not_divided():
    history = state_history(state_rows(routine(10)))
    assert find_places(replace(history, sensors=[replace(one, room="") for one in history.sensors])) == {}


def test_answers_follow_a_found_room_to_its_real_name(tmp_path):
    home = Home(tmp_path)
    home.import_history(two_people())
    edition = home.outline().edition
    home.import_history(two_people())
    assert (set(home.outline().rooms), home.outline().edition) == ({"kitchen", "place 1"}, edition)
    home.answer([Answer(START, START + HOUR, "place 1", "", "writing")])
    home.import_history(two_people(rooms=dict.fromkeys([*STUDY, THERMOMETER], "study")))
    assert {room: len(labels) for room, labels in home.labels().items()} == {"kitchen": 0, "study": 1}


def test_alerts_rest_only_on_rooms_that_were_given(tmp_path):
    home = Home(tmp_path)
    home.import_history(two_people())
    assert {one.room for one in setup_of(home.outline(), {}).sources} == {""}
    home.import_history(two_people(rooms=dict.fromkeys(KITCHEN, "kitchen")))
    assert {one.id for one in setup_of(home.outline(), {}).sources if one.room} == set(KITCHEN)


def test_a_pause_follows_a_room_to_its_real_name(tmp_path):
    home = Home(tmp_path)
    home.import_history(two_people())
    with home.database.transaction():
        home.blanks.pause("place 1", home.outline().sensors, START)
    home.add_sensors(two_people(rooms=dict.fromkeys([*STUDY, THERMOMETER], "study")).sensors)
    assert home.outline().privacy.paused == {"study"}


def test_a_home_that_was_taught_as_one_room_stays_one(tmp_path):
    home = Home(tmp_path)
    home.add_sensors(two_people().sensors)
    home.answer([Answer(START, START + HOUR, "home", "", "writing")])
    home.import_history(two_people())
    assert set(home.outline().rooms) == {"home"}


def test_the_matrix_shows_use_and_gaps():
    (cooking, *_) = doings = routine(1)
    history = state_history(state_rows(doings))
    edges = cooking.start + np.array([-3 * HOUR, -2 * HOUR, -1, 599, HOUR])
    rows = dict(matrix(survey(history)["kitchen"], history, edges))
    assert rows["sensor.hob"] == pytest.approx([np.nan, 0, 1, 0], abs=0.01, nan_ok=True)
    assert rows["binary_sensor.tap"][1:].max() == 0
