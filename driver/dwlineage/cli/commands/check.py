"""The gate for pull requests."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.cli import review
from dwlineage.cli.loader import AllowLoss, absolute, loader_for
from dwlineage.cli.options import Dsn, Format
from dwlineage.cli.output import print_rows, remark
from dwlineage.errors import CheckFailedError, UsageError

if TYPE_CHECKING:
    from dwlineage.load.trial import Trial

_POLICIES = ("gone", "breaks", "problem", "logic", "type", "tag")
_TIMES_TO_GIVE_WAY = 3  # Then it keeps its turn, or frequent loads would never let it finish.


class Report(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


def _changes_that_fail(fail_on: list[str]) -> set[str]:
    policies = {word.strip().lower() for given in fail_on for word in given.split(",")}
    if unknown := policies.difference(_POLICIES):
        raise UsageError(f"no policy '{min(unknown)}'; --fail-on takes {', '.join(_POLICIES)}")
    return policies | {"gone"} if "breaks" in policies else policies


def _print_data(trial: "Trial", output: Format, fails: set[str] | None) -> None:
    """Without a policy, the columns and rows are those of the first release."""
    header = ["change", "source", "target", "file", "line"]
    rows: list[list[object]] = [
        [it.change, it.name, None, it.file, it.line, it.kind, it.before, it.after, it.downstream]
        for it in (trial.findings if fails else trial.of("gone"))
    ]
    rows += [[*edge, *[None] * 6] for edge in trial.edges]
    if fails:
        header += ["kind", "before", "after", "downstream", "fails"]
        rows = [[*row, row[0] in fails] for row in rows]
    print_rows(header, (row[: len(header)] for row in rows), output)
    for found in trial.of("problem"):
        remark(f"Newly {found.kind}: {found.place}: {found.after}")


def _print_table(trial: "Trial") -> None:
    for line in review.plain_text(trial):
        print(line)
    if trial.edges:
        print_rows(["change", "source", "target"], trial.edges, Format.TABLE)


def _tried(dsn: str | None, paths: tuple[str, ...], source: str, allow_loss: bool) -> "Trial":
    """A load that is to be published ends the trial, which then starts again behind it."""
    import psycopg

    from dwlineage.load.losses import Guards
    from dwlineage.load.trial import try_load

    chances = _TIMES_TO_GIVE_WAY
    while True:
        with loader_for(dsn, Guards(allow_loss=allow_loss), quiet=False) as loader:
            try:
                return try_load(loader, paths, source, gives_way=chances > 0)
            except psycopg.OperationalError:
                if not (chances and loader.connection.broken):
                    raise
        chances -= 1
        remark("The check was interrupted, as it is when a load goes first; it starts again.")


def check(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH",
            help="All the code of the source, and not only the files that have changed.",
        ),
    ],
    source: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="The stored source to compare with. The code is read with its options.",
        ),
    ],
    output: Annotated[
        Report,
        typer.Option(
            "--format",
            help="How to print the result. Use markdown for a comment on a pull request.",
        ),
    ] = Report.TABLE,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT[,WHAT]",
            help="The findings that fail the check. gone, the default: something is removed that"
            " is still used. breaks: as gone, or a statement now names a missing column or routine,"
            " or gives the wrong number of values. problem: new code is not understood. logic: an"
            " expression, filter or statement has changed. type: a column's type has changed."
            " tag: a tag reaches a new column.",
        ),
    ] = None,
    allow_loss: AllowLoss = False,
    dsn: Dsn = None,
) -> None:
    """Compare changed code with the stored lineage, as for a pull request.

    It stores nothing, and exits with 3 if it finds a change that --fail-on names.

    Example: dwlineage check examples/shop --source main --fail-on breaks,logic --format markdown
    """
    fails = _changes_that_fail(fail_on or ["gone"])
    trial = _tried(dsn, absolute(paths), source, allow_loss)
    failures = [each for each in trial.findings if each.change in fails]
    if output is Report.MARKDOWN:
        print("\n".join(review.markdown(trial, {each.change for each in failures})))
    else:
        remark(review.headline(trial))
        if output is Report.TABLE:
            _print_table(trial)
        else:
            _print_data(trial, Format(output.value), fails if fail_on else None)
    if failures:
        more = f" (and {len(failures) - 1:,} more)" if failures[1:] else ""
        raise CheckFailedError(review.sentence(failures[0]) + more)
