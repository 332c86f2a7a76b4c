"""Control flow in T-SQL, where a statement ends at the word that starts the next."""

import re

from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Action,
    Block,
    Branch,
    Jump,
    JumpKind,
    Label,
    Loop,
    Node,
    Return,
    Routine,
    Step,
)
from dwlineage.parse import fragments
from dwlineage.parse.blocks import MAX_DEPTH
from dwlineage.parse.boundaries import CTE, STARTERS, next_statement
from dwlineage.parse.changes import read_query
from dwlineage.parse.constraints import events_in, events_replaced
from dwlineage.parse.guards import ANY_ERROR
from dwlineage.parse.signatures import read_parameters, read_result
from dwlineage.parse.span import IDENTIFIER, NAME, Span, Text
from dwlineage.parse.statements import read_statement
from dwlineage.parse.steps import condition, failed, skipped, statement_at, steps, unclosed
from dwlineage.parse.variables import Variables, opened, read_assignments, read_fetch

_ROUTINE = "(?:create(?: or (?:alter|replace))?|alter) (proc|procedure|function|trigger)"
_JUMPS: dict[str, JumpKind] = {"break": "exit", "continue": "continue", "goto": "goto"}
_MERE_MESSAGE = r"\([^,]*,\s*(?:\d|10)\s*,"  # by its severity


def _with_quoted_strings(text: Text) -> None:
    """Under QUOTED_IDENTIFIER OFF, which Sybase defaults to, "x" is a string. Position tells."""
    after_operator = (
        r'([=+<>]\s*|\b(?:like|print|then|else|raiserror\s+\d+)\s+|(?=""|"_*"\s*\+))"([_'
        r'\n]*)"(?!\s*[.(])'
    )

    def as_string(found: re.Match[str]) -> str:
        is_bracketed = text.raw[found.end() - 1] == "]"
        return found[0] if is_bracketed else f"{found[1]}'{found[2]}'"

    if '"' in text.raw and (shown := re.sub(after_operator, as_string, text.mask)) != text.mask:
        text.mask = re.sub(r'([,(]\s*|\bselect\s+)"([_\n]*)"(?!\s*[.(])', as_string, shown)


