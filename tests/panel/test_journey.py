"""The page in Chromium, over a running engine."""

import time
from contextlib import AsyncExitStack

import msgspec
import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from activity_engine.episodes import Episode, Reason
from activity_engine.tree import Kind, Origin
from tests.engine.made_up import HOB, KITCHEN
from tests.panel.browser import button, drag_along, go_to, log_in
from tests.panel.served import in_zones, ingress_to, last_days, serving

MARKUP = '<img src=x onerror="document.title=1"><b>&amp;'


async def expect_activities(page, *names):
    await expect(page.locator(".rows > .row .grow > div:first-child")).to_have_text(list(names))


def name_by_model(home, first="stirring", second="frying"):
    """Two activities as a vision model leaves them: one group from λ 0.35 on."""
    with home.records.editing_tree() as tree:
        group = tree.add("kitchen", Kind.ACTIVITY, "using the hob", Origin.VISION)
        group.level = 0.35
        for name in (first, second):
            tree.add("kitchen", Kind.ACTIVITY, name, Origin.VISION).parent = group.id


@pytest.mark.parametrize("through_ingress", [False, True], ids=["own port", "ingress"])
async def test_from_the_first_run_to_a_tidy_tree(page, tmp_path, through_ingress):
    async with AsyncExitStack() as stack:
        served = await stack.enter_async_context(serving(tmp_path, ingress="127.0.0.1" if through_ingress else None))
        url = await stack.enter_async_context(ingress_to(served.url)) if through_ingress else served.url
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        await (page.goto(url) if through_ingress else log_in(page, url))
        await expect(page.get_by_text("No sensors yet")).to_be_visible()

        await served.change(lambda home: home.import_history(last_days(2)[0]))
        await expect(page.get_by_text("Getting ready")).to_be_visible()
        await served.engine.learner.lesson()
        await page.get_by_role("link", name="Answer").click()
        for count, name in enumerate(["cookign", "washing up", "drying"], 1):
            await expect(page.locator(".question .strip").first).to_be_visible()
            await page.keyboard.type(f"{name}\n")
            await expect(page.get_by_text(f"The last: {name}.")).to_contain_text(f"{count} answer")
        await go_to(page, "Activities")
        await expect_activities(page, "cookign", "washing up", "drying")

        await button(page, "Edit cookign").click()
        await page.get_by_label("Name", exact=True).fill("cooking")
        await page.get_by_label("Name", exact=True).press("Enter")
        await expect_activities(page, "cooking", "washing up", "drying")

        await button(page, "Edit drying").click()
        await button(page, "Merge…").click()
        await page.get_by_role("combobox", name="Into").select_option("washing up")
        await button(page, "Merge").click()
        await expect_activities(page, "cooking", "washing up")
        await expect(page.get_by_text("includes drying")).to_be_visible()

        await served.change(name_by_model)
        await expect_activities(page, "cooking", "washing up", "stirring", "frying")
        await page.get_by_role("slider").fill("0.4")
        await expect_activities(page, "cooking", "washing up", "using the hob")
        assert (await served.get("settings"))["granularity"] == 0.3
        await button(page, "Apply").click()
        await expect(page.get_by_text("Preview")).to_be_hidden()
        assert (await served.get("settings"))["granularity"] == 0.4
        assert all(address.startswith(url) for address in requested)
        await page.close()


async def test_answering_by_keyboard_and_undoing(page, served):
    await served.change(lambda home: home.import_history(last_days(2)[0]))
    await served.engine.learner.lesson()
    await log_in(page, served.url)
    await go_to(page, "Questions")
    first = await page.locator(".question p").first.inner_text()
    await page.keyboard.type("slip\n")
    await expect(page.get_by_text("The last: slip.")).to_be_visible()
    await page.keyboard.press("Control+z")
    await expect(page.get_by_text("The last")).to_be_hidden()
    await expect(page.locator(".question p").first).to_have_text(first)
    assert not served.engine.board.outline.tree.nodes

    suggestion = (await page.locator("[aria-keyshortcuts='1']").inner_text())[1:].strip()
    for count, key in enumerate("1789", 1):
        await page.keyboard.press(key)
        await expect(page.get_by_text(f"{count} answer")).to_be_visible()
    labels = (await served.engine.saver.run(lambda home: home.labels()))["kitchen"]
    tree = served.engine.board.outline.tree
    said = [tree.name(label.activity) or label.activity or "" for label in labels]
    assert sorted(said) == sorted([suggestion, "nothing", "nothing", ""])


