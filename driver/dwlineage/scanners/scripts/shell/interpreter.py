"""Follows a script's control flow, without running anything."""

import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import partial

from dwlineage.records import Piece
from dwlineage.scanners.scripts.findings import (
    TOO_LARGE,
    Findings,
    is_unknown,
    looks_like_sql,
)
from dwlineage.scanners.scripts.paths import MAX_TURNS, Action, Leave, Paths
from dwlineage.scanners.scripts.shell import programs
from dwlineage.scanners.scripts.shell import syntax as sh
from dwlineage.scanners.scripts.shell.commands import Commands, is_assignment, name_assigned
from dwlineage.scanners.scripts.shell.expansion import Expander
from dwlineage.scanners.scripts.shell.parser import parse
from dwlineage.strings.built import EMPTY, Built, TooLarge, concat

_DECLARATIONS = {"export", "local", "declare", "typeset", "readonly"}
_MAX_DEPTH = 30
_LOG_OR_DEVICE = re.compile(r"(?i)^/dev/|^\d$|log\w*\}?$|\.(?:out|err)$")


def scan_shell(text: str, variables: Mapping[str, str]) -> list[Piece]:
    """The SQL that a script runs and the scripts that it starts, in the order it would."""
    return scan_commands(text, 1, variables)


def scan_commands(text: str, first_line: int, variables: Mapping[str, str]) -> list[Piece]:
    script, fault = parse(text, first_line)
    first = Paths()
    pieces = _Interpreter(first, variables).scan(script)
    if dead_arms := first.never_taken():
        pieces = _Interpreter(Paths(dead_arms), variables).scan(script)
    return [*pieces, fault] if fault else pieces


