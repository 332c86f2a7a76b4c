"""The dynamic SQL that a routine may run again, because a variable may still hold it.

In a row of `IF … SET @sql = …; EXEC(@sql)`, each EXEC may run the text of any IF above it. To read
them all each time takes the square of their number, so there is a limit.
"""

from collections.abc import Collection

from dwlineage.model import Formula, Variable
from dwlineage.resolve.flow import Assignment, Environment
from dwlineage.resolve.folding import Folding
from dwlineage.resolve.variables import Variables
from dwlineage.strings.built import Built, concat

MAX_REPEATS = 2_000  # texts that are read again, in one routine


class Repeats:
    def __init__(self) -> None:
        self._count = 0
        self._texts: set[str] = set()
        self._run: set[Assignment] = set()

    def count(self, texts: Collection[str]) -> None:
        self._count += len(self._texts.intersection(texts))
        self._texts.update(texts)

    def built(
        self,
        formula: Formula | None,
        folding: Folding,
        variables: Variables,
        environment: Environment,
    ) -> Built:
        """Past the limit it is partial, and lacks the values that earlier statements have run."""
        found = variables.reaching(formula.name) if isinstance(formula, Variable) else None
        reaching = found[0] if found and not found[1] else ()
        new = tuple(each for each in reaching if each not in self._run) or reaching[-1:]
        self._run.update(each for each in new if each.is_filled)
        if self._count <= MAX_REPEATS or len(new) == len(reaching):
            return folding.built(formula, environment)
        return concat([folding.built(formula, environment | {new[0].key: new})], is_partial=True)
