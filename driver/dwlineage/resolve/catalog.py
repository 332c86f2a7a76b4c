"""One catalog over all files of all sources.

Its public methods are the questions that a file's resolution may ask. Their arguments and answers
are plain values, so that a later load can ask again and see whether the file needs resolving.
"""

import fnmatch
import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple, TypeVar

from dwlineage.model import type_name
from dwlineage.resolve.directory import Directory
from dwlineage.resolve.facts import (
    CallSite,
    ColumnChange,
    Declarations,
    Definition,
    Evidence,
    Key,
    Layout,
    Mention,
    Signature,
    Temporary,
    Unknown,
    routine_actor,
)
from dwlineage.resolve.names import candidates, natural_order, plain

UnitName = tuple[str, str]  # source and path of a file, with all that it includes
T = TypeVar("T")
MAX_VARIANTS = 128
PARAMETER_HOLE = re.compile(r"\$\{:([^}]*)\}")


class TableFacts(NamedTuple):
    key: Key
    kind: str
    layout: Layout
    retired: tuple[str, ...]  # columns that an ALTER in another file dropped or renamed
    computed: tuple[str, ...]
    settled: bool  # the asker sees it as it ends up


def changed(
    layout: list[str | Unknown], verb: str, column: str, new: str | None, after: str | None
) -> None:
    """Apply one ALTER to a list of columns."""
    if verb == "add":
        if column not in layout:
            layout.insert(
                0 if after == "" else layout.index(after) + 1 if after in layout else len(layout),
                column,
            )
    elif column in layout:
        position = layout.index(column)
        layout[position : position + 1] = [new] if new else []
    else:
        for position, entry in enumerate(layout):
            if not isinstance(entry, str):
                layout[position] = (entry[0], (*entry[1], column))
        if new and new not in layout:
            layout.append(new)


