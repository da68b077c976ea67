"""What the page shows of things that are under way: frames, clips, alerts, and rooms that have changed."""

import time

import pytest
from playwright.async_api import expect

from activity_engine.episodes import Now, Status
from activity_engine.live.messages import NowMessage, now_view
from activity_engine.moments import Question
from activity_engine.recogniser import RoomModel
from activity_engine.recording import Sensor, format_time
from activity_engine.store.diary import Diary, Stretch
from sensor_bridge.simulator import simulate
from tests.engine.camera.teaching import picture
from tests.engine.made_up import HOUR, routine, state_history, state_rows, teach
from tests.panel.browser import button, go_to, log_in
from tests.panel.served import last_days


async def test_live_views_clips_and_alerts(page, served):
    readings = simulate(0.1).readings
    await served.change(lambda home: home.add_sensors([Sensor(r.sensor, r.frames.modality, r.room) for r in readings]))
    await log_in(page, served.url)
    await go_to(page, "Sensors")
    await expect(page.get_by_text("Not reporting")).to_have_count(7)
    for one in readings:
        served.engine.intake.latest[one.sensor] = one.frames.retimed(one.frames.t + HOUR)  # So that they stay fresh.
    await expect(page.get_by_role("main").get_by_role("img")).to_have_count(7)
    await expect(page.get_by_role("img", name="The thermal grid").locator("rect")).to_have_count(100)

    # Nothing is sent: the part of the engine that would send is not running.
    await served.call("PATCH", "settings", {"endpoint": {"url": f"{served.url}v1", "model": "<b>seer"}})
    start, shelf = time.time() - 100, served.engine.camera.shelf
    shelf.add(Question(start, start + 5, "kitchen"), {start + second: picture() for second in range(3)})
    await go_to(page, "Questions")
    [clip] = (await served.get("clips"))["clips"]
    await expect(page.locator(".question img")).to_have_count(3)
    await expect(page.locator(".clip img").last).to_have_js_property("naturalWidth", 640)
    await expect(page.locator(".clip pre")).to_have_text(clip["prompt"])
    await expect(page.get_by_text(f"would go to <b>seer at {served.url}v1")).to_be_visible()
    await button(page, "Send 1 clip").click()
    await expect(page.get_by_text("No questions just now").or_(page.get_by_text("Looking for"))).to_be_visible()
    assert [one["state"] for one in (await served.get("clips"))["clips"]] == ["approved"]

    await served.post("pause", {"room": "kitchen", "paused": True})
    assert await served.get("panel/frames") == {}
    await go_to(page, "Now")
    await button(page, "Seen: Monitoring paused").click()
    await expect(button(page, "Seen: Monitoring paused")).to_be_hidden()
    assert [one["acknowledged"] for one in (await served.get("care"))["alerts"] if one["on"]] == [True]


async def test_adding_an_activity_by_doing_it(page, served):
    await served.change(lambda home: home.import_history(last_days(1)[0]))
    served.engine.board.rooms["kitchen"].now = Now(Status.UNFAMILIAR)
    await page.clock.install()
    await log_in(page, served.url)
    await go_to(page, "Activities")
    await button(page, "Add an activity in kitchen").click()
    await page.get_by_role("combobox", name="Activity").fill("juggling")
    await button(page, "Start").click()
    await page.clock.fast_forward(65_000)
    await button(page, "Done").click()
    await expect(button(page, "Edit juggling")).to_be_visible()
    [label] = (await served.engine.saver.run(lambda home: home.labels()))["kitchen"]
    assert label.end - label.start >= 60


@pytest.mark.parametrize("taught", [True, False])
async def test_only_a_taught_rooms_unfamiliar_time_is_noted_and_it_can_be_forgotten(served, taught):
    await served.change(lambda home: home.import_history(last_days(1)[0]))
    board, now, model = served.engine.board, time.time(), teach(state_history(state_rows(routine(1))), routine(1))
    board.models["kitchen"], room = model if taught else RoomModel(model.layout), board.rooms["kitchen"]
    for ago, status in [(100, Status.UNFAMILIAR), (40, Status.EMPTY), (30, Status.UNFAMILIAR), (29, Status.EMPTY)]:
        room.change(now - ago, Now(status))
        for listener in board.listeners:
            listener(NowMessage(room.id, now_view(room, board.outline.tree)))
    spans = await served.get("panel/timeline", start=now - HOUR, end=now)
    assert [round(span["end"] - span["start"]) for span in spans] == ([60] if taught else [])
    await served.forget("kitchen", now - 50, now)
    assert await served.get("panel/timeline", start=now - HOUR, end=now) == []


async def test_a_room_is_stale_while_it_is_mostly_unfamiliar_since_its_newest_answer(served):
    async def unfamiliar_for(start, end):
        stretch = Stretch("kitchen", time.time() - start, time.time() - end)
        await served.change(lambda home: Diary(home.database).add_unfamiliar([stretch]))
        return (await served.get("panel/activities", granularity=0.3))[0]["unfamiliar"]

    await served.change(lambda home: home.import_history(last_days(1)[0]))
    assert await unfamiliar_for(3 * HOUR, 2.8 * HOUR) is None
    assert await unfamiliar_for(2 * HOUR, HOUR) == 1
    start, end = (format_time(time.time() - ago) for ago in (60, 0))
    await served.post("answers", [{"start": start, "end": end, "room": "kitchen", "activity": "painting"}])
    assert await unfamiliar_for(30, 20) is None


@pytest.mark.parametrize(
    "path",
    [
        "timeline",
        "timeline?start=5&end=5",
        "timeline?start=0&end=1e9",
        "timeline?start=nan&end=5",
        "matrix?start=0&end=5&room=attic",
        "activities?granularity=2",
    ],
)
async def test_a_bad_query_is_refused_with_its_cause(served, path):
    assert (await served.call("GET", f"panel/{path}", status=400))["error"]
