"""Who may ask: the bearer of a token, a browser that has logged in, or an administrator through ingress."""

import base64
import hashlib
import hmac
import os
import time
from collections.abc import Callable
from importlib.resources import files

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from .bodies import json_reply
from .rates import by_address

SUPERVISOR = "172.30.32.2"
PANEL_HEADER = "X-Activity-Panel"
_USER_HEADER = b"X-Remote-User-Id"
_SESSION_SECONDS = 30 * 86_400
_LARGEST_LOGIN = 4096
_NOT_FOR_BROWSERS = {"/api/stream", "/api/uplink"}
_NO_ADMINS_YET = "Add the Activity Discovery integration first, under Settings > Devices & services."
_NOT_AN_ADMIN = "Only Home Assistant's administrators may open this page."

# Nobody may fetch a style sheet before logging in, so the form carries its own.
_FORM = files("activity_engine").joinpath("panel/login.html").read_text("utf-8")
_FORM_STYLE = base64.b64encode(hashlib.sha256(_FORM.split("<style>")[1].split("</style>")[0].encode()).digest())
_HEADERS = {
    # Ingress shows the page in a frame of the same origin. Trusted types forbid turning any text into markup.
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{_FORM_STYLE.decode()}'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def ingress_address() -> str | None:
    """Without Supervisor its address is an ordinary one, which Docker may give to any container."""
    return SUPERVISOR if os.environ.get("SUPERVISOR_TOKEN") else None


class Guard:
    def __init__(self, token: str, bridge_token: str, ingress: str | None, admins: Callable[[], list[str]]) -> None:
        self._token, self._bridge_token, self._ingress = token, bridge_token, ingress
        self._admins, self._mistakes = admins, by_address("wrong tokens", 5, 100)
        # Cookies ignore ports, so two engines on one host each need their own.
        self._cookie = f"activity_discovery_{self._sign('cookie')[:8]}"

    def protect(self, app: web.Application) -> None:
        app.middlewares.append(self._check)
        app.on_response_prepare.append(_add_headers)
        app.add_routes(
            [
                web.get("/login", _show_form),
                web.post("/login", self._log_in),
                web.get("/api/session", self._session),
                web.delete("/api/session", self._log_out),
            ]
        )

    @web.middleware
    async def _check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in ("/health", "/login") or self._has_token(request):
            return await handler(request)
        if not (self._through_ingress(request) or self._has_session(request)):
            return self._turn_away(request)
        # A browser sends its cookies for any site. It lets none but ours add a header, or read a reply.
        only_reads = request.method in (hdrs.METH_GET, hdrs.METH_HEAD)
        if request.path in _NOT_FOR_BROWSERS or not (only_reads or PANEL_HEADER in request.headers):
            return json_reply({"error": "this request needs the token, as it did not come from the panel"}, 403)
        return await handler(request)

    def _turn_away(self, request: web.Request) -> web.Response:
        if request.path != "/":
            return json_reply({"error": "the token is missing or wrong"}, 401)
        if self._ingress and request.remote == self._ingress:
            return web.Response(text=_NOT_AN_ADMIN if self._admins() else _NO_ADMINS_YET, status=401)
        return _form(401)

    def _is_right(self, request: web.Request, offered: str, *secrets: str) -> bool:
        """A client that keeps guessing is told nothing for a while, not even that it has guessed right."""
        if not offered:
            return False
        mistakes = self._mistakes(request.remote)
        mistakes.refuse_beyond(0)
        is_right = any(hmac.compare_digest(offered.encode(errors="replace"), one.encode()) for one in secrets)
        mistakes.count(not is_right)
        return is_right

    def _has_token(self, request: web.Request) -> bool:
        allowed = [self._token, self._bridge_token] if request.path == "/api/uplink" else [self._token]
        return self._is_right(request, request.headers.get(hdrs.AUTHORIZATION, ""), *(f"Bearer {t}" for t in allowed))

    def _through_ingress(self, request: web.Request) -> bool:
        """Home Assistant lets any of its users open ingress, and Supervisor says which one has."""
        if self._ingress is None or request.remote != self._ingress:
            return False
        # Supervisor drops a client's own header of this very spelling, so no other counts.
        return any((_USER_HEADER, id.encode()) in request.raw_headers for id in self._admins())

    def _has_session(self, request: web.Request) -> bool:
        expiry, _, signature = request.cookies.get(self._cookie, "").partition(".")
        return self._is_right(request, signature, self._sign(f"until {expiry}")) and int(expiry) > time.time()

    def _sign(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(errors="replace"), "sha256").hexdigest()

    async def _log_in(self, request: web.Request) -> web.Response:
        try:
            offered = str((await request.clone(client_max_size=_LARGEST_LOGIN).post()).get("token", ""))
        except (ValueError, LookupError):
            offered = ""
        if not self._is_right(request, offered.strip(), self._token):
            return _form(401, refused=True)
        expiry = int(time.time()) + _SESSION_SECONDS
        reply = web.Response(status=303, headers={hdrs.LOCATION: "./"})
        session = f"{expiry}.{self._sign(f'until {expiry}')}"
        reply.set_cookie(self._cookie, session, max_age=_SESSION_SECONDS, httponly=True, samesite="Strict")
        return reply

    async def _session(self, request: web.Request) -> web.Response:
        return json_reply({"ingress": self._through_ingress(request)})

    async def _log_out(self, _: web.Request) -> web.Response:
        reply = web.Response(status=204)
        reply.del_cookie(self._cookie)
        return reply


async def _show_form(_: web.Request) -> web.Response:
    return _form(200)


def _form(status: int, *, refused: bool = False) -> web.Response:
    return web.Response(
        text=_FORM.replace(" hidden>", ">") if refused else _FORM, status=status, content_type="text/html"
    )


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
