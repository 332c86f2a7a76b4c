"""The events in a file: one to a line, in a list, or one after another."""

import json
import re
from collections.abc import Iterator

from dwlineage.errors import UnreadableError
from dwlineage.scanners.shared.documents import Json, members, reading_json

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_NEXT = re.compile(r"(?m)^\{")
_LINEAGE = {"fields": {"*": {"inputFields": [{"transformations": [{}]}]}}, "dataset": [{}]}
_DATASET = {"name": str, "facets": {"columnLineage": _LINEAGE, "schema": {"fields": [{}]}}}
SHAPE = {
    "job": {"facets": {"sql": {"query": str}}},
    "inputs": [_DATASET],
    "outputs": [_DATASET],
    "dataset": _DATASET,
}


def events_in(text: str) -> Iterator[tuple[int, Json | UnreadableError]]:
    """Each with its line. After a broken one, it goes on at the next that starts a line."""
    decoder, at, counted, line = json.JSONDecoder(strict=False), 0, 0, 1
    while (gap := _BETWEEN.match(text, at)) and (at := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            with reading_json():
                found, at = decoder.raw_decode(text, at)
        except UnreadableError as error:
            yield line, error
            following = _NEXT.search(text, at + 1)
            at = following.start() if following else len(text)
            continue
        if not (isinstance(found, dict) and found.keys() & {"job", "dataset", "events"}):
            yield line, UnreadableError("this is no OpenLineage event: it has no job or dataset")
        else:
            # A server's API wraps them.
            yield from ((line, each) for each in members(found, "events") or [found])
