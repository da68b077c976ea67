"""The ways in which endpoints differ, and the check that finds them."""

import json
import logging

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from activity_engine.camera.prompts import Observation
from activity_engine.language import Endpoint, ModelError
from activity_engine.language.replies import Completion
from tests.engine.camera.teaching import KEY, picture, sighted
from tests.engine.model_server import SEEN, completion, images_in, model_server, refusal

TEXT, GOOD = json.dumps(SEEN), lambda: completion(SEEN)
DRAFT = json.dumps(SEEN | {"action": "a draft"})
QUIRKS = {
    "other limit": lambda b: refusal(400, "Unsupported parameter: 'max_tokens'") if "max_tokens" in b else GOOD(),
    "no schema": lambda b: refusal(400, "'response_format.type' is wrong") if "response_format" in b else GOOD(),
    "one image": lambda b: refusal(400, "only one image is supported") if len(images_in(b)) > 1 else GOOD(),
    "one image, as a fault": lambda b: refusal(500, "only supports one image") if len(images_in(b)) > 1 else GOOD(),
    "small context": lambda b: refusal(400, "exceeds the context size") if len(images_in(b)) > 1 else GOOD(),
    "thinks long": lambda b: completion(None, "length") if b["max_tokens"] < 4000 else GOOD(),
    "no temperature": lambda b: refusal(400, "temperature") if "temperature" in b else GOOD(),
    "fences": lambda b: completion(f"Here it is:\n```json\n{TEXT}\n```"),
    "closing tag only": lambda b: completion(f"Perhaps {DRAFT}</think>{TEXT}"),
    "answer in thoughts": lambda b: completion("", thinking=TEXT),
    "plain text": lambda b: completion(SEEN, content_type="text/plain"),
}


async def ask(teacher):
    return await teacher.engine.language.ask("What is going on?", Observation, [picture()] * 5)


def choice(server, key=KEY, **settings):
    return {"endpoint": {"url": server.url, "model": "m", **settings}, "key": key}


@pytest.mark.parametrize("quirk", QUIRKS)
async def test_each_quirk_is_met_once_and_remembered(teacher, server, quirk):
    server.reply = QUIRKS[quirk]
    await teacher.use(server)

    assert (await ask(teacher)).action == "washing dishes"
    first = len(server.bodies)
    await ask(teacher)
    assert first <= 2
    assert len(server.bodies) == first + 1


@pytest.mark.parametrize("tail", ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1/chat/completions/ \n"])
def test_an_address_may_be_a_base_or_a_full_path(tail):
    assert Endpoint(f"http://model.invalid:1{tail}", "m").url == "http://model.invalid:1/v1"


@pytest.mark.parametrize(
    "url", ["model.invalid", "http://127.0.0.300", f"http://me:{KEY}@model.invalid", f"http://model.invalid?key={KEY}"]
)
async def test_a_bad_address_is_refused_without_repeating_it(teacher, url):
    error = await teacher.refusal("PUT", "endpoint", {"endpoint": {"url": url, "model": "m"}})

    assert "address" in error
    assert KEY not in error


async def test_the_check_shows_a_real_picture_and_adopts_the_model(teacher, server):
    await teacher.send("PUT", "endpoint", choice(server, f" {KEY}\n"))
    await teacher.send("PUT", "endpoint", choice(server, None, daily_calls=7))
    await ask(teacher)

    assert [len(images_in(body)) for body in server.bodies] == [5, 5]
    assert {request.headers["Authorization"] for request in server.requests} == {f"Bearer {KEY}"}
    assert (await teacher.send("GET", "camera"))["daily_calls"] == 7


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda body: completion({"colour": "I see no picture"}), "can see pictures"),
        (lambda body: refusal(404, "The model m has been retired"), "404: The model m has been retired"),
        (lambda body: refusal(401, f"Incorrect key: {KEY}"), "401: Incorrect key: [key]"),
        (lambda body: completion(f"You sent {KEY}"), "holds no JSON"),
    ],
)
async def test_a_failed_check_names_its_cause_but_never_the_key(teacher, server, reply, cause, caplog):
    caplog.set_level(logging.DEBUG)
    server.reply = reply

    assert cause in await teacher.refusal("PUT", "endpoint", choice(server))
    assert (await teacher.send("GET", "settings"))["endpoint"] is None
    assert KEY not in f"{caplog.text} {await teacher.send('GET', 'calls')}"


async def test_the_key_goes_only_to_its_own_address(teacher, server):
    await teacher.send("PUT", "endpoint", choice(server))
    assert KEY not in str([await teacher.send("GET", path) for path in ("settings", "camera", "clips", "calls")])

    async with model_server() as other:
        server.reply = lambda body: web.Response(status=307, headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(ModelError, match="307"):
            await ask(teacher)
        assert other.requests == []

        other.reply = sighted
        await teacher.send("PUT", "endpoint", choice(other, None))
        assert KEY not in str(other.requests[0].headers)


@pytest.mark.parametrize(
    "removal",
    [
        ("DELETE", "endpoint"),
        ("PATCH", "settings", {"endpoint": None}),
        ("PATCH", "settings", {"endpoint": {"url": "http://model.invalid", "model": "m"}}),
    ],
)
async def test_the_key_is_in_one_file_and_goes_with_its_address(teacher, server, tmp_path, removal):
    def holders(_):
        return [path.name for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]

    await teacher.send("PUT", "endpoint", choice(server))
    assert await teacher.engine.saver.run(holders) == ["model-token"]

    await teacher.send(*removal)
    assert await teacher.engine.saver.run(holders) == []


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=400), st.text(alphabet='{}[]":,\\ <>/think', max_size=30))
def test_whatever_a_model_writes_is_short_printable_text_or_an_error(action, noise):
    reply = completion(noise + json.dumps(SEEN | {"action": action})).body
    try:
        seen = Completion.parse(reply).answer(Observation)
    except ModelError:
        assert noise or "think" in action
    else:
        assert len(seen.action) <= 255
        assert not any(character < " " or character in "\x7f\u202e" for character in seen.action)
