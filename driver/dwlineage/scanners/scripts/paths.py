"""The variables of a script, along every way through its branches.

After a branch, a variable on which the arms disagree holds a `Choice`. A statement that reads one
is run again for each arm, so values that were set together are only ever seen together. A string
holds its choices inside it. Adding to it decides nothing, and a statement that looks into it is run
only for the few texts that show all its parts.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from dwlineage.strings.built import Built, Fragment, TooLarge, either
from dwlineage.strings.readings import applied

MAX_STEPS = 300_000
MAX_VARIANT_STEPS = 30_000  # of those, in statements run again for another variant
MAX_VARIANTS = 64  # of one statement
MAX_TURNS = 1_000  # of one loop
_FEW_VARIANTS = 8

Action = Callable[[], object]
# From a variable's values after the arms and before them, one that stands for all, or else None.
Join = Callable[[list[object], object], object]
_UNSET = object()


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    branch: Hashable
    arms: tuple[object, ...]


class Leave(Exception):
    """A return, exit, raise, break or continue: the rest of the block is not on this way."""


class _Undecided(Exception):
    def __init__(self, branch: Hashable, count: int) -> None:
        self.branch, self.count = branch, count


class Paths:
    def __init__(
        self, dead_arms: frozenset[Hashable] = frozenset(), join: Join = lambda *_: None
    ) -> None:
        """`dead_arms` are run for their SQL even where a constant test rules them out."""
        self.truncated = False
        self.all_steps = 0  # of all budgets
        self.context: tuple[Hashable, ...] = ()
        self._dead_arms, self._join = dead_arms, join
        self._skipped: set[Hashable] = set()
        self._taken: set[Hashable] = set()
        self._values: dict[Hashable, object] = {}
        self._journal: list[tuple[Hashable, object]] = []
        self._decided: dict[Hashable, int] = {}
        # By its identity, each string that was looked into, with the texts that it comes to.
        self._forked: dict[int, tuple[Built, Built]] = {}
        self._variants = 1
        self._steps = self._variant_steps = 0

    def never_taken(self) -> frozenset[Hashable]:
        return frozenset(self._skipped - self._taken)

    @property
    def tired(self) -> bool:
        """Whether what is left of the budget should go to code not yet seen."""
        return self._steps > MAX_STEPS // 2

    def __contains__(self, key: Hashable) -> bool:
        return self._values.get(key, _UNSET) is not _UNSET

    def get(self, key: Hashable) -> object:
        return self.pick(self.get_open(key))

    def get_open(self, key: Hashable) -> object:
        """As `get`, but a string keeps its choices."""
        value = self._values.get(key, _UNSET)
        return None if value is _UNSET else self.chosen(value)

    def held(self, key: Hashable) -> object:
        """What `key` holds, undecided, to be put back later with `set`."""
        return self._values.get(key, _UNSET)

    def set(self, key: Hashable, value: object) -> None:
        self._journal.append((key, self._values.get(key, _UNSET)))
        self._values[key] = value

    def unset(self, key: Hashable) -> None:
        self.set(key, _UNSET)

    def pick(self, value: object) -> object:
        value = self.chosen(value)
        return self.plain(value) if isinstance(value, Built) else value

    def plain(self, text: Built) -> Built:
        """The text that a string has on this way."""
        if not text.is_plain:
            self.spend(text.size // 1_000)
            if id(text) not in self._forked:
                self._forked[id(text)] = text, applied(lambda each: each, text)
            _, text = self._forked[id(text)]
        self.truncated |= text.is_partial
        while not text.is_plain:
            (fork,) = text.pieces({})
            assert not isinstance(fork, Fragment)
            text = fork.arm(self._arm(fork.branch, len(fork.arms)))
        return text

    def chosen(self, value: object) -> object:
        """As `pick`, but a string keeps its choices."""
        while isinstance(value, Choice):
            value = value.arms[self._arm(value.branch, len(value.arms))]
        return value

    def _settled(self, value: object) -> object:
        """As far as this way has decided it already."""
        while isinstance(value, Choice) and value.branch in self._decided:
            value = value.arms[self._arm(value.branch, len(value.arms))]
        return value

    def _arm(self, branch: Hashable, count: int) -> int:
        if branch in self._decided:
            return min(self._decided[branch], count - 1)
        if self._variants < MAX_VARIANTS and self._variant_steps < MAX_VARIANT_STEPS:
            raise _Undecided(branch, count)
        self.truncated = True
        return 0

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        self.all_steps += steps
        self._variant_steps += steps if self._decided else 0
        if self._steps > MAX_STEPS:
            raise TooLarge

    def renew(self, only_variants: bool = False) -> None:
        """Starts a new budget."""
        self._forked.clear()
        self._steps, self._variant_steps = self._steps if only_variants else 0, 0

    @contextmanager
    def inside(self, place: Hashable) -> Iterator[None]:
        """Tells the branches of one call, or one turn of a loop, from those of another."""
        outer = self.context
        self.context = (*outer, place)
        try:
            yield
        finally:
            self.context = outer

    @contextmanager
    def own_variables(self) -> Iterator[None]:
        """What is set inside under a name is put back afterwards. Other keys, as of files, stay."""
        mark = len(self._journal)
        try:
            yield
        finally:
            for key, value in dict(reversed(self._journal[mark:])).items():
                if isinstance(key, str):
                    self.set(key, value)

    def statement(self, action: Action) -> None:
        outer, self._variants = self._variants, 1
        try:
            self._settle(action)
        finally:
            self._variants = outer

    def with_each(self, value: object, use: Callable[[object], object]) -> None:
        """Runs `use` for each arm of a choice, so what made the choice is not run again."""
        if isinstance(value, Choice):
            self._settle(lambda: use(self.chosen(value)))
        else:
            use(value)

    def branch(self, site: Hashable, arms: Sequence[Action], live: int | None = None) -> None:
        """Runs all the arms, or just the `live` one when the test's outcome is known."""
        if live is None:
            self._taken.update((site, index) for index in range(len(arms)))
            self._merge((site, self.context), arms)
            return
        self._taken.add((site, live))
        for index, arm in enumerate(arms):
            if index != live:
                self._skipped.add((site, index))
                if (site, index) in self._dead_arms:
                    self._try(arm)
        arms[live]()

    def _settle(self, action: Action) -> None:
        self.spend()
        mark = len(self._journal)
        try:
            action()
            return
        except _Undecided as undecided:
            branch, count = undecided.branch, undecided.count
        self._undo(mark)
        self._variants += count - 1

        def variant(arm: int) -> Action:
            def run() -> None:
                self._decided[branch] = arm
                try:
                    self._settle(action)
                finally:
                    del self._decided[branch]

            return run

        self._merge(branch, [variant(arm) for arm in range(count)])

    def _merge(self, branch: Hashable, arms: Sequence[Action]) -> None:
        outcomes = [self._try(arm) for arm in arms]
        all_left = all(left for _, left in outcomes)
        for key in {key: None for changes, _ in outcomes for key in changes}:
            before = self._values.get(key, _UNSET)
            values = [
                _UNSET if left and not all_left else changes.get(key, before)
                for changes, left in outcomes
            ]
            # An arm that gives no value borrows one, which keeps the arms' numbers aligned.
            given = [value for value in values if value is not _UNSET]
            if given:
                values = [given[0] if value is _UNSET else value for value in values]
                joined = self._join(list(map(self._settled, values)), self._settled(before))
                self.set(key, joined or _merged(branch, values, self._variants <= _FEW_VARIANTS))
        if all_left:
            raise Leave

    def _try(self, arm: Action) -> tuple[dict[Hashable, object], bool]:
        mark, left = len(self._journal), False
        try:
            arm()
        except Leave:
            left = True
        changes = {key: self._values[key] for key, _ in self._journal[mark:]}
        self._undo(mark)
        return changes, left

    def _undo(self, mark: int) -> None:
        while len(self._journal) > mark:
            key, value = self._journal.pop()
            self._values[key] = value


def _merged(branch: Hashable, values: list[object], are_few: bool) -> object:
    """Many variants of a string stay apart: they share nothing, so each branch would double it."""
    if all(value is values[0] or value == values[0] for value in values):
        return values[0]
    texts = [value for value in values if isinstance(value, Built)]
    is_one_string = are_few and len(texts) == len(values)
    return either(branch, texts) if is_one_string else Choice(branch, tuple(values))
