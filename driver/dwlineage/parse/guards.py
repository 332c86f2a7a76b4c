"""Give each step its guard: the tests and jumps that decide whether, and how often, it runs.

A guard points at the guards around it, so there are as many as there are tests and jumps.
"""

from dataclasses import dataclass, field, replace

from dwlineage.dialects import DIALECTS
from dwlineage.model import (
    Block,
    Branch,
    Guard,
    Jump,
    Label,
    Loop,
    Node,
    Package,
    Risk,
    Routine,
    Run,
    Step,
)
from dwlineage.parse import outcomes
from dwlineage.parse.walking import steps_in

ANY_ERROR = "others"
UNNAMED_ERROR = "raise_exception"
NO_ROW = "no_data_found"


@dataclass(slots=True)
class _Target:
    """A loop or block that is open."""

    node: Loop | Block
    guard: Guard
    opened: set[str] = field(default_factory=set)  # the cursors opened in a loop
    fetches: list[Step] = field(default_factory=list)
    absorbs: bool = False  # Its handler of any error waits for bad rows, and for missing ones.
    has_handled: bool = False  # its handler for "no row" has been put after some statement


@dataclass(slots=True)
class _Escape:
    """A jump that has not landed yet."""

    jump: Jump
    guard: Guard
    depth: int  # of its target among those that are open; -1 if it leaves them all


@dataclass(slots=True)
class _Transaction:
    first_unsure: int = 0  # of the steps that no ROLLBACK decides yet
    undone: Guard | None = None  # of its ROLLBACKs


def place_guards(nodes: list[Node]) -> list[Node]:
    """For a script. A RETURN or RAISE in a block of its own ends only that block."""
    _Body(is_script=True).read(nodes)
    return nodes


def place_guards_again(routine: Routine, raising: set[Step]) -> None:
    """With the knowledge that these steps call a routine that may raise an error."""
    for step in raising:
        step.risks |= Risk.CALL
    routine.ending = _Body().read([routine.body])


