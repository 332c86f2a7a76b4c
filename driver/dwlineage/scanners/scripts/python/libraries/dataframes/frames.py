"""A DataFrame as a chain of common table expressions."""

import hashlib
import re

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.scanners.scripts.python.libraries.dataframes import carried
from dwlineage.scanners.scripts.python.libraries.dataframes.columns import EVERY_COLUMN, OWNER
from dwlineage.strings.built import TooLarge

_MAX_STEPS = 2_000
_KEEPS_ALL = re.compile(r"^(?:DISTINCT (?:ON \(.*\) )?)?\*|, \*|^\w+\.\*.*\.\*", re.S)
# Strings, quoted names and marked owners are passed over whole.
_QUALIFIER = re.compile(r"'(?:[^'\\]|\\.)*'|`[^`]*`|\x01[^\x02]*\x02|(?<![\w.\x02])\w+\.")
_GENERATED = re.compile(r"\bstep_[0-9a-f]{12}\b")


class Side(Struct, frozen=True):
    """One relation in a FROM clause."""

    alias: str
    owners: tuple[str, ...]  # the frames and aliases whose columns it carries, nearest first
    behind: "tuple[Side, ...]" = ()  # the sides of earlier joins, each with a key as its alias


class Frame(Struct, frozen=True):
    relation: str  # the FROM clause
    sides: tuple[Side, ...]
    where: str = ""
    steps: tuple[tuple[str, str], ...] = ()  # name and query
    views: frozenset[str] = frozenset()
    doubts: tuple[str, ...] = ()
    pandas: bool = False

    @staticmethod
    def of(relation: str) -> "Frame":
        name = _name(relation)
        return Frame(relation, (Side("", (name,)),))

    @property
    def key(self) -> str:
        return self.sides[0].owners[0] if len(self.sides) == 1 else _name(self.relation)

    @property
    def owners(self) -> set[str]:
        return {owner for side in self.sides for owner in side.owners}

    def query(self, columns: str = "*", tail: str = "") -> str:
        where = f" WHERE {self.where}" if self.where else ""
        return self.bind(f"SELECT {columns} FROM {self.relation}{where} {tail}".rstrip())

    def bind(self, sql: str) -> str:
        """Gives each column reference the alias of the side that has it."""

        def qualifier(found: re.Match[str]) -> str:
            owner = found[1]
            sides = [side for side in self.sides if owner in side.owners]
            if not sides:
                return owner if owner.endswith(".") else ""  # A struct, or an unrelated frame.
            side = _nearest(sides, owner)
            earlier = [each for each in side.behind if owner in each.owners]
            prefix = f"{side.alias}." if len(self.sides) > 1 else ""
            return prefix + (carried.use(_nearest(earlier, owner).alias) if earlier else "")

        return OWNER.sub(qualifier, sql)

    def marked(self, sql: str) -> str:
        """SQL that the program spells out may use the aliases of frames too."""
        aliases = {owner.lower(): owner for owner in self.owners if owner.endswith(".")}

        def mark(found: re.Match[str]) -> str:
            owner = aliases.get(found[0].lower())
            return f"\x01{owner}\x02" if owner else found[0]

        return _QUALIFIER.sub(mark, sql) if aliases else sql

    def item(self, sql: str) -> str:
        """As an item of a select list, in which a carried column gets its own name again."""
        name = carried.name_of(self.bind(self.marked(sql)))
        return f"{sql} AS {name}" if name else sql

    def then(self, query: str, behind: tuple[Side, ...] = ()) -> "Frame":
        if len(self.steps) > _MAX_STEPS:
            raise TooLarge
        name = _name(query)
        owners = dict.fromkeys([name, *(owner for side in self.sides for owner in side.owners)])
        steps = (*self.steps, (name, query))
        side = Side("", tuple(owners), behind)
        frame = replace(self, relation=name, sides=(side,), where="", steps=steps)
        if EVERY_COLUMN in query:
            frame = frame.doubting("all columns stand in for those that the program goes through")
        return (
            frame.doubting("a star over one side of an earlier join") if "\x06*" in query else frame
        )

    def select(self, columns: str, tail: str = "") -> "Frame":
        columns, tail = self.marked(columns), self.marked(tail)
        if not _KEEPS_ALL.search(columns):
            return self.then(self.query(columns, tail))
        behind = [each for side in self.sides for each in side.behind]
        for side in self.sides if len(self.sides) > 1 else ():
            key = _name(self.relation + side.alias).removeprefix("step_")
            columns += carried.offer(key, side.alias)
            hidden = {owner for each in side.behind for owner in each.owners}
            behind.append(Side(key, tuple(it for it in side.owners if it not in hidden)))
        return self.then(self.query(columns, tail), tuple(behind))

    def filter(self, condition: str) -> "Frame":
        condition = self.marked(condition)
        where = f"({self.where}) AND ({condition})" if self.where else condition
        filtered = replace(self, where=where)
        # A join stays open, so that later steps can still tell its sides apart.
        return filtered if len(self.sides) > 1 else filtered.select("*")

    def alias(self, name: str) -> "Frame":
        frame = self.select("*") if len(self.sides) > 1 else self
        owners = (_name(frame.key + name), f"{name}.", *frame.sides[0].owners)
        return replace(frame, sides=(Side(name, owners, frame.sides[0].behind),))

    def doubting(self, reason: str) -> "Frame":
        return replace(self, doubts=tuple(dict.fromkeys((*self.doubts, reason))))

    def needing(self, other: "Frame") -> "Frame":
        return replace(
            self,
            steps=tuple(dict.fromkeys((*self.steps, *other.steps))),
            views=self.views | other.views,
            doubts=tuple(dict.fromkeys((*self.doubts, *other.doubts))),
        )

    def join(self, other: "Frame", kind: str, condition: str) -> "Frame":
        other = other.select("*") if len(other.sides) > 1 else other
        relation, sides = self.relation, self.sides
        if len(sides) == 1:
            sides = (self._side(1),)
            relation += f" AS {sides[0].alias}"
        right = other._side(len(sides) + 1)
        joined = replace(self.needing(other), sides=(*sides, right))
        clause = (
            f"{kind} JOIN {other.relation} AS {right.alias} {joined.bind(joined.marked(condition))}"
        )
        return replace(joined, relation=f"{relation} {clause.strip()}")

    def combine(self, operator: str, other: "Frame") -> "Frame":
        star = f"*{carried.LEFT_OUT}"
        return self.needing(other).then(f"{self.query(star)} {operator} {other.query(star)}")

    def or_else(self, other: "Frame") -> "Frame":
        """This frame, or the one that further steps make of it."""
        query = f"{self.query()} UNION ALL BY NAME {other.query()}"
        return self.needing(other).then(query, self.sides[0].behind if len(self.sides) == 1 else ())

    def sql(self) -> str:
        """The whole chain as one query, its steps numbered from 1."""
        steps, last = list(self.steps), self.query()
        if carried.is_used(last) or any(carried.is_used(query) for _, query in steps):
            last = self.query(f"*{carried.LEFT_OUT}")
        elif steps and self.relation == steps[-1][0]:
            last = steps.pop()[1]
        names = {name: f"step_{number}" for number, (name, _) in enumerate(steps, 1)}
        head = ", ".join(f"{name} AS ({query})" for name, query in steps)
        whole = carried.filled_in(f"WITH {head} {last}" if head else last)
        return _GENERATED.sub(lambda found: names.get(found[0], found[0]), whole)

    def _side(self, position: int) -> Side:
        return replace(self.sides[0], alias=self.sides[0].alias or f"side_{position}")


def _nearest(sides: list[Side], owner: str) -> Side:
    return min(sides, key=lambda side: side.owners.index(owner))


def _name(sql: str) -> str:
    # Named by content, so that following the same code twice gives the same statement.
    return "step_" + hashlib.sha256(sql.encode(errors="replace")).hexdigest()[:12]
