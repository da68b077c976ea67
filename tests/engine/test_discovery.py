import socket

from aiohttp import web

from activity_engine.server.discovery import offer_to_home_assistant


async def test_an_add_on_offers_itself_until_supervisor_takes_it(aiohttp_server, monkeypatch):
    offers = []

    async def discovery(request):
        offers.append((request.headers["Authorization"], await request.json()))
        return web.json_response({}, status=200 if len(offers) > 1 else 503)

    supervisor = web.Application()
    supervisor.router.add_post("/discovery", discovery)
    monkeypatch.setenv("SUPERVISOR_API", str((await aiohttp_server(supervisor)).make_url("")))
    monkeypatch.setenv("SUPERVISOR_TOKEN", "from-supervisor")
    await offer_to_home_assistant(8099, "ours")
    config = {"host": socket.gethostname(), "port": 8099, "token": "ours"}
    assert offers == [("Bearer from-supervisor", {"service": "activity_discovery", "config": config})] * 2
