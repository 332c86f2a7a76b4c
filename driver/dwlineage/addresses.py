"""The address of a web server, as a user has typed it."""

from contextlib import suppress
from urllib.parse import SplitResult, urlsplit

from dwlineage.errors import UsageError


def web_address(url: str, advice: str) -> SplitResult:
    """The advice is the whole message, since the URL may hold a secret."""
    with suppress(ValueError):
        address = urlsplit(url)
        if address.scheme in ("http", "https") and address.hostname:
            return address
    raise UsageError(advice)
