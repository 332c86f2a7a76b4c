"""What every request must pass, and every response carries."""

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+?)\.?)(?::\d+)?")
_HEADERS = {
    # With trusted types and no policy, the browser refuses to take any string as HTML.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self';"
    " frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class Guard:
    """Refuses a Host that is not ours, which is how a foreign page would reach a local server.

    Such a page needs a name that its owner can point here, so a bare address is always allowed.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self.app = app
        self.hosts = {"localhost", *map(self._host, hosts)} - {""}

    @staticmethod
    def _host(header: str) -> str:
        found = _HOST.fullmatch(header.lower())
        return found["address"] or found["name"] if found else ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] == "http":
            host = self._host(Headers(scope=scope).get("host", ""))
            if host not in self.hosts and not is_address(host):
                app = PlainTextResponse(
                    "This host name is not served. Start the viewer with --allow-host NAME.", 400
                )
        await app(scope, receive, send_with_headers)
