"""The fields that a DAX formula is made of. A field that only chooses rows is a condition."""

import re
from collections import ChainMap
from collections.abc import Sequence
from typing import NamedTuple

from dwlineage.dialects import words
from dwlineage.model import Kind, Tally
from dwlineage.records import Use, Value
from dwlineage.scanners.reports.powerbi.fields import Column, Fields, Uses
from dwlineage.scanners.reports.powerbi.terms import (
    Term,
    as_conditions,
    narrowed,
    passed_through,
    side_by_side,
    stacked,
    united,
)
from dwlineage.scanners.shared.expressions import Language, Token, nested, split

_TABLE = r"'(?:[^']|'')*'|[^\W\d][\w.]*"
_COLUMN = r"\[(?:[^\]]|\]\])*\]"
# What follows a dot is a column of the calendar that Power BI makes for a date.
_REFERENCE = re.compile(rf"({_TABLE})?\s*({_COLUMN})?(\.{_COLUMN})?")
_KEYWORD = r"(?:return|in|not)\b|(?:var|and|or)\b(?![\[.])"  # VAR.S is a function.
_LANGUAGE = Language(
    name=rf"{_KEYWORD}|(?:(?:{_TABLE})\s*)?{_COLUMN}(?:\.{_COLUMN})?|{_TABLE}",
    string=r'(?:dt)?"(?:[^"]|"")*"',
    comment=r"(?://|--).*|/\*[\s\S]*?(?:\*/|\Z)",
)
_COMPARISONS = words("= == <> < > <= >= in")
_OPERATORS = words("+ - * / ^ &")
_AGGREGATES = words(
    "sum average averagea min mina max maxa count counta countblank countrows distinctcount "
    "distinctcountnoblank approximatedistinctcount median product geomean stdev.s stdev.p var.s "
    "var.p percentile.inc percentile.exc selectedvalue"
)
_ITERATORS = words(
    "sumx averagex minx maxx countx countax productx concatenatex medianx geomeanx rankx "
    "percentilex.inc percentilex.exc stdevx.s stdevx.p varx.s varx.p"
)
# Their first argument gives the result, and the others choose its rows.
_FILTERED = words(
    "calculate calculatetable filter except intersect lookupvalue treatas totalmtd totalqtd "
    "totalytd allexcept openingbalancemonth openingbalancequarter openingbalanceyear "
    "closingbalancemonth closingbalancequarter closingbalanceyear firstnonblank lastnonblank"
)
_TEST_FIRST = words("if if.eager firstnonblankvalue lastnonblankvalue")
_NAMING = words("addcolumns selectcolumns summarize summarizecolumns groupby row")
_ABOUT_MODEL = Column("", "*")  # any column of a table that describes the model itself
_GENERATED = {"calendar": "date", "calendarauto": "date", "generateseries": "value"}


class Context(NamedTuple):
    variables: ChainMap[str, Term]
    rows: tuple[Term, ...] = ()  # the tables that are being iterated, the innermost first
    wants_column: bool = False

    def within(self, table: Term) -> "Context":
        return Context(self.variables, (table, *self.rows))


def _unquoted(name: str) -> str:
    closer = {"'": "'", "[": "]", '"': '"'}.get(name[:1])
    return (name[1:-1].replace(closer * 2, closer) if closer else name).lower()


