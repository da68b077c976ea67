import asyncio

from activity_engine.live.learner import Learner


async def test_a_hold_stops_the_run_and_those_who_wait_get_a_fresh_one():
    events, started = [], asyncio.Event()

    async def study(_):
        events.append("started")
        if not started.is_set():
            started.set()
            try:
                await asyncio.Event().wait()
            finally:
                events.append("stopped")
        return "fresh"

    learner = Learner(study)
    waiting = asyncio.create_task(learner.lesson())
    await started.wait()
    async with learner.held():
        for _ in range(10):
            await asyncio.sleep(0)
        events.append("held")
    assert await waiting == "fresh"
    assert events == ["started", "stopped", "held", "started"]
