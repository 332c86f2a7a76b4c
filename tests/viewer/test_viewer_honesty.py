"""The viewer leaves nothing out without saying so, and says nothing that is not true."""

import csv
import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from viewed import click_line, edge, node

MANY, WIDE = 230, 60
COLUMNS = ", ".join(f"c{n} int" for n in range(WIDE))
CODE = {
    "lab.sql": """CREATE TABLE src.lab (id int, amount int);
CREATE VIEW mid.enzyme AS SELECT id, amount * 2 AS amount FROM src.lab;
CREATE VIEW seen.plain AS SELECT id, amount FROM src.lab;
CREATE VIEW rpt.score AS
SELECT e.amount + p.amount AS total, 'ward' AS kind
FROM mid.enzyme AS e
JOIN seen.plain AS p ON p.id = e.id
WHERE e.amount > 7;
CREATE PROCEDURE etl.back() LANGUAGE sql AS $$INSERT INTO src.lab (id) SELECT id FROM seen.plain$$;
CREATE VIEW rpt.guess AS SELECT either FROM ext.p, ext.q;
CREATE VIEW rpt.twice AS SELECT id FROM src.lab;
""",
    "other.sql": "CREATE VIEW rpt.twice AS SELECT amount AS id FROM src.lab;",
    "wide.sql": f"CREATE TABLE src.wide ({COLUMNS});\n"
    + "".join(
        f"CREATE VIEW fan.v{n:03} AS SELECT c0 FROM src.wide WHERE c1 > 0;\n" for n in range(MANY)
    )
    + "".join(f"CREATE TABLE idle.t{n:03} (a int);\n" for n in range(MANY)),
    "broken.sql": "".join(f"SELEC {n};\n" for n in range(120)),
    "job.scala": 'spark.table("src.lab").write.saveAsTable("x")',
}


@pytest.fixture(scope="module")
def origin(reused_product):
    reused_product.load(CODE)
    with reused_product.viewer() as url:
        yield url


@pytest.fixture
def count(reused_product):
    return lambda rows: reused_product.rows(f"SELECT count(*) FROM lineage.{rows}")[0][0]


def downloaded(page, text):
    with page.expect_download() as saved:
        page.get_by_role("link", name=text, exact=True).click()
    return saved.value.path().read_bytes()


def table_of(text):
    return list(csv.reader(io.StringIO(text)))


def numbers(locator):
    expect(locator).to_be_visible()
    return [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", locator.text_content())]


def stands_for(part, items):
    """How many rows a list says there are. It must show as many as it says that it does."""
    shown, total = numbers(part.locator(".remainder"))
    expect(part.locator(items)).to_have_count(shown)
    return total


def test_what_a_list_shows_and_counts_is_what_the_store_has(page, count):
    def part(title):
        return page.locator("section", has=page.get_by_role("heading", name=title))

    page.goto("/?node=src.wide.c0&select=src.wide.c0")
    assert stands_for(part("Edges out"), "li") == count("column_edges WHERE source = 'src.wide.c0'")
    values = page.locator("[data-effect=values]")
    values.locator("summary").click()
    assert stands_for(values, "li") == count("impact('src.wide.c0') WHERE effect = 'values'")
    values.get_by_role("link", name="Show all").click()
    expect(values.locator("li")).to_have_count(MANY)
    expect(part("Edges out").locator("li")).to_have_count(MANY)

    page.goto("/?node=fan&select=fan")
    assert stands_for(part("Holds"), "li") == count("objects WHERE parent = 'fan'")
    part("Edges in").get_by_role("link", name="src").first.click()
    links = count("table_edges WHERE target LIKE 'fan.%%' AND kind = 'data'")
    assert stands_for(page.locator("aside section:has(.steps)"), "li") == links

    page.get_by_label("Search").fill("c0")
    rest = page.get_by_role("option", name="Show all")
    assert numbers(rest) == [page.locator("#found .badge").count(), count("search('c0')")]
    rest.click()
    expect(page.get_by_text(f"1 to 100 of {count('''search('c0')''')} objects")).to_be_visible()

    page.goto("/?page=problems")
    broken = part("Code that cannot be parsed")
    assert stands_for(broken, ".problem") == count("problems WHERE status = 'failed'")
    assert sum(numbers(each)[0] for each in page.locator("h2 .quiet").all()) == count("problems")

    page.goto("/?page=report")
    assert stands_for(part("Without lineage"), "tbody tr") == count("uncovered")
    part("Without lineage").get_by_role("link", name="Show all").click()
    for first in (101, 201):
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_text(f"{first} to ")).to_be_visible()
    expect(page.locator("tbody tr")).to_have_count(count("uncovered") - 200)


