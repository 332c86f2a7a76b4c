"""Send events to a catalog, through OpenLineage's own client."""

import os
from collections.abc import Iterable
from typing import Any

from openlineage.client.transport.http import HttpConfig, HttpTransport
from requests import HTTPError, RequestException

from dwlineage.addresses import web_address
from dwlineage.errors import LineageError

TIMEOUT_SECONDS = 30.0
_RETRY = {"total": 2, "connect": 2, "read": 0, "backoff_factor": 0.3, "raise_on_status": False}


def _cause(error: RequestException) -> str:
    """Not the error's own text, which repeats the URL with whatever secret it holds."""
    if isinstance(error, HTTPError) and error.response is not None:
        said = " ".join(error.response.text.split())[:200]
        return f"answered {error.response.status_code} {error.response.reason}: {said}".rstrip(": ")
    if "timed out" in str(error):
        return f"did not answer in {TIMEOUT_SECONDS:g} s"
    return f"cannot be reached ({type(error).__name__})"


class Catalog:
    def __init__(self, url: str) -> None:
        """A URL that does not end in `/lineage` is the server's, and gets the usual path."""
        address = web_address(url, "--post takes a URL that starts with http:// or https://")
        path = address.path.rstrip("/")
        path += "" if path.endswith("/lineage") else "/api/v1/lineage"
        key = os.environ.get("OPENLINEAGE_API_KEY")
        settings = {
            "url": f"{address.scheme}://{address.netloc}",
            "endpoint": f"{path}?{address.query}" if address.query else path,
            "timeout": TIMEOUT_SECONDS,
            "retry": _RETRY,
            "auth": {"type": "api_key", "api_key": key} if key else {},
        }
        self.host = address.netloc.rpartition("@")[2]
        self._transport = HttpTransport(HttpConfig.from_dict(settings))

    def post(self, events: Iterable[Any]) -> int:
        """Gives their number. It stops at the first that is not taken."""
        sent = 0
        for event in events:
            try:
                self._transport.emit(event)
            except RequestException as error:
                raise LineageError(
                    f"{self.host} {_cause(error)}. It took {sent} of the events, and not that of"
                    f" {event['job']['name']}. Sending them all again does no harm."
                ) from None
            sent += 1
        return sent
