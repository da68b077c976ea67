"""A steady choice among wavering probabilities, from the past alone."""


class SteadyChoice:
    """Follows a moving average, and leaves its choice only for one that is clearly ahead."""

    def __init__(self, rate: float, margin: float) -> None:
        self._rate, self._margin = rate, margin
        self._average: list[float] | None = None
        self._choice: int | None = None

    def reset(self, choice: int | None = None) -> None:
        """Forget the past, but for a choice to start from."""
        self._average, self._choice = None, choice

    def update(self, probabilities: list[float]) -> int:
        before = probabilities if self._average is None else self._average
        self._average = average = [
            old + self._rate * (new - old) for old, new in zip(before, probabilities, strict=True)
        ]
        best = average.index(max(average))
        if self._choice is None or average[best] > average[self._choice] + self._margin:
            self._choice = best
        return self._choice
