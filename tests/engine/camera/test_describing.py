"""What is sent, when, and what becomes of a clip when the model fails."""

import asyncio
import shutil

import pytest
from aiohttp import web

from activity_engine.live import describer
from activity_engine.store.descriptions import Descriptions
from tests.engine.camera.teaching import eventually, teaching
from tests.engine.model_server import SEEN, completion, images_in, prompt_in, refusal, silence

FAULTS = {
    "timeout": lambda body: silence(),
    "busy": lambda body: refusal(429, "slow down"),
    "prose": lambda body: completion("I am sorry, but I cannot help with that."),
    "page": lambda body: web.Response(text="<html>Welcome</html>"),
}


async def stored(teacher):
    rows = await teacher.engine.saver.run(lambda home: Descriptions(home.database).of("kitchen"))
    return [row.description.action for row in rows]


async def test_only_what_was_shown_and_approved_is_sent(teacher, server, tmp_path):
    await teacher.use(server)
    await teacher.send("PATCH", "settings", {"language": "de"})
    chosen, other = await teacher.shelve(50), await teacher.shelve(200)
    shown = [await teacher.send("GET", f"clips/{chosen['id']}/{index}.jpg") for index in range(chosen["frames"])]
    assert await teacher.states() == ["waiting", "waiting"]
    assert server.bodies == []

    await teacher.approve(chosen)

    assert await teacher.states() == ["waiting"]
    assert list(map(images_in, server.bodies)) == [shown]
    assert prompt_in(server.bodies[0]).startswith(chosen["prompt"])
    assert '"de"' in chosen["prompt"]
    assert await stored(teacher) == ["washing dishes"]
    assert {path.parent.name for path in tmp_path.rglob("*.jpg")} == {other["id"]}
    assert (await teacher.send("GET", "camera")).items() >= {"calls": 1, "tokens": 120, "waiting": 1}.items()


async def test_an_approval_is_for_one_recipient(teacher, server):
    await teacher.use(server, daily_calls=0)
    clip, shown = await teacher.shelve(), (await teacher.send("GET", "clips"))["recipient"]
    await teacher.approve(clip)
    assert await teacher.states() == ["approved"]

    await teacher.use(server, model="another")

    assert "another" in await teacher.refusal("POST", "clips/approve", {"ids": [clip["id"]], "recipient": shown})
    assert await teacher.states() == ["waiting"]
    assert server.bodies == []


async def test_a_bad_id_approves_and_discards_nothing(teacher, server):
    await teacher.use(server)
    ids = [(await teacher.shelve())["id"], "../home.db"]

    assert "no clip" in await teacher.refusal("POST", "clips/approve", {"ids": ids, "recipient": f"m at {server.url}"})
    assert "no clip" in await teacher.refusal("POST", "clips/discard", {"ids": ids})
    await teacher.send("GET", f"clips/{ids[0]}/5.jpg", status=404)
    assert await teacher.states() == ["waiting"]


@pytest.mark.parametrize(
    ("change", "action"),
    [({"confidence": 0.79}, ""), ({"scene": "nobody"}, ""), ({"scene": "idle"}, "nothing"), ({}, "washing dishes")],
)
async def test_only_a_confident_sighting_counts(teacher, server, change, action):
    server.reply = lambda body: completion(SEEN | {"confidence": 0.8} | change)
    await teacher.shelve()
    await teacher.use(server, send_clips_unasked=True)

    assert await teacher.states() == []
    assert await stored(teacher) == [action]


@pytest.mark.parametrize("fault", FAULTS)
async def test_faults_lose_no_clip_and_stop_at_the_cap(teacher, server, fault):
    server.reply = FAULTS[fault]
    clips = [await teacher.shelve() for _ in range(5)]
    await teacher.use(server, send_clips_unasked=True, daily_calls=4, timeout=0.3 if fault == "timeout" else 60)

    assert len(await teacher.states()) == 5
    assert len(await teacher.send("GET", "calls")) == 4 >= len(server.bodies)
    assert (await teacher.send("GET", "camera"))["problem"]

    server.reply = lambda body: completion(SEEN)
    await teacher.use(server)
    await teacher.approve(*clips)
    assert await teacher.states() == []
    assert len(await stored(teacher)) == 5


