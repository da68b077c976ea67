"""What is going on in a room, tick by tick. Only `training` needs scikit-learn, so it is not imported here."""

from .model import Reliability, RoomModel

__all__ = ["Reliability", "RoomModel"]
