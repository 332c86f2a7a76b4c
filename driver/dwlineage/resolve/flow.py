"""Walk the control flow, knowing at each step which assignments can reach it."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from itertools import compress
from operator import is_not

from dwlineage.model import Block, Branch, Formula, Jump, Label, Loop, Node, Run, Select, Step
from dwlineage.parse.walking import steps_in
from dwlineage.resolve.mappings import Table

# The branches, loops and handlers that a step is inside, each with the number of its arm.
Arms = tuple[tuple[int, int], ...]


@dataclass(slots=True, eq=False)
class Assignment:
    """One place where a variable gets a value. Each is a local of its own."""

    name: str
    table: Table
    member: str | None = None  # the field of a record that it sets, if only one
    adds: bool = False
    is_filled: bool = False
    is_parameter: bool = False
    arms: Arms = ()
    formulas: dict[str, Formula] | None = None  # by field; empty for NULL, None if not known
    environment: "Environment | None" = None  # what the formulas see
    planned: Formula | None = None  # of a plain one; known before it is filled
    key: str = ""  # in the environment; it is not the name if the variable is hidden or shared

    def __post_init__(self) -> None:
        self.key = self.key or self.name


Reaching = tuple[Assignment, ...]
Environment = dict[str, Reaching]

_MANY_ASSIGNMENTS = 32


class Joined(tuple[Assignment, ...]):
    """The assignments that reach a variable where ways meet. It remembers the ways."""

    name: str
    environments: list[Environment]  # the same list for all variables that are joined there
    local: Assignment | None = None  # holds them all, once that is worth while

    def ways(self) -> list[Reaching]:
        return [each.get(self.name, ()) for each in self.environments]


def is_many(reaching: Reaching) -> bool:
    """So many are read in stages, by the ways that they were joined."""
    return len(reaching) > _MANY_ASSIGNMENTS


def narrowed(
    reaching: Reaching, kept: Container[Assignment], made: dict[Reaching, Joined]
) -> Reaching:
    """Only some of the assignments, with their ways. `made` has earlier results, to share."""
    own = tuple(filter(kept.__contains__, reaching))
    if is_many(own) and isinstance(reaching, Joined) and own not in made:
        # A way that has assigned another field since is no join, but has the assignments of one.
        joins_first = sorted(reaching.ways(), key=lambda way: not isinstance(way, Joined))
        ways = [{reaching.name: narrowed(way, kept, made)} for way in joins_first]
        if own not in made:
            made[own] = Joined(own)
            made[own].name, made[own].environments = reaching.name, ways
    return made.get(own, own)


def assigned(environment: Environment, assignments: Iterable[Assignment]) -> Environment:
    """Environments are never changed in place, so any of them can be kept."""
    given = environment
    for each in assignments:
        environment = dict(given) if environment is given else environment
        kept = environment.get(each.key, ())
        if not each.adds:
            kept = tuple(old for old in kept if old.member != each.member) if each.member else ()
        environment[each.key] = (*(old for old in kept if old is not each), each)
    return environment


def _perhaps_assigned(environment: Environment, assignments: list[Assignment]) -> Environment:
    for each in assignments:
        if each not in (held := environment.get(each.key, ())):
            environment = environment | {each.key: (*held, each)}
    return environment


def hidden_key(name: str, block: Block) -> str:
    """Where the environment keeps an outer variable while the block's own hides it."""
    return f"{name}\0{id(block)}"


def visible_name(key: str) -> str:
    return key.partition("\0")[0]


def _entered(environment: Environment, block: Block) -> Environment:
    hidden = {name: hidden_key(name, block) for name in block.declares if name in environment}
    if not hidden:
        return environment
    return {hidden.get(key, key): each for key, each in environment.items()}


def _left(environment: Environment, block: Block) -> Environment:
    keys = (hidden_key(name, block) for name in block.declares)
    if hidden := {key: None for key in keys if key in environment}:
        environment = dict(environment)
        for key in hidden:
            environment[visible_name(key)] = environment.pop(key)
    return environment


def _may_fail(step: Step) -> bool:
    query = step.action.query if isinstance(step.action, Run) else None
    return bool(query.sources if isinstance(query, Select) else query)


def joined(environments: Iterable[Environment | None]) -> Environment | None:
    """None stands for a place that cannot be reached."""
    reached = list({id(each): each for each in environments if each is not None}.values())
    if len(reached) < 2:
        return reached[0] if reached else None
    first = reached[0]
    merged: dict[str, dict[Assignment, None]] = {}
    for each in reached[1:]:
        # Few variables differ, and this finds them without a loop in Python.
        for name in compress(each, map(is_not, each.values(), map(first.get, each))):
            if name not in merged:
                merged[name] = dict.fromkeys(first.get(name, ()))
            merged[name].update(dict.fromkeys(each[name]))
    result = dict(first)
    for name, assignments in merged.items():
        result[name] = reaching = Joined(assignments)
        reaching.name, reaching.environments = name, reached
    return result


@dataclass(slots=True)
class _Target:
    """A loop or block that a jump may leave or repeat."""

    label: str | None
    is_loop: bool
    depth: int  # how many blocks are open where the jump lands
    exits: list[Environment] = field(default_factory=list)
    repeats: list[Environment] = field(default_factory=list)


