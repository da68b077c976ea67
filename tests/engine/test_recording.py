import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activity_engine.answers import Answer, read_answers
from activity_engine.recording import Sensor, clean_name, format_time, parse_state, parse_time, read_recording
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from sensor_bridge.tables import read_table, write_table
from tests.engine.made_up import START, routine, state_rows, write_csv, write_recording

HEADER = "start,end,room,zone,activity\n"
ROW = "2024-03-13T10:00:00Z,2024-03-13T10:05:00Z,Küche,,Tee kochen\n"
ANSWER = Answer(1_710_324_000, 1_710_324_300, "Küche", "", "Tee kochen")


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROW,
        "\ufeff" + HEADER + ROW,
        (HEADER + ROW).replace("\n", "\r\n"),
        (HEADER + ROW).replace(",", ";"),
        (HEADER + ROW).replace(",", "\t"),
        (HEADER + ROW).replace(",", " , "),
        "My answers, March\n\n" + HEADER.upper() + ",,,,\n" + ROW + "\n\n",
        HEADER + ROW + HEADER,
        HEADER + "13 Mar 2024 12:00 GMT+2,2024-03-13 07:05:00 UTC-03:00,Küche,,Tee kochen",
        "activity,note,room,end,start\nTee kochen,-,Küche,2024-03-13 11:05+01:00,13 March 2024 10:00 UTC",
        HEADER + "13/03/2024 10:00 +0000,2024/03/13 10:05:00 UTC,Küche,,Tee kochen",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    (path := tmp_path / "answers.csv").write_bytes(text.encode())
    assert read_answers(path) == [ANSWER]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"start,end,room\n", "the header lacks activity"),
        ((HEADER + ROW).encode("latin-1"), "not UTF-8"),
        ((HEADER + ROW.replace("Z,", ",")).encode(), "line 2: .* has no time zone"),
        ((HEADER + ROW + "01/02/2024 10:00Z" + ROW[20:]).encode(), "line 3: .* can be read in two ways"),
        ((HEADER + "soon" + ROW[20:]).encode(), "'soon' is not a time"),
        ((HEADER + ROW.replace("10:05", "09:05")).encode(), "is not after the start"),
        ((HEADER + ROW.replace("Tee kochen", "Tee, Kaffee")).encode(), "has 6 cells"),
        ((HEADER + ROW.replace(",,", ",")).encode(), "has 4 cells"),
        ((HEADER + ROW.replace("Tee", '"Tee') + ROW).encode(), "control character"),
        ((HEADER + ROW.replace("Tee", "e" * 300)).encode(), "the limit is 255"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (path := tmp_path / "answers.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"answers.csv: .*{cause}"):
        read_answers(path)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("=+-@',\"; aé😀", min_size=1).filter(lambda name: name == name.strip() != "a"))
def test_names_survive_a_table_and_never_start_a_formula(tmp_path_factory, name):
    write_table(text := io.StringIO(), ["a", "b"], [[name, "b"]])
    (path := tmp_path_factory.mktemp("table") / "names.csv").write_text(text.getvalue(), encoding="utf-8")
    assert list(read_table(path, ["a"], lambda cell: cell)) == [name]
    assert next(csv.reader(text.getvalue().splitlines()[1:]))[0][0] not in tuple("=+-@")


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 4_000_000_000_000))
def test_times_keep_their_milliseconds(milliseconds):
    assert round(parse_time(format_time(milliseconds / 1000)) * 1000) == milliseconds


@pytest.mark.parametrize(
    ("text", "value"),
    [("21.5", 21.5), ("21,5", 21.5), ("-1E-2", -0.01), ("ON", "on"), ("TRUE", "on"), ("unknown", None), ("", None)],
)
def test_states(text, value):
    assert parse_state(text) == value


def test_the_order_of_a_history_export_does_not_matter(tmp_path):
    rows = state_rows(routine(1))
    one = read_recording(write_recording(tmp_path / "one", rows))
    other = read_recording(write_recording(tmp_path / "other", rows[::-1]))
    assert {id: log.rows() for id, log in one.states.items()} == {id: log.rows() for id, log in other.states.items()}
    assert one.end == rows[-1][2], "a repeated state extends the recording"


def test_esphome_targets_are_read_as_one_radar(tmp_path):
    ids = [f"sensor.den_target_1_{quantity}" for quantity in "xy"]
    write_csv(tmp_path / "sensors.csv", "id,modality,room,unit", [(id, "state", "den", "in") for id in ids])
    rows = [(id, state, format_time(START + t)) for t, state in [(0, "10"), (2, "unknown")] for id in ids]
    write_csv(tmp_path / "states.csv", "entity_id,state,last_changed", rows)
    recording = read_recording(tmp_path)
    assert (recording.sensors, recording.states) == ([Sensor("sensor.den_targets", Modality.RADAR, "den")], {})
    frames = recording.frames["sensor.den_targets"]
    assert frames.n.tolist() == [1, 1, 1, 1, 0]
    np.testing.assert_allclose(frames.x[:, :2], 0.254)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("a", "sonar", "den"), "unknown modality 'sonar'"),
        (("../a", "imu", "den"), "cannot be a sensor's id"),
        (("a", "imu", "den"), "a.npz"),
        (("a", "state", "den"), "states.csv"),
    ],
)
def test_a_recording_that_does_not_add_up_is_refused(tmp_path, row, cause):
    write_csv(tmp_path / "sensors.csv", "id,modality,room", [row])
    with pytest.raises(InputError, match=cause):
        read_recording(tmp_path)


def states_read(folder, cells):
    rows = [("sensor.hob", cell, format_time(START + second)) for second, cell in enumerate(cells)]
    recording = read_recording(write_csv(folder / "history.csv", "entity_id,state,last_changed", rows))
    return [value for _, value in recording.states["sensor.hob"].rows()]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,500.5", "2,000", "1.125", "1,234,567"], [1500.5, 2000, 1.125, 1_234_567]),
        (["1.500,5", "2.000", "1,125", "1.234.567"], [1500.5, 2000, 1.125, 1_234_567]),
        (["1 500,5", "2\N{NARROW NO-BREAK SPACE}000", "1'500.5"], [1500.5, 2000, 1500.5]),
        (["2.000", "192.168.100.200", "1.2.3"], [2, "192.168.100.200", "1.2.3"]),
        (["0,5", "1.2", "1,125", "1.125"], [0.5, 1.2, 1.125, 1.125]),
        (["(18.5)", "18.5-", "\N{FULLWIDTH DIGIT SEVEN}", "#DIV/0!", "n/a"], [-18.5, -18.5, 7, None, None]),
    ],
)
def test_numbers_are_read_as_the_spreadsheet_meant_them(tmp_path, cells, values):
    assert states_read(tmp_path, cells) == values


def test_a_comma_that_may_mean_either_is_refused(tmp_path):
    with pytest.raises(InputError, match="the state '2,000' can be read in two ways"):
        states_read(tmp_path, ["2,000", "15"])


def test_a_no_break_space_in_a_name_is_a_space():
    assert clean_name("Making\N{NO-BREAK SPACE}tea") == "Making tea"
