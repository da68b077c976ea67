"""What a home's sensors reported, and the files that hold it."""

from .folder import Recording, read_recording
from .radars import combine_radars
from .sensors import WHOLE_HOME, Sensor, by_room
from .states import StateLog, StateValue, parse_state
from .text import clean_name, name_key
from .times import format_time, parse_time

__all__ = [
    "WHOLE_HOME",
    "Recording",
    "Sensor",
    "StateLog",
    "StateValue",
    "by_room",
    "clean_name",
    "combine_radars",
    "format_time",
    "name_key",
    "parse_state",
    "parse_time",
    "read_recording",
]
