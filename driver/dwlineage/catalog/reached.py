"""The one walk that the catalog needs, over calls and over tables made from one another."""

from collections.abc import Container, Mapping
from typing import TypeVar

T = TypeVar("T")


def reached_from(starts: list[T], following: Mapping[T, list[T]], stops: Container[T]) -> list[T]:
    reached = list(starts)
    known = set(reached)
    for each in reached:
        for successor in () if each in stops else following.get(each, ()):
            if successor not in known:
                known.add(successor)
                reached.append(successor)
    return reached
