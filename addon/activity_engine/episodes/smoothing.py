"""A steady choice among wavering probabilities, from the past alone."""

from collections.abc import Iterable
from itertools import repeat
from operator import add

_JOINS, _STAYS = 0.6, 0.35  # Shares of the leader's probability. Two that are both on split it evenly.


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
        self._cases: Iterable[float] = repeat(0 if choice is None else self._proof)

    def update(self, probabilities: list[float]) -> int:
        if self._choice is None:
            self._choice = probabilities.index(max(probabilities))
        bar = probabilities[self._choice] + self._margin
        self._cases = cases = [case - bar if case > bar else 0 for case in map(add, self._cases, probabilities)]
        if (strongest := max(cases)) > self._proof:
            self._choice, self._cases = cases.index(strongest), repeat(0)
        return self._choice

    def with_companions(self, probabilities: list[float], companions: list[list[int]]) -> list[int]:
        """The choice, and then those of its possible companions that are on as well."""
        leader = self.update(probabilities)
        bars = {one: probabilities[leader] * (_STAYS if one in self._on else _JOINS) for one in companions[leader]}
        self._on = [leader, *(one for one, bar in bars.items() if probabilities[one] > bar)]
        return self._on
