"""A home at one moment, but for its answers and history."""

from dataclasses import dataclass, field

from sensor_bridge.errors import InputError

from .privacy import Privacy
from .recording import Sensor, name_key
from .settings import Settings
from .tree import Tree


@dataclass(frozen=True)
class Outline:
    id: str
    settings: Settings
    sensors: list[Sensor]
    rooms: dict[str, str]
    """Names by id."""
    tree: Tree
    edition: str
    """Changes when there is new history to learn from."""
    privacy: Privacy = field(default_factory=Privacy)
    guessed: frozenset[str] = frozenset()
    """The sensors whose room was inferred from their history."""

    @property
    def all_sensors(self) -> list[Sensor]:
        """With those that are switched off."""
        return [*self.sensors, *self.privacy.unused.values()]

    def find_room(self, text: str) -> str:
        """The id of the room that has this id or name."""
        if text in self.rooms:
            return text
        for keys in (self.rooms, self.rooms.values()):
            for id, key in zip(self.rooms, keys, strict=True):
                if name_key(key) == name_key(text):
                    return id
        raise InputError(f"there is no room {text!r}; this home has {', '.join(self.rooms) or 'none yet'}")
