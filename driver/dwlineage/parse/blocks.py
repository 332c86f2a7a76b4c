"""Control flow in the languages whose statements end in semicolons.

PL/pgSQL, PL/SQL and the scripting of MySQL, Teradata, Snowflake and BigQuery differ in a few
words, so one grammar reads them all. A script outside any routine is read by it too.
"""

import re
from collections.abc import Callable

from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Action,
    Block,
    Branch,
    Declare,
    Jump,
    JumpKind,
    Label,
    Loop,
    Name,
    Node,
    Return,
    Run,
    Step,
)
from dwlineage.parse import dbms_sql, fragments
from dwlineage.parse.boundaries import run_on
from dwlineage.parse.built_ins import as_built_in
from dwlineage.parse.calls import read_call, read_variables
from dwlineage.parse.formulas import each_entry
from dwlineage.parse.guards import ANY_ERROR, NO_ROW, UNNAMED_ERROR
from dwlineage.parse.routines import NESTED_START, ROUTINE_START, read_inline_routines, read_routine
from dwlineage.parse.span import IDENTIFIER, NAME, STRING, Span
from dwlineage.parse.statements import VERBS, read_statement
from dwlineage.parse.steps import (
    condition,
    failed,
    if_then,
    known,
    only_steps,
    skipped,
    steps,
    unclosed,
)
from dwlineage.parse.variables import (
    Variables,
    columns_of,
    copied,
    opened,
    read_assignment,
    read_assignments,
    read_counter,
    read_fetch,
    read_move,
    record,
    rows_of,
    value_of,
)

MAX_DEPTH = 200

_JUMPS: dict[str, JumpKind] = {"goto": "goto", "continue": "continue", "iterate": "continue"}
_BLOCK_END = r"end(?! (?:transaction|work|logging)\b)|else|elsif|elseif|when|exception|until"
_TRANSACTION = r"begin(?:\s*(?:;|\Z)| (?:transaction|tran|work|isolation|read|name|logging|query))"
_SUBSCRIPT = r"(?:\s*\[[^;]*?\]|\s*\((?:[^();]|\([^();]*\))*\)|\s*\.\s*\w+)*"
_ASSIGNMENT = rf":?{NAME}{_SUBSCRIPT}\s*:=|(?!set\b|select\b){NAME}(?:\s*\[[^;]*?\])*\s*="
_SETTING = (
    r"set (?:session |global |local |@@|names |character |transaction |query_band|autocommit"
    r"|(?:current|integrity|var|variable) (?=[\w(\"]))"
)
_LIKE_A_VERB = r"\w+\.|sel|ins|upd|del"  # a package, or what only Teradata has as a verb
_SET_CONFIG = r"perform (?:pg_catalog\.)?set_config"
_TIMING_POINT = "(?:before|after|instead of) (?:statement|each row)"
_ERROR_NAMES = {
    **dict.fromkeys(("other", "error", "sqlexception"), ANY_ERROR),
    **dict.fromkeys(("found", "'02000'", "too_many_rows"), NO_ROW),
    "'p0001'": UNNAMED_ERROR,
}
_END_WORDS = "if|case|loop|while|for|repeat"


