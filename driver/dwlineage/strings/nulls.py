"""Choices among strings of which some may be NULL. None stands for that."""

from collections.abc import Hashable, Sequence

from dwlineage.strings.built import Built, Choice, choice, either
from dwlineage.strings.readings import readings


def one_of(branch: Hashable, values: Sequence[Built | None]) -> Built | None:
    return either(branch, values) if any(values) else None


def first_given(branch: Hashable, values: Sequence[Built | None]) -> Built | None:
    """COALESCE. What is not known may be NULL."""
    first, *rest = values
    if first is None or not rest or not all(text.known for text in readings(first).texts):
        return one_of(branch, values)
    return _or_else(branch, first, first_given(branch, rest))


def _or_else(branch: Hashable, text: Built | None, otherwise: Built | None) -> Built | None:
    if text is None or text.is_plain:
        return text or otherwise
    match list(text.pieces({})):
        case [Choice(own, arms)]:
            return choice(own, [_or_else(branch, arm, otherwise) for arm in arms])
    return one_of(branch, [text, otherwise]) if _may_be_null(text) else text


def _may_be_null(text: Built | None) -> bool:
    forks = (each for each in text.pieces({}) if isinstance(each, Choice)) if text else ()
    return text is None or any(_may_be_null(arm) for fork in forks for arm in fork.arms)
