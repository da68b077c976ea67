"""Writes a made-up home in the present format, with something in every table: `python -m tests.engine.stored.make`."""

import tempfile
from contextlib import closing
from pathlib import Path

import msgspec

from activity_engine.answers import Answer
from activity_engine.answers.description import Description
from activity_engine.camera.plan import Plan
from activity_engine.episodes import Episode, Reason
from activity_engine.home import Home
from activity_engine.language import Endpoint, Tokens
from activity_engine.routines import save_memory
from activity_engine.store.calls import Calls
from activity_engine.store.database import UPGRADES
from activity_engine.store.descriptions import Descriptions
from activity_engine.store.diary import Diary, Stretch
from tests.engine.made_up import HOB, KITCHEN, START, frame_history, routine, state_history, state_rows, thermal
from tests.engine.test_care_routine import DAY, Lived, between, days


def fill(home):
    endpoint = Endpoint("http://model.invalid", "vision")
    settings = {
        "time_zone": "Europe/Berlin",
        "rooms": [{"id": "kitchen", "name": "Küche"}, {"id": "bath", "name": "浴室"}],
        "entities": list(KITCHEN),
        "endpoint": endpoint,
        "care": {"sensors": [{"id": HOB.id, "role": "stove", "minutes": 20}]},
    }
    home.configure(msgspec.to_builtins(settings))
    home.import_history(state_history(state_rows(routine(2))))
    home.import_history(frame_history({"grid": thermal(30, lambda _, grids: grids[20:, 2:5, 2:5].fill(30))}))
    names = "Crème brûlée", "Мытьё посуды", "Abwasch", "nothing"
    home.answer([Answer(START + 8 * 3600, START + 8 * 3600 + 600, "kitchen", "", "Tee")])
    home.answer([Answer(d.start, d.end, "kitchen", "Spüle", n) for d, n in zip(routine(1), names, strict=True)])
    ids = {node.name: id for id, node in home.outline().tree.nodes.items()}
    home.merge(ids["Abwasch"], ids["Мытьё посуды"])
    Descriptions(home.database).add("kitchen", START, START + 5, [Description("Gemüse schneiden", ("Messer",))])
    home.records.add_episodes([Episode("1", "kitchen", ids["Crème brûlée"], None, START, START + 90, Reason.LEFT)])
    Diary(home.database).add_unfamiliar([Stretch("kitchen", START + 100, START + 160)])
    calls = Calls(home.database)
    calls.close(calls.open(START, START, endpoint, "clip", 5), Tokens(700, 40), None)
    home.blanks.pause("bath", [], START)
    home.records.set_fact("camera_plan", Plan({"kitchen": "camera.kitchen"}))
    lived = Lived(days(3, skip=between(2 * DAY + 600, 3 * DAY)), 3)
    lived.until(3 * DAY - 120)
    save_memory(home, msgspec.json.encode(lived.watch.memory))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, closing(Home(Path(scratch))) as home:
        fill(home)
        target = Path(__file__).with_name(f"format-{len(UPGRADES) + 1}.db")
        target.unlink(missing_ok=True)
        home.database.sql.execute("VACUUM INTO ?", (str(target),))