class Flow:
    def __init__(
        self,
        assignments_of: Callable[[Step], list[Assignment]],
        visit: Callable[[Step], None],
        enter: Callable[[Block], None],
    ) -> None:
        self.environment: Environment = {}
        self.arms: Arms = ()
        self.blocks: list[Block] = []  # those that are open, the outermost first
        self.returns: list[Environment] = []
        self._assignments_of, self._visit, self._enter = assignments_of, visit, enter
        self._targets: list[_Target] = []
        self._gotos: dict[str | None, list[Environment]] = {}
        self._made: list[tuple[str, Assignment]] = []  # each with its key in the innermost block
        self._by_handlers: list[Assignment] = []  # of those after which the open blocks go on
        self._rehearsing = False

    def run(self, nodes: list[Node], start: Environment) -> Environment | None:
        """Code that cannot be reached is visited too: lineage is what the code can do."""
        current: Environment | None = start
        last = start
        for position, node in enumerate(nodes):
            if isinstance(node, Label):
                landed = joined([current, *self._gotos.pop(node.name, [])])
                target = _Target(node.name, False, len(self.blocks))
                return self._loop(nodes[position + 1 :], target, landed or last)[0]
            after = self._node(node, last if current is None else current)
            last = after or last
            current = None if current is None else after
        return current

    def _node(self, node: Node, environment: Environment) -> Environment | None:
        if isinstance(node, Step):
            self.environment = environment
            made = self._assignments_of(node)
            self._made += [(each.key, each) for each in made]
            if not self._rehearsing:
                self._visit(node)
            after = assigned(environment, made)
            if self._by_handlers and _may_fail(node):
                after = _perhaps_assigned(joined([environment, after]) or after, self._by_handlers)
            return after
        if isinstance(node, Branch):
            return joined(
                [self._inside(arm, environment, (id(node), n)) for n, arm in enumerate(node.arms)]
            )
        if isinstance(node, Loop):
            target = _Target(node.label, True, len(self.blocks))
            end, start = self._loop(node.body, target, environment)
            finished = [end, *target.repeats] if node.at_least_once else [start]
            return joined([*([] if node.endless else finished), *target.exits])
        if isinstance(node, Block):
            return self._block(node, environment)
        if isinstance(node, Jump):
            self._jump(node, environment)
        return None

    def _inside(
        self, nodes: list[Node], environment: Environment, arm: tuple[int, int] | None = None
    ) -> Environment | None:
        outer = self.arms
        self.arms = (*outer, arm or (id(nodes), 0))
        end = self.run(nodes, environment)
        self.arms = outer
        return end

    def _loop(
        self, body: list[Node], target: _Target, entry: Environment
    ) -> tuple[Environment | None, Environment]:
        """One rehearsal finds all that comes round again: a second turn assigns nothing new."""
        walk = self._inside if target.is_loop else self.run
        self._targets.append(target)
        was_rehearsing, self._rehearsing = self._rehearsing, True
        end = walk(body, entry)
        self._rehearsing = was_rehearsing
        start = joined([entry, end if target.is_loop else None, *target.repeats]) or entry
        if not was_rehearsing:
            end = walk(body, start)
            if target.is_loop:  # The same assignments, by ways that were not only rehearsed.
                start = joined([entry, end, *target.repeats]) or entry
        elif target.is_loop:
            target.exits += [start] if target.exits else []
        self._targets.pop()
        return end, start

    def _block(self, block: Block, entry: Environment) -> Environment | None:
        self._enter(block)
        self.blocks.append(block)
        target = _Target(block.label, False, len(self.blocks))
        self._targets.append(target)
        first, by_outer_handlers = len(self._made), self._by_handlers
        start = _entered(entry, block)
        for step in (step for handler in block.resuming for step in steps_in(handler)):
            self.environment = start
            self._by_handlers = self._by_handlers + self._assignments_of(step)
        end = self.run(block.body, start)
        self._by_handlers = by_outer_handlers
        ends = [end, *target.exits]
        if block.handlers:
            made: dict[str, dict[Assignment, None]] = {}
            for key, each in self._made[first:]:
                made.setdefault(key, dict.fromkeys(start.get(key, ())))[each] = None
            anywhere = start | {name: tuple(reaching) for name, reaching in made.items()}
            ends += [self._inside(handler, anywhere) for handler in block.handlers]
        self._targets.pop()
        self.blocks.pop()
        if start is not entry:  # A handler further out sees the variables that this block hid.
            hidden = {hidden_key(name, block): name for name in block.declares if name in entry}
            inside = (it for it in self._made[first:] if it[0] not in hidden.values())
            self._made[first:] = [(hidden.get(key, key), each) for key, each in inside]
        end = joined(ends)
        return end and _left(end, block)

    def _outside(self, environment: Environment, depth: int) -> Environment:
        """The environment once the open blocks from this depth on are left."""
        for block in reversed(self.blocks[depth:]):
            environment = _left(environment, block)
        return environment

    def _jump(self, jump: Jump, environment: Environment) -> None:
        if jump.to == "raise":
            return
        for target in reversed(self._targets if jump.to != "return" else ()):
            if target.label == jump.label if jump.label else target.is_loop:
                landings = target.exits if jump.to == "exit" else target.repeats
                landings.append(self._outside(environment, target.depth))
                return
        if jump.to == "goto":
            self._gotos.setdefault(jump.label, []).append(environment)
        else:
            self.returns.append(self._outside(environment, 0))
