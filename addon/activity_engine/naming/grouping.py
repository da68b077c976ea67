"""Complete linkage that only ever adds: a new activity joins the groups it qualifies for, and nothing else moves."""

from collections import Counter

import numpy as np

from ..tree import Kind, Node, Origin
from .clusters import cut
from .draft import Draft

LEVELS = [step / 20 for step in range(1, 21)]
_ROUNDING = 1e-6


class Grouping:
    """Every pair of leaves in a group of level λ has a similarity of at least 1 − λ."""

    def __init__(self, draft: Draft, similarities: np.ndarray) -> None:
        self._draft, self._tree, self._similarities = draft, draft.tree, similarities
        self._leaves, self._counts = draft.leaves(), Counter(one.activity for one in draft.sightings)
        self._members: dict[str, list[int]] = {}
        for index, leaf in enumerate(self._leaves):
            self._enter([index], leaf)

    def complete(self) -> None:
        for level in LEVELS:
            reached = [node for id in self._members if ((node := self._tree.nodes[id]).level or 0) <= level]
            settled = [node for node in reached if node.parent and (self._tree.nodes[node.parent].level or 0) > level]
            loose = [node for node in reached if not node.parent]
            loose = [node for node in loose if not self._settle(node, settled, level)]
            if len(loose) > 1:
                clusters = cut(self._weakest_links(loose), 1 - level - _ROUNDING, "complete")
                for cluster in np.flatnonzero(np.bincount(clusters) > 1):
                    self._unite([loose[index] for index in np.flatnonzero(clusters == cluster)], level)

    def _settle(self, node: Node, settled: list[Node], level: float) -> bool:
        """Join it to the nearest of these that it may join, if it also qualifies for all that one's groups."""
        weakest = self._similarities[self._members[node.id]].min(0) + _ROUNDING

        def link(other: Node) -> float:
            return float(weakest[self._members[other.id]].min())

        for other in sorted((one for one in settled if link(one) >= 1 - level), key=link, reverse=True):
            if all(link(group) >= 1 - (group.level or 0) for group in self._tree.ancestors(other)):
                settled[settled.index(other)] = self._unite([other, node], level)
                return True
        return False

    def _unite(self, parts: list[Node], level: float) -> Node:
        """Only the first part may have a parent already."""
        group = next((part for part in parts[: 1 if parts[0].parent else None] if part.level == level), None)
        if group is None:
            group = self._tree.add(self._draft.room, Kind.ACTIVITY, self._name(parts), Origin.VISION)
            group.level, group.parent = level, parts[0].parent
        for part in parts:
            if part is not group:
                part.parent = group.id
                self._enter(self._members[part.id], group)
        return group

    def _enter(self, leaves: list[int], node: Node) -> None:
        for one in (node, *self._tree.ancestors(node)):
            self._members[one.id] = sorted({*self._members.get(one.id, ()), *leaves})

    def _weakest_links(self, nodes: list[Node]) -> np.ndarray:
        rows = np.array([self._similarities[self._members[node.id]].min(0) for node in nodes])
        return np.array([rows[:, self._members[node.id]].min(1) for node in nodes])

    def _name(self, parts: list[Node]) -> str:
        """After the activity seen most in each of its two largest parts."""
        leaders = [max((self._leaves[index] for index in self._members[part.id]), key=self._count) for part in parts]
        first, second, *_ = sorted(leaders, key=self._count, reverse=True)
        more = sum(len(self._members[part.id]) for part in parts) > 2
        return self._draft.free_name(f"{first.name[:100]} / {second.name[:100]}{' / …' if more else ''}")

    def _count(self, leaf: Node) -> int:
        return self._counts[leaf.id]
