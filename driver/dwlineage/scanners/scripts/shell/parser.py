"""A forgiving parser for the Bourne and C shell families.

tree-sitter-bash is not used because it has no csh, rejects `psql <<EOF &`, and ends a `<<END`
here-document at a procedure's `END;`.
"""

import re

from dwlineage.records import Piece
from dwlineage.scanners.scripts.findings import TOO_LARGE
from dwlineage.scanners.scripts.shell.syntax import (
    Block,
    Case,
    For,
    Function,
    If,
    Literal,
    Node,
    Parameter,
    Pipeline,
    Redirect,
    Redirected,
    Simple,
    Subshell,
    Unclosed,
    While,
    Word,
    bare,
)
from dwlineage.scanners.scripts.shell.words import WordReader

_KEYWORD = re.compile(r";;&?|;&|[(){]|(?:[a-z]+|\[\[|[}!])(?=[\s;&|()<>]|\Z)|default(?=:)")
_REDIRECT = re.compile(r"(?![<>]\()(\d?)(<<<|<<-|<<|&>>?|>>?&|<&|>>|>[|!]?|<>|<)")
_FUNCTION = re.compile(r"function[ \t]+([\w.:-]+)(?:[ \t]*\([ \t]*\))?|([\w.:-]+)[ \t]*\([ \t]*\)")
_PIPE = re.compile(r"\|(?!\|)&?")
_CSH_SHEBANG = re.compile(r"#!.*\bt?csh\b")
_CSH_LINE = re.compile(r"^[ \t]*(?:setenv[ \t]|foreach[ \t]+\w+[ \t]*\(|endif$|endsw$)", re.M)


def parse(text: str, first_line: int = 1) -> tuple[Block, Piece | None]:
    """The commands that can be read, and the first fault."""
    csh = _CSH_SHEBANG.match(text) if text.startswith("#!") else _CSH_LINE.search(text)
    parser, script = _Parser(text, first_line, bool(csh)), Block()
    try:
        parser.fill(script)
    except Unclosed as unclosed:
        parser.fault = parser.fault or unclosed
    except RecursionError:
        return script, Piece("", parser.line, error=TOO_LARGE)
    fault = parser.fault
    return script, Piece(fault.opener, fault.line, error=str(fault)) if fault else None