class Catalog:
    def __init__(self, declarations: Mapping[UnitName, Declarations]) -> None:
        units = sorted(declarations, key=lambda unit: (natural_order(unit[1]), unit))
        self._rank = {unit: rank for rank, unit in enumerate(units)}
        self._declarations = [(unit, declarations[unit]) for unit in units]
        self._definitions: defaultdict[Key, dict[UnitName, Definition]] = defaultdict(dict)
        self._signatures: defaultdict[Key, list[tuple[UnitName, Signature]]] = defaultdict(list)
        self._synonyms: dict[Key, Mention] = {}
        for unit, declared in self._declarations:
            for definition in declared.tables:
                self._definitions[definition.key][unit] = definition
            for signature in declared.routines:
                self._signatures[signature.key].append((unit, signature))
            self._synonyms.update(declared.synonyms)
        self._tables = Directory([*self._definitions, *self._synonyms])
        self._routines = Directory(self._signatures)
        self._changes: defaultdict[Key, list[tuple[UnitName, ColumnChange]]] = defaultdict(list)
        for unit, declared in self._declarations:
            for change in declared.changes:
                if key := self._defined(change.table):
                    self._changes[key].append((unit, change))
        self._layouts: dict[tuple[Key, UnitName], Layout] = {}
        self._being_laid_out: set[tuple[Key, UnitName]] = set()
        # In a fixed order, because tables made from each other's stars depend on where one starts.
        for key in sorted(self._definitions):
            for unit in self._definitions[key]:
                self._layout(key, unit)
        self.take_evidence({})

    # Tables

    def _followed(self, mention: Mention) -> tuple[Key | None, Mention]:
        for _ in range(16):  # Synonyms may form a loop.
            key = self._tables.find(mention)
            if key is None or key in self._definitions:
                return key, mention
            mention = self._synonyms[key]
        return None, mention

    def _defined(self, mention: Mention) -> Key | None:
        return self._followed(mention)[0]

    def _shaped(self, mention: Mention) -> Key | None:
        """The table, or else the type, whose columns a name stands for."""
        return self._defined(mention) or self._defined((type_name(mention[0]), *mention[1:]))

    def _winner(self, key: Key, among: Iterable[UnitName] | None = None) -> UnitName:
        rivals = self._definitions[key]
        units = list(rivals if among is None else among)
        return next((unit for unit in reversed(units) if not rivals[unit].if_missing), units[0])

    def _changes_after(self, key: Key, definer: UnitName) -> list[tuple[UnitName, ColumnChange]]:
        """An ALTER that sorts before every definition can only be meant to follow them."""
        first = self._rank[next(iter(self._definitions[key]))]
        return [
            (unit, change)
            for unit, change in self._changes.get(key, ())
            if not first <= self._rank[unit] <= self._rank[definer]
        ]

    def _expanded(self, layout: Layout) -> list[str | Unknown]:
        if all(type(entry) is str for entry in layout):
            return list(layout)
        columns: list[str | Unknown] = []
        for entry in layout:
            key = None if isinstance(entry, str) or entry[0] is None else self._shaped(entry[0])
            free = (
                [unit for unit in self._definitions[key] if (key, unit) not in self._being_laid_out]
                if key
                else []
            )
            if isinstance(entry, str) or not key or not free:
                columns.append(entry)
                continue
            for inner in self._layout(key, self._winner(key, free)):
                if not isinstance(inner, str):
                    columns.append((inner[0], (*inner[1], *entry[1])))
                elif inner not in entry[1]:
                    columns.append(inner)
        return list(dict.fromkeys(columns))

    def _laid_out(
        self, key: Key, definer: UnitName, changes: list[tuple[UnitName, ColumnChange]]
    ) -> Layout:
        self._being_laid_out.add((key, definer))
        layout = self._expanded(self._definitions[key][definer].layout)
        self._being_laid_out.discard((key, definer))
        for _, change in changes:
            changed(layout, *change[1:])
        return tuple(layout)

    def _layout(self, key: Key, definer: UnitName) -> Layout:
        if (key, definer) not in self._layouts:
            self._layouts[key, definer] = self._laid_out(
                key, definer, self._changes_after(key, definer)
            )
        return self._layouts[key, definer]

    def table(self, mention: Mention, asker: UnitName) -> TableFacts | Mention:
        """The table that a name means; else the name that it is a synonym of, or itself.

        A file sees its own definition. One that alters the table sees it as the files before left it.
        """
        key, mention = self._followed(mention)
        if key is None:
            return mention
        rivals, winner = self._definitions[key], self._winner(key)
        definer = asker if asker in rivals and not rivals[asker].if_missing else winner
        layout, changes = self._layout(key, definer), self._changes_after(key, definer)
        units = [unit for unit, _ in changes]
        if asker in units:
            layout = self._laid_out(key, definer, changes[: units.index(asker)])
        retired = tuple(change.column for _, change in changes if change.verb != "add")
        settled = definer == winner and asker not in units
        return TableFacts(
            key, rivals[definer].kind, layout, retired, rivals[definer].computed, settled
        )

    def label(self, key: Key) -> tuple[str, ...]:
        return self._tables.label(key)

    def rival(self, key: Key, asker: UnitName) -> tuple[bool, str | None]:
        """Does the asker's definition hold, and if not, where is one that clashes with it?"""
        rivals = self._definitions.get(key, {})
        if asker not in rivals or (winner := self._winner(key)) == asker:
            return True, None
        differs = rivals[winner].fingerprint != rivals[asker].fingerprint
        return False, rivals[winner].place if differs else None

    # Routines

    def _routine(self, mention: Mention, enclosing: tuple[Key, ...]) -> Key | None:
        name, database, path = mention
        for outer in reversed(enclosing if len(name) == 1 else ()):
            if key := self._routines.exactly((outer[0], outer[1], f"{outer[2]}.{name[0]}")):
                return key
        in_package = ((*name[:-2], ".".join(name[-2:])), database, path)
        return self._routines.find(mention) or self._routines.find(in_package)

    def _current(self, key: Key) -> dict[str, tuple[UnitName, Signature]]:
        """The last of each overload. One with no place is made by dynamic SQL, which may never run."""
        rivals = sorted(self._signatures.get(key, ()), key=lambda rival: bool(rival[1].place))
        return {signature.overload: (unit, signature) for unit, signature in rivals}

    def routines(self, mention: Mention, enclosing: tuple[Key, ...]) -> tuple[Signature, ...]:
        key = self._routine(mention, enclosing)
        return tuple(
            signature._replace(
                result=tuple(self._expanded(signature.result)), place="", fingerprint=""
            )
            for _, signature in (self._current(key).values() if key else ())
        )

    def routine_rival(
        self, key: Key, overload: str, place: str, asker: UnitName
    ) -> tuple[bool, str | None]:
        """As `rival`. A later definition in the asker's own file is no clash."""
        unit, winner = self._current(key).get(overload, (asker, None))
        if winner is None or not place or (unit, winner.place) == (asker, place):
            return True, None
        same = any(
            each.place == place and each.fingerprint == winner.fingerprint
            for _, each in self._signatures[key]
        )
        return False, None if same or unit == asker else winner.place

    @cached_property
    def _call_sites(self) -> dict[str, list[CallSite]]:
        sites = defaultdict(list)
        for _, declared in self._declarations:
            for site in declared.calls:
                if key := self._routine(site.routine, site.enclosing):
                    sites[routine_actor(key)].append(site)
        return sites

    @cached_property
    def _callers(self) -> dict[str, list[str]]:
        return {
            callee: [site.actor for site in sites] for callee, sites in self._call_sites.items()
        }

    @cached_property
    def _callees(self) -> dict[str, list[str]]:
        callees = defaultdict(list)
        for callee, sites in self._call_sites.items():
            for site in sites:
                callees[site.actor].append(callee)
        return callees

    @cached_property
    def _parameter_names(self) -> dict[str, list[str]]:
        return {
            routine_actor(key): [each[0] for each in max((s.parameters for _, s in found), key=len)]
            for key, found in self._signatures.items()
        }

    def arguments(self, actor: str, wanted: tuple[str, ...]) -> tuple[tuple[str | None, ...], ...]:
        """The texts that each call gives for some parameters; None where it gives none."""
        return tuple(
            islice(
                dict.fromkeys(islice(self._arguments(actor, wanted, ()), 4096)), MAX_VARIANTS + 1
            )
        )

    def _arguments(
        self, actor: str, wanted: tuple[str, ...], above: tuple[str, ...]
    ) -> Iterator[tuple[str | None, ...]]:
        names = self._parameter_names.get(actor, [])
        for site in (
            self._call_sites.get(actor, ()) if actor not in above and len(above) < 8 else ()
        ):
            given = {
                name or (names[n] if n < len(names) else ""): texts
                for n, (name, texts) in enumerate(site.arguments)
            }
            choices = [
                given[name] or (f"${{{name.lstrip('@')}}}",) if name in given else (None,)
                for name in wanted
            ]
            for texts in islice(product(*choices), MAX_VARIANTS):
                passed_on = tuple(
                    dict.fromkeys(PARAMETER_HOLE.findall(" ".join(filter(None, texts))))
                )
                outer = (
                    list(islice(self._arguments(site.actor, passed_on, (*above, actor)), 4096))
                    if passed_on
                    else []
                )
                for values in outer or [(None,) * len(passed_on)]:
                    known = dict(zip(passed_on, values, strict=True))
                    yield tuple(text and with_arguments(text, known) for text in texts)

    @cached_property
    def _temporaries(self) -> dict[str, dict[str, list[Temporary]]]:
        found: dict[str, dict[str, list[Temporary]]] = defaultdict(lambda: defaultdict(list))
        for _, declared in self._declarations:
            for each in declared.temporaries:
                found[each.name][each.actor].append(each)
        return found

    def temporaries(self, actor: str, name: str) -> tuple[tuple[str, Layout], ...]:
        """The temporary tables of that name made by the actor's callers, else by what they call."""
        makers = self._temporaries.get(name)
        if not makers:
            return ()
        related = _reached([actor], self._callers, makers)
        if not makers.keys() & related and not name.startswith("#"):  # #t ends with its routine
            related = _reached(related, self._callees, makers)
        chosen = makers if name.startswith("##") else [each for each in related if each in makers]
        return tuple(
            (each.identity, tuple(self._expanded(each.layout)))
            for maker in chosen
            for each in makers[maker]
        )

    def triggers(self, routine: Key) -> tuple[tuple[Mention, tuple[str, ...]], ...]:
        return tuple(self._triggers.get(routine, ()))

    @cached_property
    def _triggers(self) -> dict[Key | None, dict[tuple[Mention, tuple[str, ...]], None]]:
        found: dict[Key | None, dict[tuple[Mention, tuple[str, ...]], None]] = defaultdict(dict)
        for _, declared in self._declarations:
            for each in declared.triggers:
                found[self._routine(each.routine, ())][each.table, each.row_aliases] = None
        return found

    @cached_property
    def _variables(self) -> Directory:
        declared = (each for _, unit in self._declarations for each in unit.variables)
        return Directory((*package[:2], f"{package[2]}.{name}") for package, name in declared)

    def package_variable(self, mention: Mention) -> Key | None:
        return self._variables.find(mention)

    @cached_property
    def _scripts(self) -> dict[str, list[UnitName]]:
        found = defaultdict(list)
        for unit in self._rank:
            found[posixpath.basename(unit[1])].append(unit)
        return found

    def scripts(self, written: str, asker: UnitName) -> tuple[str, ...]:
        """The loaded files that a path in a command may mean: those whose own path ends most alike."""
        parts = posixpath.normpath(posixpath.join(posixpath.dirname(asker[1]), written)).split("/")
        names = fnmatch.filter(self._scripts, parts[-1]) if "*" in parts[-1] else [parts[-1]]

        def likeness(unit: UnitName) -> tuple[int, bool]:
            ending = posixpath.commonprefix([unit[1].split("/")[::-1], parts[::-1]])
            return len(ending), unit[0] == asker[0]

        return tuple(
            max(self._scripts[name], key=likeness)[1] for name in names if name in self._scripts
        )

    # Evidence

    def take_evidence(self, evidence: Mapping[UnitName, Evidence]) -> None:
        self._seen: defaultdict[Key, set[str]] = defaultdict(set)
        self._heirs: defaultdict[Key, list[Key]] = defaultdict(list)
        self._writers: defaultdict[Key, set[UnitName]] = defaultdict(set)
        for unit, found in evidence.items():
            for key, column in found.columns:
                self._seen[key].add(column)
            for key, heir in found.heirs:
                self._heirs[key].append(heir)
            for key in found.written:
                self._writers[key].add(unit)

    def seen(self, key: Key) -> tuple[str, ...]:
        """The columns that some code surely uses, of a table whose DDL does not tell."""
        return tuple(
            sorted(
                {
                    column
                    for each in _reached([key], self._heirs, ())
                    for column in self._seen.get(each, ())
                }
            )
        )

    def written_elsewhere(self, key: Key, asker: UnitName) -> bool:
        return bool(self._writers.get(key, set()) - {asker})


def with_arguments(text: str, values: Mapping[str, str | None]) -> str:
    def value(hole: re.Match[str]) -> str:
        known = values.get(hole[1])
        return f"${{{hole[1].lstrip('@$')}}}" if known is None else known

    return PARAMETER_HOLE.sub(value, text)


def _reached(starts: list[T], following: Mapping[T, list[T]], stops: Container[T]) -> list[T]:
    reached = list(starts)
    known = set(reached)
    for each in reached:
        for successor in () if each in stops else following.get(each, ()):
            if successor not in known:
                known.add(successor)
                reached.append(successor)
    return reached


def deduced_key(mention: Mention) -> Key:
    database, schema, name = next(candidates(mention))
    if len(mention[0]) == 1 and name.startswith("pg_"):
        schema = "pg_catalog"
    return plain(database), plain(schema), plain(name)
