"""What must hold for any plan, alert and moment."""

import random
from datetime import UTC, datetime, time, timedelta

from custom_components.activity_discovery.care.escalation import Case, Escalation
from custom_components.activity_discovery.care.models import Alert, Words
from custom_components.activity_discovery.care.plan import Plan
from custom_components.activity_discovery.delivery import Loudness
from custom_components.activity_discovery.texts import async_load_texts
from tests.integration.family import FAR, NEAR, SMS, TABLET

HOME = [TABLET, "assist_satellite.hall", "notify.talking_clock"]


async def test_nobody_is_woken_needlessly_and_no_urgent_alert_goes_untold(hass):
    await async_load_texts(hass)
    await hass.config.async_set_time_zone("UTC")
    choose = random.Random(0)
    for _ in range(3000):
        start, end, hour = choose.choices(range(24), k=3)
        home = choose.sample(HOME, choose.randrange(4))
        plan = Plan(home, [NEAR, SMS], [FAR], quiet_from=time(start), quiet_until=time(end))
        is_quiet = (hour - start) % 24 < (end - start) % 24
        now, age = datetime(2027, 1, 4, hour, 30, tzinfo=UTC), choose.choice([0, 1, 2, 11, 12, 500])
        urgent, seen, over = (choose.random() < share for share in (0.5, 0.2, 0.2))
        kind = choose.choice(["stove_left_on", "not_back", "of_a_newer_engine"])
        alert = Alert("a", kind, 240, urgent=urgent, on=True, reason=Words("Why."), acknowledged=seen)
        opened = now - timedelta(minutes=age)
        called = opened + timedelta(minutes=2) if age > 2 else None
        case = Case(alert, "Title", opened, called=called, closed=now if over else None)
        told, failing = ({one for one in plan.targets if choose.random() < 0.5} for _ in range(2))

        parcels = Escalation(hass, plan, case, "tag", now, told, failing).parcels()

        rung = {target for target, parcel in parcels.items() if parcel.ring}
        if is_quiet and not urgent:
            assert not rung
        elif seen or over:
            assert rung <= {SMS}
            assert parcels.keys() <= told
        else:
            was_prompted = kind == "stove_left_on" and set(home) - failing
            assert ({NEAR, SMS} <= rung) == (age >= 2 or not was_prompted)
            assert (FAR in rung) == (age >= (12 if urgent else 122))
            assert {parcels[one].notice.loudness is Loudness.CRITICAL for one in rung} == {urgent}
