"""The state of every room, kept up to date for whoever listens."""

from collections.abc import Callable, Iterable
from functools import partial

from ..camera.views import CameraView
from ..cards import Card
from ..care import CareView
from ..episodes import OFFLINE, Episode
from ..features import History
from ..outline import Outline
from ..recogniser import RoomModel
from .containment import contained
from .messages import CareMessage, Message, NowMessage, Snapshot, episode_message, now_view, room_view
from .room import Change, LiveRoom
from .sounds import switch_state

_REST = 10.0  # For a room whose recognition has failed.


class Board:
    def __init__(self, outline: Outline, history: History) -> None:
        self.outline, self.history = outline, history
        self.listeners: set[Callable[[Message], None]] = set()
        self.questions: list[Card] = []
        self.models: dict[str, RoomModel] = {}
        self.ended: list[Episode] = []
        self.rooms: dict[str, LiveRoom] = {}
        self.camera, self.care = CameraView(), CareView()
        self.has_news = True
        """Whether anything has happened since questions were last looked for."""

    def snapshot(self) -> Snapshot:
        rooms = [
            room_view(
                room,
                self.outline.rooms[id],
                self.outline.tree,
                self.models[id].reliability if id in self.models else {},
            )
            for id, room in self.rooms.items()
        ]
        return Snapshot(
            self.outline.settings.granularity,
            len(self.questions),
            rooms,
            self.camera,
            switch_state(self.outline),
            self.care,
        )

    def show_care(self, view: CareView) -> None:
        if view != self.care:
            self.care = view
            self._tell(CareMessage(view))

    def show_camera(self, view: CameraView) -> None:
        if view != self.camera:
            self.camera = view
            self._tell(self.snapshot())

    def rearrange(self, outline: Outline, models: dict[str, RoomModel], time: float) -> None:
        """Take on new rooms, names and models."""
        running = {id: models[id] for id in outline.rooms if id in models and not outline.privacy.is_paused(id)}
        self.go_offline([room for id, room in self.rooms.items() if id not in running], time)
        self.rooms = {id: self.rooms.get(id) or LiveRoom(id, time) for id in outline.rooms}
        for id, room in self.rooms.items():
            with contained(f"Following {id}", partial(self._rest, room, time)):
                room.adopt(running.get(id), self.history, outline.tree, time)
        self.outline, self.models = outline, models
        self._tell(self.snapshot())

    def advance(self, until: float) -> None:
        for room in self.rooms.values():
            with contained(f"Following {room.id}", partial(self._rest, room, until)):
                for change in room.advance(until):
                    self._announce(room, change)

    def clear(self, time: float) -> None:
        """End all that is under way. The next arrangement begins each room anew."""
        self.go_offline(self.rooms.values(), time)
        self.rooms = {}

    def take_ended(self) -> list[Episode]:
        ended, self.ended = self.ended, []
        return ended

    def go_offline(self, rooms: Iterable[LiveRoom], time: float) -> None:
        for room in rooms:
            if room.now != OFFLINE:
                self._announce(room, room.change(time, OFFLINE))

    def _rest(self, room: LiveRoom, time: float) -> None:
        room.rest(time + _REST)
        self.go_offline([room], time)

    def _announce(self, room: LiveRoom, change: Change) -> None:
        self.has_news = True
        self._tell(NowMessage(room.id, now_view(room, self.outline.tree)))
        for episode in [*change.ended, *change.started]:
            self._tell(episode_message(episode, self.outline.tree))
        self.ended += change.ended

    def _tell(self, message: Message) -> None:
        for listener in self.listeners:
            with contained("Passing on a change"):
                listener(message)
