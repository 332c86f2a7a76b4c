"""A string made of fragments and choices. What is not known is a hole, written `${name}`.

Adding to a string shares it and copies nothing, and a choice is never multiplied out here. So a
string that 200 branches each add to takes time and room in step with 200.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

MAX_SIZE = 4_000_000
_MAX_RIVAL_CHOICES = 250  # inside the arms of one choice, apart from its largest arm
HOLE = re.compile(r"\$\{(\w+)\}")
_FRAGMENT_SIZE = 20  # what a fragment counts for, besides its characters
_VERB = re.compile(r"\b(?:select|insert|update|delete|merge|create|with|load|copy)\b", re.I)

Decisions = Mapping[Hashable, int]  # for each branch, the number of the arm that is taken


class TooLarge(Exception):
    """Following the program any further would take too much time or memory."""


def hole(name: str) -> str:
    return "${" + ("_".join(re.findall(r"\w+", name)) or "value") + "}"


class Fragment(Struct, frozen=True, gc=False):
    value: str
    line: int
    file: str | None = None  # set when the fragment stands for the contents of a file

    @property
    def size(self) -> int:
        return len(self.value) + _FRAGMENT_SIZE


class Choice(Struct, frozen=True):
    """All choices of one branch take the same arm. An arm is None if it gives no value."""

    branch: Hashable
    arms: tuple[Built | None, ...]
    size: int

    def arm(self, number: int) -> Built:
        return (self.arms[number] if number < len(self.arms) else None) or EMPTY


class Built(Struct, frozen=True, eq=False):
    """Made by `at`, `concat` and `either`. Only a plain one has a value, and can be cut."""

    parts: tuple[Fragment | Choice | Built, ...] = ()
    size: int = 0
    choices: int = 0  # how many it holds, at any depth
    is_partial: bool = False  # a limit has cost it some of its texts

    @staticmethod
    def at(value: str, line: int = 1) -> Built:
        size = len(value) + _FRAGMENT_SIZE
        if size > MAX_SIZE:
            raise TooLarge
        return Built((Fragment(value, line),), size) if value else EMPTY

    @staticmethod
    def of_file(path: str, line: int) -> Built:
        return concat([Fragment(hole(path), line, path)])

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Built):
            return self is other
        if self.is_plain and other.is_plain:
            return self.value == other.value
        return self.size == other.size and list(self.pieces({})) == list(other.pieces({}))

    def __hash__(self) -> int:
        return hash(self.value) if self.is_plain else self.size

    def __repr__(self) -> str:
        return f"Built({self.value if self.is_plain else list(self.pieces({}))!r})"

    def pieces(self, decided: Decisions) -> Iterator[Fragment | Choice]:
        """The fragments in order, and between them the choices that are still open."""
        waiting = list(reversed(self.parts))
        while waiting:
            part = waiting.pop()
            if isinstance(part, Built):
                waiting += reversed(part.parts)
            elif isinstance(part, Choice) and part.branch in decided:
                waiting.append(part.arm(decided[part.branch]))
            else:
                yield part

    @property
    def is_plain(self) -> bool:
        return not self.choices

    @property
    def fragments(self) -> list[Fragment]:
        if not self.is_plain:
            raise TypeError("a string with choices has no one value")
        return [piece for piece in self.pieces({}) if isinstance(piece, Fragment)]

    @property
    def value(self) -> str:
        if len(self.parts) == 1 and isinstance(self.parts[0], Fragment):
            return self.parts[0].value
        return "".join([fragment.value for fragment in self.fragments])

    @property
    def known(self) -> bool:
        return not self.choices and "${" not in self.value

    @property
    def line(self) -> int:
        """The first line, counted back from where the statement's verb was written."""
        fragments, above = self.fragments, 0
        for fragment in fragments:
            if _VERB.search(fragment.value):
                return max(1, fragment.line - above)
            above += fragment.value.count("\n")
        return fragments[0].line if fragments else 1

    @property
    def files(self) -> list[str]:
        return [fragment.file for fragment in self.fragments if fragment.file is not None]

    def rewritten(self, value: str) -> Built:
        """An edited copy. A file's contents stay that file's contents."""
        return self if value == self.value or self.files else Built.at(value, self.line)

    def cut(self, start: int, end: int | None = None) -> Built:
        start, end, _ = slice(start, end).indices(len(self.value))
        if self.files:
            return self
        kept, offset = [], 0
        for fragment in self.fragments:
            skipped = max(0, start - offset)
            if value := fragment.value[skipped : max(0, end - offset)]:
                kept.append(Fragment(value, fragment.line + fragment.value.count("\n", 0, skipped)))
            offset += len(fragment.value)
        return concat(kept)


