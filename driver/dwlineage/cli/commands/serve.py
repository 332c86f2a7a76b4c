"""The command that starts the viewer."""

import ipaddress
import socket
from contextlib import suppress
from typing import Annotated

import typer

from dwlineage.cli.options import Dsn
from dwlineage.cli.output import remark
from dwlineage.errors import LineageError


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise LineageError(
            f"cannot listen on {host} port {port}: {reason}; choose another with --host or --port"
        ) from None


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="The port. 0 takes a free one.")
    ] = 8000,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that browsers may use for it. Repeatable."),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            min=0.001,
            max=86400,
            help="Stop a query that takes longer than this.",
        ),
    ] = 20,
    dsn: Dsn = None,
) -> None:
    """Start the web viewer, and print its address.

    Example: dwlineage serve --port 8080
    """
    import uvicorn

    from dwlineage.store.connection import connect, store_url
    from dwlineage.viewer.app import application
    from dwlineage.viewer.database import Database

    url = store_url(dsn)
    connect(url).close()
    with _listen(host or "127.0.0.1", port) as listener:
        address, port = listener.getsockname()[:2]
        names = [host, *(allow_host or ())]
        bound = ipaddress.ip_address(address)
        if not bound.is_loopback:
            names.append(socket.gethostname())
            remark("Warning: there is no sign-in. Whoever reaches this port can read your code.")
        app = application(Database(url, timeout), names)
        shown = "localhost" if bound.is_unspecified else f"[{host}]" if ":" in host else address
        print(f"http://{shown}:{port}/", flush=True)
        remark("Open that address in a browser. Ctrl-C stops the viewer.")
        config = uvicorn.Config(app, log_level="warning", server_header=False, ws="none")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