def test_what_a_drawing_shows_and_counts_is_what_the_store_has(page, count):
    page.goto("/?node=src.wide.c0")
    drawn, total = numbers(page.locator("#share"))
    assert page.locator("svg.graph .edge:not([data-edge*='more:'])").count() == drawn
    assert drawn + numbers(page.locator(".fold .label").first)[0] == total == MANY

    page.goto("/?node=src.wide&inside=1")
    card = page.locator(".card", has=node(page, "src.wide"))
    folded = int(re.search(r"\d+", card.locator(".fold .label").text_content())[0])
    assert card.locator("[data-node^='src.wide.']").count() + folded == WIDE

    page.goto("/?node=fan&inside=1")
    expect(page.locator(".notes")).to_contain_text(f"starts from 40 of the {MANY} objects")
    assert len(table_of(downloaded(page, "CSV").decode())) - 1 == MANY

    for kind, opened in (("data", ""), ("filter", ""), ("data", "&open=fan&open=src")):
        page.goto(f"/?page=overview&links={kind}{opened}")
        expect(page.locator(".count").first).to_be_visible()
        titles = page.locator("svg.graph").text_content()
        counted = re.findall(rf"{kind} (\d+) link|(\d+) links? inside", titles)
        on_lines = page.request.get(f"/api/schemas?links={kind}{opened}").json()["edges"]
        folded = sum(it["count"] for it in on_lines if "more:" in it["source"] + it["target"])
        wanted = count(f"table_edges WHERE kind = '{kind}'")
        assert sum(int(a or b) for a, b in counted) + folded == wanted
        expect(page.get_by_label(f"{wanted} {kind} links")).to_be_checked()

    page.goto("/?page=overview&show=objects&links=filter")
    links = str(count("table_edges WHERE kind = 'filter'"))
    expect(page.locator("canvas[data-drawn=true]")).to_have_attribute("data-links", links)


def test_the_overview_has_both_directions_and_opens_into_tables(page):
    page.goto("/?page=overview")
    expect(edge(page, "src", "seen").locator(".stroke")).to_have_count(1)
    expect(edge(page, "seen", "src").locator(".stroke")).to_have_count(1)
    node(page, "mid").click()
    expect(edge(page, "src", "mid.enzyme")).to_have_count(1)
    node(page, "mid.enzyme").click()
    expect(node(page, "mid.enzyme")).to_contain_class("focus")


def test_impact_is_the_answer_of_the_command_and_opens_its_code(page, reused_product):
    page.goto("/?node=src.lab.amount&graph=impact&show=table")
    printed = reused_product.run("impact", "src.lab.amount", "--format", "csv").stdout
    assert table_of(downloaded(page, "CSV").decode("utf-8-sig")) == table_of(printed)
    page.get_by_text("would fail").click()
    page.get_by_role("link", name="lab.sql:2").click()
    expect(page.locator("aside mark")).to_contain_text("CREATE VIEW mid.enzyme")


def test_a_bridge_shows_the_way_through_what_is_hidden(page):
    page.goto("/?node=rpt.score.total&hide=enzyme&depth=2")
    click_line(page, edge(page, "src.lab.amount", "rpt.score.total"))
    expect(page.locator("aside .expression")).to_have_text(["amount * 2", "e.amount + p.amount"])
    expect(page.locator("aside .steps")).not_to_contain_text("seen.plain")


def test_a_filter_edge_marks_its_predicate(page):
    page.goto("/?node=mid.enzyme.amount&graph=impact&direction=downstream&depth=1")
    click_line(page, edge(page, "mid.enzyme.amount", "rpt.score", "filter"))
    expect(page.locator("aside mark")).to_have_text("WHERE e.amount > 7")


def test_a_view_with_no_edge_says_why(page):
    page.goto("/?node=rpt.score.kind")
    expect(page.locator(".notes")).to_contain_text("filled with 'ward'")
    page.goto("/?node=src.wide.c0&direction=upstream")
    expect(page.locator(".notes")).to_contain_text(f"direction hides {MANY} columns downstream")
    page.get_by_role("link", name="Show both sides").click()
    expect(node(page, "fan.v000.c0")).to_be_visible()