class Blocks:
    """Reads a script, or with `procedural` the inside of a routine."""

    def __init__(self, span: Span, procedural: bool, variables: Variables | None = None) -> None:
        self.span = span
        self.syntax = span.syntax
        self.procedural = procedural
        self.variables = variables or Variables()
        self._numbered_cursors = dbms_sql.NumberedCursors()
        self._block = Block([])
        self._depth = 0
        self._in_transaction = False  # between Teradata's BT and ET
        self._conditions: dict[str, set[str]] = {}  # the errors that the code gives names to

    def inside(self, span: Span) -> "Blocks":
        """A reader for the body of a routine that is defined here."""
        reader = Blocks(span, True, Variables(dict(self.variables.cursors)))
        reader._depth = self._depth
        return reader

    def script(self) -> list[Node]:
        nodes = self.nodes()
        while self.span:
            stray = self.span.statement()
            commits = self.syntax.do_blocks and stray.at(r"end\s*\Z")
            reason = f"{stray.peek().upper()} on line {stray.line} belongs to no open block"
            nodes += skipped(stray) if commits else failed(stray, reason)
            nodes += self.nodes()
        return nodes

    def nodes(self) -> list[Node]:
        nodes: list[Node] = []
        while self.span and not self.span.at(_BLOCK_END):
            nodes += self.node()
        return nodes

    def node(self) -> list[Node]:
        start = self.span.start
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                raise UnreadableError(f"blocks are nested more than {MAX_DEPTH} deep")
            return self._node()
        except UnreadableError as error:
            self.span.start = start
            return failed(self.span.statement(), str(error))
        finally:
            self._depth -= 1

    def _node(self) -> list[Node]:
        span = self.span
        if span.take(";"):
            return []
        if span.at(ROUTINE_START):
            return read_routine(self)
        has_blocks = self.procedural or self.syntax.script_blocks
        label = (
            span.take(r"<<\s*(\w+)\s*>>|(\w+)\s*:(?![=:\w])|(\w+):(?=begin|loop|while|repeat)")
            if has_blocks
            else None
        )
        name = label and label[label.lastindex or 0]
        landing: list[Node] = [Label(name)] if name and self.syntax.goto_labels else []
        read = self._compound() if has_blocks else None
        if read:
            return landing + read(name)
        if label and span.at(_BLOCK_END):
            return landing
        inline = read_inline_routines(self) if self.syntax.nested_routines else []
        return landing + inline + self._simple(span.statement())

    def _compound(self) -> Callable[[str | None], list[Node]] | None:
        span = self.span
        word = span.peek()
        if word == "begin" and (
            (self.procedural and self.syntax.do_blocks) or not span.at(_TRANSACTION)
        ):
            return self.block
        if word == "declare":
            is_of_session = self.syntax.session_variables and not self.procedural
            if is_of_session or span.at("declare global temporary table"):
                return None
            return self.block if self.syntax.declare_sections else self._declare
        if span.at(_ASSIGNMENT) and word not in ("if", "while", "case"):
            return None
        if word in ("if", "case"):
            return self._choice
        return self._loop if word in ("loop", "while", "repeat", "for", "foreach") else None

    # Blocks

    def block(self, label: str | None = None, has_section: bool = False) -> list[Node]:
        """[DECLARE …] BEGIN … [EXCEPTION …] END. A package's may lack the BEGIN."""
        span, opening = self.span, self.span.copy()
        outer, was_procedural = self._block, self.procedural
        block = self._block = Block([], label=label)
        self.procedural = True
        if span.take("declare") or has_section:
            self._declarations(block)
        opening = span.copy() if span.at("begin") else opening
        span.take("begin(?: (?:not )?atomic)?")
        block.body += self.nodes()
        while span and not self._ends(None):
            if handler := span.take(r"(?:exception\s*)?when\b([^;]*?)\bthen"):
                block.catches |= _errors_in(span.between(*handler.span(1)))
                block.handlers.append(self.nodes())
            else:
                stray = span.statement()
                block.body += failed(
                    stray, f"{stray.written[:30].upper()} belongs to no open block"
                )
                block.body += self.nodes()
        block.body += self._close(None, opening, "BEGIN")
        self._block, self.procedural = outer, was_procedural
        return [block]

    def _declarations(self, block: Block) -> None:
        span = self.span
        while span and not span.at("begin|end"):
            start = span.start
            if self.syntax.nested_routines and span.at(NESTED_START):
                block.body += read_routine(self)
                words = set(re.findall(r"[\w$#]+", span.text.mask[start : span.start]))
                block.shares += words.intersection(block.declares).difference(block.shares)
            elif span.take(
                f"{_TIMING_POINT} is"
            ):  # of a compound trigger, which keeps its variables
                block.body.append(Loop(self.block(has_section=True)))
            elif not span.take("declare|;"):
                declaration = span.statement()
                block.body += self._declared(declaration, declaration.copy())

    def _declared(self, declaration: Span, whole: Span) -> list[Node]:
        try:
            nodes, names = self.variables.declare(declaration, whole)
        except UnreadableError as error:
            return failed(whole, str(error))
        self._block.declares += names
        return nodes

    def _declare(self, _label: str | None) -> list[Node]:
        """DECLARE as a statement of its own."""
        span = self.span
        if named := span.at(r"declare (\w+) condition for([^;]*)"):
            self._conditions[named[1]] = _errors_in(span.between(*named.span(2)))
        handler = span.take(r"declare (continue|exit|undo) handler for")
        if not handler:
            whole = span.statement()
            declaration = whole.copy()
            declaration.skip()
            if self.syntax.session_variables:
                declaration.take(r"variable(?= \w+ \w)")
            return self._declared(declaration, whole)
        while span.take(r"sqlstate(?: value)?\s*'_*'|not found|\w+") and span.take(","):
            pass
        errors = _errors_in(span.between(handler.end(), span.start))
        meant = {each for name in errors for each in self._conditions.get(name, {name})}
        if handler[1] == "continue" and meant == {NO_ROW}:
            self._block.on_no_row = self.node()
            return []
        self._block.catches |= errors | meant
        self._block.handlers.append(self.node())
        if "continue" in handler[0]:
            self._block.resuming.append(self._block.handlers[-1])
        return []

    def _ends(self, word: str | None) -> re.Match[str] | None:
        if word:
            return self.span.at(f"end (?:{word})")
        return self.span.at(rf"end(?! (?:{_END_WORDS})\b)")

    def _close(self, word: str | None, opening: Span, opener: str) -> list[Node]:
        found = self._ends(word)
        if not found:
            return unclosed(opening, opener)
        self.span.start = found.end()
        self.span.take(rf"(?:{_TIMING_POINT}|{NAME})?\s*(?:;|\Z)")
        return []

    # IF, CASE and loops

    def _head(self, keyword: str) -> Span:
        head = self.span.until_outside_case(f"{keyword}|;")
        self.span.expect(keyword)
        return head

    def _choice(self, _label: str | None) -> list[Node]:
        span, opening = self.span, self.span.copy()
        word = span.skip()
        subject = condition(self._head("when")) if word == "case" else []
        tests: list[list[Step]] = []
        arms = []
        while True:
            head = self._head("then")
            options = head.split() if subject else [head]
            tests.append([step for option in options for step in condition(option)])
            arms.append(self.nodes())
            if not span.take("when" if word == "case" else "elsif|elseif"):
                break
        arms.append(self.nodes() if span.take("else") else [])
        closing = (
            "case" if word == "case" and self._ends("case") else None if word == "case" else "if"
        )
        tests[0][:0] = subject
        closed = self._close(closing, opening, word.upper())
        return [*(step for test in tests for step in test), Branch(arms, tests), *closed]

    def _loop(self, label: str | None) -> list[Node]:
        span, opening = self.span, self.span.copy()
        word = span.skip()
        before: list[Node] = []
        each_time: list[Node] = []
        declared: list[str] = []
        if word == "while":
            each_time += condition(self._head("loop|do"))
        elif word in ("for", "foreach"):
            head = self._head("loop|do")
            before, each_time, declared = self._iteration(
                head, opening.between(opening.start, head.end)
            )
        body = each_time + self.nodes()
        tests = only_steps(each_time or before)
        if word == "repeat" and span.take("until"):
            tests = condition(span.until_outside_case("end"))
            body += tests
        loop = Loop(body, label, word in ("loop", "repeat"), endless=word == "loop", tests=tests)
        closed = self._close("loop|while|for|repeat", opening, word.upper())
        return [Block([*before, loop], declared), *closed]

    def _iteration(self, head: Span, whole: Span) -> tuple[list[Node], list[Node], list[str]]:
        """What runs before a FOR loop, what runs each time round, and the names local to it."""
        names = read_variables(head)[0]
        local = [name[0] for name in names] if self.syntax.loops_declare else []
        head.take(r"slice \d+")
        head.expect("in|as")
        head.take(r"\w+ (?:(?:a|in)sensitive )?cursor(?: with(?:out)? hold)? for")
        if head.take("array"):
            element = steps(head, lambda code: _read_entry(code, names), whole=whole)
            return [], [*element, *condition(head)], local
        if head.find(self.syntax.counting) or head.at("indices|values of"):
            counter = steps(head, lambda code: read_counter(names[0][0], code), listed=False)
            return [*self._bounds(head), *counter], [], [names[0][0]]
        if self.variables.is_cursor(head):
            cursor = head.copy().name()
            fetch = known(
                whole,
                [Run(record(cursor, head.line), names, fetches=".".join(cursor))],
                listed=False,
            )
            return self.variables.open(head, whole), fetch, local
        query = steps(head, lambda code: [opened(code, *names)], whole=whole)
        columns = columns_of(query) if self.syntax.loops_name_columns else []
        copies = [copied((*names[0], column), column, head.line) for column in columns]
        return query, known(whole, copies, listed=False) if copies else [], [*local, *columns]

    def _bounds(self, head: Span) -> list[Step]:
        rest = head.copy()
        rest.take("reverse")
        if rest.take("(?:indices|values) of"):
            return []
        bounds = rest.split(f"{self.syntax.counting}|by")
        return [step for bound in bounds for step in condition(bound)]

    # Simple statements

    def _simple(self, whole: Span) -> list[Node]:
        span = whole.copy()
        if self.syntax.do_blocks and not self.procedural:
            return self._anonymous(span, whole) if span.take("do") else self._sql(whole)
        if self.procedural and dbms_sql.is_step(span):
            return steps(span, self._numbered_cursors.read)
        if self.procedural and self.syntax.declare_sections and span.at(_ASSIGNMENT):
            return steps(span, read_assignment)
        if (
            self.syntax.immediate_blocks
            and span.at(r"execute immediate\s*'")
            and "$$" in span.written[:40]
        ):
            span.take("execute immediate")
            return self._anonymous(span, whole)
        word = span.skip()
        if word in ("exit", "leave", "break", "continue", "iterate", "goto", "quit"):
            return self._jump(word, span)
        if word in ("raise", "signal", "resignal", "raise_application_error"):
            only_says = span.at("notice|info|log|debug|warning")
            return [*skipped(whole), *([] if only_says else [Jump("raise", _error_raised(span))])]
        if word == "assert" and span:
            test = condition(span.until(",|as"))
            return if_then(test, [Jump("raise", "assert_failure")])
        if _asserts(word, span):
            undoes = self.procedural or self._in_transaction
            rollback = known(whole, [], listed=False) if undoes else []
            return if_then(only_steps(steps(whole, _read_assertion)), [*rollback, Jump("raise")])
        if word in ("bt", "et"):
            self._in_transaction = word == "bt"
        if word in ("return", "pipe"):
            return self._return(word, span, whole)
        if word == "open":
            return self.variables.open(span, whole)
        if word == "let":
            return self._declared(span, whole)
        if word == "forall":
            index = Declare(span.name()[-1])
            span.until("insert|update|delete|merge|execute")
            return [
                Block(
                    steps(span, lambda code: [index, *read_statement(code, True)], whole=whole),
                    [index.name],
                )
            ]
        if word == "null":
            return []
        read = self._procedural_reader(word, whole)
        return steps(span, read, whole=whole) if read else self._sql(whole)

    def _procedural_reader(self, word: str, whole: Span) -> Callable[[Span], list[Action]] | None:
        if word == "fetch":
            return read_fetch
        if word == "move" and self.syntax.do_blocks:
            return read_move
        if word == "perform" and not (whole.at(_SET_CONFIG) and "'search_path'" in whole.written):
            return lambda code: [Run(fragments.select_list(code), discards=True)]
        if word == "get" and self.procedural:
            return _read_diagnostics
        if word == "set" and (verb := self.syntax.set_verb) != "setting":
            is_outside = verb == "assigns in routines" and not self.procedural
            is_system = is_outside and not whole.at(r"set @\w+")
            if is_system or whole.at(_SETTING) or not whole.find("=|:="):
                return None
            return _read_session_variables if verb == "assigns $name" else read_assignments
        return None

    def _sql(self, whole: Span) -> list[Node]:
        may_call = self.procedural and self.syntax.bare_calls
        is_call = may_call and (whole.peek() not in VERBS or whole.at(_LIKE_A_VERB))
        if is_call and whole.at(rf"{NAME}\s*(?:\(|\Z)"):
            return steps(whole, lambda code: [as_built_in(read_call(code), code)])
        return run_on(
            whole, lambda part: steps(part, lambda code: read_statement(code, self.procedural))
        )

    def _anonymous(self, span: Span, whole: Span) -> list[Node]:
        """A block in a string: DO, or Snowflake's EXECUTE IMMEDIATE $$."""
        language = span.find(r"language\s*(\w+)")
        span.until("'")
        body = span.copy().quoted_code()
        if body is None or (language and language[1] != "plpgsql"):
            return failed(
                whole,
                f"not read: it is written in {language[1]}"
                if language
                else "expected a block in quotes",
            )
        return self.inside(body).script()

    def _jump(self, word: str, span: Span) -> list[Node]:
        label = None if span.at("when") or not span.at(IDENTIFIER) else span.name()[-1]
        jump = Jump(_JUMPS.get(word, "exit"), label)
        if span.take("when"):
            return if_then(condition(span), [jump])
        return [jump] if self.procedural else []

    def _return(self, word: str, span: Span, whole: Span) -> list[Node]:
        adds = "row" if word == "pipe" else self.syntax.return_adds
        more = adds and span.take(adds)

        def read(code: Span) -> list[Action]:
            if more and more[0].strip() == "query":
                return [Return(rows_of(code))]
            if code.take(r"table(?=\s*\()"):
                return [Return(record(code.unwrapped().name(), code.line))]
            if more and word == "pipe" and code.unwrapped().at(rf"{NAME}\s*\("):
                row = code.unwrapped()  # PIPE ROW (a_type(a, b))
                row.name()
                if row.unwrapped().find(","):  # With one argument, it may be an element.
                    return [Return(fragments.row(row.unwrapped()))]
            return [Return(value_of(code))]

        nodes = (
            steps(span, read, whole=whole) if span else known(whole, [Return(None)], listed=False)
        )
        return nodes if more else [*nodes, Jump("return")]


