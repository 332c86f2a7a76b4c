"""The commands that load and check the scheduler's jobs."""

from pathlib import Path
from typing import Annotated

import typer

from dwlineage.cli.options import Dialect, Dsn, Encoding, Format, FormatOption, Quiet, Schema, store
from dwlineage.cli.output import print_result, remark, remark_problems
from dwlineage.dialects import dialect_named
from dwlineage.store.queries import named_query
from dwlineage.wording import counted

app = typer.Typer(
    name="schedule", help="Load the scheduler's jobs, and check them.", no_args_is_help=True
)


@app.command("load")
def load_schedule(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="A CSV of job, runs and depends_on; Airflow DAG files; Data Factory"
            " pipelines; or a folder of DAGs or pipelines.",
        ),
    ],
    dialect: Dialect = None,
    schema: Schema = None,
    encoding: Encoding = None,
    quiet: Quiet = False,
    dsn: Dsn = None,
) -> None:
    """Replace the schedule with the jobs in these files. DAG files are read, never run.

    Example: dwlineage schedule load examples/housekeeping/schedule.csv
    """
    from dwlineage.govern.schedule.loading import load_schedule

    name = dialect and dialect_named(dialect).name
    with store(dsn) as connection:
        remarks = load_schedule(connection, paths, name, schema, encoding)
        [(jobs, waits, gaps, cycles)] = connection.execute(named_query("schedule_counts"))
        problems = connection.execute(
            "SELECT file, line, job || ': ' || error"
            " FROM lineage.schedule_problems ORDER BY file, line"
        ).fetchall()
    if not quiet:
        remark(
            f"Loaded {counted(jobs, 'job')} with {counted(waits, 'wait')}:"
            f" {counted(gaps, 'gap')}, {counted(cycles, 'cycle')}."
            + (" See them with: dwlineage report" if gaps or cycles else "")
        )
    for text in remarks:
        remark(text)
    remark_problems(problems, "schedule_problems")


@app.command()
def order(output: FormatOption = Format.TABLE, dsn: Dsn = None) -> None:
    """List the jobs in an order that is right for their data, and name any cycles.

    With no schedule loaded, the jobs are the routines and scripts that write a table.

    Example: dwlineage schedule order
    """
    with store(dsn) as connection:
        query = "SELECT step, job, cycle FROM lineage.{} ORDER BY step, job"
        rows = connection.execute(query.format("schedule_order"))
        if not rows.rowcount:
            remark("No schedule is loaded, so this is the order that lineage implies.")
            rows = connection.execute(query.format("_load_order()"))
        print_result(rows, output)
