"""A database of every format there has been still opens whole. The files in stored/ never change once released."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from activity_engine.home import DATABASE, Home
from activity_engine.live.engine import Engine
from activity_engine.routines import load_memory
from activity_engine.store import database
from activity_engine.store.calls import Calls, Usage
from activity_engine.store.descriptions import Descriptions
from activity_engine.store.diary import Diary
from activity_engine.store.episodes import episodes_between
from sensor_bridge.errors import InputError
from tests.engine.made_up import DAY, HOUR, START

CURRENT = len(database.UPGRADES) + 1


def restore(folder, version=CURRENT):
    return shutil.copy(Path(__file__).with_name("stored") / f"format-{version}.db", folder / DATABASE)


def query(path, statement):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute(statement).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0], list(sql.iterdump())


@pytest.fixture(params=range(1, CURRENT + 1))
def home(tmp_path, request):
    restore(tmp_path, request.param)
    with closing(Home(tmp_path)) as home:
        yield home


def test_what_was_set_and_taught_is_all_there(home):
    outline = home.outline()
    settings, name = outline.settings, outline.tree.name
    assert (outline.rooms, outline.privacy.paused) == ({"kitchen": "Küche", "bath": "浴室"}, {"bath"})
    assert (settings.time_zone, settings.endpoint.model, len(outline.sensors)) == ("Europe/Berlin", "vision", 5)
    assert [(one.id, one.role, one.minutes) for one in settings.care.sensors] == [("sensor.hob", "stove", 20)]
    taught = [one for one in home.labels()["kitchen"] if one.activity in outline.tree.nodes]
    assert [((one.start - START) / HOUR, name(one.zone), name(one.activity)) for one in taught] == [
        (8, "Spüle", "Crème brûlée"),
        (10, "Spüle", "Мытьё посуды"),
        (18, "Spüle", "Мытьё посуды"),
    ]
    assert home.labels()["kitchen"][-1].activity == "nothing"
    [seen] = Descriptions(home.database).of("kitchen")
    assert (seen.description.deed, seen.waiting) == ("Gemüse schneiden (Messer)", True)
    home.records.withdraw("kitchen", taught[0].start, taught[0].end)
    assert "Tee" in {name(one.activity) for one in home.labels()["kitchen"] if one.activity in outline.tree.nodes}


def test_what_happened_is_all_there(home):
    history, memory = home.history([], 9 * DAY, 9 * DAY), load_memory(home)
    assert [value for _, value in history.states["sensor.hob"].rows()] == [1, *[1500, 1] * 4, None]
    assert (len(history.signals["grid"]), history.signals["grid"].present.any()) == (60, True)
    [episode] = episodes_between(home.database, START, START + DAY)
    assert (home.outline().tree.name(episode.activity), episode.end, episode.reason) == (
        "Crème brûlée",
        START + 90,
        "left",
    )
    assert Diary(home.database).seconds("kitchen", START) == (60, 90)
    assert Calls(home.database).usage(START) == Usage(1, 740, 1)
    assert (len(memory.life.days), [one.kind for one in memory.occurrences]) == (4, ["no_sign_of_life"])


def test_an_engine_starts_on_it(home):
    engine = Engine(home)
    engine.saver.close()
    assert [room.name for room in engine.board.snapshot().rooms] == ["Küche", "浴室"]


def test_it_ends_with_the_tables_and_indexes_of_a_new_one(home, tmp_path_factory):
    """Fails if the schema is changed with no upgrade."""
    Home(new := tmp_path_factory.mktemp("new")).close()
    shape = """
        SELECT t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk FROM sqlite_schema t, pragma_table_info(t.name) c
        UNION SELECT t.name, c.name, t.tbl_name, c.seqno, 0, 0 FROM sqlite_schema t, pragma_index_info(t.name) c"""
    assert query(home.folder / DATABASE, shape) == query(new / DATABASE, shape)


def test_the_latest_has_something_in_every_table(tmp_path):
    tables = query(path := restore(tmp_path), "SELECT name FROM sqlite_schema WHERE type = 'table'")
    assert [name for (name,) in tables if not query(path, f"SELECT 1 FROM {name}")] == []


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_newer_one_is_refused_untouched(tmp_path, journal):
    query(path := restore(tmp_path), f"PRAGMA journal_mode = {journal}")
    query(path, f"PRAGMA user_version = {CURRENT + 1}")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer"):
        Home(tmp_path)
    assert {one: one.read_bytes() for one in tmp_path.iterdir()} == {path: before}


def test_an_older_one_is_copied_and_then_upgraded_whole_or_not_at_all(tmp_path, monkeypatch):
    before, upgrades = dump(path := restore(tmp_path)), [*database.UPGRADES, "DELETE FROM answers;"]
    monkeypatch.setattr(database, "UPGRADES", [*upgrades, "DROP TABLE absent;"])
    with pytest.raises(InputError, match="absent"):
        Home(tmp_path)
    assert dump(path) == before
    monkeypatch.setattr(database, "UPGRADES", upgrades)
    Home(tmp_path).close()
    assert (dump(path)[0], query(path, "SELECT * FROM answers")) == (CURRENT + 1, [])
    assert dump(tmp_path / f"cache/format-{CURRENT}.db") == before
