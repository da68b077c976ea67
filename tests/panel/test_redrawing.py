"""The page is redrawn by timers and replies, and that must not disturb whoever is using it."""

import re
import time

from playwright.async_api import expect

from activity_engine.answers import Answer
from activity_engine.moments import Question
from tests.engine.camera.teaching import picture
from tests.engine.made_up import HOUR
from tests.panel.browser import button, drag_along, go_to, log_in
from tests.panel.served import last_days


async def fetch_anew(page, path):
    """As on coming back to the tab. Returns once the reply is with the page."""
    async with page.expect_request_finished(lambda request: path in request.url):
        await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


async def test_the_timeline_keeps_a_press_and_knows_which_day_it_shows(page, served):
    async def name(activity, hours_ago):
        start = time.time() - hours_ago * HOUR
        await served.change(lambda home: home.answer([Answer(start, start + HOUR, "kitchen", "", activity)]))

    await served.change(lambda home: home.import_history(last_days(1)[0]))
    await name("baking", 2)
    await log_in(page, served.url)
    await page.locator(".bar").hover()
    await page.mouse.down()
    await name("ironing", 5)
    await fetch_anew(page, "panel/timeline")
    await page.mouse.up()
    await expect(page.get_by_label("Activity")).to_have_value("baking")
    await button(page, "Cancel").click()
    await expect(page.locator(".bar")).to_have_count(2)

    # Two empty days look alike.
    for day in ("2020-02-01", "2020-02-02"):
        await page.get_by_label("Day").fill(day)
        await expect(page.locator(".chart")).to_have_attribute("aria-label", f"{int(day[-1])} February 2020")
    await drag_along(page.locator(".lane"), 0.25, 0.5)
    await expect(page.get_by_label("From")).to_have_value(re.compile("2020-02-02T0[56]"))


async def test_typed_text_focus_and_what_is_unfolded_outlast_a_redraw(page, served):
    def add_clip(ago):
        start = time.time() - ago
        served.engine.camera.shelf.add(Question(start, start + 5, "kitchen"), {start: picture()})

    await served.change(lambda home: home.import_history(last_days(1)[0]))
    await served.call("PATCH", "settings", {"endpoint": {"url": f"{served.url}v1", "model": "seer"}})
    add_clip(100)
    await log_in(page, served.url)
    await go_to(page, "Questions")
    await page.get_by_label("Activity").fill("half a na")
    await page.get_by_text("The text sent with it").click()
    add_clip(200)
    await fetch_anew(page, "clips")
    await expect(page.locator(".clip")).to_have_count(2)
    await expect(page.locator("details[open] summary")).to_be_focused()
    await expect(page.get_by_label("Activity")).to_have_value("half a na")
