"""What feeds dynamic SQL from outside its statement: rows of tables, arguments and results."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from dwlineage.catalog.arguments import PARAMETER_HOLE
from dwlineage.catalog.names import exact_mention
from dwlineage.model import Call, Formula, Item, Operation, Return, Run, Select, Step, Variable
from dwlineage.records import CallSite, DrivenCall, GivenTexts, Signature
from dwlineage.resolve.edits import parameters_in
from dwlineage.resolve.findings import Findings
from dwlineage.resolve.flow import Environment
from dwlineage.resolve.folding import Folding
from dwlineage.resolve.formulas import formulas_of
from dwlineage.resolve.lists import entry_named
from dwlineage.resolve.lookups.tables import LONGEST_LOOKUP, KnownTables, Taking
from dwlineage.resolve.lookups.texts import looked_up
from dwlineage.resolve.names import Names
from dwlineage.resolve.signatures import Bound
from dwlineage.resolve.variables import Variables
from dwlineage.strings.built import Built, hole
from dwlineage.strings.readings import readings

_MOST_TEXTS = 8  # of one argument or result
_ANY_HOLE = re.compile(r"\$\{[^}]*\}")


class Driving:
    def __init__(self, found: Findings, names: Names, variables: Variables) -> None:
        self._context, self._found, self._variables = names.context, found, variables
        self._tables = KnownTables(names, found.declarations.seeds)
        self.spliced: set[str] = set()  # the parameters that become code
        self._results: list[tuple[Select, Environment, str]] = []

    # Steps

    def note_assignments(self, step: Step, run: Run) -> None:
        match run.query:
            case Select([Item(), *_], ()) if not run.opens:
                return  # Folding reads a plain assignment by itself.
        for position, name in enumerate(run.into):
            for each in self._variables.assignments(step, [name]):
                if not (each.member or each.adds):
                    self._tables.takings[each] = Taking(
                        run, position if run.into[1:] else None, step.statement.sql
                    )

    def note(self, step: Step, environment: Environment) -> None:
        """Once the step has been resolved, with the variables that it saw."""
        self._tables.note(step, environment)
        match step.action:
            case Return(Select() as query) | Run(Select() as query, (), False):
                self._results.append((query, environment, step.statement.sql))

    def results(self) -> tuple[str, ...]:
        """The texts that a function may give. None at all if no part of them is known."""
        folding, texts = self._variables.folding(), []
        for query, environment, _ in self._results:
            formulas = list((formulas_of(query) or {}).values())
            texts += folding.texts(formulas[0] if len(formulas) == 1 else None, environment)
        distinct = list(dict.fromkeys(texts))
        if any(edit.rewrites_a_parameter for edit in folding.edits):
            return ()
        if not any(re.search(r"[^\W\d]", _ANY_HOLE.sub("", text)) for text in distinct):
            return ()
        if distinct[_MOST_TEXTS:]:
            distinct[_MOST_TEXTS:] = [hole("result")]
        return tuple(distinct)

    def result_query(self) -> str:
        """The one query that gives a function's result, if it reads a table and is short."""
        if len(self._results) != 1:
            return ""
        [(query, environment, sql)] = self._results
        name = query.items[0].value.copied if isinstance(query.items[0], Item) else ()
        if name and not query.sources:
            reaching, _ = self._variables.reaching(name, environment) or ((), ())
            takings = [self._tables.takings.get(each) for each in reaching if each.formulas != {}]
            only = takings[0] if len(takings) == 1 else None
            sql = only.sql if only and only.position is None else ""
        is_lookup = len(sql) <= LONGEST_LOOKUP and re.search(r"(?i)\bfrom\b", sql)
        has_source = (
            query.sources
            or name
            or any(it.value.nested for it in query.items if isinstance(it, Item))
        )
        return re.sub(r"(?i)^return\b", "SELECT", sql) if is_lookup and has_source else ""

    # Lookups

    def values(
        self, formulas: Sequence[Formula | None], spared: Collection[str]
    ) -> list[list[Built]]:
        return looked_up(formulas, spared, self._variables, self._tables, self._all_calls)

    def calls(self, wanted: tuple[str, ...]) -> list[Mapping[str, str | None]]:
        """What each call of this routine gives for some parameters. There is at least one."""
        calls = self._context.catalog.arguments(self._context.name, wanted) if wanted else ()
        return [
            {
                name: self._variables.defaults.get(name) if value is None else value
                for name, value in zip(wanted, given, strict=True)
            }
            for given in calls or [(None,) * len(wanted)]
        ]

    def edits_arguments(self, folding: Folding) -> bool:
        """Did it pass a parameter through a function that changes what some call gives?"""
        return any(
            edit.changes_any(filter(None, call.values()))
            for edit in dict.fromkeys(folding.edits)
            for call in self.calls(parameters_in(edit.text))
        )

    def _all_calls(self) -> list[Mapping[str, str | None]]:
        fields = sorted(each for each in self.spliced if "." in each)
        return self.calls((*self._context.catalog.parameter_names(self._context.name), *fields))

    # Calls

    def site(self, call: Call) -> CallSite:
        """With the texts that its arguments show before any row is looked up."""
        context, folding = self._context, self._variables.folding()
        environment = self._variables.flow.environment
        arguments = tuple(
            _given(it.name, folding.built(it.value.formula, environment)) for it in call.arguments
        )
        return CallSite(context.name, context.mention(call.name), context.enclosing, arguments)

    def note_call(self, call: Call, signature: Signature, bound: Bound) -> None:
        """Tell the catalog the rows behind the arguments that the routine makes into code."""
        formulas = dict(_spliced(signature, bound))
        if not formulas or self._context.is_void:
            return
        folding, environment = self._variables.folding(), self._variables.flow.environment
        rows = [[folding.built(each, environment) for each in formulas.values()]]
        texts = (each.value for value in rows[0] for each in readings(value).texts)
        is_open = any(_ANY_HOLE.search(PARAMETER_HOLE.sub("", text)) for text in texts)
        if is_open or self.edits_arguments(folding):
            rows = self.values(list(formulas.values()), ())
        site = self.site(call)._replace(routine=exact_mention(signature.key))
        given = ((*site.arguments, *map(_given, formulas, row)) for row in rows)  # The last holds.
        self._found.driven_calls.append(DrivenCall(site, tuple(dict.fromkeys(given))))


def _spliced(signature: Signature, bound: Bound) -> Iterator[tuple[str, Formula | None]]:
    """The parameters and their fields that become code, each with what it is given."""
    for name in signature.spliced:
        parameter, _, member = name.partition(".")
        given = [it.value for place, it in bound if signature.parameters[place].name == parameter]
        if not given:
            continue
        formulas = tuple(hole("") if each.formula is None else each.formula for each in given)
        whole = Operation("list", formulas) if given[1:] else given[0].formula  # VARIADIC
        field = Variable((*given[0].copied, member)) if given[0].copied else None
        yield name, (entry_named(member, whole or hole("")) or field) if member else whole


def _given(name: str | None, value: Built) -> GivenTexts:
    texts = [each.value for each in readings(value).texts]
    if texts[_MOST_TEXTS:]:
        texts[_MOST_TEXTS:] = [hole(name or "argument")]
    return GivenTexts(name, tuple(texts))
