"""What a home's sensors reported, and the files that hold it."""

from .esphome_radar import EsphomeRadar
from .folder import Recording, read_recording
from .identity import renamed
from .kinds import why_useless
from .radars import combine_radars
from .robots import is_fooled, is_robot_about, without_robots
from .sensors import WHOLE_HOME, Sensor, by_room
from .states import StateLog, StateValue, parse_state
from .text import clean_name, name_key
from .times import format_time, moment, parse_time
from .units import to_base

__all__ = [
    "WHOLE_HOME",
    "EsphomeRadar",
    "Recording",
    "Sensor",
    "StateLog",
    "StateValue",
    "by_room",
    "clean_name",
    "combine_radars",
    "format_time",
    "is_fooled",
    "is_robot_about",
    "moment",
    "name_key",
    "parse_state",
    "parse_time",
    "read_recording",
    "renamed",
    "to_base",
    "why_useless",
    "without_robots",
]