async def test_names_with_markup_stay_text_on_every_screen(page, served):
    history, answers = last_days(2)
    entities = [replace(sensor, name=f"{MARKUP} sensor") for sensor in KITCHEN]
    settings = {"rooms": [{"id": "kitchen", "name": f"{MARKUP} room"}], "entities": msgspec.to_builtins(entities)}

    def fill(home):
        home.configure(settings)
        home.import_history(history)
        home.answer([replace(answers[0], activity=f"{MARKUP} typed", zone=f"{MARKUP} zone")])
        name_by_model(home, f"{MARKUP} seen")
        now, id = time.time(), home.records.tree().find("kitchen", Kind.ACTIVITY, f"{MARKUP} seen")
        home.records.add_episodes([Episode("e", "kitchen", id, None, now - 1800, now - 600, Reason.LEFT)])

    await served.change(fill)
    await served.engine.learner.lesson()
    await log_in(page, served.url)
    screens = {"Now": "room seen", "Questions": "sensor typed seen", "Activities": "room zone typed seen"}
    for screen, kinds in (screens | {"Sensors": "room sensor seen", "Privacy": "room"}).items():
        await go_to(page, screen)
        for kind in kinds.split():
            await expect(page.get_by_role("main")).to_contain_text(f"{MARKUP} {kind}")
        await expect(page.locator("img, b")).to_have_count(0)


async def test_correcting_marking_switching_pausing_and_forgetting(page, served):
    history, answers = last_days(1)

    def fill(home):
        home.import_history(history)
        home.answer(in_zones(answers))
        now, id = time.time(), home.records.tree().find("kitchen", Kind.ACTIVITY, "cooking")
        home.records.add_episodes([Episode("e", "kitchen", id, None, now - 1800, now - 600, Reason.LEFT)])

    await served.change(fill)
    await log_in(page, served.url)
    await page.locator(".bar.episode").click()
    await page.get_by_label("Activity").fill("baking")
    await button(page, "Save").click()
    await expect(page.locator(".legend")).to_have_text("baking")
    assert b"baking" in await served.get("episodes.csv")

    await button(page, "Earlier").click()
    await expect(page.locator(".bar.episode")).to_have_count(0)
    await drag_along(page.locator(".lane"), 0.6, 0.75)
    await page.get_by_label("Activity").fill("ironing")
    await button(page, "Save").click()
    await expect(page.locator(".legend")).to_contain_text("ironing")

    await go_to(page, "Activities")
    await button(page, "Edit ironing").click()
    await page.get_by_label("Name", exact=True).fill("baking")
    await button(page, "Rename").click()
    await expect(page.get_by_role("dialog")).to_contain_text("already has")
    await button(page, "Hide").click()
    await button(page, "Show ironing").click()
    await button(page, "Edit ironing").click()
    await button(page, "Delete…").click()
    await button(page, "Delete").click()
    await expect_activities(page, "cooking", "washing up", "baking")

    await go_to(page, "Sensors")
    await page.get_by_role("switch", name="Use Hob in kitchen").click()
    await expect(page.get_by_role("switch", name="Use Hob in kitchen")).not_to_be_checked()
    assert list(served.engine.board.outline.privacy.unused) == [HOB.id]

    await go_to(page, "Privacy")
    await page.get_by_role("switch", name="Pause Everything").click()
    await expect(page.get_by_text("Paused: the whole home")).to_be_visible()
    await button(page, "Everything…").click()
    await page.get_by_role("checkbox").check()
    await button(page, "Forget").click()
    await expect(page.get_by_text("Forgotten: the whole home")).to_be_visible()
    assert not served.engine.board.outline.tree.nodes

    await button(page, "Log out").click()
    await expect(page.get_by_label("Token")).to_be_visible()