EMPTY = Built()
Part = Fragment | Choice | Built


def concat(parts: Iterable[Part], separator: str = "", is_partial: bool = False) -> Built:
    kept: list[Part] = []
    size = choices = 0
    for position, part in enumerate(parts):
        if position and separator:
            kept.append(Fragment(separator, _last_line(kept[-1] if kept else part)))
            size += kept[-1].size
        if part is not EMPTY:
            kept.append(part)
        size += part.size
        if size > MAX_SIZE:
            raise TooLarge
        if isinstance(part, Built):
            choices += part.choices
            is_partial |= part.is_partial
        elif isinstance(part, Choice):
            choices += 1 + sum(arm.choices for arm in part.arms if arm)
    if len(kept) == 1 and isinstance(kept[0], Built) and kept[0].is_partial == is_partial:
        return kept[0]
    return Built(tuple(kept), size, choices, is_partial) if kept or is_partial else EMPTY


def _last_line(part: Part) -> int:
    while not isinstance(part, Fragment):
        inside = [each for each in (part.parts if isinstance(part, Built) else part.arms) if each]
        if not inside:
            return 1
        part = inside[-1]
    return part.line


def choice(branch: Hashable, arms: Sequence[Built | None]) -> Built:
    """One of the arms, each kept whole. If they are too large together, the largest stands."""
    given = [arm for arm in arms if arm is not None]
    if not given or (len(given) == len(arms) and all(arm == given[0] for arm in given)):
        return concat(given[:1], is_partial=any(arm.is_partial for arm in given))
    size = sum(arm.size for arm in given)
    largest = max(given, key=lambda arm: arm.size)
    rival_choices = sum(arm.choices for arm in given) - largest.choices
    if size > MAX_SIZE // 2 or rival_choices > _MAX_RIVAL_CHOICES:
        return concat([largest], is_partial=True)
    is_partial = any(arm.is_partial for arm in given)
    return concat([Choice(branch, tuple(arms), size)], is_partial=is_partial)


def either(branch: Hashable, arms: Sequence[Built | None]) -> Built:
    """What a string is after a branch. The start and the end that all arms share are kept once."""
    given = [arm for arm in arms if arm is not None]
    if len(given) < 2:
        return choice(branch, arms)
    rests: list[list[Part]] = [[arm] for arm in given]
    start = _take_shared(rests, from_start=True)
    rests = [rest[::-1] for rest in rests]
    end = _take_shared(rests, from_start=False)[::-1]
    own = map(concat, rests)
    middle = choice(branch, [None if arm is None else next(own) for arm in arms])
    is_partial = any(arm.is_partial for arm in given)
    return concat([concat(start), middle, concat(end)], is_partial=is_partial)


def _take_shared(stacks: list[list[Part]], from_start: bool) -> list[Part]:
    """Pops what is on top of all the stacks. A part is opened only while it is the largest."""
    shared: list[Part] = []
    while all(stacks):
        top = stacks[0][-1]
        if all(stack[-1] is top for stack in stacks):
            shared.append(top)
            for stack in stacks:
                stack.pop()
            continue
        largest = max(stacks, key=lambda stack: (stack[-1].size, isinstance(stack[-1], Built)))
        opened = largest[-1]
        if not isinstance(opened, Built):
            break
        for stack in stacks:
            if stack[-1] is opened:
                stack[-1:] = reversed(opened.parts) if from_start else opened.parts
    return shared
