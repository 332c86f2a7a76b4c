"""Reading and assigning variables. Each assignment is a local table; a scalar has one column."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from dwlineage.catalog.names import plain
from dwlineage.model import (
    ELEMENT,
    Block,
    Declare,
    Expression,
    Formula,
    Member,
    Name,
    Run,
    Select,
    Star,
    Step,
    Variable,
    Write,
)
from dwlineage.parse.tree import UNNAMED
from dwlineage.parse.walking import steps_in
from dwlineage.records import ALL
from dwlineage.resolve.columns import Columns
from dwlineage.resolve.contents import Contents
from dwlineage.resolve.context import Context
from dwlineage.resolve.control import Control
from dwlineage.resolve.flow import (
    Arms,
    Assignment,
    Environment,
    Flow,
    Joined,
    Reaching,
    is_many,
    narrowed,
)
from dwlineage.resolve.folding import Folding
from dwlineage.resolve.formulas import formulas_of, plain_formula
from dwlineage.resolve.mappings import (
    DIRECT,
    Shape,
    Structured,
    Table,
    Value,
    common_shape,
    member_of,
    united,
    variable_table,
)
from dwlineage.resolve.names import Names
from dwlineage.resolve.ports import write_port
from dwlineage.resolve.relations import (
    Field,
    Fields,
    Open,
    Record,
    Rows,
    Stored,
    as_value,
    is_one_value,
    spread,
)
from dwlineage.resolve.row_types import RowTypes
from dwlineage.resolve.shared import Shared, full_name, is_in_package
from dwlineage.resolve.signatures import assigned_by
from dwlineage.resolve.structures import fields_of, put, typed
from dwlineage.resolve.visibility import Place, Visibility
from dwlineage.resolve.writes import Writer

_SUBSCRIPTS, _SIZE = "\0subscripts", "\0size"  # columns of a collection, beside its elements
_METHODS = dict.fromkeys(("first", "last", "next", "prior", "exists"), _SUBSCRIPTS)
_METHODS |= {"count": _SIZE, "limit": _SIZE}


class Variables:
    def __init__(
        self,
        context: Context,
        flow: Flow,
        names: Names,
        columns: Columns,
        writer: Writer,
        control: Control,
    ) -> None:
        self.control = control
        self.context, self.flow, self.names = context, flow, names
        self.columns, self.writer = columns, writer
        self.shared = Shared(context, writer.recorder.found.declarations.setters)
        self.visibility = Visibility(context, flow, self.shared)
        self.types = RowTypes(context, names)
        self.rows: dict[str, Stored | None] = {}  # a trigger's NEW and OLD
        self.declared: dict[str, Declare] = {}  # the latest of each name
        self.carried: dict[str, Value] = {}  # what this statement's queries assign row by row
        self.defaults: dict[str, str] = {}  # of the parameters whose default is a text
        self.constants: dict[str, tuple[str, ...]] = {}  # the texts that a trigger is given
        self._contents = Contents()
        self._by_step: dict[tuple[Step, Name], Assignment] = {}
        self._by_member: defaultdict[Member, dict[Reaching, Joined]] = defaultdict(dict)
        self._by_callees: dict[Step, list[Assignment]] = {}
        self._opened: set[Assignment] = set()  # those that give a cursor its query
        self._followed: list[str] = []  # the keys of the shared variables that this code assigns

    def inherit(self, outer: "Variables") -> None:
        self.shared.inherit(outer.shared)
        self.visibility.inherit(outer.visibility, outer.declared)
        self.types.own |= outer.types.own
        self.declared |= outer.declared
        self._contents = outer._contents

    def names_known(self) -> set[str]:
        assigned = (each.name for each in self._by_step.values())
        return {*self.declared, *self.shared.keys, *assigned}

    def folding(self) -> Folding:
        return Folding(self.reaching, self.constants, self.declared)

    # Reading

    def reaching(
        self, name: Name, environment: Environment | None = None
    ) -> tuple[Reaching, Name] | None:
        """The assignments that reach a variable, and the fields that the name goes on to."""
        environment = self.flow.environment if environment is None else environment
        place = self.visibility.place(name, environment)
        reaching = self._reaching(place, environment) if place else ()
        return (reaching, place.members) if place and reaching else None

    def _reaching(self, place: Place, environment: Environment) -> Reaching:
        return environment.get(place.key) or self.shared.at_start(place.key)

    def _row(self, name: Name) -> Stored | None:
        row = self.rows[name[0].lstrip(":")]
        if row is None:
            self.context.doubt(
                f"no trigger uses this routine, so the table of {name[0].upper()} is not known"
            )
        return row and Stored(row.tables, self.columns.reads)

    def value(self, name: Name) -> Value | None:
        if name[0] in self.carried:
            return self.carried[name[0]]
        name = self.visibility.unaliased(name)
        if name[0].lstrip(":") in self.rows:
            row = self._row(name)
            if row and name[1:] in ((), (ALL,)):
                return Record(row.fields())
            return self.columns.column_of(row, name[1]) or {} if row else {}
        place = self.visibility.place_to_read(name, self.flow.environment)
        reaching = self._reaching(place, self.flow.environment) if place else ()
        if not (place and reaching):
            return None
        names = self._declared_fields(place)
        first, *deeper = [plain(each) for each in place.members if each != ALL] or [""]
        if not first:
            whole = self._whole(reaching, self.flow.arms)
            return typed(self._chosen(whole, reaching), names)
        value = self._field(reaching, first, names)
        for each in deeper:
            value = member_of(value, Member(each))
        return value

    def held_by(self, assignment: Assignment, member: str | None) -> Value:
        if member:
            return self._member((assignment,), Member(plain(member)))
        return self._contents.value(assignment)

    def _field(self, reaching: Reaching, name: str, declared: tuple[str, ...]) -> Value:
        if name in declared:
            return self._chosen_member(reaching, Member(name, declared.index(name)))
        values = [self._contents.value(each) for each in reaching if each.member is None]
        records = [each for each in values if isinstance(each, Record)]
        is_known = any(name in each.shape.names for each in records)
        is_known = is_known or any(each.member == name for each in reaching)
        if not is_known and name in _METHODS and self.context.dialect.meaning.packages:
            value: Value = {each.table.column(_METHODS[name]): DIRECT for each in reaching}
            return self._chosen(value, reaching)
        if not is_known and records and all(each.shape.is_ordered for each in records):
            self.context.doubt(f"{reaching[0].name} is not known to have a field {name}")
        return self._chosen_member(reaching, Member(name, is_key=is_known))

    def _chosen(self, value: Value, reaching: Reaching) -> Value:
        """With the tests that decide which of the assignments is seen."""
        is_undeclared = bool(reaching) and reaching[0].name[:1] == "@"
        is_undeclared = is_undeclared and reaching[0].name not in self.declared
        tests = self.control.deciding(reaching, is_undeclared)
        return united([value, tests]) if tests else value

    def _chosen_member(self, reaching: Reaching, member: Member) -> Value:
        reaching = self._setting(reaching, member, self.flow.arms)
        return self._chosen(self._member(reaching, member), reaching)

    def _setting(self, reaching: Reaching, member: Member, arms: Arms) -> Reaching:
        own = _setting(reaching, member, arms)
        return narrowed(reaching, set(own), self._by_member[member]) if is_many(own) else own

    def _pooled(self, reaching: Reaching, value_of: Callable[[Reaching], Value]) -> Value | None:
        """Many assignments meet in one local, or a row of IFs would each read all before them."""
        if self.context.is_void or not (is_many(reaching) and isinstance(reaching, Joined)):
            return None
        if reaching.local is None:
            value = united([value_of(way) for way in reaching.ways()])
            reaching.local = self.bound(reaching.name, Rows([Field(UNNAMED, value)]))
        return self._contents.value(reaching.local)

    def _member(self, reaching: Reaching, member: Member) -> Value:
        if (pooled := self._pooled(reaching, lambda way: self._member(way, member))) is not None:
            return pooled
        values = ((each, self._contents.value(each)) for each in reaching)
        return united(
            [value if each.member else member_of(value, member) for each, value in values]
        )

    def _whole(self, reaching: Reaching, arms: Arms) -> Value:
        if (pooled := self._pooled(reaching, lambda way: self._whole(way, arms))) is not None:
            return pooled
        values = [self._contents.value(each) for each in reaching]
        members = [each.member for each in reaching if each.member]
        if not members:
            return united(values)
        shape = common_shape(
            [value for each, value in zip(reaching, values, strict=True) if not each.member]
        )
        if not set(members) <= set(shape.names):
            shape = Shape(tuple(dict.fromkeys((*shape.names, *members))))
        return Structured(
            united(values), shape, lambda it: self._member(self._setting(reaching, it, arms), it)
        )

    def fields(self, name: Name) -> Fields | None:
        """What `name.*` stands for."""
        name = self.visibility.unaliased(name)
        if name[0].lstrip(":") in self.rows:
            row = self._row(name)
            return row.fields() if row else []
        value, found = self.value(name), self.reaching(name)
        if value is None or found is None:
            return None
        reaching, members = found
        if members or (isinstance(value, Structured) and self._is_typed(name)):
            return fields_of(value)
        whole = [each for each in reaching if each.member is None and each.formulas != {}]
        if not whole or whole[-1].is_parameter or not whole[-1].is_filled:
            return fields_of(value) if value else []
        tables = tuple(each.table for each in whole)
        match tables[-1].layout:
            case [str(only)] if only != UNNAMED or not isinstance(value, Structured):
                return [Field(only, value)]
            case layout if tables[-1].is_open:
                others = united([self._contents.value(each) for each in reaching if each.member])
                return [
                    Field(entry, member_of(value, Member(plain(entry))))
                    if isinstance(entry, str)
                    else Open(tables, entry, others)
                    for entry in layout
                ]
        return fields_of(value)

    def is_first_assigned(self, name: str) -> bool:
        """Does this step give the variable its first value, as `SELECT amount INTO amount` may?"""
        run, found = self.context.step.action, self.reaching((name,))
        if not (found and isinstance(run, Run) and (name,) in run.into):
            return False
        return all(each.formulas == {} or not each.is_filled for each in found[0])

    def _is_typed(self, name: Name) -> bool:
        return bool(self._declared_fields(self.visibility.place(name, self.flow.environment)))

    def _declared_fields(self, place: Place | None) -> tuple[str, ...]:
        declared = self.visibility.declaration(place) if place else None
        if place and declared is None and is_in_package(place.key):
            return self.types.fields(full_name(place.key))
        return self.types.of_variable(declared)

    def data_type(self, name: Name) -> str:
        place = self.visibility.place(name, self.flow.environment)
        declared = self.visibility.declaration(place) if place and not place.members else None
        return declared.data_type if declared else ""

    def table(self, expression: Expression) -> Fields | None:
        """The columns, if the expression is just a table variable."""
        name = expression.bare_name
        table = self.names.temporaries.own((name,)) if name.startswith("@") else None
        return Stored([table], {}).fields() if table else None

    # Declaring

    def declare(self, declared: Declare) -> None:
        name = plain(declared.name)
        if declared.is_type:
            return
        self.visibility.being_declared = self.context.statement, name
        if name[0] == "@" and (columns := self.types.of_variable(declared)):
            self.names.temporaries.make(name).lay_out(columns)

    def emptied(self, step: Step, declared: Declare) -> list[Assignment]:
        """A declaration assigns NULL."""
        if declared.is_type:
            self.types.own[declared.name] = declared
            return []
        self.declared[plain(declared.name)] = declared
        self.visibility.declare(declared)
        made = [] if declared.alias_for else self.assignments(step, [(declared.name,)])
        for each in made:
            each.formulas, each.is_filled = {}, True
            each.table.lay_out(())
        return made

    def shared_at_start(self, body: Block) -> Environment:
        """The shared variables that a routine assigns are followed from its start."""
        meaning = self.context.dialect.meaning
        if not (meaning.packages or meaning.session_sigil or self.shared.keys):
            return {}
        actions = [step.action for step in steps_in([body])]
        own = {plain(each.name) for each in actions if isinstance(each, Declare)}
        runs = (each for each in actions if isinstance(each, Run))
        names = {name: None for run in runs for name in self.assigned_in(run)}
        places = (
            self.visibility.place(_without_elements(name), {})
            for name in names
            if plain(name[0]) not in own
        )
        keys = (each.key for each in places if each and self.shared.is_shared(each.key))
        self._followed = list(dict.fromkeys(keys))
        return {key: self.shared.at_start(key) for key in self._followed}

    # Assigning

    def assigned_in(self, run: Run) -> list[Name]:
        return [*run.into, *assigned_by(run.query, self.context), *run.carries, *run.reports]

    def assignments_of(self, step: Step, run: Run) -> list[Assignment]:
        """Its own, after those of the routines that it calls."""
        made = self.assignments(step, self.assigned_in(run))
        keys = self._followed + self.shared.own_keys
        if not (keys or self.shared.starts_session):
            return made
        if step not in self._by_callees:
            nodes = self.shared.assigned_during(run.query, keys)
            self._by_callees[step] = [replace(each) for each in nodes]
        return self._by_callees[step] + made

    def assignments(self, step: Step, names: Iterable[Name]) -> list[Assignment]:
        return [found for name in names if (found := self._assignment(step, name))]

    def bound(self, name: str, rows: Rows) -> Assignment:
        """A new variable, which holds an argument of dynamic or embedded SQL."""
        table = variable_table(self.context.origin.private(name))
        self._contents.fill(self.writer.fill(table, rows))
        return Assignment(name, table, is_filled=True)

    def _place(self, name: Name) -> Place:
        """An assignment makes a variable if there is none."""
        name = _without_elements(name)
        place = self.visibility.place(name, self.flow.environment)
        return place or Place(plain(name[0]).lstrip(":"), name[1:])

    def _assignment(self, step: Step, name: Name) -> Assignment | None:
        """None for a trigger's row, and for a package's variable that is not followed here."""
        if (step, name) in self._by_step:
            return self._by_step[step, name]
        if self.visibility.unaliased(name)[0].lstrip(":") in self.rows:
            return None
        is_new = isinstance(step.action, Declare)
        place = self.visibility.new_place(plain(name[0])) if is_new else self._place(name)
        if is_in_package(place.key) and not (is_new or place.key in self.flow.environment):
            return None
        table = variable_table(self.context.origin.private(place.name))
        adds = ELEMENT in name or len(place.members) > 1
        member = plain(place.members[0]) if place.members else None
        made = self._by_step[step, name] = Assignment(
            place.name, table, member, adds, planned=plain_formula(step.action), key=place.key
        )
        return made

    def assign_all(self, step: Step, run: Run, rows: Rows, subscripts: Value) -> None:
        formulas = formulas_of(run.query)
        if run.opens:
            self._opened.update(self.assignments(step, run.into))
        elif run.fetches and (self._is_unknown(run.fetches) or self._is_only_named(run.fetches)):
            self.context.doubt(f"the query of the cursor that {run.fetches} names is not known")
        match run.query:
            case Select([Star(qualifier)], ()):  # FETCH
                named = (each.name for each in rows.entries if isinstance(each, Field))
                formulas = {name: Variable((*qualifier, name)) for name in named} or None
        if len(run.into) == 1 and not (run.keeps and len(rows.entries) == 1):
            self.assign(step, run.into[0], rows, formulas, subscripts)
            return
        for position, (name, field) in enumerate(
            zip(run.into, spread(rows.entries, len(run.into)), strict=False)
        ):
            formula = dict(list(formulas.items())[position : position + 1]) if formulas else None
            if run.keeps and (before := self.value(_without_elements(name))):
                field = field._replace(value=united([field.value, before]))
            self.assign(step, name, Rows([field], rows.filters), formula)

    def _is_unknown(self, cursor: str) -> bool:
        return self.reaching(tuple(cursor.split("."))) is None

    def _is_only_named(self, cursor: str) -> bool:
        """Does the variable hold the name of a cursor that some other code opens?"""
        reaching, _ = self.reaching((cursor,)) or ((), ())
        texts = (each.formulas or {} for each in reaching)
        is_text = any(isinstance(formula, str) for each in texts for formula in each.values())
        return is_text and self._opened.isdisjoint(reaching)

    def assign_carried(self, step: Step, run: Run, rows: Rows) -> None:
        """What `@v := value` has assigned inside a query stays for later statements."""
        for name in run.carries:
            value = self.carried.get(name[0], {})
            self.assign(step, name, Rows([Field(name[0], value)], rows.filters))

    def assign(
        self,
        step: Step,
        name: Name,
        rows: Rows,
        formulas: dict[str, Formula] | None = None,
        subscripts: Value | None = None,
    ) -> None:
        unaliased = self.visibility.unaliased(name)
        if unaliased[0].lstrip(":") in self.rows:
            self._assign_row(unaliased, self.control.chosen(rows))
            return
        place, assignment = self._place(name), self._assignment(step, name)
        rows = _as_stored(rows, place.members[1:], subscripts)
        self.may_be_assigned(name)
        if self.shared.is_shared(place.key):
            self._leave_for_others(place, self.control.chosen(rows), formulas)
        if assignment is None:
            return
        names = () if assignment.member else self._declared_fields(place)
        fits = len(rows.entries) == len(names) > 1
        mappings = self.writer.fill(assignment.table, rows, names if fits else ())
        if subscripts:
            mappings[0].assign(assignment.table.column(_SUBSCRIPTS), subscripts)
        assignment.is_filled, assignment.formulas = True, formulas
        assignment.environment, assignment.arms = self.flow.environment, self.flow.arms
        self._contents.fill(mappings)

    def may_be_assigned(self, name: Name) -> None:
        """Tell the catalog, unless the variable is this routine's own."""
        if name and self.context.origin.is_survey:
            place = self._place(name)
            is_unknown = place.key not in self.flow.environment  # Another file may declare it.
            if self.shared.is_shared(place.key):
                self.shared.declare_setter((place.name,))
            elif is_unknown and self.context.dialect.meaning.packages:
                self.shared.declare_setter(_without_elements(name))

    def _assign_row(self, name: Name, rows: Rows) -> None:
        row = self._row(name)
        if row and not name[1:]:  # NEW := a record
            rows = Rows(
                fields_of(typed(as_value(rows.entries), tuple(row.tables[0].named))), rows.filters
            )
        for table in row.tables if row else ():
            self.writer.put(
                table, Write("update", (name[1:2],) if name[1:] else ()), rows, set(), []
            )

    def _leave_for_others(
        self, place: Place, rows: Rows, formulas: dict[str, Formula] | None
    ) -> None:
        value = as_value(rows.entries)
        if place.members:
            value = _inside(place.members[:1], value)
        else:
            value = typed(value, self._declared_fields(place))
        for table in self.shared.tables(place.key):
            self.pour(table, Rows([Field(UNNAMED, value)], rows.filters))
        if is_in_package(place.key):  # One that is assigned just once may be a part of dynamic SQL.
            common = self.shared.common(place.key)
            is_again = self.shared.is_assigned_again(place.key, common.environment is not None)
            common.formulas = None if is_again else formulas
            common.environment = self.flow.environment

    def pour(self, table: Table, rows: Rows) -> None:
        """Fill a variable whose readers cannot know its shape: they ask for a field, or for all."""
        write_port(self.writer.mapping(table, rows.filters), as_value(rows.entries))


