import sqlite3
import subprocess
from contextlib import closing, nullcontext

import numpy as np
import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from activity_engine import home as home_module
from activity_engine.answers import Answer
from activity_engine.cache import load_each, save_each
from activity_engine.features import MEMORY, History
from activity_engine.home import DATABASE, Home
from activity_engine.learning import Study, read_cache
from activity_engine.tree import Kind
from sensor_bridge.errors import InputError
from tests.engine.made_up import DAY, HOB, MOTION, START, routine, state_history, state_rows

EVERYTHING = 1e9


@pytest.fixture
def home(tmp_path):
    with closing(Home(tmp_path)) as home:
        home.import_history(state_history(state_rows(routine(3))))
        yield home


def answers(doings, room="kitchen", zone=""):
    return [Answer(doing.start, doing.end, room, zone, doing.activity) for doing in doings]


def ids(home):
    return {node.name: node.id for node in home.outline().tree.nodes.values()}


def dump(home):
    with closing(sqlite3.connect(home.folder / DATABASE)) as sql:
        return list(sql.iterdump())


def test_history_comes_back_as_it_went_in(home, rig):
    home.import_history(rig.history)
    history = home.history([], EVERYTHING, EVERYTHING)
    assert history.states[HOB.id].rows()[:-1] == state_history(state_rows(routine(3))).states[HOB.id].rows()
    for id, signals in rig.history.signals.items():
        np.testing.assert_equal((history.signals[id].t, history.signals[id].values), (signals.t, signals.values))


def test_importing_twice_changes_nothing(home, rig):
    home.import_history(rig.history)
    before = dump(home)
    home.import_history(rig.history)
    home.import_history(state_history(state_rows(routine(3))))
    assert dump(home) == before


def test_a_state_does_not_hold_from_one_recording_to_the_next(home):
    later = START + 20 * DAY
    for start in (later, later + DAY):
        home.import_history(state_history([(MOTION.id, "on", start), (MOTION.id, "on", start + 60)]))
    log = home.history([], EVERYTHING, 0).states[MOTION.id]
    assert log.since(later + 3600).rows()[0][1] is None


def test_a_bounded_read_still_has_what_old_answers_need(home):
    first = routine(1)[0]
    log = home.history([first], 3600, 0).states[HOB.id]
    assert [value for t, value in log.rows() if t <= first.end] == [1, 1500, 1]
    assert not ((log.t > START + DAY) & (log.t < START + 2 * DAY)).any()


