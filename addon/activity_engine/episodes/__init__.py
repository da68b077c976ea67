"""From beliefs at each tick to steady states and episodes."""

from .episode import Episode, Reason, Run, replay, runs
from .follower import OFFLINE, Follower, Now, Status

__all__ = ["OFFLINE", "Episode", "Follower", "Now", "Reason", "Run", "Status", "replay", "runs"]
