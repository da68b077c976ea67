"""How to read an entity: which of its states mean "in use", and what that says about people."""

from enum import StrEnum

import msgspec
import numpy as np

from ..recording import StateLog

IDLE_WORDS = ["", "off", "idle", "standby", "paused", "closed", "locked", "docked", "not_home", "clear"]


class Evidence(StrEnum):
    """When an entity shows that someone is about."""

    WHILE_ON = "while_on"
    ON_CHANGE = "on_change"
    ON_PRESS = "on_press"
    """Its state is the time at which it was last used."""
    NEVER = "never"


class Profile(msgspec.Struct, frozen=True):
    """A numeric entity is in use above `threshold`, any other unless it is idle. `words` are its ways of use."""

    id: str
    evidence: Evidence
    words: tuple[str, ...] = ()
    threshold: float | None = None

    @property
    def is_telling(self) -> bool:
        return self.evidence is not Evidence.NEVER

    def uses(self, log: StateLog) -> list[np.ndarray]:
        """For each state, whether the entity is in use at all, and then whether in each of its ways."""
        if self.threshold is not None:
            return [log.numbers > self.threshold]
        return [~np.isin(log.words, IDLE_WORDS), *(log.words == word for word in self.words)]
