"""Chromium, driven as a person would."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from scripts.rig.processes import PATIENCE
from tests.engine.noon import zone_at_noon
from tests.panel.served import TOKEN

_FAULTS = 404, 405, 500

expect.set_options(timeout=1000 * PATIENCE)


@asynccontextmanager
async def browsing(**options):
    """A page on which any script error, blocked resource or failed route fails the test."""
    path = os.environ.get("ACTIVITY_DISCOVERY_BROWSER") or shutil.which("chromium")
    assert path, "these tests need Chromium; scripts/test finds one"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path)
        page = await browser.new_page(locale="en-GB", timezone_id=zone_at_noon(), **options)
        page.set_default_timeout(1000 * PATIENCE)
        errors = []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: "-src " in message.text and errors.append(message.text))
        page.on("response", lambda reply: reply.status in _FAULTS and errors.append(f"{reply.status} {reply.url}"))
        yield page
        await browser.close()
    assert not errors


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def drag_along(lane, start, end):
    """From one share of its width to another."""
    width = await lane.evaluate("lane => lane.clientWidth")
    source, target = ({"x": share * width, "y": 10} for share in (start, end))
    await lane.drag_to(lane, source_position=source, target_position=target)


async def go_to(page, screen):
    await page.get_by_role("navigation").get_by_role("link", name=screen).click()
    await page.get_by_role("heading", name=screen, level=1).wait_for()


async def log_in(page, url, token=TOKEN):
    await page.goto(url)
    await page.get_by_label("Token").fill(token)
    await page.get_by_role("button", name="Log in").click()
    await page.get_by_role("navigation").wait_for()
