"""Hides the states of entities that the user has paused or switched off."""

from collections.abc import Mapping

from ..outline import Outline
from ..recording import combine_radars

_UNAVAILABLE = "unavailable"


class Gate:
    def __init__(self) -> None:
        self._admitted: dict[str, bool] = {}
        self._reported: dict[str, str] = {}

    def arrange(self, outline: Outline) -> dict[str, str]:
        """Gives every state anew: Home Assistant sends only changes, and a room may just have been resumed."""
        entities = outline.settings.entities
        radars = {id: sensor for sensor, radar in combine_radars(entities)[1].items() for id in radar.entities}
        self._admitted = {entity.id: outline.privacy.admits(radars.get(entity.id, entity)) for entity in entities}
        reported, self._reported = self._reported, {}
        return self.filter(reported)

    def filter(self, states: Mapping[str, str]) -> dict[str, str]:
        self._reported |= {id: state for id, state in states.items() if id in self._admitted}
        return {id: state if self._admitted.get(id, True) else _UNAVAILABLE for id, state in states.items()}

    def lose_states(self) -> None:
        self._reported.clear()
