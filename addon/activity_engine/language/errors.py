"""Why a model gave no answer."""

from sensor_bridge.errors import InputError


class ModelError(InputError):
    """The message is one line, fit to show, and never holds the key."""

    may_have_cost = False


class CapError(ModelError):
    """The day's calls are used up, so nothing more was sent."""


class WithdrawnError(ModelError):
    """What was to be sent has been paused, discarded or forgotten while the request waited."""


class DeclinedError(ModelError):
    """The endpoint would not take the request as it was."""


class BusyError(DeclinedError):
    """The endpoint did no work, and may later."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class LostReplyError(ModelError):
    """The model may have done the work, but nothing usable came back."""

    may_have_cost = True


class CutShortError(LostReplyError):
    """The model ran out of tokens, as happens when it thinks first."""
