"""How the interpreter asks what a library's functions and objects mean.

A model of a library overrides the questions that it can answer, and gives None for whatever is not
its own. The models are asked in order, and the first answer counts. A statement is followed again
for each value that its variables can have, so a model must bear being asked the same thing twice.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from dwlineage.scanners.scripts.python.lines import Lines
from dwlineage.scanners.scripts.python.values import Call, Class, Function, Unknown


class Program(Protocol):
    """What a model may ask of the interpreter in return."""

    variables: Mapping[str, str]  # given by the user
    lines: Lines

    def invoke(self, callee: Function | Class, call: Call) -> object:
        """Follows a call of the program's own function or class."""

    def call_if_own(self, callee: object, call: Call) -> bool:
        """Follows a call of what may be the program's own function, and says whether it is."""

    def calling_line(self, line: int) -> int | None:
        """If this line is in another file than the code that has led to it, the line there."""


class Library:
    def call(self, callee: object, call: Call) -> object:
        """The result of a call. An imported function is an `Unknown`, told by its origin."""

    def method(self, receiver: object, call: Call) -> object:
        """The result of a method. `receiver[key]` is the method `__getitem__`."""

    def changed(self, receiver: object, call: Call) -> object:
        """What becomes of an object that a method, such as `__setitem__`, changes in place."""

    def attribute(self, owner: object, name: str, line: int) -> object:
        """The value of `owner.name`."""

    def operator(self, operator: ast.AST, operands: tuple[object, ...], line: int) -> object:
        """The result of an operator with one or two operands."""

    def decorated(self, function: Function, decorator: Unknown, call: Call) -> object:
        """What a function's name stands for. `call` has the arguments of the decorator."""

    def item(self, collection: object) -> object:
        """What stands for each item of a collection that is not known."""

    def defined(self, function: Function) -> None:
        """All of a function's decorators have been asked about."""

    def exported(self, module: str, name: str) -> object:
        """The value of a name after `from module import *`."""

    def inside(self, manager: object) -> AbstractContextManager[object]:
        """What to hold while the body of `with manager:` is followed."""
        return nullcontext()


class Libraries:
    """Several models, asked as one. A question goes only to those that override it."""

    def __init__(self, *models: Library) -> None:
        self.models = models
        self.call = _asking(models, Library.call)
        self.method = _asking(models, Library.method)
        self.changed = _asking(models, Library.changed)
        self.attribute = _asking(models, Library.attribute)
        self.operator = _asking(models, Library.operator)
        self.decorated = _asking(models, Library.decorated)
        self.item = _asking(models, Library.item)
        self.exported = _asking(models, Library.exported)


def _asking(models: Sequence[Library], question: Callable[..., object]) -> Callable[..., object]:
    methods = (getattr(model, question.__name__) for model in models)
    overriding = [each for each in methods if each.__func__ is not question]

    def first_answer(*arguments: object) -> object:
        for method in overriding:
            if (answer := method(*arguments)) is not None:
                return answer
        return None

    return first_answer
