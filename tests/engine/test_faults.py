"""Kills, full disks, damage, backups, and faults of the engine's own."""

import asyncio
import resource
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from activity_engine.answers import Answer
from activity_engine.episodes import Follower, Status
from activity_engine.features import History, Summariser
from activity_engine.home import DATABASE, Home
from activity_engine.live import containment
from activity_engine.live.containment import keep_running
from activity_engine.live.intake import Intake
from activity_engine.live.learner import Learner
from activity_engine.live.suggester import Suggester
from activity_engine.recording import Sensor, StateLog
from activity_engine.store import database
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from tests.benchmarks.kills import answer, engine_process, kill_often, make_home, stored_answers
from tests.engine.made_up import HOB, KITCHEN, START, routine, state_history, state_rows, teach, thermal
from tests.engine.test_commands import run
from tests.engine.test_live import COOKING, QUIET, Live
from tests.panel.served import serving


@pytest.fixture
def folder(tmp_path):
    return make_home(tmp_path / "home")


@pytest.fixture(autouse=True)
def nothing_reported_yet(monkeypatch):
    monkeypatch.setattr(containment, "_quiet_until", {})


def fail(*_):
    raise ZeroDivisionError("a bug")


async def test_no_acknowledged_answer_is_lost_to_a_kill(folder):
    acknowledged = await kill_often(folder, kills=3, longest_wait=0.5)
    assert len(acknowledged) >= 3
    assert acknowledged <= stored_answers(folder)


async def test_a_full_disk_refuses_answers_and_loses_no_history(folder):
    async with engine_process(folder) as (process, session), session.ws_connect("/api/stream") as socket:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        await socket.send_json({"type": "states", "states": {HOB.id: "1234"}})
        refusal = await session.post("/api/answers", json=answer(0)[1])
        assert (refusal.status, "disk full" in (await refusal.json())["error"]) == (400, True)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert (await session.post("/api/answers", json=answer(1)[1])).status == 204
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        process.terminate()
        assert await process.wait() == 0
    assert stored_answers(folder) == {answer(1)[0]}
    with closing(sqlite3.connect(folder / DATABASE)) as sql:
        assert sql.execute("SELECT entity FROM states WHERE value = 1234").fetchall() == [(HOB.id,)]


async def test_a_folder_that_is_copied_slowly_during_a_backup_is_whole(folder, tmp_path):
    def write_much(home):
        home.database.sql.execute("INSERT INTO signals VALUES ('filler', random(), randomblob(6000000))")

    copy = tmp_path / "copy"
    async with serving(folder) as served:
        await served.post("answers", answer(0)[1])
        await served.post("backup/begin")
        before = (folder / DATABASE).read_bytes()
        await served.engine.saver.run(write_much)
        shutil.copytree(folder, copy)
        await served.post("answers", answer(1)[1])
        await served.engine.saver.run(write_much)
        assert (folder / DATABASE).read_bytes() == before
        await served.post("backup/end")
        await served.engine.saver.run(write_much)
        assert (folder / DATABASE).stat().st_size > 18_000_000
    assert stored_answers(copy) == {answer(0)[0]}


async def test_the_backup_command_works_whether_or_not_an_engine_runs(folder):
    assert run("backup", "begin", "--data", folder).returncode == 0
    async with engine_process(folder) as (_, session):
        await session.post("/api/answers", json=answer(0)[1])
        assert run("backup", "begin", "--data", folder).returncode == 0
        shutil.copy(folder / DATABASE, folder.parent)
    assert stored_answers(folder.parent) == {answer(0)[0]}


@pytest.mark.parametrize("spoiled", [slice(0, 100), slice(4096, None)])
def test_a_damaged_database_is_named_and_kept(folder, spoiled):
    content = bytearray((folder / DATABASE).read_bytes())
    content[spoiled] = b"\xa5" * len(content[spoiled])
    (folder / DATABASE).write_bytes(content)
    result = run("serve", "--port", 0, "--data", folder)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "home.db" in result.stderr
    assert "restore a backup" in result.stderr
    assert (folder / DATABASE).read_bytes() == content