@pytest.mark.parametrize(("fault", "calls"), [("prose", 1), ("busy", 15)])
async def test_only_what_cost_nothing_is_tried_again_and_not_for_ever(teacher, server, fault, calls):
    server.reply = FAULTS[fault]
    await teacher.shelve()
    await teacher.use(server, send_clips_unasked=True)

    assert await teacher.states() == ["failed"]
    assert len(server.bodies) == calls


async def test_a_failure_holds_back_the_other_clips(teacher, server, monkeypatch):
    monkeypatch.setattr(describer, "FIRST_REST", 600)
    server.reply = FAULTS["prose"]
    await teacher.shelve(), await teacher.shelve()
    await teacher.use(server, send_clips_unasked=True)

    assert await teacher.states() == ["failed", "approved"]


async def test_a_crash_during_the_call_does_not_pay_twice(teacher, server, tmp_path, tmp_path_factory):
    server.reply = FAULTS["timeout"]
    await teacher.shelve()
    await teacher.use(server, send_clips_unasked=True)
    await eventually(lambda: server.bodies)
    left_by_a_crash = shutil.copytree(tmp_path, tmp_path_factory.mktemp("crash") / "home")

    async with teaching(left_by_a_crash) as restarted:
        assert await restarted.states() == ["failed"]
        assert "engine stopped" in (await restarted.clips())[0]["problem"]
        assert (await restarted.send("GET", "camera"))["calls_today"] == len(server.bodies) == 1


@pytest.mark.parametrize("reply", [FAULTS["busy"], lambda body: completion(SEEN)])
async def test_a_clip_discarded_in_flight_is_neither_sent_again_nor_learned(teacher, server, reply):
    discarded = asyncio.Event()

    async def reply_late(body):
        await discarded.wait()
        return reply(body)

    server.reply, clip = reply_late, await teacher.shelve()
    await teacher.use(server, send_clips_unasked=True)
    teacher.camera.describer.tend()
    await eventually(lambda: server.bodies)
    await teacher.send("POST", "clips/discard", {"ids": [clip["id"]]})
    discarded.set()

    assert (await teacher.states(), await stored(teacher), len(server.bodies)) == ([], [], 1)


async def test_a_paused_rooms_clips_stay_at_home(teacher, server):
    await teacher.shelve()
    await teacher.engine.discretion.pause("kitchen", True)
    await teacher.use(server, send_clips_unasked=True)
    assert (await teacher.states(), server.bodies) == (["approved"], [])

    await teacher.engine.discretion.pause("kitchen", False)
    assert await teacher.states() == []


@pytest.mark.parametrize("reply", ["She is reading about Zanzibar.", {**SEEN, "scene": "Zanzibar"}])
async def test_an_unusable_reply_is_quoted_neither_in_the_log_nor_on_disk(teacher, server, tmp_path, caplog, reply):
    server.reply = lambda body: completion(reply)
    await teacher.shelve()
    await teacher.use(server, send_clips_unasked=True)

    assert await teacher.states() == ["failed"]
    assert "unusable" in caplog.text
    assert "Zanzibar" not in caplog.text
    assert not any(b"Zanzibar" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


async def test_forgetting_part_of_a_clip_takes_its_whole_description(teacher, server):
    await teacher.shelve()
    (clip,) = teacher.camera.shelf.clips.values()
    await teacher.use(server, send_clips_unasked=True)
    assert (await teacher.states(), await stored(teacher)) == ([], ["washing dishes"])

    await teacher.engine.discretion.forget("kitchen", clip.start + 2, clip.end + 60, names=False)

    assert await stored(teacher) == []
