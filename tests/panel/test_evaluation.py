"""Evaluation, on a kitchen where the truth is known: only the hob and the tap tell the activities apart."""

import asyncio
import csv
import io
from contextlib import closing

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from activity_engine.answers import Answer, Label
from activity_engine.cli.commands import app
from activity_engine.episodes import Run
from activity_engine.evaluation import Evaluation, figures
from activity_engine.evaluation.results import IN_USE, RoomResult, SensorSet, Trial
from activity_engine.evaluation.trials import FOLDS, held_out_trials
from activity_engine.features import Observer, survey
from activity_engine.folder import announce, claim
from activity_engine.home import Home
from activity_engine.tree import Kind, Node, Tree
from tests.engine.made_up import HOB, MOTION, RADIO, TAP, routine, state_history, state_rows
from tests.panel.served import TOKEN, serving


def teach(home):
    """With no tap, and the order swapped on the second day, all rests on the hob."""
    swap = {"cooking": "washing up", "washing up": "cooking"}
    doings = routine(1) + [replace(doing, activity=swap[doing.activity]) for doing in routine(1, 1)]
    home.import_history(state_history(state_rows(doings), [MOTION, HOB]))
    home.answer([Answer(doing.start, doing.end, "kitchen", "", doing.activity) for doing in doings])


def evaluate(folder):
    result = CliRunner().invoke(app, ["evaluate", "--data", str(folder)], catch_exceptions=False)
    return list(csv.DictReader(io.StringIO(result.stdout)))


async def test_the_command_and_the_panel_agree_on_what_each_sensor_adds(tmp_path):
    with closing(Home(tmp_path)) as home:
        teach(home)
    printed = evaluate(tmp_path)
    assert {row["granularity"] for row in printed} == {"0.2", "0.3", "0.4"}
    cooking = {row["sensors"]: row for row in printed if (row["activity"], row["granularity"]) == ("cooking", "0.3")}
    assert float(cooking[IN_USE]["reliability"]) > 0.9 > 0.7 > float(cooking[f"without {HOB.id}"]["reliability"])
    assert float(cooking[IN_USE]["recognised"]) > 0.9
    assert float(cooking[IN_USE]["late_seconds"]) < 30

    async with serving(tmp_path) as served:
        with claim(tmp_path):
            announce(tmp_path, served.url.rstrip("/"))
            (tmp_path / "token").write_text(TOKEN)
            assert await asyncio.to_thread(evaluate, tmp_path) == printed
        view = await served.get("evaluation")
        shown = [{name: "" if row[name] is None else str(row[name]) for name in printed[0]} for row in view["figures"]]
        assert (shown, view["outdated"]) == (printed, False)
        await served.call("PATCH", "sensors", {HOB.id: False})
        assert (await served.get("evaluation"))["outdated"]
        await served.forget("kitchen")
        assert (await served.get("evaluation"))["figures"] == []


def test_a_routine_in_step_with_the_folds_is_still_taught_in_each():
    doings = [replace(one, activity="washing up" if n % FOLDS else "cooking") for n, one in enumerate(routine(3))]
    history = state_history(state_rows(doings))
    folds = held_out_trials(Observer(survey(history)["kitchen"], history), doings)
    assert [trial.answer.activity for trial in next(folds)].count("cooking") == 1


def test_a_name_given_in_only_one_visit_is_never_recognised_in_it():
    doings = routine(1)
    doings[1] = replace(doings[1], activity="listening")
    history = state_history(state_rows(doings), [MOTION, HOB, TAP, RADIO])
    trials = [one for fold in held_out_trials(Observer(survey(history)["kitchen"], history), doings) for one in fold]
    seen = {trial.answer.start: {run.activity for run in trial.shown} for trial in trials}
    assert "cooking" in seen[doings[0].start]
    assert "listening" not in seen[doings[1].start]


@pytest.mark.parametrize(
    ("granularity", "expected"),
    [(0.3, ("frying", 0.4, "stirring", 0.5, 60.0)), (0.4, ("hob", 0.9, None, None, 10.0))],
)
def test_a_mix_up_within_a_group_is_none_once_the_group_is_formed(granularity, expected):
    nodes = [Node(id, "k", Kind.ACTIVITY, id, parent="hob") for id in ("frying", "stirring")]
    tree = Tree([*nodes, Node("hob", "k", Kind.ACTIVITY, "hob", level=0.35)])
    trial = Trial(Label(0, 100, None, "frying"), [Run(10, 70, "stirring", None), Run(60, 100, "frying", None)], True)
    row = figures(Evaluation(0, b"", {"k": RoomResult([SensorSet(IN_USE, None, {})], [trial])}), tree, granularity)[0]
    assert (row.activity, row.recognised, row.mistaken_for, row.mistaken, row.late_seconds) == expected
