"""Pick the few texts of a built string that between them show every part of it.

Two choices of names must be tried in every combination, because each pair may be another edge. An
addition, such as one more condition, means the same whatever stands beside it. So one text takes
as many additions as it can, and the arms that exclude each other go into texts side by side.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from dwlineage.strings.built import EMPTY, Built, Choice, Decisions, Fragment, choice, concat

MAX_TEXTS = 128
_MAX_TEMPLATE_TEXTS = 300
_FEW_TEXTS = 8
_MAX_UNSOUND = 24  # texts that are tried in vain, for one string

_CONDITION = r"(?:and|or)\b\s*\S"
_STATEMENT = (
    r"(?:insert\s.*\b(?:select|values)\b|update\s.*\bset\b|(?:delete|merge|create|alter|drop"
    r"|truncate|load|copy|call|exec|execute|grant|analyze|msck|use)\s).*;\s*\Z"
)
_LIST_ITEM = r",\s*\S|.*\S\s*(?:[,;]|\band|\bor|\bunion|\ball)\s*\Z"
_CLAUSE = (
    r"(?:(?:left|right|full|inner|outer|cross)\s+)*"
    r"(?:join|apply|where|having|group|order|limit|union|update|delete|drop|alter)\s+\S"
    r"|insert\s.*\b(?:select|values)\b"
)
_BEFORE_TABLE = re.compile(r"\b(?:from|join|into|update|table|exists|like)\s+\Z", re.I)
_AFTER_TABLE = re.compile(r"[\s;,()]")
_TABLE = re.compile(r"(?!(?:only|ignore|lateral|table|low_priority)\Z)[^\s(),;]*[^\s(),;.]", re.I)


class _Policy(NamedTuple):
    addition: re.Pattern[str]
    limit: int
    is_partial: bool = False


def _starting(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"[\s;]*+(?:\Z|{'|'.join(patterns)})", re.I | re.S)


# The first that needs no more texts than its limit is used.
_POLICIES = (
    _Policy(_starting(_CONDITION, _STATEMENT), _FEW_TEXTS),
    _Policy(_starting(_CONDITION, _STATEMENT, _LIST_ITEM, _CLAUSE), MAX_TEXTS),
    _Policy(_starting(""), MAX_TEXTS, is_partial=True),
)
_TEMPLATE_POLICIES = (
    _Policy(_starting(""), _MAX_TEMPLATE_TEXTS),
    _Policy(_starting(""), _MAX_TEMPLATE_TEXTS, is_partial=True),
)

Decision = tuple[Hashable, int]  # a branch, and the number of its arm
Rivals = Callable[[Decision], Iterable[Decision]]


class Readings(NamedTuple):
    texts: list[Built]  # each of them plain
    is_partial: bool  # some texts, or some combinations of their parts, are left out


def readings(
    built: Built,
    is_sound: Callable[[Built], bool] | None = None,
    rivals: Rivals | None = None,
) -> Readings:
    """If additions do not go together, as `is_sound` tells, they are parted into more texts.

    A text that stays unsound is returned too, so that its reader can report it.

    A template whose tests are known tells by `rivals` which arms exclude each other.
    Every arm of it counts as an addition.
    """
    if built.is_plain:
        return Readings([built], built.is_partial)
    planner = _Planner(built, rivals)
    texts = [text for plan in planner.plans for text in planner.texts(plan, is_sound)]
    return Readings(list(dict.fromkeys(texts)), planner.is_partial)


def applied(function: Callable[..., Built | None], *arguments: Built) -> Built:
    """The result of a function of plain strings, as choices of the same branches as before.

    Besides the usual texts it sees the one without additions, since it may test for that.
    """
    whole = concat(arguments)
    if whole.is_plain:
        return concat([function(*arguments) or EMPTY], is_partial=whole.is_partial)
    planner = _Planner(whole)
    ways = [planner.completed(plan.decided) for plan in planner.plans]
    ways += [planner.completed(plan.goals[0], is_lean=True) for plan in planner.plans]

    def result(ways: list[Decisions]) -> Built | None:
        for branch, first in ways[0].items():
            if any(way.get(branch, first) != first for way in ways):
                by_arm: dict[int, list[Decisions]] = defaultdict(list)
                for way in ways:
                    by_arm[way.get(branch, first)].append(way)
                found = {number: result(those) for number, those in by_arm.items()}
                arms: list[Built | None] = [None] * (planner.arms[branch][-1] + 1)
                for number in planner.arms[branch]:
                    arms[number] = found.get(number, found[first])
                return choice(branch, arms)
        return function(*(concat(each.pieces(ways[0])) for each in arguments))

    return concat([result(ways) or EMPTY], is_partial=planner.is_partial)


class _Plan(NamedTuple):
    """One text. Each goal holds the decisions that it takes to show one part."""

    decided: dict[Hashable, int]
    goals: list[Decisions]


class _TooMany(Exception):
    pass


class _Planner:
    def __init__(self, built: Built, rivals: Rivals | None = None) -> None:
        self._built, self._rivals = built, rivals
        self._unsound = 0
        self.arms = _arms_with_values(built)
        self._tableless = [] if rivals else list(self._without_a_table(built, {}))
        for policy in _TEMPLATE_POLICIES if rivals else _POLICIES:
            self._policy = policy
            self._additions: dict[Choice, bool] = {}
            self.plans: list[_Plan] = []
            try:
                for goal in self._goals(built, {}):
                    self._place(goal)
            except _TooMany:
                continue
            break
        self.plans = self.plans or [_Plan({}, [{}])]
        self.is_partial = built.is_partial or self._policy.is_partial

    def _without_a_table(self, built: Built, given: Decisions) -> Iterator[Decisions]:
        """The ways in which a table's name is empty, as a variable is until some branch sets it.

        Such a text is never run, and in it an alias or a keyword would pass for the table.
        """
        pieces = [None, *built.pieces(given), Fragment(" ", 0)]
        for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
            if not isinstance(piece, Choice):
                continue
            if (
                isinstance(before, Fragment)
                and isinstance(after, Fragment)
                and _BEFORE_TABLE.search(before.value[-200:])
                and _AFTER_TABLE.match(after.value)
                and _TABLE.fullmatch(concat(self._followed(concat([piece]), {})).value)
            ):
                yield from _ways_to_nothing(piece, given)
            for number, arm in enumerate(piece.arms):
                if arm and not arm.is_plain:
                    yield from self._without_a_table(arm, {**given, piece.branch: number})

    def _goals(self, built: Built, given: Decisions) -> Iterator[Decisions]:
        waiting = [given]
        while waiting:
            decided = waiting.pop()
            if any(way.items() <= decided.items() for way in self._tableless):
                continue
            undecided = [each for each in built.pieces(decided) if isinstance(each, Choice)]
            if fork := next((each for each in undecided if not self._only_adds(each)), None):
                waiting += [{**decided, fork.branch: n} for n in reversed(self.arms[fork.branch])]
                if len(waiting) > self._policy.limit:
                    raise _TooMany
                continue
            yield decided
            for each in undecided:
                for number, arm in enumerate(each.arms):
                    if arm and arm.size:
                        yield from self._goals(arm, {**decided, each.branch: number})

    def _only_adds(self, fork: Choice) -> bool:
        if self._rivals or self._policy.is_partial:
            return True
        if fork not in self._additions:
            texts = (concat(self._followed(arm, {})).value for arm in fork.arms if arm)
            self._additions[fork] = all(map(self._policy.addition.match, texts))
        return self._additions[fork]

    def _place(self, goal: Decisions) -> None:
        plan = next((plan for plan in self.plans if self._agree(goal, plan.decided)), None)
        if plan is None:
            if len(self.plans) == self._policy.limit:
                raise _TooMany
            self.plans.append(plan := _Plan({}, []))
        plan.decided.update(goal)
        plan.goals.append(goal)

    def _agree(self, goal: Decisions, decided: Decisions) -> bool:
        if any(decided.get(branch, arm) != arm for branch, arm in goal.items()):
            return False
        rivals = self._rivals
        return not rivals or all(decided.items().isdisjoint(rivals(it)) for it in goal.items())

    def _followed(
        self, built: Built, decided: dict[Hashable, int], is_lean: bool = False
    ) -> Iterator[Fragment]:
        """Decides what is still open on the way: for the largest arm, or if lean the smallest."""
        for piece in built.pieces(decided):
            if isinstance(piece, Fragment):
                yield piece
                continue
            arms = self.arms[piece.branch]
            possible = [number for number in arms if self._agree({piece.branch: number}, decided)]
            sizes = {number: piece.arm(number).size for number in possible or arms}
            decided[piece.branch] = (min if is_lean else max)(sizes, key=sizes.__getitem__)
            yield from self._followed(piece.arm(decided[piece.branch]), decided, is_lean)

    def completed(self, given: Decisions, is_lean: bool = False) -> Decisions:
        decided = dict(given)
        list(self._followed(self._built, decided, is_lean))
        return decided

    def texts(self, plan: _Plan, is_sound: Callable[[Built], bool] | None) -> Iterator[Built]:
        fullest = concat(self._followed(self._built, dict(plan.decided)))
        if is_sound is None or len(plan.goals) == 1 or is_sound(fullest):
            yield fullest
            return
        base, *left = plan.goals
        while left and (taken := self._sound_goals([base], left, is_sound)):
            yield self._with_only([base, *taken])
            left = [goal for goal in left if goal not in taken]
        if left:
            yield fullest

    def _with_only(self, goals: Sequence[Decisions]) -> Built:
        decided = {branch: arm for goal in goals for branch, arm in goal.items()}
        return concat(self._followed(self._built, decided, is_lean=True))

    def _sound_goals(
        self, kept: list[Decisions], goals: list[Decisions], is_sound: Callable[[Built], bool]
    ) -> list[Decisions]:
        """Those of the goals that can be added to the kept ones, found by halving."""
        if not goals or self._unsound >= _MAX_UNSOUND:
            return []
        if is_sound(self._with_only(kept + goals)):
            return goals
        self._unsound += 1
        if len(goals) == 1:
            return []
        half = len(goals) // 2
        taken = self._sound_goals(kept, goals[:half], is_sound)
        return taken + self._sound_goals(kept + taken, goals[half:], is_sound)


def _ways_to_nothing(fork: Choice, given: Decisions) -> Iterator[Decisions]:
    for number, arm in enumerate(fork.arms):
        decided = {**given, fork.branch: number}
        match list(islice((arm or EMPTY).pieces(decided), 2)):
            case []:
                yield decided
            case [Choice() as inner]:
                yield from _ways_to_nothing(inner, decided)


def _arms_with_values(built: Built) -> dict[Hashable, list[int]]:
    found: dict[Hashable, set[int]] = defaultdict(set)
    waiting = [built]
    while waiting:
        for piece in waiting.pop().pieces({}):
            if isinstance(piece, Choice):
                given = {number: arm for number, arm in enumerate(piece.arms) if arm}
                found[piece.branch].update(given)
                waiting += given.values()
    return {branch: sorted(numbers) for branch, numbers in found.items()}
