"""The slow work: models from answers, and questions from history. Models are only a cache."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

import msgspec

from sensor_bridge.packing import pack

from . import cache
from .answers import spans_of, spread
from .cards import Card, write_cards
from .features import Observer, Spans, survey
from .home import Home
from .moments import Candidates, Prospect, Question, choose_questions, find_candidates
from .recogniser import RoomModel
from .sound import SoundNames
from .tree import Node, Tree

_MODELS = "models"
STATE_SECONDS = 30 * 86_400
SIGNAL_SECONDS = 6 * 3600

Report = Callable[[float], None]


class CachedModel(msgspec.Struct):
    fingerprint: bytes
    """Of all that it was learned from."""
    model: RoomModel

    def same_as(self, other: Self | None) -> bool:
        return other is not None and (self.fingerprint, self.model.layout) == (other.fingerprint, other.model.layout)


class Lesson(msgspec.Struct):
    models: dict[str, CachedModel]
    questions: list[Card]


class Footage(msgspec.Struct):
    """The time that a camera can show of each room, what it has been asked already, and how much more it may be."""

    within: dict[str, Spans]
    asked: dict[str, Spans]
    count: int


class Knowledge(msgspec.Struct):
    """All that recognition needs."""

    nodes: list[Node]
    models: dict[str, RoomModel]

    @classmethod
    def of(cls, tree: Tree, models: dict[str, CachedModel]) -> Self:
        return cls(list(tree.nodes.values()), {room: cached.model for room, cached in models.items()})


class Study:
    """A home's answers and a bounded part of its history, read once."""

    def __init__(self, home: Home) -> None:
        self._home, self._labels, self._outline = home, home.labels(), home.outline()
        self._found: dict[str, Candidates] = {}

    def learn(self, report: Report = lambda share: None, *, resurvey: bool = False) -> dict[str, CachedModel]:
        """Learn afresh only the rooms whose answers, sensors or history have changed.

        With `resurvey`, untaught rooms are also brought up to date with what has arrived live.
        """
        outline = self._outline
        cached, models = read_cache(self._home.folder, outline.tree), {}
        for done, (room, labels) in enumerate(self._labels.items()):
            basis = outline.id, outline.edition, outline.sensors, outline.settings.time_zone, labels
            fingerprint = hashlib.sha256(pack(basis)).digest()
            if (
                room in cached
                and cached[room].fingerprint == fingerprint
                and (cached[room].model.recogniser or not resurvey)
            ):
                models[room] = cached[room]
            elif room in self.observers:
                model = self._learn_room(room)
                if room in cached and cached[room].model.beats(model):
                    model = cached[room].model
                models[room] = CachedModel(fingerprint, model)
            report((done + 1) / len(self._labels))
        cache.save_each(self._home.folder, _MODELS, cached, models)
        return models

    def questions(self, count: int, report: Report = lambda share: None) -> list[Card]:
        def prospect(done: int, room: str) -> Prospect:
            report(done / len(self.observers))
            return self.prospect(room, Spans.union([]))

        chosen = choose_questions((prospect(done, room) for done, room in enumerate(self.observers)), count)
        outline, cards = self._outline, dict[Question, Card]()
        for room in {question.room for question in chosen}:
            own, name = [question for question in chosen if question.room == room], outline.rooms.get(room, room)
            about = self.observers[room], self._labels.get(room, []), outline.tree, name, outline.settings.zone
            cards.update(zip(own, write_cards(own, *about), strict=True))
        return [cards[question] for question in chosen]

    def prospect(self, room: str, also_asked: Spans, within: Spans | None = None) -> Prospect:
        labels = self._labels.get(room, [])
        asked, candidates = Spans.union([spans_of(labels), also_asked]), self._candidates(room)
        verdicts = spread(candidates, labels)
        return Prospect(room, candidates, asked, verdicts.doubt, verdicts.busy, within)

    @cached_property
    def observers(self) -> dict[str, Observer]:
        history = self._home.history(chain(*self._labels.values()), STATE_SECONDS, SIGNAL_SECONDS)
        layouts = survey(history, self._outline.settings.time_zone)
        return {room: Observer(layout, history) for room, layout in layouts.items()}

    def _candidates(self, room: str) -> Candidates:
        if room not in self._found:
            self._found[room] = find_candidates(self.observers[room], spans_of(self._labels.get(room, [])))
        return self._found[room]

    def _learn_room(self, room: str) -> RoomModel:
        observer, labels = self.observers[room], self._labels[room]
        if not any(label.activity for label in labels):
            return RoomModel(observer.layout)
        from .recogniser.training import learn_room  # scikit-learn takes a second to import.
        from .sound.adapting import adapt

        adaptations = adapt(observer, labels, SoundNames(room).follow(self._outline.tree))
        return msgspec.structs.replace(learn_room(observer, labels, self._candidates(room)), adaptations=adaptations)


def study(home: Home, question_count: int) -> Lesson:
    work = Study(home)
    return Lesson(work.learn(resurvey=True), work.questions(question_count))


def questions_within(home: Home, footage: Footage) -> list[Question]:
    """Only what is new or uncertain, so that they thin out."""
    work = Study(home)
    prospects = (
        work.prospect(room, footage.asked.get(room, Spans.union([])), within)
        for room, within in footage.within.items()
        if room in work.observers
    )
    return [question for question in choose_questions(prospects, footage.count) if not question.settled]


def read_cache(folder: Path, tree: Tree) -> dict[str, CachedModel]:
    """The models that can still be run. After a restore, some may name activities that the tree lacks."""
    cached = cache.load_each(folder, _MODELS, CachedModel)
    return {room: one for room, one in cached.items() if one.model.ids <= tree.nodes.keys()}
