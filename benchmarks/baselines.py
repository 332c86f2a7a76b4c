"""What a load is compared with: other programs on the same statements, in a process of their own.

    baselines.py sqlglot|sqllineage FOLDER

Prints the seconds taken, without imports and reading.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path


def statements(folder: Path) -> Iterator[str]:
    """Those of a generated warehouse. Neither program reads PL/pgSQL, so bodies are unwrapped."""
    for path in sorted(folder.glob("*.sql")):
        for statement in path.read_text().strip().split("\n\n"):
            if statement.startswith("create procedure"):
                yield from statement.partition("\nbegin\n")[2].split(";\n")[:-1]
            else:
                yield statement


def reader(program: str) -> Callable[[str], object]:
    if program == "sqlglot":
        import sqlglot

        return lambda statement: sqlglot.parse_one(statement, read="postgres")
    from sqllineage.runner import LineageRunner

    return lambda statement: LineageRunner(
        statement, dialect="postgres", silent_mode=True
    ).get_column_lineage()


def main() -> None:
    read, texts = reader(sys.argv[1]), list(statements(Path(sys.argv[2])))
    began = time.perf_counter()
    for text in texts:
        read(text)
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main()
