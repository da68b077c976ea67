"""Consolidating with the local embedding models, which are downloaded on the first run."""

import csv
import io
import json
from statistics import mean, mode

import pytest
from typer.testing import CliRunner

from activity_engine.answers.description import Description, Sighting
from activity_engine.cli.commands import app
from activity_engine.cli.group import MOST_LINES, consolidate_rooms, read_descriptions, rows_at
from activity_engine.naming import Draft
from activity_engine.naming.encoder import encoder_for
from activity_engine.naming.grouping import LEVELS
from activity_engine.naming.local import consolidate
from activity_engine.tree import Kind, Tree
from sensor_bridge.errors import InputError
from tests.benchmarks.naming import OWN, lines_of, scores

TARGETS = {"zone": 0.80, "fine": 0.55, "medium": 0.60, "coarse": 0.70}
FRYING = {"room": "Kitchen", "action": "frying eggs", "objects": ["pan"], "location": "stove", "confidence": 0.9}


def scores_of(path):
    return scores(path, consolidate_rooms(read_descriptions(path)))


def grouped(folder, *lines):
    (path := folder / "seen.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = CliRunner().invoke(app, ["group", str(path), "--granularity", "0.2"], catch_exceptions=False)
    header, *rows = csv.reader(io.StringIO(result.stdout))
    assert header == ["zone", "activity"]
    return rows


def test_the_shared_english_descriptions_reach_their_targets(shared):
    found = [scores_of(path) for path in (shared / "data/descriptions").glob("*_en.jsonl")]
    assert [grain for grain, target in TARGETS.items() if mean(one[grain] for one in found) < target] == []


@pytest.mark.parametrize(("name", "allowance"), [("flat_en", 0), ("wohnung_de", 0.15)])
def test_other_households_wording_reaches_them_too(name, allowance):
    found = scores_of(OWN / f"{name}.jsonl")
    assert [grain for grain, target in TARGETS.items() if found[grain] < target - allowance] == []


def merge_order(lines, *parts):
    """At each λ, how many names the parts have, and whether the first two share one. A part is some lines' numbers."""
    drafts, order = consolidate_rooms(lines), []
    for level in LEVELS:
        rows = rows_at(drafts, level)
        names = [mode(rows[index][1] for index in part if index in rows) for part in parts]
        order.append((len(set(names)), names[0] == names[1]))
    return [step for step in dict.fromkeys(order) if step[0] < 3]


@pytest.mark.parametrize("scrubbing", ["scrubbing dishes", "washing dishes with sponge"])
def test_rinsing_and_scrubbing_dishes_merge_before_either_does_with_washing_hands(scrubbing):
    seen = ("rinsing dishes", ("dishes", "water")), (scrubbing, ("sponge", "dish soap")), ("washing hands", ("soap",))
    lines = [("Kitchen", Description(action, objects, "sink")) for action, objects in seen]
    assert merge_order(lines, [0], [1], [2]) == [(2, True), (1, True)]


def test_they_do_so_in_the_shared_kitchen(shared):
    path = shared / "data/descriptions/kitchen_en.jsonl"
    fine = [one["gold"] and one["gold"]["fine"] for one in lines_of(path)]
    names = "rinsing dishes", "scrubbing dishes", "washing hands"
    parts = [[index for index, one in enumerate(fine) if one == name] for name in names]
    assert merge_order(read_descriptions(path), *parts) == [(2, True), (1, True)]


def test_later_descriptions_join_and_move_nothing():
    lines = [one for one in read_descriptions(OWN / "house_en.jsonl") if one[0] == "Kitchen"]
    (draft,) = consolidate_rooms(lines)
    before = rows_at([draft], 0.2)
    later = Description("dicing a carrot", ("knife", "carrot"), "counter"), Description("ironing", ("iron",), "board")
    draft.sightings += [Sighting(100 + number, one) for number, one in enumerate(later)]
    consolidate(draft)
    fine = rows_at([draft], 0.2)
    assert before.items() <= fine.items()
    assert fine[100] == fine[next(n for n, (_, one) in enumerate(lines) if one.action == "chopping onions")]
    assert fine[101][1] == "Ironing"


def test_two_places_that_were_taken_for_one_zone_part_for_later_descriptions():
    deeds = {
        "stove": "frying eggs, stirring soup, boiling pasta",
        "sink": "rinsing cups, scrubbing pots, washing hands",
    }
    lines = [Description(action, (), place) for place in deeds for action in deeds[place].split(", ")]
    draft = Draft("Kitchen", Tree([]), [Sighting(number, one) for number, one in enumerate(lines)])
    draft.place({one: (draft.node(Kind.ZONE, "Mixed"), draft.node(Kind.ACTIVITY, one.action)) for one in lines})
    later = Description("searing a steak", (), "stove"), Description("washing plates", (), "sink")
    draft.sightings += [Sighting(100 + number, one) for number, one in enumerate(later)]
    consolidate(draft)
    rows = rows_at([draft], 0)
    assert rows[100][0] != rows[101][0]


def test_the_same_deed_elsewhere_is_in_another_zone():
    (draft,) = consolidate_rooms([("Flat", Description("reading", ("book",), "sofa"))])
    draft.sightings.append(Sighting(1, Description("reading", ("book",), "bathtub")))
    consolidate(draft)
    assert rows_at([draft], 0) == {0: ("Sofa", "Reading"), 1: ("Bathtub", "Reading")}


def test_the_encoder_gives_the_cosine_that_its_publisher_prints():
    """Sentence Transformers' quickstart has 0.6660, 0.1046 and 0.1411 for these."""
    texts = ["the weather is lovely today.", "it's so sunny outside!", "he drove to the stadium."]
    encoder = encoder_for(["washing dishes"])
    first, second, third = (encoder._encode([encoder._vocabulary.tokens(text)])[0] for text in texts)
    assert [first @ second, first @ third, second @ third] == pytest.approx([0.6660, 0.1046, 0.1411], abs=0.002)


def test_the_command_gives_a_row_for_each_line(tmp_path):
    rejected = [{"confidence": 0.79}, {"confidence": None}, {"action": None}, {"action": "Nobody is visible"}]
    chores = [{"room": name, "action": name, "objects": []} for name in ("Tidying the room", "Emptying the bin")]
    sloppy = {"room": " kitchen", "objects": "pan", "confidence": "0.8"}
    rows = grouped(tmp_path, *(FRYING | change for change in [{}, *rejected, sloppy, *chores]))
    assert rows[:6] == [frying := ["Stove (Kitchen)", "Frying eggs"], *[["", ""]] * 4, frying]
    assert rows[6:] == [[f"Stove ({one['room']})", one["action"]] for one in chores]


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ({"action": "=cmd|calc\n\x00\ud800 now", "location": None, "objects": None}, ["Kitchen", "'=cmd|calc now"]),
        ({"action": "x" * 5000, "objects": ["y " * 5000], "location": "?"}, ["?", "X" + "x" * 59]),
        ({"action": "洗碗", "objects": [], "location": "水槽"}, ["水槽", "洗碗"]),
    ],
)
def test_any_text_becomes_a_name_that_is_only_text(tmp_path, line, row):
    assert grouped(tmp_path, FRYING | line) == [row]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\n", "is empty"),
        (b'{"action": "a"}\n\n{"action"', "line 3: not JSON"),
        (b"[" * 100_000, "line 1: not JSON"),
        (b'{"action": "a", "confidence": 90}', "line 1: .*<= 1.0.*confidence"),
        (b'{"verb": "a"}', "line 1: .*missing required field `action`"),
        ('{"action": "spülen"}'.encode("cp1252"), "not UTF-8"),
        (b"{}\n" * (MOST_LINES + 1), "over the limit"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, problem):
    (path := tmp_path / "seen.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=rf"seen\.jsonl: .*{problem}"):
        read_descriptions(path)
