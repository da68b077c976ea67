"""Frames from a room's camera while it is being taught, and the blurred clips that are cut from them."""

from .clips import Clip, Shelf
from .plan import Plan, PlanChange
from .reel import Reel

__all__ = ["Clip", "Plan", "PlanChange", "Reel", "Shelf"]
