"""The SQL that one of Snowflake's JavaScript procedures executes.

The script becomes the same steps as a procedure in SQL: assignments of strings, branches, loops and
dynamic SQL. So its strings are worked out as any others are. Its own functions are read in place,
at each call.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Action,
    Argument,
    Block,
    Branch,
    Check,
    Declare,
    Dynamic,
    Expression,
    Formula,
    Item,
    Jump,
    JumpKind,
    Loop,
    Name,
    Node,
    Operation,
    Reference,
    Return,
    Run,
    Select,
    Statement,
    Step,
    Tally,
    Variable,
)
from dwlineage.parse import fragments
from dwlineage.parse.formulas import each_entry
from dwlineage.parse.javascript_strings import formula_of, string_of
from dwlineage.parse.span import Span
from dwlineage.parse.variables import record
from dwlineage.scan.trees import Tree, fault_in, javascript, parts_of, text_of

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function")
_LOOPS = ("for_statement", "while_statement", "do_statement")
_JUMPS: dict[str, JumpKind] = {
    "break_statement": "exit",
    "continue_statement": "continue",
    "throw_statement": "raise",
}
_EACH = ("forEach", "map")
_MAX_CALLS = 2000  # that are read in place
_MAX_DEPTH = 8


def read_javascript(body: Span, parameters: Sequence[str]) -> list[Node]:
    """Snowflake gives the script its parameters in upper case."""
    tree = javascript(body.text.raw[body.start : body.end])
    if fault := fault_in(tree):
        raise UnreadableError(fault)
    first_line = body.text.line_at(body.start)
    script = _Script(body, first_line, {each.upper(): each for each in parameters})
    return script.nodes(tree)


@dataclass
class _Frame:
    """One call of a function of the script."""

    function: Tree
    result: Name
    names: dict[str, str]  # its own variables


@dataclass
class _Script:
    body: Span
    first_line: int
    parameters: dict[str, str]
    functions: dict[str, Tree] = field(default_factory=dict)
    statements: dict[int, Statement] = field(default_factory=dict)  # by the id of their tree
    commands: dict[Name, tuple[Argument, ...]] = field(default_factory=dict)  # with their binds
    result_sets: set[Name] = field(default_factory=set)
    assigned: set[Name] = field(default_factory=set)
    frames: list[_Frame] = field(default_factory=list)
    out: list[Node] = field(default_factory=list)
    count: int = 0
    calls: int = 0

    # Statements

    def nodes(self, *trees: Tree) -> list[Node]:
        outer, self.out = self.out, []
        for tree in trees:
            self._statement(tree)
        nodes, self.out = self.out, outer
        return nodes

    def _statement(self, tree: Tree) -> None:
        kind, parts = tree.type, parts_of(tree)
        if kind == "if_statement":
            tests = self._tests(tree)
            arms = [self.nodes(*parts_of(tree, each)) for each in ("consequence", "alternative")]
            self.out.append(Branch(arms, [tests, []]))
        elif kind == "switch_statement":
            tests, cases = self._tests(tree, "value"), parts_of(parts[-1])
            arms = [[Loop(self.nodes(*parts_of(it, "body")), at_least_once=True)] for it in cases]
            self.out.append(Branch([*map(list[Node], arms), []], [tests, *([] for _ in cases)]))
        elif kind in _LOOPS:
            self.out += self.nodes(*parts_of(tree, "initializer"))
            tests = self._tests(tree)
            self.out.append(Loop(self.nodes(*parts_of(tree, "body", "increment")), tests=tests))
        elif kind == "for_in_statement":
            left, right, body = parts_of(tree, "left", "right", "body")
            source = each_entry(self.value(right)) if text_of(tree, "operator") == "of" else None
            self._assign(left, self._variable(text_of(left)), source)
            self.out.append(Loop(self.nodes(body)))
        elif kind == "try_statement":
            handlers = [self.nodes(*parts_of(it, "body")) for it in parts_of(tree, "handler")]
            self.out.append(Block(self.nodes(*parts_of(tree, "body")), handlers=handlers))
            self.out += self.nodes(*parts_of(tree, "finalizer"))
        elif kind == "return_statement":
            self._return(tree, self.value(parts[0]) if parts else None)
        elif kind in _JUMPS:
            self.out.append(Jump(_JUMPS[kind]))
        elif kind == "variable_declarator":
            self._declare(tree)
        elif kind.endswith(("program", "block", "statement", "declaration", "clause")):
            declared = (each for each in parts if each.type == "function_declaration")
            self.functions |= {text_of(each, "name"): each for each in declared}
            for each in parts if kind != "function_declaration" else ():
                self._statement(each)
        else:
            self.value(tree)

    def _declare(self, tree: Tree) -> None:
        name, values = text_of(tree, "name"), parts_of(tree, "value")
        if values and values[0].type in _FUNCTIONS:
            self.functions[name] = values[0]
            return
        value = self.value(values[0]) if values else None
        if self.frames:
            self.frames[-1].names.setdefault(name, self._fresh(name)[0])
        if value:
            self._assign(tree, self._variable(name), value)
        else:
            self._add(tree, Declare(self._variable(name)[0]))

    def _tests(self, tree: Tree, clause: str = "condition") -> list[Step]:
        values = [self.value(each) for each in parts_of(tree, clause)]
        return [
            self._add(it, Check((value,), value.tally))
            for it, value in zip(parts_of(tree, clause), values, strict=True)
            if value.references
        ]

    def _return(self, tree: Tree, value: Expression | None) -> None:
        if self.frames:
            if value:
                self._assign(tree, self.frames[-1].result, value)
            self.out.append(Jump("exit", self.frames[-1].result[0]))
            return
        if value:
            self._add(tree, Return(fragments.scalar(value)))
        self.out.append(Jump("return"))

    def _add(self, tree: Tree, action: Action, listed: bool = False) -> Step:
        text = self.body.text
        if isinstance(action, Run):
            self.assigned.update(action.into, action.reports)
        statement = Statement(text.file, self._line(tree), text_of(tree))
        step = Step(
            self.statements.setdefault(tree.id, statement), action, text.dialect.name, listed
        )
        self.out.append(step)
        return step

    def _line(self, tree: Tree) -> int:
        line = self.first_line + tree.start_point.row
        return min(line, self.body.text.last_line or line)

    # Variables

    def _variable(self, written: str) -> Name:
        own = (each.names[written] for each in reversed(self.frames) if written in each.names)
        if name := next(own, None) or self.parameters.get(written):
            return (name,)
        is_taken = written.lower() in self.parameters.values()
        return (f"{written.lower()}_" if is_taken else written.lower(),)

    def _fresh(self, stem: str) -> Name:
        self.count += 1
        return (f"{stem.lower()}_{self.count}",)

    def _assign(self, tree: Tree, name: Name, value: Expression | None) -> None:
        original = value.copied if value else ()
        if original in self.commands:
            self.commands[name] = self.commands[original]
        if original in self.result_sets:
            self.result_sets.add(name)
            self._add(tree, Run(record(original, self._line(tree)), (name,)))
        else:
            self._add(tree, Run(fragments.scalar(value or Expression((), Tally())), (name,)))

    # Expressions

    def value(self, tree: Tree) -> Expression:
        """What it does on the way, such as executing SQL, becomes steps."""
        references: list[Reference] = []

        def special(part: Tree) -> Formula | None:
            name = self._result(part)
            # Any other name is built in, or is never given a value.
            if name is not None and (name in self.assigned or name[0] in self.parameters.values()):
                references.append(Reference(name))
            return None if name is None else Variable(name)

        formula = formula_of(tree, special)
        tally = Tally(len(references), int(not isinstance(formula, Variable)))
        return Expression(tuple(references), tally, (), text_of(tree), self._line(tree), formula)

    def _result(self, tree: Tree) -> Name | None:
        """The variable that holds the value, unless it is only made of its parts."""
        if tree.type in ("identifier", "shorthand_property_identifier"):
            return self._variable(text_of(tree))
        if tree.type in ("assignment_expression", "augmented_assignment_expression"):
            return self._assignment(tree)
        if tree.type == "update_expression" and parts_of(tree)[0].type == "identifier":
            return self._count(tree)
        if tree.type == "object" and (command := self._command(tree)):
            return command
        if tree.type == "call_expression":
            return self._call(tree)
        if tree.type in _FUNCTIONS:
            return self._inlined(tree, tree, [])  # Something may call it.
        return None

    def _assignment(self, tree: Tree) -> Name:
        left, right = parts_of(tree, "left", "right")
        value = self.value(right)
        if left.type != "identifier":
            return self._held(tree, value)
        name = self._variable(text_of(left))
        if tree.type == "augmented_assignment_expression":
            joined = Operation(text_of(tree, "operator")[0], (Variable(name), value.formula or ""))
            tally = value.tally._replace(columns=value.tally.columns + 1, constants=1)
            references = (Reference(name), *value.references)
            value = value._replace(references=references, tally=tally, formula=joined)
        self._assign(tree, name, value)
        return name

    def _count(self, tree: Tree) -> Name:
        """`i++` or `--i`."""
        name = self._variable(text_of(tree, "argument"))
        counted = Operation(text_of(tree, "operator")[0], (Variable(name), "1"))
        self._assign(tree, name, Expression((Reference(name),), Tally(1, 1), formula=counted))
        return name

    def _held(self, tree: Tree, value: Expression) -> Name:
        name = self._fresh("value")
        self._assign(tree, name, value)
        return name

    def _command(self, tree: Tree) -> Name | None:
        """`{sqlText: …, binds: […]}`. The variable holds its text."""
        members = {
            text_of(each, "key").strip("'\"") or text_of(each): [*parts_of(each, "value"), each][0]
            for each in parts_of(tree)
        }
        if "sqlText" not in members:
            return None
        name = self._held(tree, self.value(members["sqlText"]))
        self.commands[name] = tuple(self._binds(members.get("binds")))
        return name

    def _binds(self, tree: Tree | None) -> Iterator[Argument]:
        if tree is not None and tree.type != "array":
            value = self.value(tree)
            if value.references:
                step = self._add(tree, Run(fragments.scalar(value), discards=True))
                step.statement.doubt("binds that are not written as a list are not followed")
            return
        for each in parts_of(tree) if tree else ():
            held = self._held(each, self.value(each))
            yield Argument(fragments.reference(held, self._line(each)))

    def _call(self, tree: Tree) -> Name | None:
        callee, listed = parts_of(tree, "function", "arguments")
        arguments, method = parts_of(listed), text_of(callee, "property")
        if function := self.functions.get(text_of(callee)):
            return self._inlined(tree, function, [self.value(each) for each in arguments])
        if not method:
            return None
        [owner] = parts_of(callee, "object")
        if method == "createStatement" and arguments:
            return self._held(tree, self.value(arguments[0]))
        if method == "execute":
            return self._execute(tree, self.value(arguments[0] if arguments else owner))
        if method.startswith("getColumnValue") and arguments:
            return self._column(tree, self.value(owner), arguments[0])
        if method == "next":
            return self._rows_only(tree, self.value(owner))
        if method in _EACH and arguments and arguments[0].type in _FUNCTIONS:
            held = self._held(owner, each_entry(self.value(owner)))
            entry = fragments.reference(held, self._line(tree))
            return self._inlined(tree, arguments[0], [entry])
        if method == "push" and owner.type == "identifier":
            name, before, added = (
                self._variable(text_of(owner)),
                self.value(owner),
                self.value(listed),
            )
            both = Operation("array_cat", (Variable(name), added.formula or ""))
            references = (*before.references, *added.references)
            tally = Tally(len(references), 1)
            self._assign(
                tree, name, added._replace(references=references, tally=tally, formula=both)
            )
            return name
        return None

    def _execute(self, tree: Tree, command: Expression) -> Name:
        rows = self._fresh("rows")
        self.result_sets.add(rows)
        dynamic = Dynamic(command, self.commands.get(command.copied, ()))
        self._add(tree, Run(dynamic, (rows,), opens=True), listed=True)
        return rows

    def _rows_only(self, tree: Tree, rows: Expression) -> Name:
        """A variable that depends on which rows there are, and on none of their values."""
        name = self._fresh("found")
        if rows.copied in self.result_sets:
            self._add(tree, Run(record(rows.copied, rows.line), discards=True, reports=(name,)))
        return name

    def _column(self, tree: Tree, rows: Expression, column: Tree) -> Name:
        name, written = self._fresh("column"), text_of(column)
        if rows.copied in self.result_sets and written.isdecimal() and len(written) < 4:
            before = [self._fresh("column") for _ in range(int(written) - 1)]
            names = (*before, name, self._fresh("column"))
            self._add(tree, Run(record(rows.copied, rows.line), names, fetches=rows.copied[0]))
        elif rows.copied and column.type == "string":
            member = fragments.reference((*rows.copied, string_of(column).lower()), rows.line)
            self._add(tree, Run(Select((Item(name[0], member),)), (name,)))
        else:
            self._assign(tree, name, rows._replace(formula=None, tally=Tally(1, 1)))
        return name

    def _inlined(self, call: Tree, function: Tree, arguments: list[Expression]) -> Name:
        result = self._fresh(text_of(function, "name") or "result")
        self.calls += 1
        is_recursive = any(each.function == function for each in self.frames)
        if is_recursive or len(self.frames) >= _MAX_DEPTH or self.calls > _MAX_CALLS:
            step = self._add(call, Declare(result[0]))
            step.statement.doubt("this call is not followed: it is recursive, or one of too many")
            return result
        listed = [each for group in parts_of(function, "parameters") for each in parts_of(group)]
        written = [
            text_of(it, "left") or text_of(it) for it in listed + parts_of(function, "parameter")
        ]
        frame = _Frame(function, result, {each: self._fresh(each)[0] for each in written})
        for parameter, argument in zip(written, arguments, strict=False):
            self._assign(call, (frame.names[parameter],), argument)
        self.frames.append(frame)
        [body] = parts_of(function, "body")
        if body.type == "statement_block":
            self.out.append(Block(self.nodes(body), label=result[0]))
        else:
            self._assign(body, result, self.value(body))
        self.frames.pop()
        return result
