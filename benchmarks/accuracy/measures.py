"""Load a corpus, and read its figures from the public views."""

import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from commands import Store

from accuracy.clones import Clones
from accuracy.corpora import DATA, Corpus, NotMeasuredError
from accuracy.data_files import files_that_move_data
from accuracy.scores import Edge, drawn_columns, score

Row = dict[str, str]  # by column

_LOAD_SECONDS = 900
_PROBLEMS = """
    SELECT format('%s %s:%s: %s', status, file, line, error) FROM lineage.problems
    WHERE status IN ('partial', 'failed') ORDER BY file, line"""
_FLOWS = """
    SELECT count(*) FROM lineage.statements
    WHERE status = 'parsed'
      AND id IN (SELECT statement_id FROM lineage.reads WHERE target IS NOT NULL)"""
_EDGES_OF_FILE = """
    SELECT source, target FROM lineage.transformations WHERE file = %s AND source IS NOT NULL"""
_FOLLOWED = """
    SELECT file FROM lineage.transformations WHERE source IS NOT NULL
    UNION SELECT file FROM lineage.reads"""


def percent(part: int, whole: int) -> str:
    """Never 100% unless it is all."""
    if not whole:
        return ""
    return f"{part / whole if part == whole else min(part / whole, 0.999):.1%}"


@dataclass
class Loaded:
    """Each public method gives some cells of the corpus's row, and notes what was missed."""

    corpus: Corpus
    store: Store
    folder: Path
    misses: list[str] = field(default_factory=list)

    def _edges(self, query: str, *parameters: str) -> set[Edge]:
        return set(self.store.connection.execute(query, parameters))

    def known_answers(self) -> Row:
        row, truth = {}, DATA / "truth" / f"{self.corpus.name}.tsv"
        for what, verdict, view in (("Edges", "must", "column_edges"), ("Reads", "reads", "reads")):
            found = self._edges(f"SELECT source, target FROM lineage.{view} WHERE target NOTNULL")
            result = score(truth, verdict, found)
            known = len(result.right) + len(result.missing)
            row[f"{what} found"] = f"{len(result.right):,} of {known:,}"
            row[f"False {what.lower()}"] = f"{len(result.extra):,}"
            for fault, edges in (("missing", result.missing), ("extra", result.extra)):
                self.misses += [f"{fault} in {view}: {a} -> {b}" for a, b in sorted(edges)]
        return row

    def files(self) -> Row:
        [pin] = self.corpus.pins
        moving = files_that_move_data(self.folder / pin.folder_name)
        followed = moving.intersection(self.store.values(_FOLLOWED))
        troubled = set(self.store.values("SELECT file FROM lineage.problems"))
        reported, silent = (moving - followed) & troubled, moving - followed - troubled
        self.misses += [f"reported {name}" for name in sorted(reported)]
        self.misses += [f"silent {name}" for name in sorted(silent)]
        return {
            "Followed": f"{len(followed):,}",
            "Reported": f"{len(reported):,}",
            "Silent": f"{len(silent):,}",
            "Share followed": percent(len(followed), len(moving)),
        }

    def statements(self) -> Row:
        counts = Counter(self.store.values("SELECT status::text FROM lineage.statements"))
        parsed, troubled = counts["parsed"], counts["partial"] + counts["failed"]
        [flows] = self.store.values(_FLOWS)
        self.misses += self.store.values(_PROBLEMS)
        return {
            "Statements": f"{parsed + troubled:,}",
            "Parse rate": percent(parsed, parsed + troubled),
            "Strict rate": percent(flows, flows + troubled),
        }

    def drawn(self) -> Row:
        columns, exact = drawn_columns(DATA / "drawn.tsv", self.corpus.name), 0
        for column in columns:
            found = column.found_in(self._edges(_EDGES_OF_FILE, column.file))
            if found == column.sources:
                exact += 1
            else:
                missing, extra = sorted(column.sources - found), sorted(found - column.sources)
                self.misses.append(f"inexact {column.target}: lacks {missing}, has also {extra}")
        return {"Exact columns": f"{exact} of {len(columns)}"}


def load(corpus: Corpus, clones: Clones, store: Store, folder: Path) -> Loaded:
    for number, pin in enumerate(corpus.pins):
        root = folder / pin.folder_name
        clones.export(pin, root)
        command = [sys.executable, "-m", "dwlineage", "--dsn", store.url, "load", "--quiet"]
        if pin.dialect and pin.schema:
            command += [f"--source=pin-{number}", "--dialect", pin.dialect, "--schema", pin.schema]
            command += [str(root / path) for path in pin.paths]
        else:
            command.append(str(root))
        try:
            subprocess.run(
                command, capture_output=True, text=True, check=True, timeout=_LOAD_SECONDS
            )
        except subprocess.CalledProcessError as error:
            raise NotMeasuredError(f"the load failed: {error.stderr.strip()}") from None
        except subprocess.TimeoutExpired:
            raise NotMeasuredError(f"the load did not end in {_LOAD_SECONDS} s") from None
    return Loaded(corpus, store, folder)
