"""CALL and EXECUTE in their many forms: of a routine, or of SQL in a string."""

from dwlineage.dialects import string_literal
from dwlineage.model import (
    ELEMENT,
    ONE_CONSTANT,
    Argument,
    Call,
    Dynamic,
    Generator,
    Item,
    Name,
    Operation,
    Run,
    Select,
    Source,
    Star,
    Variable,
)
from dwlineage.parse import fragments
from dwlineage.parse.span import IDENTIFIER, NAME, STRING, Span

INTO = "(?:bulk collect )?into"


def read_variables(span: Span) -> tuple[tuple[Name, ...], list[Span]]:
    """A list of variables to assign, and the subscripts among them."""
    names, subscripts = [], []
    while True:
        span.take(":")
        name = span.name()
        while (subscript := _subscript(span)) is not None:
            if not span.syntax.parenthesised_subscripts and subscript.at(rf"{STRING}\s*\Z"):
                name += ((subscript.string() or "").lower(),)  # the key of an object
                continue
            subscripts.append(subscript)
            name += (ELEMENT, *(span.name() if span.take(r"\.") else ()))
        names.append(name)
        if not span.take(","):
            return tuple(names), subscripts


def _subscript(span: Span) -> Span | None:
    if found := span.take(r"\[((?:[^][]|\[[^][]*\])*)\]"):
        return span.between(*found.span(1))
    if span.syntax.parenthesised_subscripts and span.at(r"\((?!\s*select)"):
        inside = span.group()
        if inside is not None:
            inside.claim()
        return inside
    return None


def read_record(span: Span) -> Select:
    """PL/SQL's row that is given as one record: `r`, or the element `rows(i)`."""
    line, whole = span.line, span.copy()
    name = span.name()
    if not span.at(r"\("):
        return Select((Star(name, line),))
    span.start = span.end
    element = Generator((Item(name[-1], fragments.value(whole)),), None, "always")
    return Select((Star((), line),), (Source(element, name[-1]),))


def read_call(span: Span) -> Run:
    name = fragments.table_name(span)
    call = Call(name, fragments.arguments(span.group()), is_statement=True)
    into = read_variables(span)[0] if span.take("into") else ()
    if span:
        raise span.unexpected("the end of the call")
    return Run(call, into, discards=True)


def read_dynamic(span: Span) -> Run:
    """What follows EXECUTE or EXECUTE IMMEDIATE."""
    parts = span.clauses(f"{INTO}|using|returning|return")
    values, outputs = [], []
    for position, entry in enumerate(
        parts["using"].unwrapped().split() if "using" in parts else ()
    ):
        if entry.at("(?:in )?out"):
            outputs.append(position)
        [argument] = fragments.arguments(entry.until("as"))
        values.append(Argument(argument.value, f"@{entry.name()[0]}" if entry.take("as") else None))
    targets = parts.get("into") or parts.get("bulk collect into")
    if targets:
        targets.take("strict")
    if targets and ("returning" in parts or "return" in parts):  # They take the last binds.
        returned = fragments.arguments(targets)
        outputs += range(len(values), len(values) + len(returned))
        values, targets = [*values, *returned], None
    into = read_variables(targets)[0] if targets else ()
    return Run(Dynamic(fragments.value(parts[""]), tuple(values), tuple(outputs)), into)


def prepared(name: str) -> Name:
    """The variable that holds a prepared statement's text."""
    return (f"prepared {name}",)


def read_prepared(span: Span) -> Dynamic:
    """PostgreSQL's `name (arguments)`, after EXECUTE."""
    text = fragments.reference(prepared(span.name()[0]), span.line)
    return Dynamic(text, fragments.arguments(span.group()))


def read_execute(span: Span) -> Run:
    span.expect("execute|exec")
    runs = span.syntax.execute_verb
    if runs == "batch":
        return _read_tsql_execute(span)
    if span.take("immediate") or runs == "string":
        return read_dynamic(span)
    if runs == "prepared" or (runs == "prepared with using" and span.at(f"{IDENTIFIER} using")):
        text = fragments.reference(prepared(span.name()[0]), span.line)
        return Run(Dynamic(text, fragments.arguments(span if span.take("using") else None)))
    return read_call(span)


def _result_columns(clause: Span | None) -> tuple[str, ...]:
    """The names that WITH RESULT SETS gives the first result."""
    if clause:
        clause.claim()  # The rest are types.
    sets = clause and clause.group()
    first = sets and sets.group()
    return tuple(column.name()[-1] for column in first.split()) if first else ()


def _word_as_text(argument: Argument) -> Argument:
    """T-SQL's EXEC takes a bare name for a string."""
    name = argument.value.bare_name
    if not name or name[0] == "@" or "${" in name:
        return argument
    constant = argument.value._replace(references=(), tally=ONE_CONSTANT)
    return argument._replace(value=constant._replace(formula=name, literal=string_literal(name)))


def _call_by_variable(
    name: Name, status: tuple[Name, ...], values: tuple[Argument, ...], written: str, line: int
) -> Dynamic:
    """`EXEC @status = @name …` is the same call as dynamic SQL, which shares its variables."""
    given = [Argument(fragments.reference(each, line), is_output=True) for each in status]
    given += [each for each in values if each.value.bare_name]
    head = "".join(f"{each[0]} = " for each in status)
    formula = Operation("concat", (f"exec {head}", Variable(name), f" {written}"))
    return Dynamic(
        fragments.reference(name, line)._replace(formula=formula),
        tuple(each._replace(name=each.value.bare_name) for each in given),
        tuple(position for position, each in enumerate(given) if each.is_output),
    )


def _read_tsql_execute(span: Span) -> Run:
    into = (span.name(),) if span.at(r"@\w+\s*=") else ()
    span.take("=")
    if (inside := span.group()) is not None:
        span.take(f"as (?:user|login)\\s*=\\s*{STRING}")
        server = span.name()[-1] if span.take("at(?: data_source)?") else None
        return Run(Dynamic(fragments.value(inside.split()[0]), server=server))
    is_variable = span.at(r"@\w+(?!\.)") and span.at(NAME)
    name = span.name()
    parts = span.clauses("with result sets|with recompile")
    written = parts[""].written
    values = tuple(map(_word_as_text, fragments.arguments(parts[""])))
    if is_variable:
        return Run(_call_by_variable(name, into, values, written, span.line))
    if name[-1] != "sp_executesql" or not values:
        columns = _result_columns(parts.get("with result sets"))
        return Run(Call(name, values, is_statement=True, columns=columns), into, discards=True)
    outputs = tuple(n for n, each in enumerate(values[2:]) if each.is_output)
    if values[0].name in ("@params", "@parameters") and values[1:]:
        values = (values[1], values[0], *values[2:])
    parameters = values[1].value if values[1:] else None
    server, database = (None, None, *name[:-2])[-2:]
    return Run(Dynamic(values[0].value, values[2:], outputs, server, parameters, database))
