"""Whatever a column is seen to change when the code really runs, the product says it reaches.

`execution` describes the method, and `program_files` the form of a program. `--seeds N` runs more
generated programs, and `--mariadb` adds the MySQL ones. `make accuracy` adds up the verdicts.
"""

from collections import Counter

import pytest

import mariadb
from execution import COVERED, Postgres, claims_of, findings
from generated_programs import DECOY, generated
from program_files import WRITTEN


def pytest_generate_tests(metafunc):
    options = metafunc.config.option
    programs = {
        "written": [each for each in WRITTEN if each.dialect == "postgres" or options.mariadb],
        "random": [generated(seed) for seed in range(options.seeds)],
    }
    for kind in programs.keys() & metafunc.fixturenames:
        metafunc.parametrize(kind, programs[kind], ids=lambda program: program.name)


@pytest.fixture(scope="module")
def claims(request, reused_product):
    """From one load of the programs whose tests were selected."""
    tests = [test for test in request.session.items if test.path == request.path]
    programs = [program for test in tests for program in test.callspec.params.values()]
    return claims_of(reused_product, programs)


@pytest.fixture(scope="module")
def postgres(reused_dsn):
    return Postgres(reused_dsn)


@pytest.fixture(scope="module")
def mysql(tmp_path_factory):
    with mariadb.started(tmp_path_factory.mktemp("mariadb")) as server:
        yield server


def test_written_program_differs_from_its_run_only_as_it_explains(
    request, claims, record_property, written
):
    found = set(findings(request.getfixturevalue(written.dialect), written, claims))
    for verdict, count in Counter(each.verdict for each in found).items():
        record_property(verdict, count)

    assert any(each.verdict != "unseen" for each in found), "the rows show no influence"
    assert {each for each in found if each.verdict not in COVERED} == written.excused


def test_generated_program_has_every_influence_and_none_from_the_decoy(postgres, claims, random):
    """Other unseen edges are allowed here, since random code has branches that never run."""
    found = set(findings(postgres, random, claims))

    assert f"{random.name}.sql" not in claims.troubled_files, random.text
    assert {each for each in found if each.verdict == "silent"} == set(), random.text
    assert {each for each in found if each.source == DECOY} == set(), random.text
