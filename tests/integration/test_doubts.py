from custom_components.activity_discovery.care.doubts import Doubts
from custom_components.activity_discovery.care.models import Alert


async def test_an_alert_found_on_waits_for_the_start_and_only_once(hass, clock):
    doubts, stove = Doubts(), Alert("stove", "stove_left_on", 240, on=True, occurrence="1")
    assert not doubts.applies_to(stove), "it came on while connected"

    doubts.note_connection([stove])
    await clock.pass_on(minutes=5)
    assert doubts.applies_to(stove)

    doubts.note_start(hass)
    assert doubts.applies_to(stove)
    await clock.pass_on(seconds=10)
    doubts.note_connection([stove])
    assert not doubts.applies_to(stove)
