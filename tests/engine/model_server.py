"""A stand-in for a remote model, at its wire: the chat completions of the OpenAI protocol."""

import asyncio
import base64
import json
from contextlib import asynccontextmanager

from aiohttp import web

SEEN = {
    "before": "standing at the sink",
    "after": "standing at the sink",
    "scene": "busy",
    "action": "washing dishes",
    "objects": ["plate", "sponge"],
    "location": "sink",
    "confidence": 0.9,
}


def completion(content=None, finish="stop", content_type="application/json", **message):
    """`content` is text, or something to be written as JSON."""
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    body = {
        "choices": [{"finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20},
    }
    return web.Response(text=json.dumps(body), content_type=content_type)


def refusal(status, message, **headers):
    return web.json_response({"error": {"message": message}}, status=status, headers=headers)


async def silence():
    await asyncio.sleep(3600)


def images_in(body):
    content = body["messages"][0]["content"]
    parts = [part for part in content if part["type"] == "image_url"] if isinstance(content, list) else []
    return [base64.b64decode(part["image_url"]["url"].partition(",")[2]) for part in parts]


def prompt_in(body):
    content = body["messages"][0]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def colour_name(red, green, blue):
    """Of the disc in the picture that an endpoint is checked with."""
    names = {"100": "red", "010": "green", "001": "blue", "110": "yellow", "101": "purple", "000": "black"}
    return names["".join(str(int(part > 100)) for part in (red, green, blue))]


class ModelServer:
    """Set `reply` to a function from a request's body to a response, or to something that awaits one."""

    def __init__(self):
        self.url, self.requests, self.bodies = "", [], []
        self.reply = lambda body: completion(SEEN)

    async def handle(self, request):
        self.requests.append(request)
        self.bodies.append(await request.json())
        response = self.reply(self.bodies[-1])
        return await response if asyncio.iscoroutine(response) else response


@asynccontextmanager
async def model_server():
    server, app = ModelServer(), web.Application(client_max_size=16 * 1024**2)
    app.router.add_post("/v1/chat/completions", server.handle)
    runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        server.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        yield server
    finally:
        await runner.cleanup()
