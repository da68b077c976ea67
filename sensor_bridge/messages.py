"""What a bridge and an engine say to each other over the uplink."""

from msgspec import Struct

from sensor_bridge.frames import Frames

PROTOCOL = 1
TICK = 0.5  # The engine judges a room at each multiple of this on its clock.
HEARTBEAT_SECONDS = 10.0
LOCAL_BRIDGE = "local"
MICROPHONE = "microphone"


class Device(Struct, frozen=True, kw_only=True):
    """A device that the user has set up. Its sensors are named `<id>_<modality>`."""

    id: str
    bridge: str = LOCAL_BRIDGE
    driver: str
    address: str
    room: str = ""
    options: dict[str, str] = {}


class Address(Struct, frozen=True):
    address: str
    label: str


class DriverOffer(Struct, frozen=True):
    name: str
    title: str
    tier: str
    addresses: list[Address]
    options: dict[str, list[str]]


class DeviceStatus(Struct, frozen=True):
    id: str
    online: bool
    problem: str | None


class Reading(Struct):
    sensor: str
    room: str
    frames: Frames


class Hello(Struct, tag=True):
    """A bridge's first message. It is the same in every protocol, so that either side can be newer."""

    protocol: int
    name: str
    run: str


class Status(Struct, tag=True, frozen=True):
    drivers: list[DriverOffer] = []
    devices: list[DeviceStatus] = []


class Batch(Struct, tag=True):
    """Readings on the engine's clock. Batches are numbered from 1 within a run of the bridge."""

    number: int
    readings: list[Reading]


class CaughtUp(Struct, tag=True):
    """All frames up to this time on the engine's clock have been sent, so the engine need not wait for more."""

    until: float


class Ping(Struct, tag=True):
    sent: float


class Pong(Struct, tag=True):
    """Tells the time, and the number of the last batch that the engine has taken."""

    sent: float
    engine_time: float
    delivered: int


class Assignment(Struct, tag=True):
    devices: list[Device]


class Refusal(Struct, tag=True):
    """Why the engine dropped some frames or, if `final`, the bridge itself."""

    reason: str
    final: bool = False


FromBridge = Hello | Status | Batch | CaughtUp | Ping
FromEngine = Pong | Assignment | Refusal
