"""A statement's tags as one string with choices, with its fragments in place."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.mybatis.conditions import Claim, Test, implied, in_round, test_of
from dwlineage.scanners.etl.mybatis.mappers import Mappers
from dwlineage.scanners.shared.markup import Element
from dwlineage.strings.built import EMPTY, Built, TooLarge, choice, concat, hole

MAX_PARTS = 50_000
# Marks in the string. XML cannot hold these characters.
OPEN, CLOSE = "\x01", "\x02"  # OPEN stands around the number of a trim
DATABASE = "\x03"  # around the name of the database that an arm is for
_DATABASE_ID = "_databaseId"
_CONNECTIVE = r"(?:and|or)\b"
_IBATIS_PARAMETER = re.compile(r"(?<![\w#])#([\w.\[\]]+)(?:[:,][^#\n]*)?#")  # #name:DATE#
_IBATIS_GAP = re.compile(r"\$([\w.\[\]]+)\$")  # $name$


class Trim(NamedTuple):
    """How a tag's text is cut and wrapped, if there is any."""

    prefix: str = ""
    suffix: str = ""
    cut_first: str = ""  # patterns
    cut_last: str = ""
    prepend: str = ""  # iBATIS leaves this out of the first part of a tag that `joins`
    joins: bool = False


class Template(NamedTuple):
    text: Built
    trims: list[Trim]
    tests: set[Test]


Arm = tuple[Test | None, Built]  # None: otherwise


def _any_of(overrides: str) -> str:
    options = (each.strip() for each in overrides.split("|"))
    return "|".join(
        re.sub(r"(?<=\w)$", r"\\b", re.sub(r"^(?=\w)", r"\\b", re.escape(each)))
        for each in options
        if each
    )


def _for_database(text: Built, claims: Test) -> Built:
    names = (value for name, value, holds in claims if holds and name == _DATABASE_ID and text.size)
    return concat([text, *(Built.at(DATABASE + name + DATABASE) for name in names)])


