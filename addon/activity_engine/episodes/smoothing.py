"""A steady choice among wavering probabilities, from the past alone."""

from collections.abc import Iterable
from itertools import repeat
from operator import add

_JOINS, _STAYS = 0.6, 0.35  # Shares of the leader's probability. Two that are both on split it evenly.
_NO_CASES = repeat(0.0)


class SteadyChoice:
    """Page's cumulative sums: a rival takes over at once on strong evidence, and in time on weak.

    Each tick adds a rival's lead over the choice, less the `margin`, to its case. A case above `proof` wins.
    """

    def __init__(self, proof: float, margin: float) -> None:
        self._proof, self._margin = proof, margin
        self.reset()

    def reset(self, choice: int | None = None) -> None:
        """Forget the past, but for a choice to start from, which stands if the next tick has no clear rival."""
        self._choice, self._on = choice, list[int]()
        self._cases: Iterable[float] = _NO_CASES if choice is None else repeat(self._proof)

    def update(self, probabilities: list[float]) -> int:
        if self._choice is None:
            self._choice = probabilities.index(max(probabilities))
        bar = probabilities[self._choice] + self._margin
        if self._cases is _NO_CASES and max(probabilities) <= bar:
            return self._choice  # As at most ticks.
        cases = [case - bar if case > bar else 0 for case in map(add, self._cases, probabilities)]
        if (strongest := max(cases)) > self._proof:
            self._choice = cases.index(strongest)
        self._cases = cases if 0 < strongest <= self._proof else _NO_CASES
        return self._choice

    def with_companions(self, probabilities: list[float], companions: list[list[int]]) -> list[int]:
        """The choice, and then those of its possible companions that are on as well."""
        leader = self.update(probabilities)
        before, self._on = self._on, [leader]
        for one in companions[leader]:
            if probabilities[one] > probabilities[leader] * (_STAYS if one in before else _JOINS):
                self._on.append(one)
        return self._on
