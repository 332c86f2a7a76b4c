"""The tree of a shell script. Nodes compare by identity, so each can name a branch."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Literal:
    value: str
    line: int
    quoted: bool


@dataclass(frozen=True, slots=True)
class Parameter:
    """`${<prefix><name>[<index>]<operator><operand>}`"""

    name: str
    line: int
    quoted: bool
    prefix: str = ""
    index: "Word | None" = None
    operator: str = ""
    operand: "Word" = ()


@dataclass(frozen=True, slots=True)
class Substitution:
    body: "Block"
    line: int
    quoted: bool


@dataclass(frozen=True, slots=True)
class Array:
    items: "tuple[Word, ...]"


Part = Literal | Parameter | Substitution | Array
Word = tuple[Part, ...]


@dataclass(eq=False, slots=True)
class Redirect:
    operator: str
    target: Word  # of a here-document: its body, filled in when the line ends


@dataclass(eq=False, slots=True)
class Simple:
    words: list[Word]
    line: int


@dataclass(eq=False, slots=True)
class Redirected:
    command: "Node"
    redirects: list[Redirect]
    line: int


@dataclass(eq=False, slots=True)
class Pipeline:
    commands: "list[Node]"


@dataclass(eq=False, slots=True)
class Block:
    commands: "list[Node]" = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Subshell:
    body: Block


@dataclass(eq=False, slots=True)
class If:
    test: "Node"
    then: "Node"
    otherwise: "Node"


@dataclass(eq=False, slots=True)
class Case:
    subject: Word
    arms: list[tuple[list[Word], Block]]


@dataclass(eq=False, slots=True)
class For:
    name: str
    items: list[Word]
    body: "Node"
    line: int


@dataclass(eq=False, slots=True)
class While:
    test: Block
    body: "Node"


@dataclass(eq=False, slots=True)
class Function:
    name: str
    body: "Node"


Node = Simple | Redirected | Pipeline | Block | Subshell | If | Case | For | While | Function


class Unclosed(Exception):
    def __init__(self, opener: str, line: int) -> None:
        super().__init__(f"{opener} is never closed")
        self.opener, self.line = opener, line


def bare(word: Word) -> str:
    """The word's text if it has no quotes or expansions, else nothing."""
    match word:
        case (Literal(value, _, False),):
            return value
    return ""
