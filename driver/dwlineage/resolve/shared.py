"""Variables that outlive a routine: those of packages, of enclosing routines and of the session.

Inside a routine such a variable is followed like any other. It starts with what others may have
left in it, and after a call it may also hold what the callee's side has assigned.
"""

from collections.abc import Iterator

from dwlineage.catalog.names import fingerprint, plain
from dwlineage.model import Call, Change, Dynamic, Name, Query
from dwlineage.parse.walking import queries_in
from dwlineage.records import TRIGGERS, Key, PackageVariable, Setter
from dwlineage.resolve.context import Context
from dwlineage.resolve.flow import Assignment
from dwlineage.resolve.mappings import Table, variable_table

_IN_PACKAGE = "@package "  # starts a key that no code can write, and that dynamic SQL sees too


def is_in_package(key: str) -> bool:
    return key.startswith(_IN_PACKAGE)


def bare(key: str) -> str:
    """The variable's name, which is all that a file knows of another file's package."""
    return key.rpartition(".")[2] if is_in_package(key) else key


def full_name(key: str) -> Name:
    """Of a package's variable."""
    return tuple(filter(None, key.removeprefix(_IN_PACKAGE).split(".")))


class Shared:
    """Each variable has a key, under which the environment holds its assignments."""

    def __init__(self, context: Context, setters: list[Setter]) -> None:
        self.context, self._setters = context, setters
        self.keys: dict[str, str] = {}  # of those that the packages and routines around declare
        self.own_keys: list[str] = []  # of those that this routine declares
        self.in_trigger = False
        self._nodes: dict[tuple[str, Setter | None], Assignment] = {}

    def inherit(self, outer: "Shared") -> None:
        self.keys |= outer.keys
        self._nodes = outer._nodes

    def share(self, names: list[str]) -> list[PackageVariable]:
        """Let other routines see these variables. Those of a package are for all units to know."""
        context = self.context
        owner = context.key or Key("", "", fingerprint(context.origin.name))
        for name in names:
            self.keys[name] = f"{_IN_PACKAGE}{'.'.join(owner)}.{name}"
        self.own_keys += [self.keys[name] for name in names if self.keys[name] not in self.own_keys]
        return [PackageVariable(owner, name) for name in names if context.is_package]

    def in_package(self, name: Name) -> tuple[str, Name] | None:
        """The key of a variable that some package declares, and the rest of the name."""
        if not self.context.dialect.meaning.packages:
            return None
        options: list[tuple[Name, int]] = [
            ((key.schema, f"{key.name}.{name[0]}"), 1) for key in self.context.enclosing[:1]
        ]
        options += [
            ((*name[: length - 2], ".".join(name[length - 2 : length])), length)
            for length in (2, 3)
            if len(name) >= length
        ]
        for written, length in options:
            if key := self.context.catalog.package_variable(self.context.mention(written)):
                return _IN_PACKAGE + ".".join(key), name[length:]
        return None

    def is_of_session(self, key: str) -> bool:
        sigil = self.context.dialect.meaning.session_sigil
        return key[:1] == sigil and (key[1:2].isalpha() or key[1:2] == "_")

    @property
    def starts_session(self) -> bool:
        return self.context.key is None and bool(self.context.dialect.meaning.session_sigil)

    def is_shared(self, key: str) -> bool:
        return is_in_package(key) or self.is_of_session(key)

    # Reading

    def at_start(self, key: str) -> tuple[Assignment, ...]:
        """What the variable may hold before this routine has assigned it."""
        if is_in_package(key):
            return (self.common(key),)
        if self.context.key is None or not self.is_of_session(key):  # A script starts a session.
            return ()
        setters = self.context.catalog.session_setters(self.context.name, key)
        return tuple(self._node(key, setter) for setter in setters)

    def assigned_during(self, query: Query, keys: list[str]) -> list[Assignment]:
        """What routines and triggers may assign to these variables, and to a script's session."""
        by_name = {bare(key): key for key in keys}
        found = []
        for setter in dict.fromkeys(self._setters_behind(query)):
            if self.starts_session and self.is_of_session(setter.name):
                found.append(self._node(setter.name, setter))
            elif setter.name in by_name:
                found.append(self._node(by_name[setter.name], setter))
        return found

    def _setters_behind(self, query: Query) -> Iterator[Setter]:
        context, catalog = self.context, self.context.catalog
        if not catalog.has_setters():
            return
        for each in queries_in(query):
            if isinstance(each, Call):
                for signature in catalog.routines(context.mention(each.name), context.enclosing):
                    yield from catalog.setters(signature.actor)
            elif isinstance(each, Dynamic):
                behind = catalog.setters(context.name)
                yield from (it for it in behind if it.is_dynamic or it.actor != context.name)
            if isinstance(each, (Change, Dynamic)):
                yield from catalog.setters(TRIGGERS)

    def common(self, key: str) -> Assignment:
        """All that any routine assigns."""
        return self._node(key, None)

    def _node(self, key: str, setter: Setter | None) -> Assignment:
        if (key, setter) not in self._nodes:
            part = f"{setter.actor} {setter.is_dynamic}" if setter else ""
            table = variable_table(f"shared {part}\0{key}")
            node = Assignment(
                bare(key), table, adds=True, is_filled=True, is_parameter=True, key=key
            )
            if setter and not is_in_package(key):  # Another's text is no part of our dynamic SQL.
                node.formulas, node.environment = {}, {}
            self._nodes[key, setter] = node
        return self._nodes[key, setter]

    # Assigning

    def _setter(self, name: str) -> Setter:
        context = self.context
        return Setter(context.name, name, context.in_dynamic_sql, self.in_trigger)

    def declare_setter(self, name: Name) -> None:
        """This routine may assign a name that is not its own."""
        if self.context.origin.is_survey:
            self._setters += [self._setter(plain(part)) for part in name]

    def is_assigned_again(self, key: str, was_assigned: bool) -> bool:
        """The survey tells it, since code that reads a variable may stand above its setters."""
        mark = f"{fingerprint([key])} again"
        if was_assigned:
            self.declare_setter((mark,))
        return was_assigned or self.context.catalog.is_set(mark)

    def tables(self, key: str) -> list[Table]:
        """Where an assignment by this routine is left for others."""
        own = self._node(key, self._setter(bare(key))).table
        return [own, self.common(key).table] if is_in_package(key) else [own]
