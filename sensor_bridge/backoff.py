"""How long to wait before trying again."""

import time

FIRST_DELAY = 0.25


class Backoff:
    """Delays that double up to `longest`, and start over after an attempt that outlasted it."""

    def __init__(self, longest: float) -> None:
        self._longest = longest
        self._delay = 0.0
        self._attempt_start = time.monotonic()

    def after_failure(self) -> float:
        lasted = time.monotonic() - self._attempt_start > self._longest
        self._delay = FIRST_DELAY if lasted else min(max(2 * self._delay, FIRST_DELAY), self._longest)
        self._attempt_start = time.monotonic() + self._delay
        return self._delay
