"""Which variable a name means: the innermost one, unless a qualifier says otherwise."""

from typing import NamedTuple

from dwlineage.catalog.names import plain
from dwlineage.model import Block, Declare, Loop, Name, Statement
from dwlineage.resolve.context import Context
from dwlineage.resolve.flow import Environment, Flow, hidden_key, visible_name
from dwlineage.resolve.shared import Shared, bare, is_in_package


class Place(NamedTuple):
    key: str  # of the variable in the environment
    members: Name = ()  # the fields that the name goes on to

    @property
    def name(self) -> str:
        return bare(visible_name(self.key))


def _label_of(block: Block) -> str | None:
    """The variable of a FOR is declared by a block around the loop."""
    last = block.body[-1] if block.body else None
    return block.label or (last.label if isinstance(last, Loop) else None)


class Visibility:
    def __init__(self, context: Context, flow: Flow, shared: Shared) -> None:
        self.context, self.flow, self.shared = context, flow, shared
        self.being_declared: tuple[Statement, str] | None = None
        self._parameters: set[str] = set()  # also those of the routines around this one
        self._numbered: dict[str, str] = {}  # $1 and the parameter that it is
        self._aliases: dict[str, Name] = {}
        self._in_blocks: dict[tuple[int, str], Declare] = {}
        self._outside_blocks: dict[str, Declare] = {}

    def inherit(self, outer: "Visibility", declared: dict[str, Declare]) -> None:
        if outer.context.key and not self.context.in_dynamic_sql:
            self._parameters |= outer._parameters
            self._outside_blocks |= declared

    def declare_parameter(self, position: int, declared: Declare) -> None:
        self._parameters.add(declared.name)
        self._numbered[f"${position + 1}"] = declared.name
        self._outside_blocks[declared.name] = declared

    def declare(self, declared: Declare) -> None:
        name = plain(declared.name)
        if declared.alias_for:
            self._aliases[name] = self.unaliased(declared.alias_for)
        elif block := self._declaring(name, self.flow.blocks):
            self._in_blocks[id(block), name] = declared
        else:
            self._outside_blocks[name] = declared

    def unaliased(self, name: Name) -> Name:
        target = self._aliases.get(plain(name[0])) if self._aliases else None
        return (*target, *name[1:]) if target else name

    def declaration(self, place: Place) -> Declare | None:
        name, blocks = place.name, self.flow.blocks
        if is_in_package(place.key) and self.shared.keys.get(name) != place.key:
            return None
        for depth, block in enumerate(blocks if place.key != name else ()):
            if hidden_key(name, block) == place.key:
                blocks = blocks[:depth]
        declaring = self._declaring(name, blocks)
        if declaring is None or (is_in_package(place.key) and name not in declaring.shares):
            return self._outside_blocks.get(name)
        return self._in_blocks.get((id(declaring), name))

    def _declaring(self, name: str, blocks: list[Block]) -> Block | None:
        for block in reversed(blocks):
            if name in block.declares:
                return block
        return None

    def new_place(self, name: str) -> Place:
        """That of a name which is declared or assigned here, with no qualifier."""
        if name not in self.shared.keys:
            return Place(name)
        block = self._declaring(name, self.flow.blocks)
        is_local = name not in block.shares if block else name in self._parameters
        return Place(name if is_local else self.shared.keys[name])

    def place(self, name: Name, environment: Environment) -> Place | None:
        name = self.unaliased(name)
        head = plain(name[0])
        spellings = [head]
        if head.startswith("${"):
            sigils = ":@$" if self.context.in_dynamic_sql else ""
            spellings += [sigil + head[2:-1] for sigil in sigils]
        elif head.startswith(":"):
            spellings.append(head[1:])
        for spelling in spellings:
            key = self.new_place(spelling).key if spelling in self.shared.keys else spelling
            if key in environment or key != spelling:
                return Place(key, name[1:])
        if head in self._numbered:
            key = self._seen_from(0, self._numbered[head], environment)
            return Place(key, name[1:]) if key in environment else None
        if self.shared.is_of_session(head):
            return Place(head, name[1:])
        if head[:1] == ":" and not self.context.in_dynamic_sql:  # as a cursor is named
            name = (head[1:], *name[1:])
        if head not in self._parameters and (in_package := self.shared.in_package(name)):
            return Place(*in_package)
        return self._qualified(head, plain(name[1]), name[2:], environment) if name[1:] else None

    def place_to_read(self, name: Name, environment: Environment) -> Place | None:
        """A variable's initial value is worked out while the outer one is still to be seen."""
        place = self.place(name, environment)
        if place and self.being_declared == (self.context.statement, place.key):
            key = self._seen_from(len(self.flow.blocks) - 1, place.key, environment)
            return place._replace(key=key)
        return place

    def _qualified(
        self, qualifier: str, name: str, members: Name, environment: Environment
    ) -> Place | None:
        """A variable after its block's label or its routine's name."""
        blocks, routine = self.flow.blocks, self.context.key
        depths = [n + 1 for n, block in enumerate(blocks) if _label_of(block) == qualifier]
        if not depths and routine and routine.name.rpartition(".")[2] == qualifier:
            owners = [n + 1 for n, block in enumerate(blocks) if name in block.declares]
            depths = [0] if name in self._parameters else owners[:1]
        key = self._seen_from(depths[-1], name, environment) if depths else name
        is_outer = any(each.name.rpartition(".")[2] == qualifier for each in self.context.enclosing)
        if name in self.shared.keys and (key not in environment if depths else is_outer):
            return Place(self.shared.keys[name], members)
        return Place(key, members) if key in environment else None

    def _seen_from(self, depth: int, name: str, environment: Environment) -> str:
        """The key of the variable that the name means outside the blocks from this depth on."""
        keys = (
            hidden_key(name, each) for each in self.flow.blocks[depth:] if name in each.declares
        )
        return next((key for key in keys if key in environment), name)