class _Interpreter:
    def __init__(self, paths: Paths, variables: Mapping[str, str]) -> None:
        self._paths, self._findings = paths, Findings(paths)
        self._expander = Expander(paths, variables, self._substitute)
        self._commands = Commands(paths, self._expander, self._findings, self._run_code)
        self._functions: dict[str, sh.Function] = {}
        self._defined: dict[sh.Function, bool] = {}  # to whether it has been called
        self._calls: list[tuple[sh.Function, dict[str, object]]] = []  # with the hidden variables
        self._code: dict[Built, tuple[sh.Block, Piece | None]] = {}
        self._stdin: Built | None = None
        self._stdout: Hashable = None  # the key that collects output; None discards it
        self._line = 1

    def scan(self, script: sh.Block) -> list[Piece]:
        try:
            with suppress(Leave):
                self._run(script)
            # Helpers are defined before their callers, which give them their arguments.
            while uncalled := [one for one, called in self._defined.items() if not called]:
                self._paths.statement(partial(self._call, uncalled[-1], None, uncalled[-1]))
            self._commands.record_unread_files()
        except (TooLarge, RecursionError):
            self._findings.error("", self._line, TOO_LARGE)
        return self._findings.pieces

    def _run(self, node: sh.Node) -> None:
        self._paths.statement(partial(self._dispatch, node))

    def _dispatch(self, node: sh.Node) -> None:
        match node:
            case sh.Simple():
                self._line = node.line
                self._simple(node)
            case sh.Block():
                self._block(node)
            case sh.Subshell():
                with self._subshell():
                    self._run(node.body)
            case sh.Redirected():
                self._redirected(node)
            case sh.Pipeline():
                stdin = self._stdin
                for command in node.commands[:-1]:
                    stdin = self._substitute(command, stdin)
                self._with_streams(node.commands[-1], stdin, self._stdout)
            case sh.If():
                self._run(node.test)
                arms = [partial(self._run, node.then), partial(self._run, node.otherwise)]
                truth = self._truth(node.test)
                self._paths.branch(node, arms, None if truth is None else int(not truth))
            case sh.Case():
                self._case(node)
            case sh.For():
                self._for(node)
            case sh.While():
                self._while(node)
            case sh.Function():
                self._functions[node.name] = node
                self._defined.setdefault(node, False)

    def _block(self, block: sh.Block) -> None:
        left = False
        for command in block.commands:
            try:
                self._run(command)
            except Leave:
                # What follows a top-level exit still counts: csh reaches it by goto.
                if self._paths.context:
                    raise
                left = True
        if left:
            raise Leave

    def _with_streams(self, node: sh.Node, stdin: Built | None, stdout: Hashable) -> None:
        outer = self._stdin, self._stdout
        self._stdin, self._stdout = stdin, stdout
        try:
            self._run(node)
        finally:
            self._stdin, self._stdout = outer

    @contextmanager
    def _subshell(self) -> Iterator[None]:
        """Its assignments, its `shift` and its `exit` do not reach the script around it."""
        arguments = self._expander.arguments
        try:
            with self._paths.own_variables(), suppress(Leave):
                yield
        finally:
            self._expander.arguments = arguments

    def _substitute(self, node: sh.Node, stdin: Built | None = None) -> Built:
        with self._subshell():
            output = self._capture(node, stdin)
        return output

    def _capture(self, node: sh.Node, stdin: Built | None) -> Built:
        key = ("output", node, self._paths.context)
        self._paths.set(key, EMPTY)
        with suppress(Leave):
            self._with_streams(node, stdin, key)
        output = self._paths.get(key)
        return output if isinstance(output, Built) else EMPTY

    def _print(self, text: Built) -> None:
        if self._stdout is not None and isinstance(
            old := self._paths.get_open(self._stdout), Built
        ):
            self._paths.set(self._stdout, concat([old, text]))

    def _redirected(self, node: sh.Redirected) -> None:
        stdin, output = self._stdin, None
        for redirect in node.redirects:
            target = self._expander.text(redirect.target)
            if redirect.operator.startswith("<<"):
                stdin = target
            elif redirect.operator == "<":
                piped = len(redirect.target) == 1 and "\n" in target.value
                stdin = target if piped else self._commands.read_file(target)
            elif ">" in redirect.operator:
                output = (target, ">>" in redirect.operator)
        if output is None:
            self._with_streams(node.command, stdin, self._stdout)
            if isinstance(node.command, sh.Simple) and not node.command.words and stdin:
                self._print(stdin)
        elif _LOG_OR_DEVICE.search(output[0].value):
            # Keeping a log's text would multiply the ways through the script for nothing.
            self._with_streams(node.command, stdin, None)
        else:
            self._commands.write_file(output[0], self._capture(node.command, stdin), output[1])

    def _truth(self, test: sh.Node) -> bool | None:
        while isinstance(test, sh.Block) and len(test.commands) == 1:
            test = test.commands[0]
        match test:
            case sh.If(first, second, sh.Block([])):  # first && second
                both = self._truth(first), self._truth(second)
                return None if None in both else all(both)
            case sh.If(first, sh.Block([]), second):  # first || second
                both = self._truth(first), self._truth(second)
                return None if None in both else any(both)
        if not isinstance(test, sh.Simple) or not test.words:
            return None
        opener = sh.bare(test.words[0])
        if opener not in ("[", "[[", "test"):
            return None
        operands = [self._expander.text(word) for word in test.words[1:]]
        if not all(operand.known for operand in operands):
            return None
        match [operand.value for operand in operands[: None if opener == "test" else -1]]:
            case ["-z" | "-n" as operator, value]:
                return bool(value) == (operator == "-n")
            case [left, "=" | "==" | "!=" as operator, right]:
                return fnmatchcase(left, right) == (operator != "!=")
        return None

    def _case(self, case: sh.Case) -> None:
        subject = self._expander.text(case.subject)
        labels = [[self._expander.text(word) for word in patterns] for patterns, _ in case.arms]
        parts = [part for part in case.subject if not isinstance(part, sh.Literal) or part.value]
        name = parts[0].name if len(parts) == 1 and isinstance(parts[0], sh.Parameter) else ""

        def run_arm(body: sh.Block, patterns: list[Built]) -> None:
            # Inside `a)`, the subject is `a`.
            is_one_word = len(patterns) == 1 and re.fullmatch(r"[\w.-]+", patterns[0].value)
            if (
                name
                and is_one_word
                and subject not in patterns
                and self._expander.arguments is None
            ):
                before = self._paths.held(name)
                self._paths.set(name, patterns[0])
                self._run(body)
                self._paths.set(name, before)
            else:
                self._run(body)

        arms: list[Action] = [
            partial(run_arm, body, patterns)
            for (_, body), patterns in zip(case.arms, labels, strict=True)
        ]
        if not any(pattern.value == "*" for patterns in labels for pattern in patterns):
            arms.append(lambda: None)
        live = None
        if subject.known and all(pattern.known for patterns in labels for pattern in patterns):
            matches = (
                any(fnmatchcase(subject.value, one.value) for one in ones) for ones in labels
            )
            live = next((index for index, hit in enumerate(matches) if hit), len(arms) - 1)
        self._paths.branch(case, arms, live)

    def _for(self, loop: sh.For) -> None:
        items = self._expander.fields(loop.items) or [Built.at("${output}", loop.line)]
        if len(items) > MAX_TURNS:
            self._paths.truncated = True
        for turn, item in enumerate(items[:MAX_TURNS]):
            unknown = item.files or item.value == "${arguments}"
            self._expander.assign(
                loop.name, Built.at("${output}", 1) if unknown else item, loop.line
            )
            with self._paths.inside((loop, turn)), suppress(Leave):
                self._run(loop.body)

    def _while(self, loop: sh.While) -> None:
        test, stdin = loop.test.commands[0] if loop.test.commands else None, self._stdin
        words = [sh.bare(word) for word in test.words] if isinstance(test, sh.Simple) else []
        names = [word for word in words if word.isidentifier()]
        if names[:1] == ["read"] and stdin and stdin.known and "IFS=" not in str(words):
            rows = [row for row in stdin.value.splitlines() if row.strip()]
        else:
            rows = []
        self._paths.truncated |= len(rows) > MAX_TURNS
        for turn, row in enumerate(rows[:MAX_TURNS] or [""]):
            self._run(loop.test)
            for name, value in zip(
                names[1:], self._expander.cells(row, len(names) - 1), strict=False
            ):
                self._expander.assign(name, Built.at(value, self._line), self._line)
            with self._paths.inside((loop, turn)), suppress(Leave):
                self._with_streams(loop.body, None, self._stdout)

    def _simple(self, command: sh.Simple) -> None:
        words, line = list(command.words), command.line
        hidden: dict[str, object] = {}
        while words and is_assignment(words[0]):
            name = name_assigned(words[0])
            hidden.setdefault(name, self._paths.held(name))
            self._commands.assign(words.pop(0), line)
        if words:  # The assignments before a command hold for it alone.
            self._command(command, words)
            for name, value in hidden.items():
                self._paths.set(name, value)

    def _command(self, command: sh.Simple, words: list[sh.Word]) -> None:
        line = command.line
        keyword = sh.bare(words[0])
        if keyword in _DECLARATIONS:
            for word in words[1:]:
                self._declare(word, line, local=keyword in ("local", "declare", "typeset"))
        elif keyword in ("set", "setenv") and len(words) > 1:
            self._commands.csh_set(words[1:], line)
        elif keyword == "read":
            self._commands.read_into([sh.bare(word) for word in words[1:]], self._stdin, line)
        elif keyword == "let":
            self._commands.count(words[1:], line)
        elif keyword == "unset":
            for name in filter(str.isidentifier, map(sh.bare, words[1:])):
                self._paths.unset(name)
        elif keyword == "shift":
            count = sh.bare(words[-1])
            if self._expander.arguments is not None:
                skipped = int(count) if re.fullmatch("[0-9]{1,4}", count) else 1
                self._expander.arguments = self._expander.arguments[skipped:]
        elif keyword in ("exit", "return", "break", "continue"):
            raise Leave
        elif self._has_no_effect(keyword, words):
            return
        elif fields := programs.unwrapped(self._expander.fields(words)):
            function = self._functions.get(fields[0].value)
            if function and all(function is not active for active, _ in self._calls):
                self._call(function, fields[1:], command)
                return
            output = self._commands.run(fields, self._stdin, line)
            self._print(Built.at("${output}", line) if output is None else output)

    def _has_no_effect(self, keyword: str, words: list[sh.Word]) -> bool:
        """Messages and tests are not expanded, which would split the way at each variable."""
        if any(isinstance(part, sh.Substitution) for word in words for part in word):
            return False
        if keyword in self._functions or "-v" in map(sh.bare, words[1:2]):  # printf -v assigns.
            return False
        unseen = self._stdout is None and keyword in ("echo", "printf", "print")
        return unseen or keyword in ("[", "[[", "test", "cd", "mkdir", "rm")

    def _declare(self, word: sh.Word, line: int, local: bool) -> None:
        if (name := name_assigned(word)) and local and self._calls:
            self._calls[-1][1].setdefault(name, self._paths.held(name))
        if is_assignment(word):
            self._commands.assign(word, line)

    def _call(self, function: sh.Function, arguments: list[Built] | None, site: Hashable) -> None:
        self._defined[function] = True
        outer, self._expander.arguments = self._expander.arguments, arguments
        self._calls.append((function, {}))
        try:
            with self._paths.inside(site), suppress(Leave):
                self._run(function.body)
        finally:
            self._expander.arguments = outer
            for name, value in self._calls.pop()[1].items():
                self._paths.set(name, value)

    def _run_code(self, code: Built) -> None:
        if is_unknown(code) or len(self._paths.context) > _MAX_DEPTH:
            return
        if code not in self._code:
            self._paths.spend(len(code.value) // 20)
            self._code[code] = parse(code.value, code.line)
        script, fault = self._code[code]
        with self._paths.inside(script), suppress(Leave):
            self._with_streams(script, None if self._stdin == code else self._stdin, self._stdout)
        if fault and looks_like_sql(re.sub("['\"]", ";", code.value)):
            self._findings.add(fault)
