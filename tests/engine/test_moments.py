from itertools import combinations

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from activity_engine.answers import NOTHING, Label, spans_of, spread
from activity_engine.features import Observer, Spans, survey
from activity_engine.moments import Candidates, Prospect, choose_questions, find_candidates
from activity_engine.moments.changes import surprise
from activity_engine.moments.clusters import representatives, score
from tests.engine.made_up import START, frame_history, routine, state_history, state_rows, thermal


def candidates_of(history):
    return find_candidates(Observer(survey(history)["kitchen"], history), spans_of([]))


def ask(history, count, labels=(), within=None):
    candidates = candidates_of(history)
    verdicts = spread(candidates, labels)
    prospect = Prospect("kitchen", candidates, spans_of(labels), verdicts.doubt, verdicts.busy, within)
    return choose_questions([prospect], count)


def about(question, truth):
    middle = (question.start + question.end) / 2
    return next((label.activity for label in truth if label.start <= middle <= label.end), NOTHING)


def test_surprise_follows_the_papers_equations():
    points = np.random.default_rng(0).normal(size=(700, 3))
    points -= points.mean(axis=0)
    points /= points.std()
    weight, total, square = np.full(2, 0.5), np.outer([-0.25, 0.25], np.ones(3)), np.array([np.eye(3)] * 2)
    expected = []
    for y in [*[points[0]] * 100, *points[:200]]:
        means = total / weight[:, None]
        covariances = [s / w - np.outer(m, m) + 0.01 * np.eye(3) for s, w, m in zip(square, weight, means, strict=True)]
        density = weight * [multivariate_normal.pdf(y, m, c) for m, c in zip(means, covariances, strict=True)]
        expected.append(-np.log(density.sum()))
        share = np.maximum(density / density.sum(), 0.005)
        weight = 0.9 * weight + 0.1 * share
        total = 0.9 * total + 0.1 * np.outer(share, y)
        square = 0.9 * square + 0.1 * share[:, None, None] * np.outer(y, y)
    assert surprise(points)[:200] == pytest.approx(expected[100:])


@pytest.mark.parametrize("at", [150, 400, 777])
def test_a_change_is_the_greatest_surprise(at):
    points = np.random.default_rng(at).normal(size=(1000, 4))
    points[at:] += 30
    assert surprise(points).argmax() == at


@pytest.mark.filterwarnings("error")
def test_constant_input_surprises_nobody():
    scores = surprise(np.full((5000, 10), 7.0))
    assert np.isfinite(scores).all()
    assert np.ptp(scores) < 0.1


def test_every_cluster_is_represented_and_outliers_are_not():
    random = np.random.default_rng(0)
    cluster = np.arange(600) % 25
    points = random.normal(0, 10, (25, 8))[cluster] + random.normal(0, 0.1, (600, 8))
    rows = representatives(np.vstack([points, random.normal(0, 300, (3, 8))]))
    assert set(cluster[rows]) == set(range(25))


def test_a_plausible_clustering_scores_best():
    sure = np.ones(400)
    plausible = score(np.arange(400) % 30, sure)
    assert plausible == pytest.approx(1)
    for labels in (np.arange(400) % 2, np.arange(400) % 130, np.where(np.arange(400) < 30, np.arange(400), -1)):
        assert score(labels, sure) < plausible - 0.1


def test_a_few_clips_cover_every_activity(rig):
    questions = ask(rig.history, 6)
    assert {about(question, rig.doings) for question in questions} >= {label.activity for label in rig.doings}
    assert {question.end - question.start for question in questions} == {5}


def test_a_slow_sensor_is_asked_about_too(rig):
    assert len(ask(frame_history({"grid": rig.frames["simulated_thermal"][::16]}), 6)) == 6


def test_questions_never_overlap_each_other_or_what_was_asked(rig):
    asked = [Label(question.start, question.end, None, None) for question in ask(rig.history, 10)]
    spans = [*asked, *ask(rig.history, 1000, asked)]
    assert len(spans) > 20
    assert all(one.end <= other.start or other.end <= one.start for one, other in combinations(spans, 2))


def test_ordinary_sensors_are_asked_about_in_whole_stretches():
    doings = routine(4)
    questions = ask(state_history(state_rows(doings)), 4)
    matched = [doing for doing in doings for q in questions if (q.start, q.end) == (doing.start, doing.end)]
    assert {doing.activity for doing in matched} == {"cooking", "washing up"}


def test_questions_thin_out_until_something_new_happens():
    doings = routine(6)
    new = Label(doings[-1].end + 3600, doings[-1].end + 4500, None, "listening")

    def unsettled(happened, answered):
        return [q for q in ask(state_history(state_rows(happened)), 5, answered) if not q.settled]

    assert {about(question, doings) for question in unsettled(doings, [])} >= {"cooking", "washing up"}
    answered = doings[:12] + [Label(q.start, q.end, None, about(q, doings)) for q in unsettled(doings, doings[:12])]
    assert all(about(question, doings) == NOTHING for question in unsettled(doings, answered))
    assert (new.start, new.end) in [(q.start, q.end) for q in unsettled([*doings, new], answered)]


def test_doubt_counts_for_more_once_a_room_has_had_many_answers():
    points, start, ones = np.random.default_rng(0).normal(size=(500, 6)), START + 10.0 * np.arange(500), np.ones(500)
    candidates, doubtful = Candidates(start, start + 5, ones, ones, {"sensor": points}), points[:, 0] > 1

    def doubtful_questions(earlier):
        asked = Spans.at(START - np.arange(earlier, 0, -1.0))  # Before the history, so that they explain nothing.
        questions = choose_questions([Prospect("kitchen", candidates, asked, 0.4 * doubtful, ones)], 20)
        return doubtful[start.searchsorted([question.start for question in questions])].sum()

    assert doubtful_questions(0) < 10 < doubtful_questions(40)


def test_of_alike_moments_the_recent_are_asked_about():
    questions = ask(state_history(state_rows(routine(10))), 4)
    assert min(question.start for question in questions) > START + 8 * 86_400


def test_a_rooms_first_questions_are_about_times_when_someone_was_there():
    doings = routine(3)
    assert NOTHING not in {about(question, doings) for question in ask(state_history(state_rows(doings)), 100)}


def test_questions_keep_to_the_time_that_can_be_shown(rig):
    questions = ask(rig.history, 20, within=Spans(np.array([START + 100]), np.array([START + 200])))
    assert questions
    assert all(question.start >= START + 98 and question.end <= START + 202 for question in questions)


def test_an_empty_room_raises_no_questions():
    assert ask(frame_history({"grid": thermal(120, lambda *_: None)}), 5) == []


def test_a_wrong_answer_is_outvoted():
    doings = routine(5)
    wrong = Label(doings[0].start, doings[0].end, None, "washing up")
    candidates = candidates_of(state_history(state_rows(doings)))
    verdicts = spread(candidates, [wrong, *doings[1:16]])
    unasked = np.flatnonzero(candidates.start == START + 4 * 86_400 + 8 * 3600)[0]
    assert verdicts.activities[verdicts.shares[unasked].argmax()] == "cooking"
