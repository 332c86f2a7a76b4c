"""Declarations, assignments and cursors, which the procedural languages spell much alike."""

from dataclasses import dataclass, field
from functools import partial

from dwlineage.model import (
    ELEMENT,
    ONE_CONSTANT,
    Action,
    Block,
    Create,
    Declare,
    Dynamic,
    Expression,
    Item,
    Name,
    Node,
    Operation,
    Parameter,
    Query,
    Routine,
    Run,
    Select,
    Source,
    Star,
    Step,
    TableName,
    Union,
    With,
)
from dwlineage.parse import fragments
from dwlineage.parse.calls import (
    INTO,
    prepared,
    read_call,
    read_dynamic,
    read_execute,
    read_variables,
)
from dwlineage.parse.changes import CHANGES, QUERY_START, read_query
from dwlineage.parse.definitions import read_columns
from dwlineage.parse.outcomes import name_cursor_states
from dwlineage.parse.signatures import may_be_text, read_parameters, row_type_of
from dwlineage.parse.span import IDENTIFIER, NAME, Span
from dwlineage.parse.steps import known, steps

_LONGEST_RANGE = 64
_ROW_QUERY = rf"{QUERY_START}|{CHANGES}"


def rows_of(span: Span) -> Query:
    """A query, or the SQL in a string."""
    inside = span.unwrapped()
    if inside.at("execute"):
        return read_execute(inside).query
    if inside.take("call"):
        return read_call(inside).query
    return read_query(span) if span.at(_ROW_QUERY) else read_dynamic(span).query


def _row_of(opening: list[Node]) -> tuple[Name, tuple[str, ...]]:
    """The table whose rows a cursor gives, or else its columns, if its query shows either."""
    match opening:
        case [Step(action=Run(Select([Star()], [Source(TableName(table), pivots=())])))]:
            return table, ()
        case [Step(action=Run(Select(items)))] if all(isinstance(it, Item) for it in items):
            return (), tuple(each.name for each in items if isinstance(each, Item))
    return (), ()


def opened(query: Span, *names: Name) -> Run:
    """The query of a cursor or a loop."""
    return Run(rows_of(query), names, opens=True)


def value_of(span: Span) -> Query:
    if span.unwrapped().at("execute immediate|call") or (
        span.syntax.resultsets and span.unwrapped().at("select|with")
    ):
        return rows_of(span)
    if span.at("select|with|values"):
        return read_query(span)
    name_cursor_states(span)
    if span.find("from|as"):
        return fragments.select_list(span)
    return fragments.scalar(fragments.value(span))


def record(name: Name, line: int) -> Select:
    """A name of several parts is a package's cursor."""
    return Select((Star(name if name[1:] else (":" + name[0].lstrip(":"),), line),))


def copied(source: Name, variable: str, line: int) -> Run:
    return Run(fragments.scalar(fragments.reference(source, line)), ((variable,),))


def columns_of(nodes: list[Node]) -> list[str]:
    """The names that the select list of a loop's query gives."""
    action = nodes[0].action if nodes and isinstance(nodes[0], Step) else None
    query = action.query if isinstance(action, Run) else None
    while isinstance(query, (With, Union)):
        query = query.query if isinstance(query, With) else query.branches[0]
    items = query.items if isinstance(query, Select) else ()
    return [item.name for item in items if isinstance(item, Item)]


def read_assignment(span: Span) -> list[Action]:
    """`x := value`, `x += value` or `(x, y) = (SELECT …)`."""
    whole = span.copy()
    names, subscripts = read_variables(span.group() or span)
    if operator := span.take(r"[-+*/%&|^]="):
        span.text.blank(operator.end() - 1, operator.end())
        return [Run(value_of(whole), names)]
    span.expect(":=|=")
    if len(names) == 1:
        chosen = (fragments.value(part) for each in subscripts for part in each.split("[,:]"))
        return [Run(value_of(span), names, subscripts=tuple(chosen))]
    span.take("struct")
    return [
        Run(read_query(span) if span.at(QUERY_START) else fragments.row(span.unwrapped()), names)
    ]


def read_assignments(span: Span) -> list[Action]:
    return [action for entry in span.split() for action in read_assignment(entry)]


