"""The docs show true output, and the reference is that of today's product."""

import re
import runpy

import pytest

from dwlineage.dialects import DIALECTS
from manual import Terminal, examples_in, load_shop, untimed_lines
from product import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SESSIONS = {page.stem: found for page in PAGES if (found := examples_in(page.read_text()))}
BEGIN_WITH_AN_EMPTY_STORE = ("start", "nightly")
ANALYSTS = (ROOT / "docs" / "analysts.md").read_text()
RECIPES = re.findall(r"(?s)```sql\n(-- .*?)```", ANALYSTS)
ANSWERED = re.findall(r"```sql\n([^`]*)```\n\n```text\n([^`]*)```", ANALYSTS)


@pytest.fixture(scope="module")
def shop(reused_product):
    load_shop(reused_product)
    return reused_product


@pytest.mark.parametrize("page", SESSIONS)
def test_a_pages_commands_print_what_it_shows(product, page):
    """They run in order. A page shows all of a command's remarks on stderr, or none."""
    if page not in BEGIN_WITH_AN_EMPTY_STORE:
        load_shop(product)
    terminal = Terminal(product)
    for command, output in SESSIONS[page]:
        assert terminal.status == 0 or command == "echo $?", "a failure must show its exit code"
        done = terminal.run(command)
        shown, data, remarks = map(untimed_lines, (output, done.stdout, done.stderr))
        assert [line for line in shown if line not in remarks] == data, command
        assert [line for line in shown if line in remarks] in (remarks, []), command
    assert terminal.status == 0


def test_the_analysts_queries_give_the_rows_shown(shop):
    assert ANSWERED
    for query, table in ANSWERED:
        _titles, _rule, *lines, _count = table.splitlines()  # as psql prints them
        shown = [tuple(cell.strip() for cell in line.split(" | ")) for line in lines]
        assert [tuple(map(str, row)) for row in shop.rows(query)] == shown, query


@pytest.mark.parametrize("query", RECIPES, ids=lambda query: query.splitlines()[0][3:60])
def test_a_recipe_finds_something_in_the_example(shop, query):
    assert shop.rows(query) != []


def test_the_example_is_fully_understood(shop):
    assert shop.problems() == []


def test_the_reference_is_current(shop):
    reference = runpy.run_path(str(ROOT / "docs" / "generate.py"))["reference"]
    assert (ROOT / "docs" / "reference.md").read_text() == reference(shop.connection), (
        "run `make docs`"
    )


def test_each_dialect_has_its_row():
    rows = re.findall(r"(?m)^\| `(\w+)`", (ROOT / "docs" / "dialects.md").read_text())
    assert sorted(rows) == sorted(DIALECTS)


def test_the_readme_is_short_and_leads_to_every_page():
    readme, *pages = PAGES
    text = readme.read_text()
    assert len(text.splitlines()) < 130
    assert [page.name for page in pages if f"(docs/{page.name}" not in text] == []


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def leads_somewhere(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())
    assert [link for link in links if not leads_somewhere(link)] == []
