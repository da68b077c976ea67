"""Says which alerts this home's sensors cover, and what the others lack."""

from homeassistant.core import HomeAssistant

from ..models import Settings
from ..texts import async_load_texts, say, unmarked
from .client import CareClient
from .models import Coverage
from .names import alert_name
from .watched import room_names


async def async_describe_coverage(hass: HomeAssistant, client: CareClient, draft: Settings) -> str:
    """As Markdown. Entities that are about to be learned from count, though the engine does not have them yet."""
    await async_load_texts(hass)
    care = draft["care"]
    listed = {sensor["id"] for sensor in care["sensors"]}
    learned = [
        {field: entity.get(field) or "" for field in ("id", "room", "device_class", "unit", "name")}
        for entity in draft["entities"]
        if entity["id"] not in listed
    ]
    sensors = care["sensors"] + learned
    rooms = {room["id"]: room["name"] for room in draft["rooms"]} | room_names(hass, sensors)
    coverage = await client.coverage(care | {"sensors": sensors, "rooms": rooms})

    def line(one: Coverage) -> str:
        name = alert_name(hass, one.kind)
        title = say(hass, "in_room", what=name, room=rooms.get(one.room, one.room)) if one.room else name
        return f"- **{unmarked(title)}**. {unmarked(one.reason.text)}"

    sections = {
        "covered": [line(one) for one in coverage if one.covered],
        "not_covered": [line(one) for one in coverage if not one.covered],
        "habits": [f"- {unmarked(habit.text)}" for habit in await client.habits()],
    }
    return "\n\n".join("\n".join([f"### {say(hass, key)}", *lines]) for key, lines in sections.items() if lines)
