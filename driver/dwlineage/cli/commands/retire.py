"""The command that prints the SQL to retire a table."""

from datetime import date
from typing import Annotated

import typer

from dwlineage.cli.options import Days, Dialect, Dsn, store
from dwlineage.cli.output import printable_lines
from dwlineage.dialects import dialect_named


def retire(
    name: Annotated[
        str, typer.Argument(help="A table or view, by its full name or the end of it.")
    ],
    days: Days = 90,
    dialect: Dialect = None,
    dsn: Dsn = None,
) -> None:
    """Print the SQL to set a table aside, restore it and drop it, and the loads to switch off.

    Example: dwlineage retire mart.newsletter_audience
    """
    from dwlineage.govern.query_shapes import usual_dialect
    from dwlineage.govern.retirement import retirement

    with store(dsn) as connection:
        chosen = dialect_named(dialect or usual_dialect(connection))
        print(printable_lines("\n".join(retirement(connection, name, chosen, days, date.today()))))
