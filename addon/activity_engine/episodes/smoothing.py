"""A steady choice among wavering probabilities, from the past alone."""

_JOINS, _STAYS = 0.6, 0.35  # Shares of the leader's probability. Two that are both on split it evenly.


class SteadyChoice:
    """Follows a moving average, and leaves its choice only for one that is clearly ahead."""

    def __init__(self, rate: float, margin: float) -> None:
        self._rate, self._margin = rate, margin
        self._average: list[float] | None = None
        self._choice: int | None = None
        self._on: list[int] = []

    def reset(self, choice: int | None = None) -> None:
        """Forget the past, but for a choice to start from."""
        self._average, self._choice, self._on = None, choice, []

    def update(self, probabilities: list[float]) -> int:
        before = probabilities if self._average is None else self._average
        self._average = average = [
            old + self._rate * (new - old) for old, new in zip(before, probabilities, strict=True)
        ]
        best = average.index(max(average))
        if self._choice is None or average[best] > average[self._choice] + self._margin:
            self._choice = best
        return self._choice

    def beside(self, companions: list[int]) -> list[int]:
        """Those of the choice's possible companions that are on as well."""
        assert self._average is not None
        assert self._choice is not None
        lead = self._average[self._choice]
        beside = [one for one in companions if self._average[one] > lead * (_STAYS if one in self._on else _JOINS)]
        self._on = [self._choice, *beside]
        return beside
