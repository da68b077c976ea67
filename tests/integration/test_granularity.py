import json
import sqlite3
from contextlib import closing

import pytest

from tests.integration.helpers import GRANULARITY, act, set_states, wait_for_state
from tests.integration.kitchen import COOKING, WASHING_UP

ACTIVITY = "sensor.kitchen_activity"
FRYING, WASHING = "binary_sensor.kitchen_frying", "binary_sensor.kitchen_washing_dishes"
BOTH = "binary_sensor.kitchen_frying_washing_dishes"
SEEN = {
    "Cooking": {"action": "frying", "objects": ["pan"], "location": "stove"},
    "Washing up": {"action": "washing dishes", "objects": ["sponge"], "location": "sink"},
}


@pytest.fixture
def stopped_engine(stopped_engine):
    """Has a vision model's descriptions, still to be named, in place of a person's answers."""
    with closing(sqlite3.connect(stopped_engine.folder / "home.db")) as sql, sql:
        for name, description in SEEN.items():
            sql.execute(
                "UPDATE answers SET description = ?, waiting = 1, zone = NULL, activity = NULL "
                "WHERE activity = (SELECT id FROM nodes WHERE json_extract(json, '$.name') = ?)",
                (json.dumps(description), name),
            )
        sql.execute("DELETE FROM nodes")
    return stopped_engine


async def slide(hass, value):
    await hass.services.async_call("number", "set_value", {"entity_id": GRANULARITY, "value": value}, blocking=True)
    await wait_for_state(hass, GRANULARITY, str(value))


async def test_every_entity_works_at_any_granularity_and_a_persons_name_stands(hass, entry):
    await wait_for_state(hass, FRYING, "off", answers=6)
    set_states(hass, COOKING)
    await wait_for_state(hass, ACTIVITY, "Frying", zone="Stove")
    assert hass.states.get(BOTH) is None

    await slide(hass, 1.0)
    state = await wait_for_state(hass, ACTIVITY, "Frying / Washing dishes")
    assert "Frying" not in state.attributes["options"]
    await wait_for_state(hass, BOTH, "on", answers=12)
    assert [hass.states.get(id).state for id in (FRYING, WASHING)] == ["on", "off"]

    await act(hass, "rename", entity_id=FRYING, name="Supper")
    await wait_for_state(hass, ACTIVITY, "Supper")

    await slide(hass, 0.2)
    set_states(hass, WASHING_UP)
    await wait_for_state(hass, ACTIVITY, "Washing dishes")
    assert [hass.states.get(id).state for id in (BOTH, WASHING)] == ["on", "on"]
