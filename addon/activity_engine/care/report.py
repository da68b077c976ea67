"""What a watch has to tell."""

from datetime import datetime

from ..recording import moment
from .clock import DAY, HOUR, MINUTE
from .diary import OUTING, STILLNESS
from .health import Health
from .setup import ACTIVITY
from .views import URGENT_KINDS, AlertView, CareView, LastSign, SensorHealth, Summary
from .watch import Watch
from .words import Words, say


def view(watch: Watch) -> CareView:
    alerts, modes = [], watch.memory.modes
    for rule in watch.rules:
        one = watch.memory.standings[rule.id]
        what = rule.id, rule.kind, rule.room, rule.subject, rule.kind in URGENT_KINDS
        state = bool(one.since), _when(one.since), one.occurrence, one.reason, one.acknowledged
        alerts.append(AlertView(*what, *state, _when(one.snoozed_until), rule.longest_snooze))
    return CareView(alerts, bool(modes.away_since), _when(modes.visitor_until))


def sensors(watch: Watch) -> list[SensorHealth]:
    return [_sensor(one, watch.memory.now) for one in watch.sensors]


def habits(watch: Watch) -> list[Words]:
    routine, setup = watch.routine, watch.setup
    lines = []
    for habit, _ in routine.expected:
        key = ("usual_activity" if habit.what.startswith(ACTIVITY) else "usual_room") + ("_again" if habit.part else "")
        start, by = (setup.clock.hands(at) for at in (habit.part, habit.by))
        lines.append(say(key, name=setup.name(habit.what), time=by, start=start))
    for what, seconds in sorted(routine.habits.longest.items()):
        if what in (STILLNESS, OUTING):
            lines.append(say("usual_stillness" if what == STILLNESS else "usual_outing", hours=seconds / HOUR))
        elif seconds < 2 * HOUR and watch.people.can_see(what):
            lines.append(say("usual_stay", minutes=-(-seconds // MINUTE), room=setup.name(what)))
    return lines


def summary(watch: Watch) -> Summary:
    memory, setup, today = watch.memory, watch.setup, watch.routine.today
    signs, now = memory.signs, memory.now

    def time(t: float) -> str:
        return setup.clock.show(t, now)

    lines = [say("away")] if memory.modes.away_since else []
    last_sign = LastSign(moment(signs.last), signs.room) if signs.last and not signs.forgotten else None
    if watch.people.senses and not today.forgotten and not today.struck:
        lines.append(say("first_sign", time=time(today.first_sign)) if today.first_sign else say("no_sign"))
    if last_sign:
        lines.append(say("last_sign", time=time(signs.last), room=setup.name(signs.room)))
    for id, (seconds, last) in sorted(today.done.items(), key=lambda item: item[1][1]):
        if id in setup.names:
            lines.append(say("did", name=setup.name(id), minutes=-(-seconds // MINUTE), time=time(last)))
    recent = [one for one in memory.occurrences if (one.end or now) > now - DAY]
    lines += [say("alerted", time=time(one.start), alert=one.reason.text) for one in recent] or [say("no_alerts")]
    return Summary(last_sign, lines)


def _sensor(health: Health, now: float) -> SensorHealth:
    source, vital = health.source, health.vital
    due = (trouble.key for trouble in health.troubles(now) if trouble.due <= now)
    status = (
        "unavailable" if vital.lost or vital.paused else next(due, "battery_low" if health.battery_is_low else "ok")
    )
    heard = None if vital.paused else vital.heard
    level = health.battery.value if health.battery else None
    battery = level if isinstance(level, float) else None
    return SensorHealth(source.id, source.title, source.place, status, _when(heard), battery)


def _when(t: float | None) -> datetime | None:
    return moment(t) if t else None