def test_the_cap_drops_the_oldest_history_but_not_what_answers_need(home, monkeypatch):
    doings = routine(12)
    home.import_history(state_history(state_rows(doings)))
    home.answer(answers(doings[20:21]))
    monkeypatch.setattr(home_module, "STORAGE_CAP", 0)
    home.record(state_history(state_rows(doings[-1:])), [])
    log = home.history([], EVERYTHING, 0).states[HOB.id]
    days_with_cooking = {int((t - START) // DAY) for t, value in log.rows() if value == 1500}
    assert days_with_cooking == {(doings[20].start - MEMORY - START) // DAY, 5, 11}


def test_the_cap_drops_the_oldest_signals_until_there_is_room(home, rig, monkeypatch):
    def minutes():
        return sorted({int(t - START) // 60 for t in home.history([], 0, EVERYTHING).signals["simulated_pose"].t})

    home.import_history(rig.history)
    home.answer([Answer(START - 90, START - 80, "kitchen", "", "cooking")])
    before, size = minutes(), len(home.database.sql.serialize())
    monkeypatch.setattr(home_module, "STORAGE_CAP", size * 0.8)
    home.record(History([], {}, {}, 0, 0), [])
    answered, *latest = minutes()
    assert (answered, latest) == (0, before[-len(latest) :])
    assert 3 <= len(latest) <= len(before) - 3


@pytest.mark.parametrize("is_open_elsewhere", [False, True])
def test_rewriting_leaves_no_trace_and_the_journal_as_it_was(home, is_open_elsewhere):
    home.database.sql.execute("PRAGMA secure_delete = OFF")
    for text in ("a secret " * 1000, ""):
        home.records.set_fact("note", text)
    with closing(Home(home.folder)) if is_open_elsewhere else nullcontext():
        home.database.rewrite()
        # Closing a database's file in this process would drop its locks, so another reads it.
        assert subprocess.run(["grep", "-rq", "a secret", home.folder], check=False).returncode == 1
    assert home.database.sql.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_the_revision_rises_with_each_change_by_a_person(home):
    first, revisions = routine(1)[0], [home.outline().revision]
    for change in (
        lambda: home.configure({"language": "de"}),
        lambda: home.answer(answers([first])),
        lambda: home.rename(ids(home)["cooking"], "frying"),
        lambda: home.records.withdraw("kitchen", first.start, first.end),
    ):
        change()
        revisions.append(home.outline().revision)
    assert revisions == sorted(set(revisions))


def test_names_are_kept_as_first_typed_and_ids_last(home):
    first, second = routine(1)[::3]
    home.answer([Answer(first.start, first.end, "Kitchen", "Herd", "Crème brûlée")])
    before = ids(home)
    home.answer([Answer(second.start, second.end, "kitchen", "HERD", "cre\u0300me  BRÛLÉE")])
    assert ids(home) == before
    home.rename(before["Crème brûlée"], "Pudding")
    assert ids(home) == {"Herd": before["Herd"], "Pudding": before["Crème brûlée"]}


def test_answering_a_span_again_corrects_it(home):
    first = routine(1)[0]
    for name in ("tea", "coffee"):
        home.answer([Answer(first.start, first.end, "kitchen", "", name)])
    assert [label.activity for label in home.labels()["kitchen"]] == [ids(home)["coffee"]]


def test_merged_activities_are_learned_as_one_and_both_stay_on(home):
    home.answer(answers(routine(2)))
    cooking, washing = ids(home).values()
    home.merge(washing, cooking)
    assert {label.activity for label in home.labels()["kitchen"]} == {cooking}
    assert home.outline().tree.lit_by(cooking) == [cooking, washing]
    assert len(home.outline().tree.of("kitchen", Kind.ACTIVITY)) == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda home: home.answer([*answers(routine(3)), *answers(routine(1), "attic")]), "no room 'attic'"),
        (lambda home: home.rename(ids(home)["cooking"], "Washing Up"), "already has"),
        (lambda home: home.rename(ids(home)["cooking"], "Nothing"), "cannot be"),
        (lambda home: home.rename("?", "tea"), "no zone or activity"),
        (lambda home: home.merge(ids(home)["cooking"], ids(home)["cooking"]), "already one"),
        (lambda home: home.merge(ids(home)["cooking"], ids(home)["hob"]), "same room and kind"),
        (lambda home: home.configure({"tier": "ambient", "granularity": 2}), "granularity"),
        (lambda home: home.configure({"granularty": 0.2}), "granularty"),
    ],
)
def test_a_refused_change_leaves_everything_as_it_was(home, change, cause):
    home.answer(answers(routine(1), zone="hob"))
    before = dump(home)
    with pytest.raises(InputError, match=cause):
        change(home)
    assert dump(home) == before


def test_an_entity_that_is_unticked_stops_being_used(home):
    home.configure({"entities": to_builtins([MOTION, HOB])})
    home.configure({"entities": to_builtins([MOTION])})
    assert HOB not in home.outline().sensors


def test_a_new_time_zone_is_learned_with(home):
    home.answer(answers(routine(1)))
    assert Study(home).learn()["kitchen"].model.layout.time_zone == "UTC"
    home.configure({"time_zone": "Asia/Tokyo"})
    assert Study(home).learn()["kitchen"].model.layout.time_zone == "Asia/Tokyo"


def test_models_are_only_a_cache(home):
    home.answer(answers(routine(1)))
    learned = Study(home).learn()["kitchen"]
    [cache] = home.folder.glob("cache/models*")
    whole = cache.read_bytes()
    cache.write_bytes(whole[:100] + b"damage" + whole[106:])
    assert Study(home).learn()["kitchen"].same_as(learned)
    assert cache.read_bytes() == whole


def test_only_the_cached_values_that_were_replaced_are_written(tmp_path):
    before = {"Küche": [1], "../hall": [2], "attic": [3]}
    save_each(tmp_path, "lists", {}, before)
    files = {path: path.stat().st_ino for path in tmp_path.glob("cache/*")}
    save_each(tmp_path, "lists", before, after := {"Küche": before["Küche"], "../hall": [4]})
    assert load_each(tmp_path, "lists", list[int]) == after
    assert sorted(path.stat().st_ino == files[path] for path in tmp_path.glob("cache/*")) == [False, True]


def test_models_from_before_a_restore_are_not_run(home):
    before = home.outline().tree
    home.answer(answers(routine(1)))
    Study(home).learn()
    assert list(read_cache(home.folder, home.outline().tree)) == ["kitchen"]
    assert read_cache(home.folder, before) == {}


@pytest.mark.parametrize("room", ["", "The Kitchen"])
def test_what_was_taught_follows_its_sensors_into_an_area(tmp_path, room):
    with closing(Home(tmp_path)) as home:
        home.import_history(state_history(state_rows(routine(1)), [replace(s, room=room) for s in (MOTION, HOB)]))
        home.answer(answers(routine(1), room or "home"))
        home.configure({"rooms": [{"id": "kitchen", "name": "The kitchen"}], "entities": to_builtins([MOTION, HOB])})
        assert {room: len(labels) for room, labels in home.labels().items()} == {"kitchen": 4}
        assert len(home.outline().tree.of("kitchen", Kind.ACTIVITY)) == 2


def test_a_damaged_minute_is_only_a_gap(home, rig):
    home.import_history(rig.history)
    with closing(sqlite3.connect(home.folder / DATABASE)) as sql, sql:
        sql.execute("UPDATE signals SET packed = zeroblob(40) WHERE start = ?", (START + 60,))
    stored = home.history([], 0, EVERYTHING).signals["simulated_pose"]
    assert len(stored) == len(rig.history.signals["simulated_pose"]) - 120