class Batch:
    def __init__(self, span: Span) -> None:
        _with_quoted_strings(span.text)
        self.span = span
        self.variables = Variables()
        self._depth = 0
        self._in_function = False
        self._catchers = 0  # the TRY blocks that are open, and a routine, whose caller may have one

    def script(self) -> list[Node]:
        first = self.span.copy()
        if first.at(
            rf"(?:sp_\w+|{IDENTIFIER}\.+{NAME})(?!\s*:)"
        ):  # A batch may start with a call without EXEC.
            call = next_statement(self.span)
            text = Text(f"exec {call.written}", call.text.dialect, call.text.file, call.line)
            return steps(text.whole(), lambda code: read_statement(code, True)) + self._rest(None)
        return self._rest(None)

    def _rest(self, stop: str | None) -> list[Node]:
        nodes = self._nodes(stop)
        while self.span.at("end|else"):
            stray = self.span.between(self.span.start, self.span.start)
            self.span.take("end(?: try| catch)?|else")
            stray.end = self.span.start
            nodes += failed(
                stray, f"{stray.written.upper()} on line {stray.line} belongs to no open block"
            )
            nodes += self._nodes(stop)
        return nodes

    def _nodes(self, stop: str | None = None) -> list[Node]:
        nodes: list[Node] = []
        while (
            self.span
            and not self.span.at("end(?! conversation)|else")
            and not (stop and self.span.at(stop))
        ):
            nodes += self._node()
        return nodes

    def _node(self) -> list[Node]:
        start = self.span.start
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                raise UnreadableError(f"blocks are nested more than {MAX_DEPTH} deep")
            return (
                self._compound()
                if self.span.at(
                    rf"if|while|begin(?! (?:tran|transaction|distributed|dialog)\b)|{_ROUTINE}"
                )
                else self._simple()
            )
        except UnreadableError as error:
            self.span.start = start
            return failed(next_statement(self.span), str(error))
        finally:
            self._depth -= 1

    def _compound(self) -> list[Node]:
        span, opening = self.span, self.span.copy()
        if found := span.take(_ROUTINE):
            return self._routine(found[1], opening)
        word = span.skip()
        if word == "begin":
            return self._block(opening)
        test = condition(next_statement(span, word))
        if word == "while":
            return [Loop([*test, *self._node()], tests=test)]
        tests, arms = [test], [self._node()]
        while span.take(r"(?:;\s*)*else if"):  # A long chain is no deep nesting.
            tests.append(condition(next_statement(span, "if")))
            arms.append(self._node())
        arms.append(self._node() if span.take(r"(?:;\s*)*else") else [])
        return [*(step for test in tests for step in test), Branch(arms, tests)]

    def _block(self, opening: Span) -> list[Node]:
        span = self.span
        guarded = span.take("try")
        if span.take(r"atomic with"):
            span.group()
        self._catchers += bool(guarded)
        block = Block(self._nodes())
        self._catchers -= bool(guarded)
        if not span.take("end try" if guarded else r"end(?! (?:try|catch)\b)"):
            return [block, *unclosed(opening, "BEGIN")]
        catch = span.copy()
        if guarded and span.take(r"(?:;\s*)?begin catch"):
            block.catches.add(ANY_ERROR)
            block.handlers.append(self._nodes())
            if not span.take("end catch"):
                return [block, *unclosed(catch, "BEGIN CATCH")]
        return [block]

    def _routine(self, kind: str, opening: Span) -> list[Node]:
        span = self.span
        routine = Routine(span.name(), Block([]), queries_are_results=kind.startswith("proc"))
        routine.is_function = self._in_function = kind == "function"
        header = span.until(
            r"(?<!execute.)(?<!exec.)as(?=[\s;(]*(?:{})\b|\s*\Z)|begin|return(?!s)".format(
                f"{STARTERS}|external"
            )
        )
        span.take("as")
        statement = statement_at(opening.between(opening.start, span.start))
        if kind == "trigger":
            header.expect("on")
            routine.trigger_table, routine.row_aliases = header.name(), ("inserted", "deleted")
            routine.events, routine.instead_of = events_in(header), events_replaced(header)
        else:
            header.take(r";\s*\d+")
            read_parameters(header.group() or header.until("with|returns|for"), routine)
            read_result(header, routine)
        if span.take("external name"):
            next_statement(span)
            routine.readable = False
            statement.fail(f"{'.'.join(routine.name)} is not read: it is written in .NET")
        elif not span and header.find("encryption"):
            statement.fail(f"{'.'.join(routine.name)} is not read: its code is encrypted")
        else:
            self._catchers += 1
            routine.body.body = self._rest(stop=rf"{_ROUTINE}|go")
            self._catchers -= 1
        return [Step(statement, routine, span.text.dialect.name)]

    def _simple(self) -> list[Node]:
        if self.span.take(";|go"):
            return []
        if label := self.span.take(r"(\w+):(?!:)"):
            return [Label(label[1])]
        whole = next_statement(self.span)
        span = whole.copy()
        word = span.skip()
        if word in _JUMPS:
            return [Jump(_JUMPS[word], span.skip() or None)]
        if word == "throw":
            return [*skipped(whole), Jump("raise")]
        if word == "raiserror" and self._catchers and not span.at(_MERE_MESSAGE):
            return [*skipped(whole), Branch([[Jump("raise")], []])]
        if word == "return":
            return self._return(span, whole)
        if word == "declare":
            return self.variables.declare(span, whole)[0]
        if word == "open" and not span.at("symmetric|master"):
            return self.variables.open(span, whole)
        if word == "fetch":
            return steps(span, read_fetch, whole=whole)
        if word == "set" and span.at("@\\w+"):
            return steps(span, _read_set, whole=whole)
        return steps(whole, lambda code: read_statement(code, True))

    def _return(self, span: Span, whole: Span) -> list[Node]:
        if not span and self.span.at(rf"select|{CTE}") and self._in_function and self._depth <= 2:
            span = next_statement(self.span)  # an inline function's RETURN SELECT
            whole.end = span.end

        def read(code: Span) -> list[Action]:
            inside = code.unwrapped()
            is_query = inside.at("select|with")
            return [
                Return(read_query(inside) if is_query else fragments.scalar(fragments.value(code)))
            ]

        return [*steps(span, read, whole=whole), Jump("return")]


def _read_set(span: Span) -> list[Action]:
    if span.at(r"@\w+\s*=\s*cursor"):
        name = span.name()
        span.until("for").claim()
        span.skip()
        return [opened(span, name)]
    return read_assignments(span)
