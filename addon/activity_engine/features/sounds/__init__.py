"""What AudioSet class scores say of a home, before anything is taught."""

from .activities import ACCOMPANYING, ACTIVITIES, COOKING, TELEVISION
from .evidence import KEYS, likeness, trailing_mean

__all__ = ["ACCOMPANYING", "ACTIVITIES", "COOKING", "KEYS", "TELEVISION", "likeness", "trailing_mean"]