class _Body:
    """One script or routine."""

    def __init__(self, is_script: bool = False) -> None:
        self.root = Guard(causes=[])
        self.is_script = is_script
        self.targets: list[_Target] = []
        self.labels: dict[str, Guard] = {}
        self.steps: list[Step] = []
        self.errors = outcomes.ErrorChecks()
        self.after_error = False  # The code here runs only when some statement has failed.
        self.looped: set[str] = set()  # the cursors that drive a loop
        self.fetched: dict[str, Step] = {}  # the last FETCH, or else OPEN, of each cursor
        self.transaction = _Transaction()
        self.copies: set[Step] = set()  # of handlers, which do not handle themselves

    def read(self, nodes: list[Node]) -> Guard:
        """The guard of getting to the end without an error."""
        escapes = self._nodes(nodes, self.root)
        if self.root.causes or not self.is_script:
            outcomes.report_states(self.steps)
        for step in self.steps:
            if isinstance(step.action, Run) and step.action.fetches in self.looped:
                step.action.takes_turns = True
        return self._after(self.root, [each for each in escapes if each.jump.to == "raise"])

    def _cause(self, outer: Guard, tests: list[Step]) -> Guard:
        guard = Guard(outer.causes, [outer], tests, bit=1 << len(outer.causes))
        guard.inside = outer.inside | guard.bit
        outer.causes.append(guard)
        for test in tests:
            test.is_test = True
        return guard

    def _attempting(self, outer: Guard, steps: list[Step]) -> Guard:
        guard = self._cause(outer, [])
        guard.attempts = steps
        return guard

    def _after(self, guard: Guard, escapes: list[_Escape]) -> Guard:
        """A jump out of the innermost loop decides how often all of it runs, so the loop has it."""
        loop = self._innermost_loop()
        skipping = [each.guard for each in escapes if not self._leaves(each, loop)]
        if not skipping:
            return guard
        inside = guard.inside
        for each in skipping:
            inside |= each.bit
        return Guard(guard.causes, [guard, *skipping], inside=inside)

    def _innermost_loop(self) -> int | None:
        loops = (n for n, each in enumerate(self.targets) if isinstance(each.node, Loop))
        return max(loops, default=None)

    @staticmethod
    def _leaves(escape: _Escape, depth: int | None) -> bool:
        if depth is None or escape.jump.to == "goto":
            return False
        return escape.depth < depth or (escape.depth == depth and escape.jump.to == "exit")

    def _nodes(self, nodes: list[Node], entry: Guard) -> list[_Escape]:
        guard = entry
        pending: list[_Escape] = []
        for position, node in enumerate(nodes):
            if isinstance(node, Label):
                pending = [
                    each
                    for each in pending
                    if (each.jump.to, each.jump.label) != ("goto", node.name)
                ]
                guard = self._after(entry, pending)
                guard = self.labels[node.name] = Guard(guard.causes, [guard], inside=guard.inside)
            elif escapes := self._node(node, guard):
                guard = self._after(guard, escapes)
                pending += escapes
            if isinstance(node, Step) and not node.is_test and (handler := self._on_no_row(node)):
                nodes.insert(position + 1, Branch([handler, []], [[node]]))  # It is read next.
        return pending

    def _node(self, node: Step | Branch | Loop | Block | Jump, guard: Guard) -> list[_Escape]:
        if isinstance(node, Step):
            self._step(node, guard)
            if not node.risks & Risk.CALL:
                return []
            return self._jump(Jump("raise", UNNAMED_ERROR), self._attempting(guard, [node]))
        if isinstance(node, Branch):
            return self._branch(node, guard)
        if isinstance(node, Loop):
            return self._loop(node, guard)
        if isinstance(node, Block):
            return self._block(node, guard)
        return self._jump(node, guard)

    def _step(self, step: Step, guard: Guard) -> None:
        if self.fetched and (fetch := self.fetched.get(outcomes.current_cursor(step))):
            guard = self._cause(guard, [fetch])
        guard.loops = tuple(it.guard for it in self.targets if isinstance(it.node, Loop))
        step.guard = None if guard is self.root else guard
        step.follows_error = self.after_error
        step.is_shielded = self.after_error or any(
            isinstance(it.node, Block) and ANY_ERROR in it.node.catches for it in self.targets
        )
        match step.action:
            case None:
                self._note_transaction(step, guard)
            case Routine() as routine:
                routine.ending = _Body().read([routine.body])
            case Package(_, body):
                _Body().read([body])
            case Run() as run if run.into:
                self.errors.note(run, self.after_error)
                if run.fetches or run.opens:
                    self.fetched[run.fetches or run.into[0][-1]] = step
                loop = self._innermost_loop() if run.fetches or run.opens else None
                if loop is not None and run.fetches:
                    self.targets[loop].fetches.append(step)
                for target in self.targets if run.opens else ():
                    target.opened.add(run.into[0][-1])
        self.steps.append(step)

    def _on_no_row(self, step: Step) -> list[Node] | None:
        """What happens when the step finds no row, if some block has a handler for that."""
        for target in reversed(self.targets):
            block = target.node
            if isinstance(block, Block) and (
                block.on_no_row or NO_ROW in block.catches or target.absorbs
            ):
                if step in self.copies or not outcomes.signals_no_row(step):
                    return None
                target.has_handled = True
                return _copied(block.on_no_row, self.copies) or [Jump("raise", NO_ROW)]
        return None

    def _branch(self, branch: Branch, guard: Guard) -> list[_Escape]:
        escapes: list[_Escape] = []
        was_after_error = self.after_error
        for position, arm in enumerate(branch.arms):
            tests = branch.tests[position] if position < len(branch.tests) else []
            guard = self._cause(guard, tests) if tests else guard
            self.after_error |= bool(tests) and all(map(self.errors.is_checked_by, tests))
            before = self.transaction
            escapes += self._nodes(arm, guard)
            self.transaction = before  # The other arms have not committed it.
        self.after_error = was_after_error
        return escapes

    def _loop(self, loop: Loop, outer: Guard) -> list[_Escape]:
        guard = self._cause(outer, loop.tests)
        guard.is_loop = True
        depth, target = len(self.targets), _Target(loop, guard)
        self.targets.append(target)
        escapes = self._nodes(loop.body, guard)
        self.targets.pop()
        for step in target.fetches:
            if isinstance(step.action, Run) and step.action.fetches not in target.opened:
                step.is_test = True
                guard.tests = [*guard.tests, step]
                self.looped.add(step.action.fetches or "")
        for each in escapes:
            if self._leaves(each, depth) or each.jump.to == "goto":
                guard.parents.append(each.guard)
                guard.implies |= each.guard.bit
                guard.stops_early |= each.jump.to != "raise" and _asks_of_data(each.guard, guard)
        return [each for each in escapes if each.depth < depth]

    def _block(self, block: Block, guard: Guard) -> list[_Escape]:
        is_outermost = self.is_script and not self.targets and guard is self.root
        risks, first = self._risks_handled_by(block), len(self.steps)
        guard = self._attempting(guard, []) if risks else guard
        depth, target = len(self.targets), _Target(block, guard)
        target.absorbs = bool(risks) and ANY_ERROR in block.catches
        self.targets.append(target)
        escapes = self._nodes(block.body, guard)
        for step in self.steps[first:] if risks else ():
            step.risks |= risks
            guard.attempts.append(step)
        if block.on_no_row and not target.has_handled:
            block.handlers.append(block.on_no_row)
        block.on_no_row = []
        if block.handlers:
            self.targets[-1] = _Target(Block([], label=block.label), guard)  # It catches no more.
            self._undo_on_error(self.steps[first:], escapes, depth)
            escapes += self._handlers(block, guard, escapes, risks)
        self.targets.pop()
        if is_outermost:
            return [each for each in escapes if each.jump.to == "goto"]
        return [each for each in escapes if each.depth < depth]

    def _undo_on_error(self, steps: list[Step], escapes: list[_Escape], depth: int) -> None:
        """Where a handler first undoes its block's work, a RAISE also decides what came before."""
        caught = [it.guard for it in escapes if it.jump.to == "raise" and it.depth == depth]
        if caught and steps and DIALECTS[steps[0].dialect].meaning.handlers_undo:
            self._add_guard(steps, Guard(self.root.causes, caught))

    def _note_transaction(self, step: Step, guard: Guard) -> None:
        """A ROLLBACK decides whether the steps before it in its transaction have any effect."""
        if outcomes.keeps_work(step):
            self.transaction = _Transaction(len(self.steps))
        elif outcomes.rolls_back(step) and guard is not self.root and not self.after_error:
            current = self.transaction
            current.undone = current.undone or Guard(self.root.causes)
            current.undone.parents.append(guard)
            self._add_guard(self.steps[current.first_unsure :], current.undone)
            current.first_unsure = len(self.steps)

    def _add_guard(self, steps: list[Step], more: Guard) -> None:
        both: dict[Guard, Guard] = {}
        for step in steps:
            own = step.guard or self.root
            if own not in both:
                both[own] = Guard(own.causes, [own, more], inside=own.inside, loops=own.loops)
            step.guard = both[own]

    def _risks_handled_by(self, block: Block) -> int:
        risks = outcomes.risks_among(block.catches)
        if risks or ANY_ERROR not in block.catches:
            return risks
        handling = [step for each in block.handlers for step in steps_in(each)]
        return outcomes.risks_absorbed(handling, self._innermost_loop() is not None)

    def _handlers(
        self, block: Block, entry: Guard, escapes: list[_Escape], risks: int
    ) -> list[_Escape]:
        raised = [each.guard for each in escapes if each.jump.to == "raise"]
        guard = Guard(entry.causes, [entry, *raised], inside=entry.inside) if raised else entry
        for each in raised:
            guard.inside |= each.bit
        was_after_error = self.after_error
        self.after_error |= not (raised or risks)
        found = [escape for each in block.handlers for escape in self._nodes(each, guard)]
        self.after_error = was_after_error
        return found

    def _jump(self, jump: Jump, outer: Guard) -> list[_Escape]:
        if self.after_error:
            return []
        guard = self._cause(outer, [])
        depths = reversed(range(len(self.targets)))
        depth = next((n for n in depths if _lands_in(jump, self.targets[n].node)), -1)
        guard.implies = outer.inside & ~(self.targets[depth].guard.inside if depth >= 0 else 0)
        if jump.to == "goto" and jump.label in self.labels:  # What follows the label is repeated.
            self.labels[jump.label].parents.append(guard)
            return []
        return [_Escape(jump, guard, depth)]


