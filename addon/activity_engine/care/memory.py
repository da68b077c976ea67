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
            standing.since = standing.cause = standing.reason = None
            standing.occurrence, standing.acknowledged = "", False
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
            standing.since, standing.occurrence = self.now, f"{self.now:.3f}"
            self.occurrences.append(Occurrence(rule.id, rule.kind, rule.room, standing.reason, self.now))
