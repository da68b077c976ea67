"""Which kinds of entity say nothing about people. An export has no device classes, so ids stand in."""

import re

from sensor_bridge.frames import Modality

from .esphome_radar import is_target
from .sensors import Sensor

_DOMAINS = {
    *("binary_sensor", "sensor", "media_player", "light", "switch", "cover", "lock", "fan", "valve", "event"),
    *("remote", "tag", "person", "assist_satellite"),
}
_USELESS_EVEN_IF_PLACED = {"update", "sun", "weather", "camera", "image", "automation", "number", "select", "zone"}
_CLASSES = {
    "battery": "battery battery_charging",
    "total": "energy energy_storage monetary reactive_energy volume_storage",
    "clock": "timestamp date duration uptime",
    "diagnostic": "update firmware connectivity problem tamper voltage frequency power_factor reactive_power "
    "data_rate data_size",
    "outdoors": "atmospheric_pressure irradiance precipitation precipitation_intensity wind_direction wind_speed",
}
# Each is matched against whole words of an id.
_WORDS = {
    "battery": r"batter(y|ie|ia)\w*|batt|akku|charg(er|ing)",
    "clock": r"(last|next)_[a-z]+|uptime|timestamp|(time|date|duration|remaining|runtime)(_\d+)?$|workday|season",
    "total": r"[km]?wh|(?<!moving_)(?<!move_)(?<!still_)energy|energie|summation|cost|price|tariff|total|today"
    r"|yesterday|(week|month|year)(ly)?|daily|lifetime",
    "diagnostic": r"firmware|update|version|link_?quality|lqi|wi_?fi|b?ssid|ip|mac_address|ping|connect(ion|ivity|ed)"
    r"|cloud|online|node_status|debug|tamper(ing)?|problem|error|fault|over(heat|load|power|current|temp)[a-z]*"
    r"|voltage|v$|frequency|factor|reactive|cpu|processor|memory|disk|heap|storage|[kmg]i?b|bytes|packets|router"
    r"|(down|up)load|fps|codec|stream|queue|(device|chip|internal|core)_temperature|re(start|boot)|backup|server|ups",
    "setting": r"sensitivity|calibration|threshold|timeout|child_lock|status_(led|light)|indicator|mode|power_on"
    r"|auto_off|do_not_disturb|snooze|armed|enabled?|notifications?|engineering",
    "outdoors": r"sun(?!_room)|moon|weather|forecast|wind|rain|uv|pollen|dark|daylight|irrigation|sprinklers?"
    r"|(out(door|side)s?|aussen)_(\w+_)?(temperature|humidity|illuminance|pressure|lights?)",
    "runs by itself": r"solar|pv|inverter|grid|heat_?pump|heating|boiler|hvac|compressor|defrost|pool|aquarium",
    "not a person": r"(car|truck|bicycle|motorcycle|vehicle|dog|cat|bird|pet|animal|package|all)"
    r"_(active_)?(occupancy|count|detected|detection)|(vehicle|animal|pet)$",
}
_SAID_BY = {why: re.compile(rf"(?:^|_)(?:{words})(?:_|$)") for why, words in _WORDS.items()}
_SWITCHED_SETTING = re.compile(
    r"_(detect(ion)?|motion|recordings?|snapshots|microphone|night_?vision|audio|led|mute|loudness|crossfade)(_\d+)?$"
)
_PRESENCE = {"motion", "occupancy", "presence"}
TELLING = _PRESENCE | {
    *("door", "garage_door", "window", "opening", "contact", "vibration", "running", "heat", "moisture", "smoke"),
    *("sound", "volume_flow_rate"),
}
_SIGNALS = {"rssi", "signal"}
CARRIED = {"wrist", "watch", "band", "beacon", "pendant", "wearable", "bracelet"}


def why_useless(sensor: Sensor) -> str | None:
    """What kind of useless thing it is, by its description alone."""
    if is_wanted(sensor):
        return None
    if sensor.domain in _USELESS_EVEN_IF_PLACED or not (sensor.room or sensor.domain in {"", *_DOMAINS}):
        return "not a sensor"
    if why := next((why for why, classes in _CLASSES.items() if sensor.device_class in classes.split()), None):
        return why
    name = "_".join(sensor.own_words)
    if sensor.domain == "switch" and _SWITCHED_SETTING.search(name):
        return "setting"
    if _SIGNALS & {*sensor.words, *sensor.device_class.split("_")} and not CARRIED.intersection(sensor.words):
        return "diagnostic"
    return next((why for why in _doubts(sensor) if _SAID_BY[why].search(name)), None)


def is_wanted(sensor: Sensor) -> bool:
    """Whatever its name or its behaviour. A role shows that someone chose it."""
    return sensor.modality is not Modality.STATE or bool(sensor.role) or sensor.is_robot or is_target(sensor.id)


def _doubts(sensor: Sensor) -> list[str]:
    """A name counts for less the more else is known: the boiler room's door is a door."""
    kind = sensor.device_class or next((word for word in reversed(sensor.words) if not word.isdigit()), "")
    if kind in _PRESENCE:
        return ["not a person"]
    if kind == "power":
        return ["battery", "runs by itself", "diagnostic"]
    if kind == "running":
        return ["runs by itself", "diagnostic"]
    return [] if kind in TELLING or sensor.domain in ("media_player", "cover", "lock", "person") else list(_WORDS)
