"""Microphones in the running engine: which may be open, and entities for what they have heard."""

from typing import TYPE_CHECKING

from sensor_bridge.frames import Modality
from sensor_bridge.messages import MICROPHONE

from ..home import Home
from ..outline import Outline
from ..settings import Settings
from ..sound import add_sounds

if TYPE_CHECKING:
    from .engine import Engine


def closed_microphones(settings: Settings) -> set[str]:
    return {device.id for device in settings.devices if device.driver == MICROPHONE and not settings.listening}


def switch_state(outline: Outline) -> bool | None:
    """None in a home that has no microphone."""
    chosen = any(device.driver == MICROPHONE for device in outline.settings.devices)
    reporting = any(sensor.modality is Modality.SOUND for sensor in outline.all_sensors)
    return outline.settings.listening if chosen or reporting else None


async def name_new_sounds(engine: "Engine") -> None:
    wanted = {id: sorted(room.sounds.wanted) for id, room in engine.board.rooms.items() if room.sounds.wanted}

    def name(home: Home) -> None:
        with home.records.editing_tree() as tree:
            for room, keys in wanted.items():
                add_sounds(tree, room, keys)

    if wanted:
        await engine.change(name, relearn=False)
