"""The routes that give questions. docs/history.md describes each."""

import time

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ..answers import spans_of
from ..cards import Card, write_cards
from ..features import MEMORY, VISIT_GAP, Layout, Observer
from ..home import Home
from ..live.engine import Engine
from ..moments import MOST_QUESTIONS, Question
from ..recording import moment
from .bodies import json_reply

_SHORTEST, _LONGEST_FAST = 5.0, 30.0


def question_routes(engine: Engine) -> list[web.RouteDef]:
    async def questions(request: web.Request) -> web.Response:
        count = request.query.get("count", "1")
        if not (count.isdecimal() and len(count) < 9 and int(count) <= MOST_QUESTIONS):
            raise InputError(f"count must be a whole number from 0 to {MOST_QUESTIONS}")
        cards = (await engine.learner.lesson(int(count))).questions[: int(count)]
        return json_reply(list(map(card_view, cards)))

    async def now(request: web.Request) -> web.Response:
        board, end = engine.board, round(time.time(), 3)
        room = board.outline.find_room(request.query.get("room", ""))
        if not (model := board.models.get(room)) or board.outline.privacy.is_paused(room):
            raise InputError(f"nothing is being sensed in {board.outline.rooms[room]}")
        longest = _LONGEST_FAST if model.layout.is_fast else VISIT_GAP
        question = Question(round(end - min(max(end - board.rooms[room].since, _SHORTEST), longest), 3), end, room)
        await engine.save()
        return json_reply(card_view(await engine.saver.run(lambda home: _card(home, question, model.layout))))

    return [web.get("/api/questions", questions), web.get("/api/questions/now", now)]


def card_view(card: Card) -> dict[str, object]:
    return msgspec.structs.asdict(card) | {"start": moment(card.start), "end": moment(card.end)}


def _card(home: Home, question: Question, layout: Layout) -> Card:
    outline, labels = home.outline(), home.labels()[question.room]
    sensors = [sensor for sensor in outline.sensors if sensor.id in layout.sensors]
    observer = Observer(layout, home.archive.read(sensors, spans_of(labels), MEMORY, VISIT_GAP))
    room = outline.rooms[question.room]
    return write_cards([question], observer, labels, outline.tree, room, outline.settings.zone)[0]
