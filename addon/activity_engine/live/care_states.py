"""The entity states that alerts rest on. They are held apart, so that what is only watched is never stored."""

from collections.abc import Mapping
from dataclasses import replace as copy_with

from msgspec.structs import replace

from ..care import Setup
from ..features import VISIT_GAP, History
from ..outline import Outline
from ..privacy import Privacy
from ..recording import WHOLE_HOME, Sensor, StateLog
from .gate import Gate
from .intake import Intake


class CareStates:
    def __init__(self, now: float) -> None:
        self._gate, self._intake = Gate(), Intake(History([], {}, {}, now, now), {}, now)

    def arrange(self, outline: Outline, setup: Setup, now: float) -> None:
        entities = {one.battery: Sensor(one.battery, room=one.room) for one in setup.needed if one.battery}
        entities |= {one.id: one for one in setup.sources if one.is_entity}
        self._intake.expect([], [one for id, one in entities.items() if id in setup.entities], now)
        # A sensor that is switched off for recognition keeps its alert, and a pause leaves those of appliances.
        paused = {id: one for id, one in entities.items() if outline.privacy.is_paused(one.room or WHOLE_HOME)}
        privacy = Privacy(unused={id: one for id, one in paused.items() if id not in setup.guarding})
        settings = replace(outline.settings, entities=list(entities.values()))
        self._intake.add_states(self._gate.arrange(copy_with(outline, settings=settings, privacy=privacy)), now)

    def add(self, states: Mapping[str, str], now: float) -> None:
        self._intake.add_states(self._gate.filter(states), now)

    def lose(self, now: float) -> None:
        self._gate.lose_states()
        self._intake.lose_states(now)

    def follow_jump(self, before: float, now: float) -> None:
        self._intake.follow_jump(before, now)

    def digest(self, now: float) -> dict[str, StateLog]:
        self._intake.digest(now)
        states = self._intake.history.states
        states |= {id: log.since(now - VISIT_GAP) for id, log in states.items() if len(log) > 1}
        return states
