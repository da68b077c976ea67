"""Activities that a microphone hears with no teaching, beside those that a room was taught."""

from .clips import judge
from .follower import Listener, microphones
from .names import SoundNames, add_sounds
from .recordings import listening_rooms, replay_room

__all__ = ["Listener", "SoundNames", "add_sounds", "judge", "listening_rooms", "microphones", "replay_room"]
