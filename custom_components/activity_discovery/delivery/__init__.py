"""Gets a notice to a phone, a speaker or any notify target, and hears the buttons on it."""

from .buttons import Press, async_listen_for_buttons
from .courier import Address, Courier, Parcel
from .notice import Loudness, Notice
from .targets import SIDEBAR, async_clear, async_send, exists, is_speaker, shows_in_place, targets

__all__ = [
    "SIDEBAR",
    "Address",
    "Courier",
    "Loudness",
    "Notice",
    "Parcel",
    "Press",
    "async_clear",
    "async_listen_for_buttons",
    "async_send",
    "exists",
    "is_speaker",
    "shows_in_place",
    "targets",
]