def read_counter(name: str, bounds: Span) -> list[Action]:
    """A loop's counter. Over a short fixed range it may spell names, as in `code_` || i."""
    bounds.claim()  # They are read as the loop's tests.
    actions: list[Action] = [Declare(name, is_text=False)]
    if fixed := bounds.at(r"(\d{1,6})\s*(?:\.\.|to)\s*(\d{1,6})\s*\Z"):
        values = range(int(fixed[1]), int(fixed[2]) + 1)
        if len(values) <= _LONGEST_RANGE:
            formula = Operation("either", tuple(map(str, values)))
            counter = Expression((), ONE_CONSTANT, formula=formula)
            actions.append(Run(fragments.scalar(counter), ((name,),)))
    return actions


def read_fetch(span: Span) -> list[Action]:
    source = span.until(INTO)
    if not span.take(INTO):
        return []
    if not source:
        raise span.unexpected("a cursor")
    cursor, rows = _positioned(source)
    names = read_variables(span)[0]
    if span.take("limit"):
        span.claim()  # the size of a batch
    return [Run(rows, names, fetches=cursor)]


def read_move(span: Span) -> list[Action]:
    cursor, rows = _positioned(span)
    return [Run(rows, ((cursor,),))] if rows.filters else []


def _positioned(span: Span) -> tuple[str, Select]:
    """The cursor of a FETCH or MOVE, and its rows. A computed position decides which is next."""
    cursor = span.written.split()[-1].lower()
    rows = record(tuple(cursor.split(".")), span.line)
    if span.take(r"(?:absolute|relative|forward|backward)(?! (?:all|from|in)\b)"):
        position = fragments.value(span.until("from|in")) if span.find("from|in") else None
        rows.filters = (position,) if position and position.literal is None else ()
    span.claim()
    return cursor, rows


def _read_binds(cursor: Name, span: Span) -> list[Action]:
    """OPEN … USING fills the question marks of a cursor's query, which decide its rows."""
    span.expect("using")
    rows = record(cursor, span.line)
    rows.filters = tuple(each.value for each in fragments.arguments(span.unwrapped()))
    return [Run(rows, (cursor,))]


def _read_cursor_arguments(cursor: Name, span: Span) -> list[Action]:
    """Of a cursor that a package's specification declares. They are taken to decide its rows."""
    rows = fragments.scalar(Expression((), ONE_CONSTANT))
    rows.filters = tuple(each.value for each in fragments.arguments(span.group()))
    return [Run(rows, ((*cursor, ELEMENT),))]


