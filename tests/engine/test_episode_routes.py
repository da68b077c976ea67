import random
import time

import pytest

from activity_engine.answers import check_answer
from activity_engine.episodes import Episode, Reason
from activity_engine.home import Home
from activity_engine.recording import moment
from tests.panel.served import serving

NAMES = ("Cooking", "Frying", "Reading")
LONG_AGO = int(time.time()) - 10_000


@pytest.fixture
async def home(tmp_path):
    """Frying is merged into cooking. Some episodes are stored, some wait to be, and one is under way."""
    home = Home(tmp_path)
    home.configure({"rooms": [{"id": "kitchen", "name": "Kitchen"}, {"id": "hall", "name": "Hall"}]})
    home.answer([check_answer(LONG_AGO + i, LONG_AGO + i + 1, "kitchen", "", name) for i, name in enumerate(NAMES)])
    ids = {node.name: id for id, node in home.outline().tree.nodes.items()}
    home.merge(ids["Frying"], ids["Cooking"])
    choose, episodes = random.Random(0), []
    for number in range(60):
        start, activity = LONG_AGO + choose.randrange(5000), ids[choose.choice(NAMES)]
        end = start + choose.randrange(1, 300)
        episodes.append(Episode(str(number), "kitchen", activity, None, start, end, Reason.LEFT))
    home.records.add_episodes(episodes[:50])
    home.close()

    async def get(path, status=200, **query):
        times = {key: moment(LONG_AGO + value).isoformat() for key, value in query.items() if isinstance(value, int)}
        return await served.get(path, status=status, **query | times)

    async with serving(tmp_path) as served:
        board = served.engine.board
        board.ended += episodes[45:]
        board.rooms["kitchen"].episodes["x"] = Episode("now", "kitchen", ids["Reading"], None, LONG_AGO + 9000)
        yield get, ids, episodes


async def test_episodes_in_a_span_come_once_each_and_in_order(home):
    get, _, episodes = home

    found = await get("episodes", start=1000, end=2000, room="Kitchen")

    inside = [one for one in episodes if one.end > LONG_AGO + 1000 and one.start < LONG_AGO + 2000]
    assert [one["id"] for one in found] == [one.id for one in sorted(inside, key=lambda one: one.start)]
    assert {one["activity"] for one in found} == {"Cooking", "Reading"}
    assert [(one["id"], one["end"]) for one in await get("episodes", start=8000, end=20_000)] == [("now", None)]
    assert await get("episodes", start=0, end=9999, room="hall") == []


async def test_totals_count_each_second_once(home):
    get, ids, episodes = home
    cooking = [one for one in episodes if one.activity != ids["Reading"]]
    seconds = {second for one in cooking for second in range(max(one.start, LONG_AGO + 2500), one.end)}
    last_seen = moment(max(one.end for one in cooking)).isoformat().replace("+00:00", "Z")

    totals = {one.pop("id"): one for one in await get("episodes/totals", start=2500)}
    later = {one.pop("id"): one for one in await get("episodes/totals", start=8000)}

    assert totals[ids["Cooking"]] == totals[ids["Frying"]] == {"last_seen": last_seen, "seconds": len(seconds)}
    assert later[ids["Cooking"]] == {"last_seen": last_seen, "seconds": 0}
    assert 1000 <= later[ids["Reading"]]["seconds"] <= time.time() - LONG_AGO - 9000 + 0.001


async def test_bad_spans_are_refused(home):
    get, _, _ = home
    for query, cause in [
        ({"end": 1}, "start must be a time"),
        ({"start": 0, "end": "2027-01-01T00:00:00"}, "end must be a time with an offset"),
        ({"start": 1, "end": 0}, "forwards"),
        ({"start": 0, "end": 401 * 86_400}, "400 days"),
        ({"start": 0, "end": 1, "room": "attic"}, "no room 'attic'"),
    ]:
        assert cause in (await get("episodes", status=400, **query))["error"]