@dataclass
class Templates:
    mappers: Mappers
    variables: Mapping[str, str]
    doubt: Callable[[str], None]
    _open: list[Element] = field(default_factory=list)
    _count: int = 0
    _database: str | None = None
    _trims: list[Trim] = field(default_factory=list)
    _tests: set[Test] = field(default_factory=set)
    _rounds: dict[str, int] = field(default_factory=dict)  # of the open loops, by their index
    _indexes_tested: set[str] = field(default_factory=set)

    def read(self, statement: Element) -> Template:
        self._database = statement.get("databaseId")
        try:
            text = self._parts(statement, self.mappers.namespace, {})
        except TooLarge:
            raise UnreadableError("the statement is too long") from None
        return Template(text, self._trims, self._tests)

    def _filled(self, text: str | None, properties: Mapping[str, str]) -> str:
        def value(found: re.Match[str]) -> str:
            name = found[1].strip()
            given = self.variables.get(
                name.lower(), self.variables.get(hole(name).strip("${}").lower())
            )
            return properties.get(name, found[0] if given is None else given)

        text = text or ""
        if self.mappers.is_ibatis:
            text = _IBATIS_GAP.sub(r"${\1}", _IBATIS_PARAMETER.sub(r"#{\1}", text))
        return re.sub(r"\$\{([^{}]*)\}", value, text)

    def _parts(self, parent: Element, namespace: str, properties: Mapping[str, str]) -> Built:
        self._count += 1
        if self._count > MAX_PARTS:
            raise UnreadableError(f"the statement has more than {MAX_PARTS} parts")
        parts = [Built.at(self._filled(parent.text, properties))]
        for child in cast(Iterator[Element], iter(parent)):
            if child.tag == "include":
                parts.append(self._included(child, namespace, properties))
            elif child.tag not in ("selectKey", "bind"):
                parts.append(self._tag(child, namespace, properties))
            parts.append(Built.at(self._filled(child.tail, properties)))
        return concat(parts, " ")

    def _trimmed(self, text: Built, trim: Trim) -> Built:
        self._trims.append(trim)
        return concat([Built.at(f"{OPEN}{len(self._trims) - 1}{OPEN}"), text, Built.at(CLOSE)])

    def _first_of(self, arms: list[Arm]) -> Built:
        text = EMPTY
        for test, body in reversed(arms):
            known = {name: test and in_round(test, name, n) for name, n in self._rounds.items()}
            self._indexes_tested.update(name for name, holds in known.items() if holds is not None)
            if test is None or True in known.values():
                text = body
            elif False not in known.values():
                self._tests.add(test)
                taken = _for_database(body, test)
                text = choice(test, [taken, _for_database(text, implied(test, False))])
        return text

    def _loop(self, tag: Element, namespace: str, properties: Mapping[str, str]) -> Built:
        """One round, or two if it tests its index, as for a comma before all but the first."""
        index, outer = tag.get("index", ""), self._rounds
        self._indexes_tested.discard(index)
        self._rounds = outer | {index: 0}
        rounds = [self._parts(tag, namespace, properties)]
        if index in self._indexes_tested:
            self._rounds = outer | {index: 1}
            rounds.append(self._parts(tag, namespace, properties))
        self._rounds = outer
        return concat(rounds, f" {self._filled(tag.get('separator'), properties)} ")

    def _tag(self, tag: Element, namespace: str, properties: Mapping[str, str]) -> Built:
        def attribute(name: str) -> str:
            return self._filled(tag.get(name), properties)

        if tag.tag == "choose":
            tags = [(test_of(each), each) for each in tag.all("when")]
            arms = [*tags, *((None, each) for each in tag.all("otherwise"))]
            return self._first_of(
                [(test, self._parts(it, namespace, properties)) for test, it in arms]
            )
        read = self._loop if tag.get("index") else self._parts
        text = read(tag, namespace, properties)
        match tag.tag:
            case "where":
                return self._trimmed(text, Trim("WHERE", cut_first=_CONNECTIVE))
            case "set":
                return self._trimmed(text, Trim("SET", cut_first=",", cut_last=","))
            case "trim":
                cuts = _any_of(attribute("prefixOverrides")), _any_of(attribute("suffixOverrides"))
                return self._trimmed(text, Trim(attribute("prefix"), attribute("suffix"), *cuts))
        prepend = attribute("prepend")
        joins = tag.get("removeFirstPrepend", "false") != "false"
        joins |= tag.tag == "dynamic" and bool(prepend)
        trim = Trim(attribute("open"), attribute("close"), prepend=prepend, joins=joins)
        text = self._trimmed(text, trim) if any(trim) else text
        if tag.tag == "if" or re.match(r"is[A-Z]", tag.tag):
            return self._first_of([(test_of(tag), text)])
        if tag.tag not in ("foreach", "iterate", "dynamic"):
            self.doubt(f"the tag {tag.tag} is not known; its text is read as SQL")
        return text

    def _included(self, include: Element, namespace: str, properties: Mapping[str, str]) -> Built:
        name = self._filled(include.get("refid"), properties).strip()
        found = self.mappers.find("sql", name, namespace)
        if not found:
            self.doubt(f"the fragment {name} is not in the folders given")
            return Built.at(f"${{{name}}}")
        given = {
            each.get("name", ""): self._filled(each.get("value"), properties)
            for each in include.all("property")
        }
        own = [each for each in found if each.element.get("databaseId") == self._database]
        by_database: dict[str | None, list[Built | None]] = {}
        for home, fragment in own if own and self._database else found:
            if fragment in self._open:
                raise UnreadableError(f"the fragment {name} includes itself")
            self._open.append(fragment)
            body = self._parts(fragment, home, {**properties, **given})
            by_database.setdefault(fragment.get("databaseId"), []).append(body)
            self._open.pop()
        arms: list[Arm] = []
        for database in sorted(by_database, key=lambda database: database is None):
            test = (Claim(_DATABASE_ID, database),) if database else None
            arms.append((test, choice(name, by_database[database])))
        return self._first_of(arms) if arms[1:] else arms[0][1]
