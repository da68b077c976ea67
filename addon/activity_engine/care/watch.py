"""Runs a home's rules on event time. A live home and a replayed recording both go through this."""

from collections import defaultdict
from collections.abc import Iterable
from math import inf

from sensor_bridge.errors import InputError

from ..recording import StateValue
from .alert import ROUTINE_KINDS, Rule, Standing
from .appliances import Appliance, Use, use_key
from .clock import HOUR, MINUTE
from .feed import Reading, channel
from .gauges import is_on
from .health import Health, Vital
from .memory import Memory
from .people import People
from .routine import Routine
from .rules import make_rules
from .sensors import Sense
from .setup import ACTIVITY, Setup


class Watch:
    """Rules are judged when one falls due, on news that may bear on it, and in rounds between."""

    def __init__(self, setup: Setup, memory: Memory) -> None:
        """Goes on from where the memory has got."""
        self.setup, self.memory, now = setup, memory, memory.now
        ids = setup.entities | {one.id for one in setup.needed}
        vitals = memory.vitals = {id: memory.vitals.get(id) or Vital() for id in sorted(ids)}
        self.people = People(memory.signs, setup)
        self.routine = Routine(memory.life, self.people, setup, now)
        self.sensors = [Health(one, vitals, memory.signs, setup, now) for one in setup.needed]
        for id in self.people.senses:
            self.people.hold(now, id, vitals[id].is_on)
        self._appliances: dict[str, list[Appliance]] = defaultdict(list)
        known, memory.uses = memory.uses, {}
        for source, gauge in setup.gauged:
            key, vital = use_key(source, gauge), vitals[source.id]
            use = memory.uses[key] = known.get(key) or Use()
            appliance = Appliance(source, gauge, use, vital, self.people, setup.limits)
            self._appliances[channel(source)].append(appliance)
            if key not in known and channel(source) == source.id and not vital.lost:
                appliance.hear(now, vital.value)
        self._make_rules()
        self._round = _round(setup)
        self._lively = self.rules
        """Those that any sign of a person may bear on."""
        self._wake = self._wake_lively = now

    def advance(self, readings: Iterable[Reading], until: float) -> None:
        """Readings are in time order. One that is late counts as of now."""
        memory = self.memory
        for t, id, value in readings:
            if t > memory.now:
                while self._wake < t or self._wake_lively < t:
                    self._judge()
                memory.now = t
            self._hear(memory.now, id, value)
        while min(self._wake, self._wake_lively) <= max(until, memory.now):
            self._judge()
        memory.now = max(until, memory.now)

    def acknowledge(self, id: str) -> None:
        standing = self.memory.standings[self._rule(id).id]
        standing.acknowledged = bool(standing.since)

    def snooze(self, id: str, minutes: float, now: float) -> None:
        if minutes > (longest := self._rule(id).longest_snooze):
            raise InputError(f"this alert can be snoozed for at most {longest} minutes")
        self.memory.standings[id].snoozed_until = now + minutes * MINUTE if minutes else None

    def set_away(self, away: bool, now: float) -> None:
        modes = self.memory.modes
        modes.away_since, modes.lived_hours_then = now if away else None, self.memory.signs.lived_hours

    def reconsider(self) -> None:
        """After a person has changed something in the memory."""
        self._wake = self.memory.now
        self._judge()

    def resume(self, now: float) -> None:
        """Skip the time in which nothing ran. Timers go on, and every sensor must be heard from again."""
        memory, stopped = self.memory, min(self.memory.now, now)
        for id, vital in memory.vitals.items():
            offline = vital.lost and stopped - vital.lost >= self.setup.limits.offline_minutes * MINUTE
            self._hear(stopped, id, None)
            vital.lost = vital.lost if offline else now
        memory.modes.blind_since = memory.modes.blind_since or stopped
        self._wake = self._wake_lively = memory.now = now

    def _rule(self, id: str) -> Rule:
        if rule := next((rule for rule in self.rules if rule.id == id), None):
            return rule
        raise InputError(f"this home has no alert {id[:80]!r}")

    def _hear(self, t: float, id: str, value: StateValue) -> None:
        news = False
        if vital := self.memory.vitals.get(id):
            before = vital.value
            news = vital.hear(t, value, self.memory.signs.lived_hours)
            if news or value != before:
                if id in self.setup.robots:
                    self.people.note_robot(t, id, on=value in ("cleaning", "returning"))
                news |= self._sense(t, id, before, value) if id in self.people.senses else id not in self._appliances
        elif id.startswith(ACTIVITY):
            self.routine.note_activity(t, id, on=value == "on")
            self._wake_lively = t
        for appliance in self._appliances.get(id, ()):
            news |= appliance.hear(t, value)
        if news:
            self._wake = t

    def _sense(self, t: float, id: str, before: StateValue, value: StateValue) -> bool:
        (sense, room), on = self.people.senses[id], value is not None and is_on(value)
        self.people.hold(t, id, on)
        if self._lively:
            self._wake_lively = t
        if before is None or value in (None, before) or not sense.shows_life(on=on):
            return False
        if room in self.setup.paused:
            self.people.signs.near[room] = t
            return False
        self.routine.note_sign(t, room)
        quiet = t - self.people.signs.last
        self.people.sign(t, id)
        return self.memory.modes.note_sign(t, quiet, self.people) or sense is Sense.EXIT

    def _judge(self) -> None:
        memory, modes, all_due = self.memory, self.memory.modes, self._wake <= self._wake_lively
        now = memory.now = min(self._wake, self._wake_lively)
        self._wake_lively = inf
        if all_due:
            self.routine.turn_page(now)
            if self.routine.habits is not self._habits:
                self._make_rules()
            modes.update(now, self.people, memory.vitals, self.routine, paused=bool(self.setup.paused))
            self._wake, self._lively = min((now // self._round + 1) * self._round, modes.visitor_until or inf), []
        for rule in self.rules if all_due else self._lively:
            standing, is_routine = memory.standings[rule.id], rule.kind in ROUTINE_KINDS
            concern, wake = rule.judge(standing, now)
            if is_routine and (modes.excused or (modes.blind_since and not standing.since)):
                concern = None
            if concern or standing.since:
                memory.show(rule, concern, self.setup.clock)
                self.routine.today.ordinary &= not is_routine
            self._wake = min(self._wake, wake)
            if all_due and (standing.since if is_routine else standing.concerned and rule.is_about_appliance):
                self._lively.append(rule)

    def _make_rules(self) -> None:
        memory, self._habits = self.memory, self.routine.habits
        appliances = [one for some in self._appliances.values() for one in some]
        self.rules = list(make_rules(self.setup, appliances, self.sensors, self.routine))
        memory.standings = {rule.id: memory.standings.get(rule.id) or Standing() for rule in self.rules}
        for one in memory.occurrences:
            one.end = one.end or (None if one.id in memory.standings else memory.now)


def _round(setup: Setup) -> float:
    """Often enough that no routine's limit passes between two rounds."""
    limits = setup.limits
    seconds = [one * HOUR for one in (limits.still_hours, limits.stay_hours) if one]
    seconds += [one * MINUTE for one in (limits.bathroom_minutes, limits.up_at_night_minutes) if one]
    return max(1, min(10 * MINUTE, *seconds, inf) // 2)
