"""The installed commands, alone and beside a running engine."""

import csv
import io
import shutil
import subprocess
import sys
from pathlib import Path

import aiohttp
import numpy as np
import pytest

from activity_engine.recording import parse_time
from scripts.rig.engine import Engine
from tests.engine.made_up import routine, state_rows, write_answers, write_csv, write_recording

COMMAND = Path(sys.executable).with_name("activity-discovery")


def run(*arguments):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)


def table(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def stored(folder):
    return (folder / "home.db").read_bytes()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    write_recording(folder / "teach", state_rows(routine(3)))
    write_recording(folder / "later", state_rows(routine(1, first_day=5)))
    write_answers(folder / "answers.csv", routine(1))
    table("import", folder / "teach", "--data", folder / "home")
    table("answer", folder / "answers.csv", "--data", folder / "home")
    return folder


@pytest.fixture
def home(files, tmp_path):
    return shutil.copytree(files / "home", tmp_path / "home")


def test_recognize_learns_nothing_and_takes_a_bare_history_file(files, home):
    before = stored(home)
    found = table("recognize", files / "later", "--data", home)
    assert [row["activity"] for row in found] == [doing.activity for doing in routine(1)]
    assert list(found[0]) == ["start", "end", "room", "zone", "activity"]
    assert table("recognize", files / "later/states.csv", "--data", home) == found
    assert stored(home) == before


def test_an_export_is_sifted_and_asked_about_on_the_homes_clock(files, tmp_path):
    export = tmp_path / "history.csv"
    export.write_text((files / "later/states.csv").read_text() + "sensor.tap_battery,80,2023-11-20T09:00Z\n")
    assert {row["id"]: row["left_out"] for row in table("inputs", export)}["sensor.tap_battery"] == "battery"
    assert "not a time zone" in run("import", export, "--data", tmp_path / "home", "--time-zone", "Mars").stderr
    assert "Left out 1 " in run("import", export, "--data", tmp_path / "home", "--time-zone", "Asia/Tokyo").stderr
    offers = {row["summary"]: row["suggestions"] for row in table("questions", "--data", tmp_path / "home")}
    assert offers["Home, Monday 20 November 2023 17:00\N{EN DASH}17:10: motion, hob at 1500"] == "Cooking"


def test_an_open_episode_closes_where_the_recording_ends(home, tmp_path):
    cooking = routine(1, first_day=5)[0]
    rows = [row for row in state_rows([cooking]) if row[2] <= cooking.start]
    recording = write_recording(tmp_path / "cut", [*rows, (*rows[-1][:2], cooking.start + 123)])
    assert [parse_time(row["end"]) for row in table("recognize", recording, "--data", home)] == [cooking.start + 123]


def bad_array(folder):
    write_csv(folder / "sensors.csv", "id,modality,room", [("wrist", "imu", "kitchen")])
    np.savez(folder / "wrist.npz", t=np.arange(5.0), x=np.zeros((5, 4)))
    return folder


def empty_file(folder):
    (folder / "history.csv").touch()
    return folder / "history.csv"


def other_home(folder):
    return write_csv(folder / "other.csv", "entity_id,state,last_changed", [("sensor.a", 1, "2024-01-01T00:00Z")])


@pytest.mark.parametrize(
    ("command", "make", "cause"),
    [
        ("import", lambda folder: folder / "absent", "absent: No such file"),
        ("import", empty_file, "history.csv: the file is empty"),
        ("import", bad_array, "wrist.npz: x has shape [5, 4]"),
        ("answer", lambda folder: write_answers(folder / "a.csv", routine(1), "attic"), "a.csv: there is no room"),
        ("recognize", other_home, "other.csv: has none of the sensors"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(home, tmp_path, command, make, cause):
    before = stored(home)
    result = run(command, make(tmp_path), "--data", home)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert stored(home) == before


def test_a_mistyped_data_folder_is_not_created(tmp_path):
    assert "no home here" in run("questions", "--data", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()


async def test_commands_give_the_same_through_a_running_engine(files, home, tmp_path):
    engine = Engine(tmp_path / "served")
    async with engine.serving():
        table("import", files / "teach", "--data", engine.folder)
        assert table("answer", files / "answers.csv", "--data", engine.folder)[0]["answers"] == "2"
        for command in (["questions", "--count", 3], ["recognize", files / "later"]):
            assert table(*command, "--data", engine.folder) == table(*command, "--data", home) != []
        refusal = run("answer", write_answers(tmp_path / "a.csv", routine(1), "attic"), "--data", engine.folder)
        assert "a.csv: there is no room 'attic'" in refusal.stderr
        assert "already serving" in run("serve", "--port", 0, "--data", engine.folder).stderr


async def test_the_api_refuses_wrong_tokens_and_bad_requests(home):
    engine = Engine(home)
    async with engine.serving(), aiohttp.ClientSession(engine.url) as session:

        async def call(method, path, token, **arguments):
            async with session.request(
                method, path, headers={"Authorization": f"Bearer {token}"}, **arguments
            ) as reply:
                return reply.status, (await reply.json()).get("error")

        token, bridge_token = ((home / name).read_text() for name in ("token", "bridge-token"))
        assert (home / "token").stat().st_mode & 0o077 == 0
        assert await call("GET", "/health", "") == (200, None)
        for path in ("/api/info", "/api/stream", "/api/uplink", "/api/knowledge", "/elsewhere"):
            assert await call("GET", path, "wrong") == (401, "the token is missing or wrong")
        assert (await call("GET", "/api/settings", bridge_token))[0] == 401
        naive = {"start": "2024-01-01T10:00:00", "end": "2024-01-01T11:00:00", "room": "kitchen", "activity": "x"}
        for method, path, body, cause in [
            ("POST", "/api/answers", {"json": [naive]}, "timezone"),
            ("POST", "/api/answers", {"data": b"{"}, "array"),
            ("POST", "/api/history", {"data": b"junk"}, "object"),
            ("PATCH", "/api/settings", {"json": {"tier": "gold"}}, "gold"),
            ("GET", "/api/questions?count=-1", {}, "count"),
        ]:
            status, error = await call(method, path, token, **body)
            assert (status, cause in error) == (400, True), error
