"""The expressions of a data flow, as the values of fields."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from dwlineage.dialects import words
from dwlineage.model import Kind, Role
from dwlineage.records import Value
from dwlineage.scanners.etl.adf.flows.constants import Constants
from dwlineage.scanners.etl.adf.flows.script import LANGUAGE, PART, Code, unbraced, unquoted
from dwlineage.scanners.etl.adf.flows.streams import Stream
from dwlineage.scanners.etl.adf.sql import value_of
from dwlineage.scanners.etl.adf.unknowns import as_text, cells_in, is_known
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.expressions import Expressions, Token, nested, split
from dwlineage.scanners.shared.values import combined, lost, with_role

_AGGREGATES = words(
    "sum avg mean min max count countdistinct countall countalldistinct first last collect"
    " collectunique sumdistinct stddev stddevpopulation stddevsample variance variancepopulation"
    " variancesample covariancepopulation covariancesample kurtosis skewness topn"
    " approxdistinctcount"
)
_CAST = re.compile(r"to(?:string|integer|long|short|double|float|decimal|boolean|date|timestamp)")
_ALL_COLUMNS = ("columns", "byorigin", "byorigins")


@dataclass
class Cache:
    """A sink whose rows other transformations look up."""

    stream: Stream
    keys: list[str]


@dataclass
class Formulas:
    streams: Sequence[Stream]  # what the transformation reads
    constants: Constants
    earlier: Mapping[str, Stream]  # by name in lower case
    caches: Mapping[str, Cache]
    doubt: Callable[[str], None]
    names: dict[str, Value] = field(default_factory=dict)  # its locals, and `$$`
    filters: list[Value] = field(default_factory=list)  # the keys of its lookups in caches
    is_sided: bool = False  # A column that no stream lists is the first's.
    _held: list[Value] = field(default_factory=list)

    def value(self, code: Code) -> Value:
        found = self._expressions().value(self._plain(nested(code.text, LANGUAGE)), code.line)
        return combined([found], code.text, code.line)

    def operands(self, code: Code) -> list[Value]:
        found = self._expressions().operands(self._plain(nested(code.text, LANGUAGE)))
        return [combined([each], code.text, code.line) for each in found]

    def join_operands(self, code: Code) -> list[Value]:
        """In `a == b`, a name that either stream may have is the left's, then the right's."""
        found = []
        for test in split(nested(code.text, LANGUAGE), ["&&", "||"]):
            sides = split(test, ["==", "===", "<=", ">=", "<", ">", "!="])
            for place, side in enumerate(sides):
                one = replace(
                    self, streams=self.streams[:: -1 if place else 1], is_sided=bool(sides[1:])
                )
                found += one._expressions().operands(one._plain(side))
        return [combined([each], code.text, code.line) for each in found]

    def column(self, name: str, origin: str = "") -> Value:
        """Of two namesakes, that of `origin`."""
        found = [(each, column) for each in self.streams if (column := each.find(name, origin))]
        for stream, column in found:
            if not origin or column.origin.lower() == origin.lower():
                return stream.value(column)
        if (source := self.earlier.get(origin.lower())) and (column := source.find(name)):
            return source.value(column)
        if source and source.drifts and not found:
            return values.field(source.name, name)
        if found:
            return found[0][0].value(found[0][1])
        drifting = [values.field(each.name, name) for each in self.streams if each.drifts]
        drifting = drifting[:1] if self.is_sided else drifting
        if not drifting:
            self.doubt(f"no column {name} reaches this step")
        elif drifting[1:]:
            self.doubt(f"{name} may be a column of either stream")
        return combined(drifting, name) if drifting else lost(name)

    def _expressions(self) -> Expressions:
        return Expressions(LANGUAGE, lambda name: self._held[int(name[2:])], _call)

    def _hold(self, value: Value) -> str:
        self._held.append(value)
        return f"#v{len(self._held) - 1}"

    def _plain(self, tokens: list[Token]) -> str:
        """The code with a key of `_held` for each way of naming a column."""
        return " ".join(self._parts(tokens[::-1]))

    def _parts(self, pending: list[Token]) -> Iterator[str]:
        while pending:
            token = pending.pop()
            following = pending[-1].word if pending else ""
            if token.inside is not None:
                yield f"{token.text}{self._plain(token.inside)}{')' if token.text == '(' else ']'}"
            elif token.word in ("as", "?"):  # A type follows.
                while pending and pending[-1].word != ",":
                    pending.pop()
            elif token.word == "." or (token.kind == "name" and following == "="):
                del pending[-1:]  # The name is that of a part of a structure.
            elif token.kind == "name" and following == "(":
                if (named := self._by_name(token, pending)) is None:
                    yield token.text
                else:
                    yield self._hold(named)
            elif token.kind == "name":
                yield self._name(token)
            else:
                yield self._string(token.text) if token.text[0] == '"' else token.text

    def _name(self, token: Token) -> str:
        if token.word in self.names:
            return self._hold(self.names[token.word])
        if token.text[0] == "$":
            given = self.constants.names.get(token.word)
            if isinstance(given, Code):  # The pipeline passes an expression, which names columns.
                return f"({self._plain(nested(given.text, LANGUAGE))})"
            return self._hold(value_of(token.text, cells_in(given)))
        if token.text[0] == "#" or token.word in ("null", "true", "false"):
            return "0"
        *origin, name = map(unbraced, re.findall(PART, token.text))
        return self._hold(self.column(name, "@".join(origin)))

    def _string(self, literal: str) -> str:
        """A string in double quotes may hold expressions in braces."""
        inside = [nested(each, LANGUAGE) for each in re.findall(r"\{([^{}]+)\}", unquoted(literal))]
        parts = [self._plain(each) for each in inside if each and self._is_code(each)]
        return f"concat('', {', '.join(parts)})" if parts else literal

    def _is_code(self, tokens: list[Token]) -> bool:
        first = tokens[0]
        is_column = any(each.find(first.text) for each in self.streams)
        is_call = len(tokens) > 1 and tokens[1].word == "("
        return first.kind == "name" and (is_column or is_call or first.text[0] == "$")

    def _by_name(self, function: Token, pending: list[Token]) -> Value | None:
        """A call that stands for columns. Its tokens are taken from `pending`."""
        name, (cache, is_cached, _) = function.word, function.word.partition("#")
        if not (
            is_cached or name.startswith(("byname", "byposition", "bypath")) or name in _ALL_COLUMNS
        ):
            return None
        arguments = [each for each in split(pending.pop().inside or [], [","]) if each]
        if is_cached:
            return self._cached(cache, arguments, pending)
        if name in _ALL_COLUMNS:
            origin = as_text(self.constants.of(arguments[0])).lower() if arguments else ""
            return self.whole([self.earlier[origin]] if origin in self.earlier else self.streams)
        wanted, *origins = map(self.constants.of, arguments)
        listed = self.streams[0].columns
        if isinstance(wanted, int) and 0 < wanted <= len(listed):
            return self.streams[0].value(listed[wanted - 1])
        if isinstance(wanted, int) or not is_known(wanted):
            self.doubt(f"the column that {function.text} reads is known only when the flow runs")
            return lost(function.text)
        texts = map(as_text, wanted if isinstance(wanted, list) else [wanted])
        names = (each.partition(".")[0] if name == "bypath" else each for each in texts)
        return combined(
            [self.column(each.strip(), *map(as_text, origins[:1])) for each in names], ""
        )

    def whole(self, streams: Sequence[Stream]) -> Value:
        parts = [each.value(column) for each in streams for column in each.columns]
        unlisted = (each for each in streams if each.drifts and not each.is_listed)
        return combined([*parts, *(values.field(each.name, "*") for each in unlisted)], "")

    def _cached(self, name: str, keys: list[list[Token]], pending: list[Token]) -> Value:
        """`cache#lookup(key).column`, or `cache#outputs()[1].column`."""
        if pending and pending[-1].word == "[":
            pending.pop()
        if name not in self.caches:
            self.doubt(f"the data flow has no cache {name}")
            return lost(name)
        cache = self.caches[name]
        rows = Formulas([cache.stream], self.constants, {}, {}, self.doubt)
        if keys:
            self.filters += [
                self._expressions().value(self._plain(it))._replace(text=name) for it in keys
            ]
            self.filters += map(rows.column, cache.keys)
        if len(pending) > 1 and pending[-1].word == ".":
            pending.pop()
            return rows.column(unbraced(pending.pop().text))
        return rows.whole(rows.streams)


def _call(function: str, arguments: list[Value]) -> Value | None:
    name, conditions = function.lower(), range(0)
    if name == "case":
        conditions = range(0, len(arguments) - 1, 2)
    elif name.endswith("if") and name[:-2] in _AGGREGATES:
        name, conditions = name[:-2], range(1)
    elif _CAST.fullmatch(name) or name == "iifnull":
        name = "coalesce" if name == "iifnull" else "cast"
    elif name not in _AGGREGATES:
        return None
    parts = with_role(arguments, conditions, Role.CONDITION)
    return combined(parts, "", 0, name, Kind.AGGREGATE if name in _AGGREGATES else None)
