"""What the user has chosen for a home."""

from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from sensor_bridge.frames import Modality
from sensor_bridge.messages import Device

from .care import CareSettings
from .language import Endpoint
from .recording import Sensor

MOST_ROOMS = 200

Text = Annotated[str, msgspec.Meta(min_length=1, max_length=255)]


class Room(msgspec.Struct, frozen=True):
    id: Text
    name: Text


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    tier: Literal["existing", "ambient", "wearable", "advanced"] = "existing"
    granularity: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.3
    time_zone: Text = "UTC"
    language: Text = "en"
    administrators: Annotated[list[Text], msgspec.Meta(max_length=1000)] = []
    """The ids of Home Assistant's. Only they are admitted through ingress."""
    rooms: Annotated[list[Room], msgspec.Meta(max_length=MOST_ROOMS)] = []
    entities: Annotated[list[Sensor], msgspec.Meta(max_length=5000)] = []
    devices: Annotated[list[Device], msgspec.Meta(max_length=200)] = []
    listening: bool = True
    """Whether the microphones among the devices are open."""
    endpoint: Endpoint | None = None
    care: CareSettings = CareSettings()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.time_zone)
        except (ZoneInfoNotFoundError, OSError, ValueError):
            raise ValueError(f"{self.time_zone!r} is not a time zone; name one like Europe/Berlin") from None
        for entity in self.entities:
            if entity.modality is not Modality.STATE or "." not in entity.id:
                raise ValueError(f"{entity.id!r} is not a Home Assistant entity")
