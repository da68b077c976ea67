"""Who gets an answer. All requests go to the test's own engine on loopback."""

import re
import time
from unittest.mock import patch

import pytest
from aiohttp import web

from activity_engine.server.guard import PANEL_HEADER, SUPERVISOR, ingress_address
from tests.panel.browser import log_in
from tests.panel.served import ADMINISTRATOR, TOKEN, serving

PAUSE = {"room": "", "paused": True}


def every_request(served):
    routes = served.client.app.router.routes()
    named = {(route.method, re.sub(r"{.*?}", "0", route.resource.canonical)) for route in routes}
    return sorted({*named, ("GET", "/panel/app.js"), ("GET", "/panel/index.html"), ("GET", "/no/such/page")})


async def test_only_the_health_check_and_the_login_form_answer_a_stranger(served):
    statuses = {one: (await served.client.request(*one)).status for one in every_request(served)}
    assert len(statuses) > 40
    answered = {one for one, status in statuses.items() if status != 401}
    assert answered == {(method, path) for method in ("GET", "HEAD") for path in ("/health", "/login")}


@pytest.mark.parametrize(("supervisor", "status"), [("127.0.0.1", 200), ("127.0.0.2", 401), (None, 401)])
async def test_ingress_is_trusted_by_its_address_and_never_by_headers(tmp_path, supervisor, status):
    claims = {"X-Forwarded-For": "127.0.0.2", "Forwarded": "for=127.0.0.2", "X-Ingress-Path": "/x"}
    async with serving(tmp_path, ingress=supervisor) as served:
        assert (await served.client.get("/api/panel/home", headers=claims | ADMINISTRATOR)).status == status


@pytest.mark.parametrize(
    ("supervisor", "headers", "status"),
    [
        ("127.0.0.1", {"X-Remote-User-Id": "admin"}, 200),
        ("127.0.0.1", {"X-Remote-User-Id": "caregiver"}, 401),
        ("127.0.0.1", {"x-remote-user-id": "admin"}, 401),
        ("127.0.0.1", {}, 401),
        (None, {"X-Remote-User-Id": "admin"}, 401),
    ],
)
async def test_ingress_admits_only_administrators_once_they_are_known(tmp_path, supervisor, headers, status):
    async with serving(tmp_path, ingress=supervisor) as served:
        await served.call("PATCH", "settings", {"administrators": ["owner", "admin"]})
        assert (await served.client.get("/api/clips", headers=headers)).status == status


def test_supervisors_address_counts_only_under_supervisor(monkeypatch):
    monkeypatch.delenv("SUPERVISOR_TOKEN", raising=False)
    assert ingress_address() is None
    monkeypatch.setenv("SUPERVISOR_TOKEN", "made-up")
    assert ingress_address() == SUPERVISOR


@pytest.mark.parametrize("ingress", [None, "127.0.0.1"])
async def test_a_browser_changes_nothing_without_the_panels_header(tmp_path, ingress):
    async with serving(tmp_path, ingress=ingress) as served:
        if not ingress:
            await served.client.post("/login", data={"token": TOKEN})
        changes = [one for one in every_request(served) if one[0] not in ("GET", "HEAD") and one[1] != "/login"]
        for request in [*changes, ("GET", "/api/stream"), ("GET", "/api/uplink")]:
            assert (await served.client.request(*request, json=PAUSE, headers=ADMINISTRATOR)).status == 403, request
        headers = {PANEL_HEADER: "1", **ADMINISTRATOR}
        assert (await served.client.post("/api/pause", json=PAUSE, headers=headers)).status == 204


@pytest.mark.parametrize("body", [{"token": "wrong"}, {"token": "the-bridge-token"}, {}, b"\xff\xfe", {"token": "é"}])
async def test_a_wrong_token_gets_the_form_again(served, body):
    reply = await served.client.post("/login", data=body)
    assert (reply.status, list(reply.cookies)) == (401, [])
    assert '<p role="alert">' in await reply.text()


async def test_a_session_cannot_be_prolonged_and_ends(served):
    reply = await served.client.post("/login", data={"token": f" {TOKEN}\n"}, allow_redirects=False)
    [cookie] = reply.cookies.values()
    assert cookie["httponly"]
    assert TOKEN not in cookie.value
    served.client.session.cookie_jar.clear()

    async def status(value):
        return (await served.client.get("/api/info", headers={"Cookie": f"{cookie.key}={value}"})).status

    assert (await status(cookie.value), await status(f"9{cookie.value}"), await status("")) == (200, 401, 401)
    with patch("activity_engine.server.guard.time") as clock:
        clock.time.return_value = time.time() + 31 * 86_400
        assert await status(cookie.value) == 401


async def test_another_site_can_neither_drive_nor_read_nor_frame_the_page(served, page, aiohttp_server):
    """It is on another port of the same host, which is the worst case: the browser sends it the cookie."""

    async def other_page(_):
        return web.Response(text=f'<iframe src="{served.url}"></iframe>', content_type="text/html")

    other = web.Application()
    other.router.add_get("/{any:.*}", other_page)
    await log_in(page, served.url)
    await page.goto(str((await aiohttp_server(other)).make_url("/")))
    outcomes = await page.evaluate(
        """async ([url, body]) => {
          const post = { method: "POST", body: JSON.stringify(body), credentials: "include" };
          const tries = [
            fetch(`${url}api/pause`, { ...post, mode: "no-cors" }),
            fetch(`${url}api/pause`, { ...post, headers: { "X-Activity-Panel": "1" } }),
            fetch(`${url}api/panel/home`, { credentials: "include" }),
            new Promise((onopen, onerror) => Object.assign(new WebSocket(`${url}api/stream`), { onopen, onerror })),
          ];
          return (await Promise.allSettled(tries)).map(({ status }) => status);
        }""",
        [served.url, PAUSE],
    )
    assert outcomes == ["rejected"] * 4
    assert not served.engine.board.outline.privacy.paused
    assert served.url not in [frame.url for frame in page.frames]