def test_doubts_and_guesses_show(page):
    page.goto("/?node=rpt.guess.either")
    expect(page.locator("svg.graph .edge.guessed")).to_have_count(2)
    page.get_by_text("May be incomplete").click()
    expect(page.locator("aside")).to_contain_text("from ext.p.either or ext.q.either is a guess")


def test_loaders_go_with_their_schema_and_only_when_on(page):
    page.goto("/?node=src.lab&code=1&semantic=0")
    expect(node(page, "etl.back")).to_be_visible()
    page.get_by_text("Hide…").click()
    page.locator(".menu").get_by_role("link", name="etl").click()
    expect(node(page, "etl.back")).to_have_count(0)
    page.goto("/?node=src.lab.id&semantic=0")
    expect(page.get_by_label("Semantic")).not_to_be_checked()


def test_problems_have_cures_and_both_sides(page, reused_product):
    page.goto("/?page=problems")
    unknown = page.locator("section", has_text="Tables whose columns are not known")
    expect(unknown).to_contain_text("Load the CREATE TABLE of each")
    expect(unknown.locator(".subjects")).to_have_text("Concerns: ext.p, ext.q")
    page.get_by_text("is defined again").click()
    expect(page.locator("details[open] pre")).to_contain_text(["SELECT id", "SELECT amount AS id"])
    page.get_by_role("link", name="the files that were not read").click()
    expect(page.locator("tbody")).to_contain_text("job.scala")
    printed = reused_product.run("problems").stdout
    assert "Concerns: ext.p, ext.q" in printed
    assert "and other.sql\n      1: CREATE VIEW rpt.twice AS SELECT amount AS id" in printed
    assert printed.index("Files of a kind") < printed.index("Objects with two different")


def test_the_report_says_what_it_has_not_checked(page, reused_product):
    page.goto("/?page=report")
    expect(page.get_by_role("listitem").filter(has_text="Zombies")).to_contain_text("no usage is")
    expect(page.get_by_text("None found")).to_have_count(0)
    assert page.evaluate("document.querySelector('main').scrollWidth <= innerWidth")
    assert "schedule gaps (no schedule is loaded)" in reused_product.run("report").stdout


def test_the_mapping_document_downloads(page):
    page.goto("/?node=rpt.score&select=rpt.score")
    workbook = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Mapping workbook")))
    cells = {cell for sheet in workbook for row in sheet.values for cell in row}
    assert any("e.amount + p.amount" in str(cell) for cell in cells)


def test_the_panel_neither_covers_its_node_nor_takes_the_keys_away(page):
    page.set_viewport_size({"width": 1000, "height": 700})
    page.goto("/?node=mid.enzyme.amount")
    last = node(page, "rpt.score.total")
    last.click()
    expect(page.locator("aside h2")).to_be_visible()
    box = last.bounding_box()
    assert box["height"] >= 17
    assert box["x"] + box["width"] < page.locator("aside").bounding_box()["x"]
    page.get_by_label("Close").focus()
    page.keyboard.press("Enter")
    expect(last).to_be_focused()

    page.get_by_text("Hide…").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".menu a").first).to_be_focused()
    assert "hide" not in page.url


def test_a_double_click_focuses_though_the_panel_changes_under_its_second_press(page):
    held = []
    page.route("**/api/impact?*", lambda route: held.append(route))
    page.goto("/?node=mid.enzyme.amount")
    with page.expect_request("**/api/impact?*"):
        node(page, "rpt.score.total").click()
    page.get_by_text("Working it out").hover()
    page.mouse.down(click_count=2)
    held[0].continue_()
    expect(page.get_by_text("Impact of a change: cost")).to_be_visible()
    page.mouse.up(click_count=2)
    expect(node(page, "rpt.score.total")).to_contain_class("focus")


def test_a_double_click_does_not_follow_a_link_that_has_come_under_the_pointer(page):
    page.goto("/?node=mid.enzyme.amount")
    node(page, "rpt.score.total").click()
    page.get_by_role("link", name="Go up").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(node(page, "rpt.score.total")).to_contain_class("focus")
