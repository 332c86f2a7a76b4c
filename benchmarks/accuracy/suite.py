"""The figures of the execution check and of the cases, from a run of their tests."""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from accuracy.corpora import NotMeasuredError
from accuracy.measures import Row

_ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Outcome:
    name: str
    passed: bool
    counts: Counter[str]  # what the test recorded with pytest's `record_property`


def _outcomes(*arguments: str) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results.xml"
        options = ["-q", f"--junitxml={results}", "--override-ini=junit_family=xunit1"]
        command = [sys.executable, "-m", "pytest", *options, *arguments]
        done = subprocess.run(command, cwd=_ROOT, capture_output=True, text=True, check=False)
        tests = list(ElementTree.parse(results).iter("testcase")) if results.exists() else []
    if not tests or any(test.find("error") is not None for test in tests):
        raise NotMeasuredError(f"the tests could not run:\n{done.stdout[-2000:]}{done.stderr}")
    return [
        Outcome(
            test.attrib["name"],
            test.find("failure") is None,
            Counter(
                {each.attrib["name"]: int(each.attrib["value"]) for each in test.iter("property")}
            ),
        )
        for test in tests
    ]


def _failures(outcomes: list[Outcome]) -> list[str]:
    return [f"failed {outcome.name}" for outcome in outcomes if not outcome.passed]


def _programs(prefix: str, *options: str) -> tuple[Row, list[str]]:
    chosen = f"test_written_program and [{prefix}-"
    outcomes = _outcomes("tests/core/test_execution.py", "-k", chosen, *options)
    if unjudged := [outcome.name for outcome in outcomes if not outcome.counts]:
        raise NotMeasuredError(f"these tests gave no verdict: {', '.join(unjudged)}")
    verdicts = sum((outcome.counts for outcome in outcomes), Counter[str]())
    found = verdicts["data"] + verdicts["filter"]
    row = {
        "Programs": len(outcomes),
        "Influences": found + verdicts["listed"] + verdicts["silent"],
        "Found": found,
        "Missed, with a warning": verdicts["listed"],
        "Missed silently": verdicts["silent"],
        "Edges that no run shows": verdicts["unseen"],
    }
    return {column: f"{count:,}" for column, count in row.items()}, _failures(outcomes)


def on_postgres() -> tuple[Row, list[str]]:
    return _programs("pg")


def on_mariadb() -> tuple[Row, list[str]]:
    if not (shutil.which("mariadbd") and shutil.which("mariadb-install-db")):
        raise NotMeasuredError(
            "MariaDB is missing; install its server, with mariadbd and mariadb-install-db on PATH"
        )
    return _programs("mysql", "--mariadb")


def cases() -> tuple[Row, list[str]]:
    outcomes = _outcomes("tests/core/test_cases.py")
    failures = _failures(outcomes)
    row = {"Cases": f"{len(outcomes):,}", "Exactly right": f"{len(outcomes) - len(failures):,}"}
    return row, failures
