"""The commands that find the tables for an indicator."""

from pathlib import Path
from typing import Annotated

import typer

from dwlineage.cli.extras import require
from dwlineage.cli.options import Dsn, Encoding, Format, FormatOption, store
from dwlineage.cli.output import print_result, print_rows, printable_lines, remark
from dwlineage.wording import counted

app = typer.Typer(
    name="indicators",
    help="Find the tables that can answer a business question.",
    no_args_is_help=True,
)

Timeout = Annotated[
    int,
    typer.Option(
        metavar="SECONDS", min=1, max=10**6, help="The time limit for each query on the warehouse."
    ),
]


@app.command()
def load(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A TOML file of dimensions and indicators.")
    ],
    encoding: Encoding = None,
    dsn: Dsn = None,
) -> None:
    """Load a model of dimensions and indicators, in place of the one that is stored.

    Further formulas are derived from those in the file. A formula is never run as code.

    Example: dwlineage indicators load examples/indicators/model.toml
    """
    require("indicators", "deriving formulas")
    from dwlineage.indicators.loading import load_model

    with store(dsn) as connection:
        loaded = load_model(connection, file, encoding)
    remark(
        f"Loaded {counted(loaded.levels, 'level')} and {counted(loaded.indicators, 'indicator')},"
        f" with {counted(loaded.formulas, 'formula')}."
    )
    for text in loaded.remarks:
        remark(text)


@app.command()
def profile(
    warehouse: Annotated[
        str, typer.Option(metavar="URL", help="The PostgreSQL database that holds the data.")
    ],
    schema: Annotated[
        str | None, typer.Option(metavar="S[,S2]", help="Only these schemas. Default: all.")
    ] = None,
    min_containment: Annotated[
        float,
        typer.Option(
            metavar="SHARE",
            min=0,
            max=1,
            help="A column holds a level if at least this share of its distinct values are"
            " members of that level.",
        ),
    ] = 0.6,
    timeout: Timeout = 300,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """Look at the warehouse's data, and list the columns that hold the model's levels.

    The warehouse is only read.

    Example: dwlineage indicators profile --warehouse postgresql:///lake
    """
    from dwlineage.indicators.profiling import Options, profile

    options = Options(schema.split(",") if schema else (), min_containment, timeout)
    with store(dsn) as connection:
        profiled = profile(connection, warehouse, options)
        print_result(connection.execute("TABLE lineage.level_columns ORDER BY 1, 2"), output)
    remark(f"Profiled {counted(profiled.tables, 'table')}.")
    for text in profiled.remarks:
        remark(text)


@app.command()
def columns(output: FormatOption = Format.TABLE, dsn: Dsn = None) -> None:
    """List the columns that hold each indicator, and those whose names suggest so.

    Example: dwlineage indicators columns
    """
    with store(dsn) as connection:
        print_result(connection.execute("TABLE lineage.indicator_columns ORDER BY 1, 2"), output)


@app.command()
def find(
    name: Annotated[str, typer.Argument(help="An indicator of the model.")],
    by: Annotated[
        list[str],
        typer.Option(
            metavar="LEVEL",
            help="A level to break the indicator down by, such as geo.country. Repeatable.",
        ),
    ],
    run: Annotated[
        bool, typer.Option("--run", help="Run the best solution, and print its rows.")
    ] = False,
    warehouse: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The database in which --run runs the query. Default: the one that was profiled,"
            " whose password is not stored.",
        ),
    ] = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=10**6, help="List at most this many solutions.")
    ] = 20,
    timeout: Timeout = 300,
    output: FormatOption = Format.TABLE,
    dsn: Dsn = None,
) -> None:
    """List the formulas and tables that give an indicator by some levels, each with its query.

    Example: dwlineage indicators find icu_rate --by geo.country --by time.day
    """
    from dwlineage.indicators.finding import Solution, find, profiled_url
    from dwlineage.indicators.warehouse import reading

    with store(dsn) as connection:
        solutions = find(connection, name, by, limit)
        url = (warehouse or profiled_url(connection)) if run else None
    if url is not None:
        best = solutions[0]
        remark(f"Running {best.formula} on {', '.join(best.tables)}.")
        for caveat in best.caveats:
            remark(f"Caveat: {caveat}.")
        with reading(url, timeout) as source:
            print_result(source.connection.execute(best.query), output)
    elif output is Format.TABLE:
        rows = (
            (rank, formula, ", ".join(tables), joinability, rows, "; ".join(caveats))
            for rank, formula, tables, joinability, rows, caveats, _ in solutions
        )
        print_rows(Solution._fields[:-1], rows, output)
        for each in solutions:
            print(f"\n-- query {each.rank}\n{printable_lines(each.query)};")
    else:
        print_rows(Solution._fields, solutions, output)
