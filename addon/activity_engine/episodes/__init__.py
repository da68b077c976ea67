"""From beliefs at each tick to steady states and episodes."""

from .episode import Episode, Reason, replay
from .follower import Follower, Now, Status

__all__ = ["Episode", "Follower", "Now", "Reason", "Status", "replay"]
