"""Functions such as `replace`, applied to a text that holds a routine's parameter.

Folding leaves the parameter as a hole, which each call fills later. That is wrong if the function
would have changed the argument, so such a statement is worked out once for each call instead.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dwlineage.catalog.arguments import PARAMETER_HOLE
from dwlineage.strings.built import Built, Fragment
from dwlineage.strings.sql import called


class Edit(NamedTuple):
    function: str
    text: Built
    rest: tuple[Built, ...]  # of its arguments

    @property
    def rewrites_a_parameter(self) -> bool:
        """And not a longer text, such as a template into which one was put."""
        is_alone = self.text.is_plain and PARAMETER_HOLE.fullmatch(self.text.value)
        return bool(is_alone) and self.function in ("replace", "format")

    def changes_any(self, arguments: Iterable[str]) -> bool:
        return any(
            called(self.function, [text, *self.rest]) != text for text in map(Built.at, arguments)
        )


def parameters_in(text: Built) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_parameters(text)))


def _parameters(text: Built) -> Iterator[str]:
    for piece in text.pieces({}):
        if isinstance(piece, Fragment):
            yield from PARAMETER_HOLE.findall(piece.value)
        else:
            for arm in filter(None, piece.arms):
                yield from _parameters(arm)
