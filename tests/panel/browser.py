"""Chromium, driven as a person would."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from scripts.rig.processes import PATIENCE
from tests.panel.served import TOKEN

expect.set_options(timeout=1000 * PATIENCE)


@asynccontextmanager
async def browsing(**options):
    """A page on which any script error or blocked resource fails the test."""
    path = os.environ.get("ACTIVITY_DISCOVERY_BROWSER") or shutil.which("chromium")
    assert path, "these tests need Chromium; scripts/test finds one"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path)
        page = await browser.new_page(locale="en-GB", timezone_id="Europe/Berlin", **options)
        page.set_default_timeout(1000 * PATIENCE)
        errors = []
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: "-src " in message.text and errors.append(message.text))
        yield page
        await browser.close()
    assert not errors


async def log_in(page, url):
    await page.goto(url)
    await page.get_by_label("Token").fill(TOKEN)
    await page.get_by_role("button", name="Log in").click()
    await page.get_by_role("navigation").wait_for()
