"""Groups, λ and a person's edits."""

from copy import deepcopy
from itertools import combinations

import numpy as np
import pytest

from activity_engine.answers import Answer
from activity_engine.naming import Draft
from activity_engine.naming.clusters import cut
from activity_engine.naming.grouping import LEVELS, Grouping
from activity_engine.tree import Kind, Node, Origin, Tree
from sensor_bridge.errors import InputError
from tests.engine.camera.teaching import teaching

ROOM = "kitchen"


def sink():
    """Rinsing and scrubbing are one from λ = 0.2, and one with hands from 0.4. Ids are the names."""
    shape = {"rinse": "dishes", "scrub": "dishes", "hands": "washing", "dishes": "washing", "washing": None}
    levels = {"dishes": 0.2, "washing": 0.4}
    return Tree(
        Node(id, ROOM, Kind.ACTIVITY, id, origin=Origin.VISION, parent=parent, level=levels.get(id))
        for id, parent in shape.items()
    )


def shown(tree, granularity):
    return [tree.at(granularity).shown(id) for id in ("rinse", "scrub", "hands")]


def similarities(seed, count):
    points = np.random.default_rng(seed).random((count, 2))
    return 1 - np.linalg.norm(points - points[:, None], axis=2) / 2**0.5


def grow(draft, alike, count):
    for number in range(len(draft.leaves()), count):
        draft.node(Kind.ACTIVITY, f"activity {number}")
    Grouping(draft, alike[:count, :count]).complete()


def together(draft, level):
    """The pairs of leaves, by number, that are shown as one."""
    tree = draft.tree.at(level)
    ids = [tree.shown(leaf.id) for leaf in draft.leaves()]
    return {(i, j) for i, j in combinations(range(len(ids)), 2) if ids[i] == ids[j]}


@pytest.mark.parametrize("seed", range(5))
def test_the_first_grouping_is_complete_linkage(seed):
    alike, draft = similarities(seed, 15), Draft(ROOM, Tree([]), [])
    grow(draft, alike, 15)
    for level in LEVELS:
        clusters = cut(alike, 1 - level, "complete")
        assert together(draft, level) == {(i, j) for i, j in combinations(range(15), 2) if clusters[i] == clusters[j]}


@pytest.mark.parametrize("seed", range(10))
def test_newcomers_join_where_they_qualify_and_nothing_else_moves(seed):
    alike, draft, before, known = similarities(seed, 16), Draft(ROOM, Tree([]), []), {}, 0
    for count in (3, 4, 8, 9, 16):
        old = deepcopy(draft.tree)
        grow(draft, alike, count)
        for level in LEVELS:
            pairs = together(draft, level)
            assert all(alike[pair] >= 1 - level - 1e-5 for pair in pairs)
            assert {pair for pair in pairs if max(pair) < known} == before.get(level, set())
            before[level] = pairs
        for id, node in old.nodes.items():
            assert (draft.tree.nodes[id].name, draft.tree.nodes[id].level) == (node.name, node.level)
            assert set(draft.tree.members(id)) & old.nodes.keys() == set(old.members(id))
        known = count
    assert len(before[1]) == 16 * 15 / 2
    assert len({node.name for node in draft.tree.nodes.values()}) == len(draft.tree.nodes)


def test_a_newcomer_joins_the_one_it_is_close_to():
    alike, draft = np.array([[1, 0.2, 0.9], [0.2, 1, 0.2], [0.9, 0.2, 1]]), Draft(ROOM, Tree([]), [])
    grow(draft, alike, 2)
    grow(draft, alike, 3)
    assert together(draft, 0.1) == {(0, 2)}


def test_an_activity_named_like_a_group_is_one_of_its_own_and_stays_the_same_one():
    draft = Draft(ROOM, sink(), [])
    (id,) = {draft.node(Kind.ACTIVITY, "dishes") for _ in range(2)}
    assert draft.tree.nodes[id].name == "Dishes 2"


def test_lambda_chooses_the_name_and_what_was_offered_stays_offered():
    tree = sink()
    assert shown(tree, 0.1) == ["rinse", "scrub", "hands"]
    assert shown(tree, 0.3) == ["dishes", "dishes", "hands"]
    for granularity in (0.3, 0.4):
        tree.set_granularity(granularity)
    assert [node.id for node in tree.offered(ROOM, Kind.ACTIVITY)] == ["hands", "dishes", "washing"]
    assert tree.lit_by("rinse") == ["rinse", "dishes", "washing"]


@pytest.mark.parametrize(
    ("edit", "at_0", "at_1"),
    [
        (lambda tree: tree.rename("rinse", "Mine"), "rinse scrub hands", "rinse washing washing"),
        (lambda tree: tree.rename("dishes", "Mine"), "rinse scrub hands", "dishes dishes washing"),
        (lambda tree: tree.label(Answer(0, 1, ROOM, "", "HANDS")), "rinse scrub hands", "washing washing hands"),
        (lambda tree: tree.merge("rinse", "hands"), "hands scrub hands", "hands washing hands"),
        (lambda tree: tree.merge("dishes", "hands"), "hands hands hands", "hands hands hands"),
        (lambda tree: tree.split("dishes"), "rinse scrub hands", "rinse scrub washing"),
        (lambda tree: (tree.merge("rinse", "hands"), tree.split("rinse")), "rinse scrub hands", "rinse washing hands"),
    ],
)
def test_lambda_never_overrides_a_person(edit, at_0, at_1):
    edit(tree := sink())
    assert (shown(tree, 0), shown(tree, 1)) == (at_0.split(), at_1.split())


def test_deleting_a_group_spares_what_a_person_set_apart():
    tree = sink()
    tree.rename("rinse", "Mine")
    assert tree.delete("dishes") == {"scrub": None, "dishes": None}
    assert tree.lit_by("rinse") == ["rinse", "washing"]


def test_a_group_cannot_be_merged_into_its_own_part():
    with pytest.raises(InputError, match="other way round"):
        sink().merge("washing", "rinse")


async def test_the_routes_preview_and_edit_the_tree(tmp_path):
    async with teaching(tmp_path) as home:

        async def current(query=""):
            (room,) = (await home.send("GET", f"tree{query}"))["rooms"]
            return [node["id"] for node in room["activities"] if node["current"]]

        await home.engine.change(lambda stored: stored.records.save_tree(sink()))
        assert await current("?granularity=0.4") == ["washing"]
        assert await current() == ["hands", "dishes"]
        assert [one.id for one in home.engine.board.snapshot().rooms[0].activities] == ["hands", "dishes"]
        await home.send("POST", "split", {"id": "dishes"})
        await home.send("POST", "hide", {"id": "hands"})
        await home.send("POST", "delete", {"id": "scrub"})
        assert await current() == ["rinse"]
        assert ">= 0.0 - at `$.granularity`" in await home.refusal("GET", "tree?granularity=nan")
        assert "no zone or activity" in await home.refusal("POST", "split", {"id": "scrub"})
