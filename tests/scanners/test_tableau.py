"""What the cases of Tableau cannot show: archives, passwords, roles and renamed sources."""

import zipfile

from case_files import FOLDER, read_case

_, WORKBOOK = read_case(FOLDER / "reports/tableau/workbook")
_, PUBLISHED = read_case(FOLDER / "reports/tableau/published")


def test_a_packaged_workbook_is_read_without_its_extract(product):
    product.load(WORKBOOK, dialect="tsql")
    edges = product.pairs()
    roles = product.rows(
        "SELECT split_part(source, '.', 4), role, expression FROM lineage.transformations"
        " WHERE target LIKE '%%.orders.share' OR source LIKE 'tableau%%.status' ORDER BY 1"
    )
    assert [row[:2] for row in roles] == [
        ("goal", "value"),
        ("gross", "value"),
        ("region", "window_key"),
        ("status", "condition"),
    ]
    assert roles[0][2] == "SUM([Gross]) / SUM({FIXED [region] : SUM([goal])}) * [Least]"

    folder = product.write({"dw.sql": WORKBOOK["dw.sql"], "Cut.twbx": "PK"})
    with zipfile.ZipFile(folder / "Sales.twbx", "w") as archive:
        archive.writestr("Sales.twb", WORKBOOK["Sales.twb"].replace(b"\n", b"\r\n"))
        archive.writestr("Data/orders.hyper", "rows")
        archive.getinfo("Data/orders.hyper").CRC = 0  # Reading it would fail.
    (folder / "Sales.twb").unlink(missing_ok=True)
    product.run("refresh")
    assert product.pairs() == edges
    assert product.problems()[0][::3] == (
        "Cut.twbx",
        "the file is no zip archive, or it is cut short",
    )
    assert "hunter2" not in str(product.snapshot())


def test_a_published_source_of_another_name_and_source_is_joined(product):
    board = {"Board.twb": PUBLISHED["Board.twb"]}
    assert product.load(board, connections={"orderfacts": "facts_v4"}).remarks == []
    product.load({"facts_v4.tds": PUBLISHED["Order facts.tds"]}, source="shared")
    reached = product.rows("SELECT name FROM lineage.successors('shop.dw.orders.net')")
    assert ("tableau_workbook.board.total.tax",) in reached
    assert [error for *_, error in product.problems()] == [
        "tableau_source.staff is not defined in any source"
    ]
