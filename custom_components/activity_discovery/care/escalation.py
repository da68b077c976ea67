"""Who should have which notice about one alert, at one moment."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from homeassistant.core import HomeAssistant

from ..delivery import Loudness, Notice, Parcel, shows_in_place
from ..texts import say, say_duration
from .models import Alert, Moment
from .plan import Plan

ACKNOWLEDGE = "acknowledge"
MOST_REMINDERS = 6
_SHORT_SNOOZE, _LONG_SNOOZE = 60, 1440


@dataclass
class Case:
    """One occurrence of an alert."""

    alert: Alert
    title: str
    opened: Moment
    was_snoozed: bool = False
    """It is back from a snooze, and the home could go on snoozing it for ever."""
    called: Moment | None = None
    """When the caregiver was first due to be disturbed."""
    rounds: int = 0
    """How often the time to acknowledge has run out since. It never goes back, even if the clock does."""
    closed: Moment | None = None
    outcome: str = ""
    """In words: who has acknowledged it, or how it ended."""

    def move(self, jump: timedelta) -> None:
        self.opened += jump
        self.called, self.closed = (time and time + jump for time in (self.called, self.closed))


@dataclass(frozen=True)
class Escalation:
    hass: HomeAssistant
    plan: Plan
    case: Case
    tag: str
    now: datetime
    told: set[str]
    failing: set[str]

    def parcels(self) -> dict[str, Parcel]:
        """By target. It also notes in the case when the caregiver's turn has come."""
        contacts = self.told.intersection(self.plan.caregiver + self.plan.second)
        if self.case.closed:
            return {target: self._outcome("over") for target in contacts if not shows_in_place(target)}
        prompts = self._prompts()
        if self.case.alert.acknowledged:
            # What cannot be changed in place takes another message.
            return prompts | {target: self._outcome(None if shows_in_place(target) else "seen") for target in contacts}
        if prompts.keys() - self.failing and self._is_the_homes_turn:
            return prompts
        return prompts | self._calls()

    @property
    def _is_the_homes_turn(self) -> bool:
        case, wait = self.case, timedelta(minutes=self.plan.prompt_minutes)
        return self.now < case.opened + wait and not (case.called or case.was_snoozed or self._hushed)

    @property
    def _hushed(self) -> bool:
        return not self.case.alert.urgent and self.plan.is_quiet(self.now)

    @property
    def _loudness(self) -> Loudness:
        return Loudness.CRITICAL if self.case.alert.urgent else Loudness.NORMAL

    def _prompts(self) -> dict[str, Parcel]:
        """No button to acknowledge: one who has forgotten the stove can forget it again. Going there ends it."""
        alert = self.case.alert
        if not (prompt := say(self.hass, f"prompt_{alert.kind}", subject=alert.subject)):
            return {}
        notice = Notice(self.tag, self.case.title, prompt, self._snoozes(_SHORT_SNOOZE), self._loudness)
        if alert.acknowledged or self._hushed:
            return dict.fromkeys(self.told.intersection(self.plan.home), Parcel(notice, None))
        return dict.fromkeys(self.plan.home, Parcel(notice, "prompt"))

    def _calls(self) -> dict[str, Parcel]:
        case, urgent = self.case, self.case.alert.urgent
        if not self._hushed:
            case.called = case.called or self.now
        if case.called:
            case.rounds = max(case.rounds, (self.now - case.called) // self.plan.time_to_acknowledge(urgent))
        buttons = {ACKNOWLEDGE: say(self.hass, ACKNOWLEDGE)} | self._snoozes(_SHORT_SNOOZE, _LONG_SNOOZE)
        notice = Notice(self.tag, case.title, case.alert.why or case.title, buttons, self._loudness)

        def ring(target: str) -> str | None:
            reminder = min(case.rounds, MOST_REMINDERS) if urgent and shows_in_place(target) else 0
            return None if self._hushed else f"{notice.loudness.name} {reminder}"

        targets = self.plan.caregiver + (self.plan.second if case.rounds else [])
        return {target: Parcel(notice, ring(target)) for target in targets}

    def _outcome(self, ring: str | None) -> Parcel:
        case = self.case
        message = case.outcome if case.closed else f"{case.outcome} {case.alert.why or ''}".strip()
        notice = Notice(self.tag, case.title, message, self._snoozes(_SHORT_SNOOZE, _LONG_SNOOZE))
        return Parcel(notice, None if self._hushed else ring)

    def _snoozes(self, *minutes: int) -> dict[str, str]:
        allowed = (min(one, self.case.alert.longest_snooze) for one in minutes)
        return {
            str(one): say(self.hass, "snooze", duration=say_duration(self.hass, timedelta(minutes=one)))
            for one in allowed
        }
