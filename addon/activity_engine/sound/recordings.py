"""Which rooms of a recording have something to say."""

from collections.abc import Iterator, Mapping

from sensor_bridge.frames import Modality

from ..episodes import Run, runs
from ..features import History, survey
from ..recogniser import RoomModel
from ..recording import name_key
from ..tree import Tree
from .follower import Listener, microphones
from .names import SoundNames, add_sounds


def listening_rooms(models: Mapping[str, RoomModel], history: History) -> list[tuple[str, RoomModel]]:
    """Those that were taught, and those with a microphone, even one that the home has never met."""
    recorded = {sensor.id for sensor in history.sensors if sensor.modality is Modality.SOUND}
    rooms = [(room, one) for room, one in models.items() if one.recogniser or recorded & {*microphones(one.layout)}]
    if strangers := recorded - {id for _, model in rooms for id in model.layout.modalities}:
        known = {name_key(room): room for room in models}
        for room, layout in survey(history).items():
            if strangers & {*microphones(layout)}:
                rooms.append((known.get(name_key(room), room), RoomModel(layout)))
    return rooms


def replay_room(room: str, model: RoomModel, history: History, tree: Tree) -> Iterator[Run]:
    """Adds the room's sounds to the tree, as a running engine would on hearing them."""
    if microphones(model.layout):
        add_sounds(tree, room)
    listener = Listener(model, history, history.start, SoundNames(room).follow(tree))
    return runs(listener.advance(history.end), history.end)