def _errors_in(names: Span) -> set[str]:
    """The errors that a handler catches."""
    words = re.findall(r"[\w$#]+|'\w+'", names.written.lower())
    named = set(words) - {"or", "not", "sqlstate", "value"}
    return {_ERROR_NAMES.get(word, word) for word in named}


def _error_raised(span: Span) -> str:
    if code := span.find(r"(?:errcode\s*:?=|sqlstate(?: value)?)(?=\s*')"):
        word = (span.between(code.end(), span.end).string() or "").lower()
        word = f"'{word}'" if any(map(str.isdigit, word)) else word
        return _ERROR_NAMES.get(word, word)
    named = span.at(rf"(?:{IDENTIFIER}\.)*(?!exception\b)({IDENTIFIER})\s*(?:using|\Z)")
    return named[1] if named else UNNAMED_ERROR


def _asserts(word: str, rest: Span) -> bool:
    """Teradata's `ABORT … WHERE …` and BigQuery's `SELECT IF(…, ERROR(…))` stop a run."""
    if word == "select" and rest.syntax.raising_function and "error" in rest.code:
        value = rest.copy().until("from|where")
        return len(value.split()) == 1 and bool(re.search(r"(?<![\w.])error\s*\(", value.code))
    return word in ("abort", "rollback") and bool(rest.find("where"))


def _read_assertion(span: Span) -> list[Action]:
    if not span.take("select") and (opening := span.at(rf"\w+(?: work)?(?: {STRING})?")):
        span.text.blank(*opening.span(), "1")
    return [Run(fragments.select_list(span), discards=True)]


def _read_diagnostics(span: Span) -> list[Action]:
    span.take(r"(?:stacked |current )?diagnostics(?: (?:condition|exception) \d+)?")
    return [Declare(entry.name()[-1]) for entry in span.split()]


def _read_entry(array: Span, names: tuple[Name, ...]) -> list[Action]:
    return [Run(fragments.scalar(each_entry(fragments.value(array))), names)]


def _read_session_variables(span: Span) -> list[Action]:
    """Snowflake's SET x is read as $x."""
    actions = read_assignment(span)
    for action in actions:
        if isinstance(action, Run):
            action.into = tuple((f"${name[-1]}",) for name in action.into)
    return actions
