"""Descriptions become activities in a running engine, with a language model at its wire and without one."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from math import inf

import pytest

from activity_engine.answers import NOTHING, Answer
from activity_engine.answers.description import Description
from activity_engine.home import Home
from activity_engine.live import namer, worker
from activity_engine.live.engine import Engine
from activity_engine.naming import prompts
from activity_engine.store.descriptions import Descriptions
from activity_engine.tree import Kind
from scripts.rig.processes import until
from tests.engine.made_up import START
from tests.engine.model_server import completion, model_server, prompt_in, refusal
from tests.engine.noon import zone_at_noon

SCRUBBING = Description("scrubbing a pot", ("pot", "sponge"), "at the sink")
RINSING = Description("rinsing a plate", ("plate",), "sink")
HANDS = Description("washing hands", ("soap",), "basin")
FRYING = Description("frying eggs", ("pan",), "stove")
NAMES = {
    "scrubbing a pot": "scrubbing dishes",
    "rinsing a plate": "rinsing dishes",
    "washing hands": "washing hands",
    "frying eggs": "frying",
}
DISHES = "cleaning", "plates, pots", "sink", "clean dishes", "turning the tap", "drying dishes"
FACETS = {
    "Scrubbing dishes": ("scrubbing", "plates, pots, sponge", *DISHES[2:]),
    "Rinsing dishes": DISHES,
    "Washing hands": ("cleaning", "hands, soap", "sink", "personal hygiene", "pumping the dispenser", "eating"),
    "Frying": ("cooking", "pan, eggs", "stove", "make a meal", "lighting a burner", "eating"),
}


def material(body):
    return json.loads(next(line for line in prompt_in(body).split("\n") if line.startswith('{"room"')))


def sensible(body):
    prompt, items = prompt_in(body), material(body)["items"]
    if prompt.startswith(prompts.EXPANSIONS):
        fields = "action", "objects", "location", "purpose", "access", "related"
        told = [dict(zip(fields, FACETS[one["name"]], strict=True), number=one["number"]) for one in items]
        return completion({"activities": told})

    def name(item):
        if prompt.startswith(prompts.ZONES):
            return "stove" if item["location"] == "stove" else "sink"
        if prompt.startswith(prompts.GROUPS):
            return {2: "doing the dishes", 3: "washing"}.get(len(item["activities"]), "kitchen work")
        return NAMES.get(item["action"], "")

    return completion({"names": [{"number": one["number"], "name": name(one)} for one in items]})


class Kitchen:
    def __init__(self, engine):
        self.engine, self._start = engine, START

    async def describe(self, *descriptions):
        for one in descriptions:
            self._start += 60
            await self.engine.namer.describe("kitchen", self._start, self._start + 5, [one])

    async def see(self, *descriptions):
        await self.describe(*descriptions)

        async def is_named():
            waiting, tree = await self.is_waiting(), await self.engine.saver.run(lambda home: home.records.tree())
            return not waiting and tree.nodes == self.tree.nodes and tree.nodes

        await until(is_named, "names")

    async def is_waiting(self):
        return bool(await self.engine.saver.run(lambda home: Descriptions(home.database).waiting_rooms()))

    async def use(self, server, **settings):
        await self.configure(endpoint={"url": server.url, "model": "m", **settings})

    async def configure(self, **settings):
        await self.engine.change(lambda home: home.configure(settings))

    async def labels(self):
        labels = (await self.engine.saver.run(Home.labels))["kitchen"]
        return [
            self.tree.nodes[one.activity].name if one.activity in self.tree.nodes else one.activity for one in labels
        ]

    @property
    def tree(self):
        return self.engine.board.outline.tree

    def current(self):
        return {one.name for one in self.engine.board.snapshot().rooms[0].activities if one.current}

    def id(self, name):
        return self.tree.find("kitchen", Kind.ACTIVITY, name)


@asynccontextmanager
async def running(folder):
    home = Home(folder)
    home.configure({"rooms": [{"id": "kitchen", "name": "Kitchen"}], "time_zone": zone_at_noon()})
    engine = Engine(home)
    task = asyncio.create_task(engine.namer.run())
    try:
        yield Kitchen(engine)
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        engine.saver.close()
        home.close()


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(namer, "_LULL", 0.01)
    monkeypatch.setattr(namer, "_RETRY_AFTER", 0.05)


@pytest.fixture
def _in_process(monkeypatch):
    """Saves loading the embedding model for each pass."""

    async def run(job, _, order):
        return job(None, order)

    monkeypatch.setattr(worker, "run", run)


@pytest.fixture
async def kitchen(tmp_path, _in_process):
    async with running(tmp_path) as kitchen:
        yield kitchen


@pytest.fixture
async def server(kitchen):
    async with model_server() as server:
        server.reply = sensible
        await kitchen.use(server)
        yield server


def stored(folder, *descriptions):
    home = Home(folder)
    for number, one in enumerate(descriptions):
        Descriptions(home.database).add("kitchen", START - 60 * number - 5, START - 60 * number, [one])
    home.close()


async def test_descriptions_left_by_a_crash_are_named_by_the_worker_with_no_model(tmp_path):
    stored(tmp_path, FRYING, Description("nothing"), Description("juggling", confidence=0.5))
    async with running(tmp_path) as kitchen:
        await kitchen.see()
        assert await kitchen.labels() == [None, NOTHING, "Frying eggs"]
        assert [zone.name for zone in kitchen.engine.board.snapshot().rooms[0].zones] == ["Stove"]


async def test_a_model_names_a_batch_in_four_calls_and_moving_lambda_takes_none(tmp_path, kitchen, server):
    stored(tmp_path, *[SCRUBBING, RINSING, HANDS, FRYING] * 5)
    await kitchen.see()
    assert len(server.bodies) == 4
    assert [len(material(body)["items"]) for body in server.bodies[:3]] == [4, 4, 4]
    assert {zone.name for zone in kitchen.tree.of("kitchen", Kind.ZONE)} == {"Sink", "Stove"}

    for granularity, names in [
        (0, set(FACETS)),
        (0.25, {"Doing the dishes", "Washing hands", "Frying"}),
        (0.4, {"Washing", "Frying"}),
        (1, {"Kitchen work"}),
    ]:
        await kitchen.configure(granularity=granularity)
        assert kitchen.current() == names
    await kitchen.see(RINSING)
    assert len(server.bodies) == 4


async def test_nothing_is_not_put_to_the_model(kitchen, server):
    await kitchen.see(Description("Nothing.", location="idle"), FRYING)
    assert await kitchen.labels() == [NOTHING, "Frying"]
    assert not any("idle" in prompt_in(body) for body in server.bodies)


async def test_a_new_wording_joins_a_renamed_activity(kitchen, server):
    await kitchen.see(FRYING)
    await kitchen.engine.change(lambda home: home.rename(kitchen.id("Frying"), "Breakfast"))
    await kitchen.see(Description("frying eggs", ("skillet",), "stove"))
    assert await kitchen.labels() == ["Breakfast", "Breakfast"]
    assert [one["name"] for one in material(server.bodies[-1])["known"]] == ["Breakfast"]


async def test_a_rename_made_while_the_model_thinks_is_kept(kitchen, server):
    await kitchen.see(RINSING)

    async def slow(body):
        await kitchen.engine.change(lambda home: home.rename(id, "Mine"))
        return sensible(body)

    id, server.reply = kitchen.id("Rinsing dishes"), slow
    await kitchen.see(SCRUBBING)
    await kitchen.configure(granularity=1)
    assert await kitchen.labels() == ["Mine", "Scrubbing dishes"]
    assert kitchen.tree.name(id) == "Mine"


async def test_what_is_withdrawn_while_the_model_thinks_leaves_no_name(kitchen, server):
    async def slow(body):
        server.reply = sensible
        await kitchen.engine.change(lambda home: home.records.withdraw("kitchen", START + 60, START + 65))
        await kitchen.describe(HANDS)
        return sensible(body)

    server.reply = slow
    await kitchen.see(FRYING)
    assert {node.name for node in kitchen.tree.nodes.values()} == {"Sink", "Washing hands"}


@pytest.mark.parametrize(
    "reply",
    [
        lambda _: completion("I would rather not."),
        lambda _: completion({"names": [{"number": 0, "name": "x"}, {"number": 99, "name": "y"}], "activities": []}),
        lambda _: refusal(400, "no"),
    ],
)
async def test_a_useless_model_leaves_the_naming_to_the_local_one(kitchen, server, reply):
    server.reply = reply
    await kitchen.see(FRYING)
    assert await kitchen.labels() == ["Frying eggs"]


async def test_descriptions_wait_at_the_cap(kitchen, server, caplog):
    await kitchen.use(server, daily_calls=1)
    await kitchen.describe(FRYING)

    async def has_tried_often():
        return caplog.text.count("named later") > 4

    await until(has_tried_often, "attempts")
    assert (len(server.bodies), await kitchen.labels()) == (1, [None])
    await kitchen.use(server, daily_calls=10)
    await kitchen.see()
    assert await kitchen.labels() == ["Frying"]


async def test_a_persons_answer_outranks_the_models_until_it_is_withdrawn(kitchen):
    await kitchen.see(FRYING)
    await kitchen.engine.answer([Answer(START + 62, START + 90, "kitchen", "", "Pancakes")])
    assert await kitchen.labels() == ["Pancakes"]
    await kitchen.engine.change(lambda home: home.records.withdraw("kitchen", START + 62, START + 90))
    assert await kitchen.labels() == ["Frying eggs"]


@pytest.mark.parametrize("forgotten", [False, True])
async def test_no_further_call_is_made_once_the_room_is_paused_or_forgotten(kitchen, server, caplog, forgotten):
    async def withdraw_meanwhile(body):
        discretion = kitchen.engine.discretion
        await (discretion.forget("kitchen", 0, inf, names=False) if forgotten else discretion.pause("kitchen", True))
        return sensible(body)

    async def given_up():
        return "named later" in caplog.text

    server.reply = withdraw_meanwhile
    await kitchen.describe(FRYING)
    await until(given_up, "the naming to be called off")
    assert len(server.bodies) == 1
    assert await kitchen.is_waiting() != forgotten
