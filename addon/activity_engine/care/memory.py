"""All that care must remember across a restart."""

from msgspec import Struct, field

from .alert import Concern, Occurrence, Rule, Standing
from .appliances import Use
from .clock import Clock
from .health import Vital
from .modes import Modes
from .people import Signs
from .routine import Life
from .words import say


class Memory(Struct):
    now: float = 0.0
    """How far the rules have got."""
    vitals: dict[str, Vital] = {}
    uses: dict[str, Use] = {}
    signs: Signs = field(default_factory=Signs)
    life: Life = field(default_factory=Life)
    modes: Modes = field(default_factory=Modes)
    standings: dict[str, Standing] = {}
    occurrences: list[Occurrence] = []

    def show(self, rule: Rule, concern: Concern | None, clock: Clock) -> None:
        """Have an alert on for this concern, or else off."""
        standing = self.standings[rule.id]
        if not concern:
            standing.since, standing.cause, standing.reason, standing.acknowledged = None, None, None, False
            for one in reversed(self.occurrences):
                if one.id == rule.id:
                    one.end = one.end or self.now
                    break
            return
        values = dict(concern.values)
        if isinstance(since := values.get("since"), float):
            values["since"] = clock.show(since, self.now)
        standing.cause, standing.reason = concern.since, say(concern.key, **values)
        if not standing.since:
            standing.since = self.now
            self.occurrences.append(Occurrence(rule.id, rule.kind, rule.room, standing.reason, self.now))

    def forget(self, room: str, start: float, end: float, clock: Clock) -> None:
        """Keep nothing of what people did in this span, in this room or else in all. What is under way goes on."""
        self.occurrences = [
            one
            for one in self.occurrences
            if not one.end or one.end < start or one.start > end or (room and one.room not in ("", room))
        ]
        first, last = clock.day(max(start, 2 * 86_400)).date, clock.day(end).date
        # An empty day stays, so that it is not recalled from what is left of its history.
        self.life.days = [day.emptied() if first <= day.date <= last else day for day in self.life.days]
        signs = self.signs
        signs.near = {id: t for id, t in signs.near.items() if room not in ("", id) or not start <= t <= end}
        if start <= signs.last and min(signs.entered, signs.up_since) <= end:
            self.signs, self.life.watched_from = Signs(near=signs.near, lived_hours=signs.lived_hours), self.now
        for vital in self.vitals.values():
            times = vital.first, vital.heard, vital.changed
            vital.first, vital.heard, vital.changed = (end if start <= t <= end else t for t in times)
        for key, use in self.uses.items():
            if not use.on and start <= use.switched and use.start <= end:
                self.uses[key] = Use()
