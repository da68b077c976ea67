"""Kills, full disks, damage, backups, and faults of the engine's own."""

import asyncio
import resource
import shutil
import sqlite3
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from activity_engine.answers import Answer
from activity_engine.episodes import Follower, Status
from activity_engine.features import History, Summariser
from activity_engine.folder import BRIDGE_TOKEN, TOKEN, claim, token
from activity_engine.home import DATABASE, Home
from activity_engine.live import containment, worker
from activity_engine.live.containment import keep_running
from activity_engine.live.intake import Intake
from activity_engine.live.learner import Learner
from activity_engine.live.suggester import Suggester
from activity_engine.recording import Sensor, StateLog
from scripts.rig.processes import until
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from tests.benchmarks.kills import answer, engine_process, kill_often, make_home, stored_answers
from tests.engine.made_up import HOB, KITCHEN, START, TAP, routine, state_history, state_rows, teach, thermal
from tests.engine.test_commands import run
from tests.engine.test_live import COOKING, QUIET, Live
from tests.panel.served import serving


@pytest.fixture
def folder(tmp_path):
    return make_home(tmp_path / "home")


@pytest.fixture(autouse=True)
def nothing_reported_yet(monkeypatch):
    monkeypatch.setattr(containment, "_quiet_until", {})


def entities_at(folder, value):
    with closing(sqlite3.connect(folder / DATABASE)) as sql:
        return [entity for (entity,) in sql.execute("SELECT entity FROM states WHERE value = ?", (value,))]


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
    assert entities_at(folder, 1234) == [HOB.id]


async def test_an_engine_starts_on_a_full_disk_and_recovers_when_there_is_room(folder):
    for name in (TOKEN, BRIDGE_TOKEN):
        token(folder, name)
    with closing(Home(folder)) as home:
        home.configure({"care": {"sensors": [{"id": TAP.id, "role": "tap"}], "limits": {"tap_minutes": 0.01}}})
    fill = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    async with engine_process(folder, fill) as (process, session), session.ws_connect("/api/stream") as socket:

        async def tap_alert():
            return any(
                a["on"] and "tap" in a["kind"] for a in (await (await session.get("/api/care")).json())["alerts"]
            )

        assert "the disk is full" in process.log
        await socket.send_json({"type": "states", "states": QUIET | {TAP.id: "on"}})
        await until(tap_alert, "the alert")
        assert (await session.post("/api/answers", json=answer(0)[1])).status == 400
        with pytest.raises(InputError, match="its disk is full"), claim(folder):
            pass
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert (await session.post("/api/answers", json=answer(1)[1])).status == 204
        assert stored_answers(folder) == {answer(1)[0]}


async def test_stopping_undoes_a_long_job_and_still_saves(folder):
    def endless(home):
        with home.database.transaction():
            home.answer([Answer(START, START + 60, "kitchen", "", "cooking")])
            home.database.sql.execute("WITH n (i) AS (SELECT 0 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")

    async with serving(folder) as served:
        job = served.engine.saver.start(endless)
        served.engine.receive_states({HOB.id: "1234"})
        served.engine.saver.hurry()
        await served.engine.save()
        with pytest.raises(InputError, match="try again when the engine has restarted"):
            job.result()
    assert (stored_answers(folder), entities_at(folder, 1234)) == (set(), [HOB.id])


async def test_only_two_workers_run_at_once(folder, monkeypatch):
    processes, start, together = [], asyncio.create_subprocess_exec, []

    async def start_a_quick_one(*_, **pipes):
        processes.append(process := await start("cat", **pipes))
        together.append(sum(one.returncode is None for one in processes))
        return process

    def echo(_: Home, order: int) -> int: ...

    monkeypatch.setattr(asyncio, "create_subprocess_exec", start_a_quick_one)
    assert await asyncio.gather(*(worker.run(echo, folder, n) for n in range(5))) == list(range(5))
    assert max(together) <= 2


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