def test_an_older_database_is_copied_and_then_upgraded_whole_or_not_at_all(folder, monkeypatch):
    def version(path):
        with closing(sqlite3.connect(path)) as sql:
            notes = sql.execute("SELECT count(*) FROM sqlite_schema WHERE name = 'notes'").fetchone()[0]
            return sql.execute("PRAGMA user_version").fetchone()[0], notes

    upgrades, first = [*database.UPGRADES, "CREATE TABLE notes (text);"], len(database.UPGRADES) + 1
    monkeypatch.setattr(database, "UPGRADES", [*upgrades, "DROP TABLE absent;"])
    with pytest.raises(InputError, match="absent"):
        Home(folder)
    assert version(folder / DATABASE) == (first, 0)
    monkeypatch.setattr(database, "UPGRADES", upgrades)
    Home(folder).close()
    assert version(folder / DATABASE) == (first + 1, 1)
    assert version(folder / f"cache/format-{first}.db") == (first, 0)


async def test_a_job_that_fails_is_started_again_and_stops_nothing_else(folder, monkeypatch, caplog):
    starts = []

    async def failing(_):
        starts.append(None)
        fail()

    monkeypatch.setattr(Suggester, "run", failing)
    monkeypatch.setattr(Learner, "run", lambda _: asyncio.Event().wait())
    async with serving(folder, running=True) as served:
        await served.wait_for(lambda: len(starts) > 2, "two restarts")
        await served.post("answers", answer(0)[1])
    assert caplog.text.count("Suggesting names failed: a bug") == 1


async def test_a_vital_job_that_keeps_failing_is_not_hidden(monkeypatch):
    async def failing():
        fail()

    monkeypatch.setattr(containment, "_LONGEST_VITAL_REST", 0.5)
    with pytest.raises(ZeroDivisionError):
        await keep_running("Alerts", failing, vital=True)


async def test_a_job_that_fails_while_stopping_still_stops():
    begun = asyncio.Event()

    async def job():
        try:
            begun.set()
            await asyncio.Event().wait()
        finally:
            fail()

    task = asyncio.create_task(keep_running("A job", job))
    await begun.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


def test_a_room_that_fails_is_offline_until_it_works_again(monkeypatch):
    live = Live(teach(state_history(state_rows(routine(2))), routine(2)), list(KITCHEN), routine(1, 9)[0].start)
    live.board.listeners.add(fail)
    live.hold(QUIET | COOKING, 60)
    with monkeypatch.context() as broken:
        broken.setattr(Follower, "advance", fail)
        for _ in range(5):
            live.hold({}, 5)
            assert live.board.rooms["kitchen"].now.status is Status.OFFLINE
    for _ in range(5):
        live.hold({}, 5)
    assert live.board.rooms["kitchen"].now.activity == "cooking"
    assert [event for event, *_ in live.events] == ["ended"]


def test_frames_that_cannot_be_read_cost_no_other_sensor(monkeypatch):
    intake, add = Intake(History([], {}, {}, 0, 0), {}, START), Summariser.add
    monkeypatch.setattr(Summariser, "add", lambda self, frames: fail() if len(frames) == 2 else add(self, frames))
    for id, seconds in (("bad", 1), ("good", 2)):
        intake.add_frames(Sensor(id, Modality.THERMAL), thermal(seconds, lambda *_: None), START)
    intake.digest(START + 2)
    assert list(intake.history.signals) == ["good"]


async def test_a_batch_that_cannot_be_stored_holds_up_no_answer(folder):
    uneven = StateLog(np.array([1.0, 2.0]), np.array([1.0]), np.array([""]))
    async with serving(folder) as served:
        with pytest.raises(ValueError, match="zip"):
            await served.engine.saver.save(History([], {HOB.id: uneven}, {}, 1, 2), [], {})
        await served.engine.answer([Answer(START, START + 60, "kitchen", "", "cooking")])
    assert stored_answers(folder) == {START}


async def test_the_present_cannot_be_named_where_nothing_is_sensed(folder):
    naming = {"room": "kitchen", "activity": "cooking"}
    async with serving(folder) as served:
        assert "nothing is being sensed" in (await served.post("answers/now", naming, status=400))["error"]
        served.engine.receive_states(QUIET)
        await served.post("answers/now", naming, status=204)
        served.engine.lose_states()
        await served.post("answers/now", naming, status=400)
    assert len(stored_answers(folder)) == 1
