"""One value for what the arms of a branch leave in a variable, where that loses nothing.

Without it, twenty steps that are each taken or not would give a million ways through a program.
"""

from dwlineage.scanners.scripts.python.libraries.dataframes.columns import Column
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.values import Perhaps, Unknown, made_of
from dwlineage.strings.built import Built


def joined(values: list[object], before: object) -> object:
    """None if the values must stay apart."""
    if isinstance(before, Frame) and before in values:
        return _either_frame(values, before)
    if isinstance(before, tuple):
        return _either_list(values, before)
    unknown = [each for each in values if isinstance(each, Unknown)]
    libraries = {each.origin.partition(".")[0] for each in unknown}
    is_one = len(unknown) == len(values) and len(libraries) == 1
    return made_of(*values) if is_one else None


def _either_frame(values: list[object], before: Frame) -> Frame | None:
    """Steps that may or may not be taken give the union of both outcomes."""
    frames = [it for it in values if isinstance(it, Frame) and before.owners <= it.owners]
    if len(frames) < len(values):
        return None
    union = before
    for frame in dict.fromkeys(frames):
        if frame.query() != before.query():
            union = union.or_else(frame)
        union = union.needing(frame)
    return union


def _either_list(values: list[object], before: tuple[object, ...]) -> Perhaps | None:
    """A list to which the arms add columns or frames, or to which one of them adds names."""
    size = len(before)
    tails = [it[size:] for it in values if isinstance(it, tuple) and it[:size] == before]
    added = [item for tail in tails for item in tail]
    are_parts = all(isinstance(item, Column | Frame) for item in added)
    are_names = sum(map(bool, tails)) == 1 and all(map(_is_name, added))
    is_joined = added and len(tails) == len(values) and (are_parts or are_names)
    if not is_joined or all(tail == tails[0] for tail in tails):
        return None
    return Perhaps((*before, *dict.fromkeys(added)))


def _is_name(value: object) -> bool:
    return isinstance(value, Built) and value.is_plain and " " not in value.value