class Formula:
    """Each instance reads one formula. Its weight counts the components of the whole text."""

    def __init__(self, fields: Fields, home: str, text: str, is_per_row: bool = False) -> None:
        self._fields, self._home, self._text = fields, home.lower(), text
        self._named: Uses = {}  # all the fields that it refers to
        self._functions: list[str] = []
        self._called: set[str] = set()  # the model's own functions
        self._references = self._constants = self._predicates = 0
        self.doubts: list[str] = []
        rows = (self._table(self._home),) if is_per_row else ()
        self._result = self._term(nested(text, _LANGUAGE), Context(ChainMap(), rows))

    def value(self, line: int) -> Value:
        """A field in a variable that is never used counts too: the formula breaks without it."""
        unused = {name: use for name, use in self._named.items() if name not in self._result.uses}
        return self._value(self._result.uses | as_conditions([Term(unused)]), line)

    def column(self, source: str, line: int) -> Value:
        """Of the table that the formula makes, by a name such as `Sales[Net]` or `[Total]`."""
        table, _, name = source.partition("[") if source.endswith("]") else ("", "", f"{source}]")
        wanted = Column(_unquoted(table.strip()), _unquoted(f"[{name}"))
        columns = self._result.columns
        alike = (uses for column, uses in columns.items() if column.name == wanted.name)
        uses = columns[wanted] if wanted in columns else next(alike, None)
        if uses is None and self._named:
            self.doubts.append(f"it is not known which part of the formula makes {source}")
            uses = self._named
        if uses and len(uses) == 1 and next(iter(uses.values())).kind == Kind.COPY:
            return Value(source, line, tuple(uses.values()))
        return self._value(uses or {}, line)

    def filters(self, line: int, is_rule: bool = False) -> list[Value]:
        uses = self._named if is_rule else self._result.chosen_by
        return [Value(self._text, line, (Use(it.alias, it.field),)) for it in uses.values()]

    def _value(self, uses: Uses, line: int) -> Value:
        constants = self._constants if uses else max(1, self._constants)
        columns = max(self._references, len(uses)) if uses else 0
        tally = Tally(columns, constants, self._predicates, tuple(self._functions))
        return Value(self._text, line, tuple(uses.values()), tally, bool(self.doubts and not uses))

    def _term(self, tokens: list[Token], context: Context) -> Term:
        """The tokens are used up."""
        tokens.reverse()
        return self._expression(tokens, context)

    def _expression(self, pending: list[Token], context: Context) -> Term:
        parts: list[Term] = []
        is_computed = False
        while pending and pending[-1].word != "return":
            if pending[-1].word == "var":
                if parts:  # It starts the next variable of the block around.
                    break
                return self._block(pending, context)
            token = pending.pop()
            if token.word in _COMPARISONS:
                self._predicates += 1
            elif token.word in _OPERATORS:
                self._functions += [token.word] if parts else []
            elif token.kind != "sign" and token.word != "not":
                parts.append(self._operand(token, pending, context))
                continue
            is_computed = True
        if len(parts) == 1 and not is_computed:
            return parts[0]
        return Term(passed_through(united(each.uses for each in parts), ""))

    def _block(self, pending: list[Token], context: Context) -> Term:
        context = context._replace(variables=context.variables.new_child())
        while len(pending) > 2 and pending[-1].word == "var":
            name = pending[-2].word
            del pending[-3:]
            context.variables[name] = self._expression(pending, context)
        del pending[-1:]
        return self._expression(pending, context)

    def _operand(self, token: Token, pending: list[Token], context: Context) -> Term:
        if token.inside is not None:
            return self._group(token, context)
        if token.kind == "name" and pending and pending[-1].word == "(":
            arguments = [each for each in split(pending.pop().inside or [], [",", ";"]) if each]
            return self._call(token.word, arguments, context)
        if token.kind == "name" and (found := self._name(token.text, context)) is not None:
            return found
        self._constants += 1
        return Term()

    def _group(self, token: Token, context: Context) -> Term:
        """Parentheses, a row in parentheses, or rows in braces."""
        parts = split(token.inside or [], [",", ";"])
        are_rows = token.word == "{" and parts[0][:1] and parts[0][0].word == "("
        terms = [self._term(each, context) for each in parts]
        if token.word == "(" and len(terms) == 1:
            return terms[0]
        uses = united(each.uses for each in terms)
        if token.word == "(":
            cells = enumerate(terms, 1)
            return Term(uses, {Column("", f"value{place}"): each.uses for place, each in cells})
        is_wide = are_rows and Column("", "value2") in terms[0].columns
        return stacked(terms) if is_wide else Term(uses, {Column("", "value"): uses})

    def _name(self, written: str, context: Context) -> Term | None:
        found = _REFERENCE.match(written)
        table, column, variation = found.groups() if found else (None, None, None)
        if not column:
            if written.lower() in context.variables:
                return context.variables[written.lower()]
            if self._fields.has_table(_unquoted(written)):
                return self._table(_unquoted(written))
            if written[0] == "'" and self._fields.is_whole:
                self.doubts.append(f"the model has no table {written}")
            return None
        self._references += 1
        if table:
            term = self._field(Column(_unquoted(table), _unquoted(column)))
        else:
            term = self._unqualified(column, context)
        if not variation:
            return term
        part = _unquoted(variation[1:])
        uses = passed_through(term.uses, part)
        return Term(uses, {Column("", part): uses})

    def _unqualified(self, written: str, context: Context) -> Term:
        name = _unquoted(written)
        measure = self._fields.table_of_measure(name)
        if measure is None or context.rows:
            for column, uses in (it for each in context.rows for it in each.columns.items()):
                if column.name == name:
                    return self._field(column) if column.table else Term(uses, {column: uses})
            if any(_ABOUT_MODEL in each.columns for each in context.rows):
                return Term()
        tables = self._fields.tables_with_column(name)
        if measure is not None and not (context.wants_column and tables):
            return Term(self._field(Column(measure, name)).uses)
        tables = [self._home] if self._home in tables else tables
        if len(tables) != 1:
            self.doubts.append(
                f"{written} may belong to {' or '.join(tables)}"
                if tables
                else f"the model has no measure or column {written}"
            )
        return side_by_side([self._field(Column(table, name)) for table in tables])

    def _field(self, column: Column) -> Term:
        use = self._fields.use(*column)
        self._named[use.field] = use
        return Term({use.field: use}, {column: {use.field: use}})

    def _table(self, table: str) -> Term:
        return Term({}, self._fields.columns(table))

    def _call(self, name: str, arguments: list[list[Token]], context: Context) -> Term:
        if name in ("blank", "true", "false"):
            self._constants += 1
            return Term()
        self._functions += [] if name in ("and", "or") else [name]
        if name.startswith("info."):
            return Term({}, {_ABOUT_MODEL: {}})
        if name in _NAMING:
            return self._naming(name, arguments, context)
        place = 1 if name in ("topn", "sample") else 0  # of the table, if there is one
        context = context._replace(wants_column=name in _AGGREGATES - {"min", "max"})
        terms = [self._term(each, context) for each in arguments[: place + 1]]
        is_per_row = name in _ITERATORS or name in ("filter", "topn", "generate", "generateall")
        inner = context.within(terms[-1]) if terms and is_per_row else context
        terms += [
            self._term(each, inner._replace(wants_column=False)) for each in arguments[place + 1 :]
        ]
        if name in self._fields.functions and name not in self._called:
            self._called.add(name)
            terms.append(self._function(name))
        if name in _GENERATED:
            uses = passed_through(side_by_side(terms).uses, name)
            return Term(uses, {Column("", _GENERATED[name]): uses})
        return _result(name, terms, place) if terms[place:] else Term()

    def _function(self, name: str) -> Term:
        _, _, body = self._fields.functions[name].partition("=>")
        return self._term(nested(body, _LANGUAGE), Context(ChainMap()))

    def _naming(self, function: str, arguments: list[list[Token]], context: Context) -> Term:
        """A table, columns to group by, filters, and pairs of a name and its expression."""
        has_table = function not in ("row", "summarizecolumns") and bool(arguments)
        table = self._term(arguments.pop(0), context) if has_table else Term()
        context = context.within(table)
        columns = dict(table.columns) if function == "addcolumns" else {}
        parts, tests, name = [Term(as_conditions([table]))], [], None
        for tokens in arguments:
            if name is None and len(tokens) == 1 and tokens[0].kind == "string":
                name = _unquoted(tokens[0].text)
                continue
            is_key = tokens[0].word.startswith("rollup") or len(tokens) == 1
            term = self._term(tokens, context)
            if name is not None:
                columns[Column("", name)], name = term.uses, None
            elif is_key or function != "summarizecolumns":
                columns |= term.columns
                tests += [] if function == "selectcolumns" else [term]
            else:
                tests.append(term)
                continue
            parts.append(term)
        return narrowed(Term(side_by_side(parts).uses, columns, table.chosen_by), tests)


def _result(function: str, terms: list[Term], place: int) -> Term:
    if function in _FILTERED or place:
        term = narrowed(terms[place], terms[:place] + terms[place + 1 :])
        return Term(passed_through(term.uses, function), term.columns, term.chosen_by)
    if function == "union":
        return stacked(terms)
    tests: Sequence[int] = ()
    if function in _ITERATORS or function in _TEST_FIRST:
        tests = [0]
    elif function == "switch":
        tests = [0, *range(1, len(terms) - 1, 2)]
    whole = side_by_side([each for n, each in enumerate(terms) if n not in tests])
    uses = united([whole.uses, as_conditions(terms[n] for n in tests)])
    if function in _AGGREGATES or function in _ITERATORS:
        is_scalar = function in ("min", "max") and len(terms) > 1
        return Term(passed_through(uses, function, Kind.DERIVED if is_scalar else Kind.AGGREGATE))
    return Term(passed_through(uses, function), whole.columns, whole.chosen_by)
