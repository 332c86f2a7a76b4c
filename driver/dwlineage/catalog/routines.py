"""The catalog's routines: their signatures, and what passes between callers and callees."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import chain
from posixpath import commonprefix
from typing import NamedTuple

from dwlineage.catalog.arguments import Arguments
from dwlineage.catalog.directory import Directory
from dwlineage.catalog.reached import reached_from
from dwlineage.catalog.tables import Tables
from dwlineage.dialects.lakes import GLOBAL_VIEWS
from dwlineage.records import (
    TRIGGERS,
    CallSite,
    Declarations,
    Key,
    Layout,
    Mention,
    Setter,
    Signature,
    Temporary,
    Trigger,
    UnitName,
    routine_actor,
)


def _member(outer: Key, name: str) -> Key:
    return outer._replace(name=f"{outer.name}.{name}")


def _nearest(script: str, others: Collection[str]) -> list[str]:
    """Those whose paths share the most folders with the script's."""
    folders = re.split("[/\0]", script)[:-1]
    shared = {it: len(commonprefix([folders, re.split("[/\0]", it)[:-1]])) for it in others}
    most = max(shared.values(), default=0)
    return sorted(it for it in others if shared[it] == most)


class _Rival(NamedTuple):
    unit: UnitName
    signature: Signature


class Routines:
    def __init__(self, declarations: list[tuple[UnitName, Declarations]], tables: Tables) -> None:
        self._declarations, self._tables = declarations, tables
        self._signatures: defaultdict[Key, list[_Rival]] = defaultdict(list)
        for unit, declared in declarations:
            for signature in declared.routines:
                self._signatures[signature.key].append(_Rival(unit, signature))
        self._all = [each.signature for rivals in self._signatures.values() for each in rivals]
        self._routines = Directory(self._signatures)

    def _routine(self, mention: Mention, enclosing: tuple[Key, ...]) -> Key | None:
        name = mention.name
        for outer in reversed(enclosing if len(name) == 1 else ()):
            if key := self._routines.exactly(_member(outer, name[0])):
                return key
        in_package = mention._replace(name=(*name[:-2], ".".join(name[-2:])))
        return self._routines.find(mention) or self._routines.find(in_package)

    def _current(self, key: Key) -> dict[str, _Rival]:
        """The last of each overload. One that dynamic SQL makes has no place, and yields."""
        rivals = sorted(self._signatures.get(key, ()), key=lambda it: bool(it.signature.place))
        return {rival.signature.overload: rival for rival in rivals}

    def routines(self, mention: Mention, enclosing: tuple[Key, ...]) -> tuple[Signature, ...]:
        key = self._routine(mention, enclosing)
        return tuple(
            signature._replace(
                result=tuple(self._tables.expanded(signature.result)),
                place="",
                fingerprint="",
                is_decided=signature.actor in self._decided,
                raises=signature.actor in self._raising,
                spliced=self.arguments.spliced(signature.actor),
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
    def _raising(self) -> set[str]:
        passing = {
            callee: [site.actor for site in sites if site.passes_errors]
            for callee, sites in self._call_sites.items()
        }
        raising = [each.actor for each in self._all if each.raises]
        return set(reached_from(raising, passing, ()))

    @cached_property
    def _decided(self) -> set[str]:
        """The routines that write, perhaps by way of others, and whose calls data may decide."""
        writers = [each.actor for each in self._all if each.writes]
        decided = [each.actor for each in self._all if each.is_function]
        gated = {caller for each in self._raising for caller in self._callers.get(each, ())}
        decided += [
            callee
            for callee, sites in self._call_sites.items()
            if any(site.is_decided or site.actor in gated for site in sites)
        ]
        writing = reached_from(writers, self._callers, ())
        return set(writing).intersection(reached_from(decided, self._callees, ()))

    @cached_property
    def arguments(self) -> Arguments:
        return Arguments(self._all, self._call_sites)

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
        related = reached_from([actor], self._callers, makers)
        if name.startswith(f"{GLOBAL_VIEWS}."):
            related = _nearest(actor, makers.keys() - {actor})
        elif not makers.keys() & related and not name.startswith("#"):  # #t ends with its routine
            related = reached_from(related, self._callees, makers)
        chosen = makers if name.startswith("##") else [each for each in related if each in makers]
        return tuple(
            (each.identity, tuple(self._tables.expanded(each.layout)))
            for maker in chosen
            for each in makers[maker]
        )

    def triggers(self, key: Key) -> tuple[Trigger, ...]:
        return tuple(self._triggers.get(key, ()))

    @cached_property
    def _triggers(self) -> dict[Key | None, dict[Trigger, None]]:
        found: dict[Key | None, dict[Trigger, None]] = defaultdict(dict)
        for _, declared in self._declarations:
            for each in declared.triggers:
                found[self._routine(each.routine, ())][each] = None
        return found

    @cached_property
    def _variables(self) -> Directory:
        declared = (each for _, unit in self._declarations for each in unit.variables)
        return Directory(_member(each.package, each.name) for each in declared)

    def package_variable(self, mention: Mention) -> Key | None:
        return self._variables.find(mention)

    @cached_property
    def _setters(self) -> dict[str, list[Setter]]:
        """By the name that they assign."""
        found = defaultdict(list)
        for _, declared in self._declarations:
            for each in declared.setters:
                found[each.name].append(each)
        return found

    @cached_property
    def _setters_behind(self) -> dict[str, list[Setter]]:
        """By each script or routine that leads to them."""
        by_actor = defaultdict(list)
        for each in chain.from_iterable(self._setters.values()):
            by_actor[each.actor].append(each)
        triggers = {actor for actor, own in by_actor.items() if own[0].in_trigger}
        found: defaultdict[str, list[Setter]] = defaultdict(list)
        for actor, own in by_actor.items():
            callers = reached_from([actor], self._callers, ())
            for caller in callers if triggers.isdisjoint(callers) else [*callers, TRIGGERS]:
                found[caller] += own
        return found

    def has_setters(self) -> bool:
        return bool(self._setters)

    def is_set(self, name: str) -> bool:
        return name in self._setters

    def setters(self, actor: str) -> tuple[Setter, ...]:
        """Those that a run of the actor may reach, itself included."""
        return tuple(self._setters_behind.get(actor, ()))

    def session_setters(self, actor: str, name: str) -> tuple[Setter, ...]:
        """Those that may share a session with a routine. All, if its callers lead to no other."""
        setters = self._setters.get(name, [])
        if not setters:
            return ()
        related = set(reached_from(reached_from([actor], self._callers, ()), self._callees, ()))
        near = [each for each in setters if each.actor in related or each.in_trigger]
        is_called = actor in self._callers
        return tuple(near if is_called and any(each.actor != actor for each in near) else setters)
