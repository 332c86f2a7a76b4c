"""Check that a document has lists, objects and texts where its format has them.

Readers pass over a member of another type, so without this its lineage would be lost in silence.
A shape looks like what it describes: `{"tables": [{"name": str}]}`. The key `*` stands for any key,
and a tuple for any one of its shapes. A member may be missing or null.
"""

from collections.abc import Iterator
from itertools import islice

from dwlineage.errors import UnreadableError

Shape = object
_MAX_MISFITS = 20  # that are reported of one document
_NAMES = {dict: "an object", list: "a list", str: "text", bool: "true or false"}


def _type_of(shape: Shape) -> type:
    return shape if isinstance(shape, type) else type(shape)


def _misfits(value: object, shape: Shape, path: str, line: int) -> Iterator[UnreadableError]:
    allowed = shape if isinstance(shape, tuple) else (shape,)
    fitting = next((each for each in allowed if isinstance(value, _type_of(each))), None)
    if fitting is None and value is not None:
        found = next((name for kind, name in _NAMES.items() if isinstance(value, kind)), "a number")
        reason = f"{path} should be {_NAMES[_type_of(allowed[0])]}, but is {found}"
        yield UnreadableError(f"{reason}, so it is not read", line)
    elif isinstance(fitting, list) and isinstance(value, list):
        for place, each in enumerate(value):
            yield from _misfits(each, fitting[0], f"{path}[{place}]", line)
    elif isinstance(fitting, dict) and isinstance(value, dict):
        lines, line = getattr(value, "key_lines", {}), getattr(value, "line", line)
        for key, each in value.items():
            if (inner := fitting.get(key, fitting.get("*"))) is not None:
                yield from _misfits(each, inner, f"{path}.{key}".lstrip("."), lines.get(key, line))


def misfits(document: object, shape: Shape, line: int = 1) -> list[UnreadableError]:
    """Each has its own line if the document knows its lines, and else this one."""
    return list(islice(_misfits(document, shape, "", line), _MAX_MISFITS))