def _lands_in(jump: Jump, node: Loop | Block) -> bool:
    if jump.to == "raise":
        return isinstance(node, Block) and not node.catches.isdisjoint((ANY_ERROR, jump.label))
    if jump.to in ("exit", "continue"):
        return node.label == jump.label if jump.label else isinstance(node, Loop)
    return False


def _asks_of_data(jump: Guard, loop: Guard) -> bool:
    """Is the jump taken for another reason than that the rows have run out?"""
    around = jump.parents[0]
    return around is loop or not around.tests or not all(map(outcomes.asks_for_more, around.tests))


def _copied(nodes: list[Node], made: set[Step]) -> list[Node]:
    """The same code, to stand in a second place."""
    steps: dict[Step, Step] = {}

    def step(old: Step) -> Step:
        return steps.setdefault(old, Step(old.statement, old.action, old.dialect, old.listed))

    def copy(node: Node) -> Node:
        match node:
            case Step():
                return step(node)
            case Branch(arms, tests):
                return Branch(
                    [list(map(copy, arm)) for arm in arms], [list(map(step, it)) for it in tests]
                )
            case Loop():
                return replace(
                    node, body=list(map(copy, node.body)), tests=list(map(step, node.tests))
                )
            case Block():
                handlers = [list(map(copy, each)) for each in node.handlers]
                return replace(node, body=list(map(copy, node.body)), handlers=handlers)
        return node

    copies = list(map(copy, nodes))
    made.update(steps.values())
    return copies
