from activity_engine.answers import Label
from activity_engine.episodes import Now, Reason, Status
from activity_engine.live.room import LiveRoom
from tests.engine.made_up import DAY, HOUR, START, episodes, routine, share_recognised, state_history, state_rows, teach


def with_radio(days, first_day=0):
    """The radio plays on its own at noon, and from before the evening's cooking until after."""
    spans = [(12 * HOUR, 12.5 * HOUR), (19.8 * HOUR, 20.5 * HOUR)]
    midnights = [START + day * DAY for day in range(first_day, first_day + days)]
    listening = [Label(day + start, day + end, None, "listening") for day in midnights for start, end in spans]
    return sorted(routine(days, first_day) + listening, key=lambda doing: doing.start)


def test_activities_that_were_named_for_the_same_time_are_on_together():
    model = teach(state_history(state_rows(with_radio(4))), with_radio(4))
    later = with_radio(2, first_day=30)
    found = sorted(episodes(model, state_history(state_rows(later))), key=lambda one: one.start)
    assert [one.activity for one in found] == [one.activity for one in later]
    assert all(share_recognised(found, [one]) > 0.9 for one in later)
    assert share_recognised(later, found) > 0.9


def test_answers_whose_edges_merely_overlap_are_not_taken_to_be_together():
    doings = routine(4)
    untidy = [Label(one.start, one.end + 2 * HOUR - 500, None, one.activity) for one in doings[::2]] + doings[1::2]
    assert teach(state_history(state_rows(doings)), untidy).recogniser.companions == [[], [], []]


def test_an_episode_carries_on_while_another_starts_and_ends():
    room = LiveRoom("kitchen", 0)
    room.change(0, Now(Status.EMPTY))
    [radio] = room.change(100, Now(Status.ACTIVE, ("listening",))).started
    ended, [cooking] = room.change(200, Now(Status.ACTIVE, ("cooking", "listening")))
    assert (ended, cooking.activity) == ([], "cooking")
    [over], started = room.change(300, Now(Status.ACTIVE, ("listening",)))
    assert (over.id, over.end, started) == (cooking.id, 300, [])
    [over], _ = room.change(400, Now(Status.EMPTY))
    assert (over.id, over.start, over.reason) == (radio.id, 100, Reason.LEFT)
