"""The texts that calls give a routine, for the dynamic SQL that it builds from them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, product

from dwlineage.catalog.names import candidates
from dwlineage.records import CallSite, DrivenCall, GivenTexts, Signature, routine_actor

MAX_VARIANTS = 2000  # of one piece of dynamic SQL, over all calls and rows
PARAMETER_HOLE = re.compile(r"\$\{:([^}]*)\}")
# A routine asks its callers for an entry of a list as it does for a field of a record.
ENTRY_FIELD = re.compile(r"any_entry|entry_(?P<position>\d+)")
_MAX_DEPTH = 8  # of calls that pass an argument on
_MAX_COMBINATIONS = 128  # of the arguments of one call
_MAX_TRIED = 4096

Given = tuple[GivenTexts, ...]
Site = tuple[str, Given]  # the caller, and the arguments as its code shows them
Driven = Mapping[str, Mapping[Site, list[Given]]]  # by the routine that is called


def with_arguments(text: str, values: Mapping[str, str | None]) -> str:
    def value(hole: re.Match[str]) -> str:
        known = values.get(hole[1])
        parameter, _, last = hole[1].rpartition(".")
        name = parameter if parameter and ENTRY_FIELD.fullmatch(last) else last
        return f"${{{name.lstrip('@$')}}}" if known is None else known

    return PARAMETER_HOLE.sub(value, text)


def driven_calls(calls: Iterable[DrivenCall]) -> Driven:
    """The arguments that each call takes from rows, in an order that no load changes."""
    found: dict[str, dict[Site, list[Given]]] = defaultdict(dict)
    for call in sorted(calls, key=repr):
        callee = routine_actor(next(candidates(call.site.routine)))
        found[callee].setdefault((call.site.actor, call.site.arguments), []).extend(call.rows)
    return found


class Arguments:
    def __init__(self, signatures: list[Signature], sites: Mapping[str, list[CallSite]]) -> None:
        self._signatures, self._sites = signatures, sites

    @cached_property
    def _names(self) -> dict[str, tuple[str, ...]]:
        longest_last = sorted(self._signatures, key=lambda each: len(each.parameters))
        return {it.actor: tuple(each.name for each in it.parameters) for it in longest_last}

    def names(self, actor: str) -> tuple[str, ...]:
        """Of the parameters of the routine's longest overload."""
        return self._names.get(actor, ())

    def _by_name(self, actor: str, arguments: Given) -> dict[str, tuple[str, ...]]:
        names = self.names(actor)
        return {
            each.name or (names[position] if position < len(names) else ""): each.texts
            for position, each in enumerate(arguments)
        }

    @cached_property
    def _spliced(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        waiting = [(each.actor, name) for each in self._signatures for name in each.spliced]
        while waiting:
            actor, name = waiting.pop()
            if name not in found[actor]:
                found[actor].add(name)
                for site in self._sites.get(actor, ()):
                    parameter, dot, field = name.partition(".")
                    texts = " ".join(self._by_name(actor, site.arguments).get(parameter, ()))
                    waiting += [
                        (site.actor, each if "." in each else f"{each}{dot}{field}")
                        for each in PARAMETER_HOLE.findall(texts)
                    ]
        return found

    def spliced(self, actor: str) -> tuple[str, ...]:
        """The parameters that become code, in the routine or in one that it calls."""
        return tuple(sorted(self._spliced.get(actor, ())))

    def given(
        self, actor: str, wanted: tuple[str, ...], driven: Driven
    ) -> tuple[tuple[str | None, ...], ...]:
        """The texts that each call gives for some parameters; None where it gives none."""
        distinct = dict.fromkeys(islice(self._given(actor, wanted, driven, ()), _MAX_TRIED))
        return tuple(islice(distinct, MAX_VARIANTS + 1))

    def _given(
        self, actor: str, wanted: tuple[str, ...], driven: Driven, above: tuple[str, ...]
    ) -> Iterator[tuple[str | None, ...]]:
        if actor in above or len(above) >= _MAX_DEPTH:
            return
        # The survey passes over the calls inside INSERT and its kin. Those are only in `driven`.
        rows = {(it.actor, it.arguments): [it.arguments] for it in self._sites.get(actor, ())}
        for (caller, _), given in {**rows, **driven.get(actor, {})}.items():
            for texts in self._combinations(actor, given, wanted):
                holes = PARAMETER_HOLE.findall(" ".join(filter(None, texts)))
                passed_on = tuple(dict.fromkeys(holes))
                outer = self._given(caller, passed_on, driven, (*above, actor)) if holes else ()
                for values in list(islice(outer, _MAX_TRIED)) or [(None,) * len(passed_on)]:
                    known = dict(zip(passed_on, values, strict=True))
                    yield tuple(text and with_arguments(text, known) for text in texts)

    def _combinations(
        self, actor: str, rows: list[Given], wanted: tuple[str, ...]
    ) -> Iterator[tuple[str | None, ...]]:
        for arguments in rows:
            given = self._by_name(actor, arguments)
            choices = [
                given[name] or (f"${{{name.lstrip('@')}}}",) if name in given else (None,)
                for name in wanted
            ]
            yield from islice(product(*choices), _MAX_COMBINATIONS)
