"""A home at one moment, but for its answers and history."""

from collections.abc import Mapping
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
    revision: int = 0

    @property
    def all_sensors(self) -> list[Sensor]:
        """With those that are switched off."""
        return [*self.sensors, *self.privacy.unused.values()]

    def find_room(self, text: str) -> str:
        """The id of the room that has this id or name."""
        if id := match_room(self.rooms, text):
            return id
        raise InputError(f"there is no room {text[:255]!r}; this home has {', '.join(self.rooms) or 'none yet'}")


def match_room(names: Mapping[str, str], text: str) -> str | None:
    """Given names by id. Ids count before names, and either may be spelt loosely."""
    if text in names:
        return text
    wanted = name_key(text)
    return next((id for id, key in [*zip(names, names, strict=True), *names.items()] if name_key(key) == wanted), None)