def _setting(reaching: Reaching, member: Member, arms: Arms) -> Reaching:
    """The assignments whose value for this field a read inside these arms may see."""
    for last in reaching:
        if (
            last.member == member.name
            and not last.adds
            and last.is_filled
            and arms[: len(last.arms)] == last.arms
        ):
            # It has replaced the record's own field.
            reaching = reaching[reaching.index(last) :]
    is_any = not member.name and member.position is not None
    return tuple(each for each in reaching if is_any or each.member in (None, member.name))


def _without_elements(name: Name) -> Name:
    return tuple(part for part in name if part != ELEMENT) if ELEMENT in name else name


def _inside(members: Name, value: Value) -> Value:
    """A record that has the value as its field, or as a field of that field."""
    for member in map(plain, reversed(members)):
        value = put(value, Member(member), (member,))
    return value


def _as_stored(rows: Rows, deeper: Name, subscripts: Value | None) -> Rows:
    """The rows with no branches, and with a record whose fields are not known as one value."""
    only = rows.entries[0] if len(rows.entries) == 1 else None
    if not (deeper or subscripts or is_one_value(rows.entries)):
        return Rows(rows.entries, rows.filters)
    value = _inside(deeper, as_value(rows.entries))
    value = united([value, subscripts]) if subscripts else value
    return Rows([Field(UNNAMED, value, getattr(only, "expression", None))], rows.filters)
