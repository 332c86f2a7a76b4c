"""JSON as other tools write it, where any member may be missing, null or of another type."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dwlineage.errors import UnreadableError

Json = dict[str, Any]


@contextmanager
def reading_json() -> Iterator[None]:
    """Turns whatever `json` raises inside into an `UnreadableError`."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise UnreadableError(f"the JSON is broken: {error.msg}", error.lineno) from None
    except RecursionError:
        raise UnreadableError("the JSON is nested too deeply") from None
    except ValueError:
        raise UnreadableError("the JSON has a number with too many digits") from None


def document(text: str) -> Json:
    with reading_json():
        return member(json.loads(text, strict=False))


def member(holder: object, *path: str) -> Json:
    for key in path:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, dict) else {}


def members(holder: Json, key: str) -> list[Json]:
    """The objects in a list, or in an object of objects."""
    found = holder.get(key)
    found = list(found.values()) if isinstance(found, dict) else found
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def string(holder: Json, *keys: str) -> str:
    """The first of these members that has text, less what PostgreSQL cannot store."""
    found = next((each for each in map(holder.get, keys) if each and isinstance(each, str)), "")
    return found.replace("\0", "").encode(errors="replace").decode()
