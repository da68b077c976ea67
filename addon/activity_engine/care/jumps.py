"""When the clock is set, what is under way moves with it, so that every duration stays true."""

from math import copysign

from .memory import Memory


def follow_jump(memory: Memory, seconds: float) -> None:
    """The diary and past alerts keep the times that they were written with."""

    def move(holder: object, *names: str) -> None:
        for name in names:
            if time := getattr(holder, name):  # Zero and None mean "never", and a cause may be a negated time.
                setattr(holder, name, copysign(abs(time) + seconds, time))

    signs, life = memory.signs, memory.life
    move(memory, "now")
    move(memory.modes, "away_since", "visitor_until", "patchy_since", "blind_since")
    move(signs, "last", "entered", "left", "arrived", "stirred", "up_since", "walked")
    move(life, "watched_from")
    for times in (signs.near, life.doing):
        times.update({key: time + seconds for key, time in times.items()})
    for vital in memory.vitals.values():
        move(vital, "lost", "first", "heard", "changed")
    for use in memory.uses.values():
        move(use, "start", "switched")
        move(use.dial, "heard", "fell", "flips")
    for standing in memory.standings.values():
        move(standing, "since", "cause", "snoozed_until")
    for occurrence in memory.occurrences:
        if not occurrence.end:
            move(occurrence, "start")
    # Hours of this day were skipped or come twice, so no habit can be said to have been missed in it.
    life.patchy_until = memory.now
    for day in life.days[-1:]:
        day.ordinary = False
