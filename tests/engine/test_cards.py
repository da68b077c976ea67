"""What a question says, and the names that it offers."""

import asyncio
import json
from zoneinfo import ZoneInfo

import pytest

from activity_engine.answers import Answer
from activity_engine.cards import write_cards
from activity_engine.features import Observer, digest, survey
from activity_engine.home import Home
from activity_engine.learning import Study
from activity_engine.live.engine import Engine
from activity_engine.moments import Question
from activity_engine.recording import Sensor, read_recording
from activity_engine.tree import Tree
from scripts.rig.processes import until
from tests.engine.made_up import HOB, HOUR, MOTION, START, routine, state_history, state_rows
from tests.engine.model_server import completion, model_server, refusal

FRIDGE = Sensor("binary_sensor.0x1", room="kitchen", device_class="door", name="Kitchen Fridge Contact")


def card_for(history, start, end, zone="UTC", labels=(), tree=None):
    observer = Observer(survey(history)["kitchen"], history)
    return write_cards(
        [Question(start, end, "kitchen")], observer, labels, tree or Tree([]), "Kitchen", ZoneInfo(zone)
    )[0]


def test_a_summary_says_where_when_and_what_was_used():
    start, end = START + 17 * HOUR + 120, START + 17 * HOUR + 1860
    rows = [(sensor.id, idle, START) for sensor, idle in ((MOTION, "off"), (FRIDGE, "off"), (HOB, "1"))]
    rows += [(MOTION.id, "on", start), (MOTION.id, "off", end), (HOB.id, "1420", start + 400), (HOB.id, "1", end)]
    rows += [(FRIDGE.id, state, start + at + lag) for at in (10, 99, 300) for state, lag in (("on", 0), ("off", 9))]
    card = card_for(state_history(rows, [MOTION, FRIDGE, HOB]), start, end, "Europe/Berlin")
    assert (
        card.summary == "Kitchen, Wednesday 15 November 2023 18:02\N{EN DASH}18:31: motion, fridge 3 times, hob 1.4 kW"
    )
    assert card.suggestions[:2] == ["Cooking", "Making dinner"]
    morning = card_for(state_history(rows, [MOTION, FRIDGE]), start, end, "America/Los_Angeles")
    assert morning.suggestions[0] == "Making breakfast"


def test_a_rooms_earlier_names_come_first_and_the_likest_leads():
    doings, tree = routine(2), Tree([])
    names = {"cooking": "Kochen", "washing up": "Abwasch"}
    labels = [tree.label(Answer(one.start, one.end, "kitchen", "", names[one.activity])) for one in doings[:2]]
    for one in doings[2:]:
        card = card_for(state_history(state_rows(doings)), one.start, one.end, labels=labels, tree=tree)
        assert (card.suggestions[0], set(card.suggestions[:2])) == (names[one.activity], set(names.values()))


def test_fast_sensors_are_summarised_too(rig):
    doing = rig.doings[0]
    assert "thermal" in card_for(rig.history, doing.start + 5, doing.start + 10).summary


def test_a_real_export_gives_questions_about_people(shared, tmp_path):
    recording, home = read_recording(shared / "data/history/garage.csv"), Home(tmp_path)
    home.import_history(digest(recording))
    person, cards = recording.states["binary_sensor.garage_person_occupancy"], Study(home).questions(10)
    assert len(recording.sensors) < 12
    seen = [(person.since(card.start).words[person.since(card.start).t < card.end] == "on").any() for card in cards]
    assert sum(seen) >= 9, [card.summary for card in cards]


@pytest.mark.parametrize("allowed", [False, True])
async def test_the_model_suggests_names_only_if_summaries_may_be_sent(tmp_path, allowed):
    async with model_server() as server:
        server.reply = lambda body: completion({"moments": [{"number": 1, "names": ["Risotto", "", "x" * 99]}]})
        home, history = Home(tmp_path), state_history(state_rows(routine(1)))
        home.import_history(history)
        home.configure({"endpoint": {"url": server.url, "model": "m", "send_summaries": allowed}})
        engine, card = Engine(home), card_for(history, *(getattr(routine(1)[0], edge) for edge in ("start", "end")))
        before, engine.board.questions = list(card.suggestions), [card]
        task = asyncio.create_task(engine._suggester.run())

        async def settled():
            return card.suggestions != before if allowed else not engine._suggester._changed.is_set()

        await until(settled, "the waiting questions to be considered")
        task.cancel()
        assert card.suggestions == (["Risotto", *before][:5] if allowed else before)
        assert [card.summary in json.dumps(body, ensure_ascii=False) for body in server.bodies] == [True] * allowed
        assert home.labels() == {"kitchen": []}
        engine.saver.close()


async def test_a_summary_is_not_sent_again_once_its_room_is_paused(tmp_path, caplog):
    async def pause_meanwhile(_):
        await engine.discretion.pause("kitchen", True)
        return refusal(429, "slow down")

    async def given_up():
        return "suggested no names" in caplog.text

    async with model_server() as server:
        home, history, server.reply = Home(tmp_path), state_history(state_rows(routine(1))), pause_meanwhile
        home.import_history(history)
        home.configure({"endpoint": {"url": server.url, "model": "m", "send_summaries": True}})
        engine = Engine(home)
        engine.board.questions = [card_for(history, routine(1)[0].start, routine(1)[0].end)]
        task = asyncio.create_task(engine._suggester.run())
        await until(given_up, "the request to be called off")
        task.cancel()
        assert len(server.bodies) == 1
        engine.saver.close()