class _Parser(WordReader):
    def block(self, *closers: str) -> Block:
        block = Block()
        self.fill(block, *closers)
        return block

    def fill(self, block: Block, *closers: str) -> None:
        self.skip_lines()
        while self.char and self._keyword() not in closers:
            start = self.at
            command = self._and_or()
            if self.at == start:
                self.at += 1  # A separator, or an operator that belongs to nothing.
                self.skip_lines()
            else:
                self.skip_lines()
                block.commands.append(command)
        if not self.char:
            self.read_here_documents()

    def _keyword(self) -> str:
        self.skip_blanks()
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _accept(self, keyword: str) -> bool:
        return self._keyword() == keyword and self.take(keyword)

    def _closed_by(self, closer: str) -> Block:
        block = self.block(closer)
        self._accept(closer)
        return block

    def _and_or(self) -> Node:
        node = self._pipeline()
        while (both := self.take("&&")) or self.take("||"):
            self.skip_lines()
            right = self._pipeline()
            node = If(node, right, Block()) if both else If(node, Block(), right)
        return node

    def _pipeline(self) -> Node:
        commands = [self._command()]
        while self.match(_PIPE):
            self.skip_lines()
            commands.append(self._command())
        return Pipeline(commands) if len(commands) > 1 else commands[0]

    def _command(self) -> Node:
        self.skip_blanks()
        line, redirects = self.line, []
        compound = self._csh_compound() if self.csh else self._compound()
        simple = Simple([], line)
        while True:
            self.skip_blanks()
            if found := self.match(_REDIRECT):
                if found[2] in ("<<", "<<-"):
                    redirects.append(self.here_document(found[2]))
                elif (target := self.word()) and found[1] in ("", "0", "1"):
                    redirects.append(Redirect(found[2], target))
            elif compound is None and (word := self.word()):
                simple.words.append(word)
            elif compound is None and simple.words and self.char == "(":
                simple.words.append((self.array(),))
            else:
                command = compound or simple
                return Redirected(command, redirects, line) if redirects else command

    def _compound(self) -> Node | None:
        if found := self.match(_FUNCTION):
            self.skip_lines()
            return Function(found[1] or found[2], self._command())
        if self.text.startswith("((", self.at):
            line, start = self.line, self.at
            self.skip_parentheses()
            words = "let", self.text[start : self.at]
            return Simple([(Literal(each, line, False),) for each in words], line)
        if self._accept("("):
            return Subshell(self._closed_by(")"))
        if self._accept("{"):
            return self._closed_by("}")
        if self._accept("!"):
            return Block([self._command(), Block()])
        if self._accept("if"):
            return self._if()
        if self._accept("case"):
            return self._case()
        if self._accept("for") or self._accept("select"):
            return self._for()
        if self._accept("while") or self._accept("until"):
            return While(self._closed_by("do"), self._closed_by("done"))
        return self._test() if self._keyword() == "[[" else None

    def _test(self) -> Simple:
        test = Simple([], self.line)
        while self.char and not (test.words and bare(test.words[-1]) == "]]"):
            self.skip_lines()
            if word := self.word():
                test.words.append(word)
            else:
                test.words.append((Literal(self.char, self.line, False),))
                self.at += 1
        return test

    def _if(self) -> If:
        test, then = self._closed_by("then"), self.block("elif", "else", "fi")
        if self._accept("elif"):
            return If(test, then, self._if())
        self._accept("else")
        return If(test, then, self._closed_by("fi"))

    def _case(self) -> Case:
        case = Case(self.word(), [])
        self.skip_lines()
        self._accept("in")
        self.skip_lines()
        while self.char and not self._accept("esac"):
            self.take("(")
            patterns = [self.word()]
            self.skip_blanks()
            while self.take("|"):
                patterns.append(self.word())
                self.skip_blanks()
            self.take(")")
            case.arms.append((patterns, self.block(";;", ";;&", ";&", "esac")))
            if (closer := self._keyword()) != "esac":
                self.take(closer)
            self.skip_lines()
        return case

    def _for(self) -> For:
        line, name = self.line, ""
        items: list[Word] = [(Parameter("@", line, True),)]
        if self._keyword() == "(":
            counter = re.compile(r"\(\(\s*(\w*)").match(self.text, self.at)
            name, items = counter[1] if counter else "", []
            self.skip_parentheses()
        else:
            name = bare(self.word())
            self.skip_lines()
            if self._accept("in"):
                items = list(iter(self.word, ()))
        self.skip_blanks()
        self.take(";")
        self.skip_lines()
        body = self._closed_by("done") if self._accept("do") else self._command()
        return For(name, items, body, line)

    def _csh_compound(self) -> Node | None:
        line = self.line
        if self._accept("("):
            return Subshell(self._closed_by(")"))
        if self._accept("if"):
            test = self._csh_test()
            if not self._accept("then"):
                return If(test, self._command(), Block())
            then = self.block("else", "endif")
            if self._accept("else") and self._keyword() == "if":
                return If(test, then, self._command())
            return If(test, then, self._closed_by("endif"))
        if self._accept("foreach"):
            return For(bare(self.word()), self._csh_list(), self._closed_by("end"), line)
        if self._accept("while"):
            return While(self._csh_test(), self._closed_by("end"))
        if self._accept("switch"):
            case = Case(next(iter(self._csh_list()), ()), [])
            self.block("case", "default", "endsw")
            while self._accept("case") or self._accept("default"):
                label = (bare(self.word()) or "*").rstrip(":") or "*"
                body = self.block("case", "default", "endsw")
                case.arms.append(([(Literal(label, line, False),)], body))
            self._accept("endsw")
            return case
        return None

    def _csh_list(self) -> list[Word]:
        return list(self.array().items) if self._keyword() == "(" else [self.word()]

    def _csh_test(self) -> Block:
        line = self.line
        return Block([Simple([(Literal("test", line, False),), *self._csh_list()], line)])