@dataclass
class Variables:
    """The cursors that a routine has declared so far."""

    cursors: dict[str, tuple[tuple[Parameter, ...], list[Node]]] = field(default_factory=dict)

    def declare(self, span: Span, whole: Span) -> tuple[list[Node], list[str]]:
        """One declaration: its steps and the names that it brings into scope."""
        head = span.copy()
        if head.take("cursor (?=\\S)") and not head.at("cursor"):
            return self._cursor(head.name()[-1], head, whole)
        head = span.copy()
        if head.at(
            rf"{IDENTIFIER} (?:(?:no|scroll|insensitive|binary|dynamic"
            r"|semi_sensitive) )*cursor(?=[\s\S]*\b(?:for|is)\b)"
        ):
            name = head.name()[-1]
            head.until("cursor")
            head.skip()
            return self._cursor(name, head, whole)
        nodes = steps(span, self._variables, whole=whole)
        actions = [node.action for node in nodes if isinstance(node, Step)]
        return nodes, [
            action.name for action in actions if isinstance(action, Declare) and not action.is_type
        ]

    def _cursor(self, name: str, span: Span, whole: Span) -> tuple[list[Node], list[str]]:
        header = Routine((name,), Block([]))
        read_parameters(span.group(), header)
        parameters = header.parameters
        span.until("is|for")
        span.skip()

        def read(query: Span) -> list[Action]:
            if query.at(rf"{IDENTIFIER}\s*\Z"):  # a prepared statement, or Snowflake's RESULTSET
                if query.syntax.resultsets:
                    return [Run(record(query.name(), query.line), ((name,),), opens=True)]
                text = fragments.reference(prepared(query.name()[0]), query.line)
                return [Run(Dynamic(text), ((name,),), opens=True)]
            return [*(Declare(each.name) for each in parameters), opened(query, (name,))]

        nodes = steps(span, read, whole=whole)
        opening = [node for node in nodes if not isinstance(getattr(node, "action", None), Declare)]
        self.cursors[name] = parameters, opening
        is_prepared = not span.syntax.resultsets and span.at(rf"{IDENTIFIER}\s*\Z")
        return [] if is_prepared else nodes, [name]

    def _variables(self, span: Span) -> list[Action]:
        if span.take("pragma|subtype|type(?= \\w+ is)") or span.at(r"\w+ (?:condition|exception)"):
            return self._record_type(span) if span.at(r"\w+ is") else []
        if span.syntax.declare_lists:
            return [action for entry in span.split() for action in self._variable(entry)]
        return self._variable(span)

    def _variable(self, span: Span) -> list[Action]:
        names = [span.name()[-1]]
        while span.take(","):
            names.append(span.name()[-1])
        span.take("constant|as")
        if span.take("table(?=\\s*\\()"):
            return [Create((names[0],), temporary=True, columns=read_columns(span.group()))]
        data_type = span.until(":=|default|=|alias for")
        data_type.claim()
        if span.take("alias for"):
            return [Declare(names[0], alias_for=span.name())]
        actions: list[Action] = [self._typed(name, data_type.copy()) for name in names]
        if span.take(":=|default|=") and not span.at(r"null\s*\Z"):
            value = value_of(span)
            actions += [Run(value, ((name,),)) for name in names]
        return actions

    def _typed(self, name: str, data_type: Span) -> Declare:
        row_type = row_type_of(data_type)
        fields: tuple[str, ...] = ()
        if row_type and row_type[-1] in self.cursors:
            row_type, fields = _row_of(self.cursors[row_type[-1]][1])
        return Declare(name, row_type, fields, may_be_text(data_type), data_type.code.strip())

    def _record_type(self, span: Span) -> list[Action]:
        name = span.name()[-1]
        if span.take("is record") and (fields := span.group()):
            return [Declare(name, fields=tuple(each[-1] for each in fields.names()), is_type=True)]
        span.take(r"is (?:(?:table|varray\s*\(\s*\d+\s*\)) of|ref cursor return)?")
        declared = self._typed(name, span)
        declared.is_type = True
        return [declared] if declared.row_type or declared.fields else []

    def open(self, span: Span, whole: Span) -> list[Node]:
        """What follows OPEN. A cursor's query sees the variables as they are when it opens."""
        span.take("global")
        name = (qualified := span.name())[-1]
        if span.take("(?:no )?(?:scroll )?for"):
            return steps(span, lambda query: [opened(query, (name,))], whole=whole)
        if name not in self.cursors and span.at(r"\("):
            read_arguments = partial(_read_cursor_arguments, qualified)
            return steps(span, read_arguments, listed=False, whole=whole)
        parameters, declaration = self.cursors.get(name, ((), []))

        def read(code: Span) -> list[Action]:
            given = fragments.arguments(code.group())
            return [
                Run(fragments.scalar(argument.value), ((argument.name or parameter.name,),))
                for parameter, argument in zip(parameters, given, strict=False)
            ]

        again = [Step(n.statement, n.action, n.dialect) for n in declaration if isinstance(n, Step)]
        defaults = [
            Run(fragments.scalar(each.computed_default), ((each.name,),))
            for each in parameters
            if each.computed_default
        ]
        given = known(whole, defaults, listed=False) if defaults else []
        given += steps(span.until("using"), read, listed=False, whole=whole)
        bound = steps(span, partial(_read_binds, (name,)), listed=False, whole=whole)
        return [*given, *again, *bound]

    def is_cursor(self, span: Span) -> bool:
        named = span.at(rf"({NAME})\s*(?:\([\s\S]*\))?\s*\Z")
        return (
            bool(named)
            and not span.at(_ROW_QUERY)
            and not span.at("execute")
            and ".." not in span.code
        )
