"""From a name to the tables that it means here: temporary, defined or deduced."""

import re
from dataclasses import dataclass

from dwlineage.catalog.names import exact_mention
from dwlineage.dialects.lakes import GLOBAL_VIEWS, LAKE, lake_name
from dwlineage.model import Name
from dwlineage.records import Mention
from dwlineage.resolve.context import Context
from dwlineage.resolve.mappings import Table
from dwlineage.resolve.namespace import Namespace
from dwlineage.resolve.temporaries import Temporaries

_ONLY_A_HOLE = re.compile(r"(\$\{\w+\})+")


def is_placeholder(name: Name) -> bool:
    """Does one stand for the whole of the table's own name?"""
    return bool(_ONLY_A_HOLE.fullmatch(name[-1]))


@dataclass
class Names:
    context: Context
    namespace: Namespace
    temporaries: Temporaries

    def defined(self, name: Name) -> Table | None:
        return self.namespace.defined(self.context.mention(name))

    def is_local(self, name: Name) -> bool:
        marked = name[-1][:1] in ("#", "@") and self.context.dialect.meaning.marked_locals
        return marked or name[-2:-1] == ("pg_temp",) or is_placeholder(name)

    def doubt_placeholder(self, name: Name) -> None:
        """Dynamic SQL reports its own unknown parts."""
        context = self.context
        if not context.in_dynamic_sql and context.statement.status != "skipped":
            context.doubt(f"{name[-1]} has no value; give it with --var")

    def tables(self, name: Name) -> list[Table]:
        """Several only for a temporary table that several callers make."""
        context, temporaries = self.context, self.temporaries
        if name[:-1] == LAKE:
            return [self.defined(name) or self.namespace.file(name[-1], context.statement, True)]
        if own := temporaries.own(name):
            return [own]
        if name[:-1] == (GLOBAL_VIEWS,) and (shared := temporaries.shared(name[-1])):
            return shared
        if "${" in name[-1]:
            self.doubt_placeholder(name)
        mention = context.mention(name)
        defined = None if self.is_local(name) else self.namespace.defined(mention)
        if defined and (len(name) > 1 or self._is_in_reach(defined, mention)):
            # A caller's temporary table of that name hides it for that call.
            may_be_hidden = len(name) == 1 and context.key and not context.origin.is_survey
            return [*(temporaries.borrowed(name[-1]) if may_be_hidden else ()), defined]
        if inherited := temporaries.inherited(name):
            return [inherited]
        is_bare = len(name) == 1 or name[-2] in ("pg_temp", "_session")
        if (is_bare or context.dialect.meaning.qualified_borrowing) and (
            borrowed := temporaries.borrowed(name[-1])
        ):
            return borrowed
        if self.is_local(name):
            return [temporaries.unknown(name[-1])]
        home = context.mention(name, home_only=True).path[0]
        return [self.namespace.deduced(mention, context.statement, home)]

    def shards(self, name: Name) -> list[Table]:
        """The tables that a wildcard stands for."""
        context, namespace = self.context, self.namespace
        if not (context.dialect.meaning.wildcard_tables and name[-1].endswith("*")):
            return []
        mentions = map(exact_mention, context.catalog.shards(context.mention(name)))
        tables = [
            namespace.defined(it) or namespace.deduced(it, context.statement) for it in mentions
        ]
        return sorted(tables, key=lambda table: not table.is_open)  # A star goes by the last.

    def table(self, name: Name) -> Table:
        return self.tables(name)[-1]

    def file(self, path: str) -> Table:
        """It has columns if some code writes it as a table."""
        written = self.defined(lake_name(path))
        return written or self.namespace.file(path.rstrip("/") or path, self.context.statement)

    def _is_in_reach(self, table: Table, mention: Mention) -> bool:
        """After USE there is no search path, so a table elsewhere is only a namesake."""
        context, dialect = self.context, self.context.dialect
        if not (context.path and dialect.meaning.use_hides_other_schemas):
            return True
        reach = (*mention.path, *context.origin.path, dialect.default_schema)
        return table.key is None or table.key.schema in reach
