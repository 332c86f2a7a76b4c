"""Files are read in the encoding that they were saved in."""

import pytest

from dwlineage.cli.output import table_lines
from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import read_text
from dwlineage.scan.segments import read_segments

TABLES = "".join(f"CREATE TABLE stage.t{n} (id int, customer text);\n" for n in range(300))
NAMES = [
    ("cp1252", "numéro, libellé"),
    ("cp1252", "Größe, Änderung, Gebühr"),
    ("cp1252", "país, número, dueño"),
    ("cp1251", "дата_заказа, сумма, клиент"),
    ("cp1250", "jeśli, już, istnieją, ilość"),
    ("cp932", "顧客名, 請求額, 表示順"),
    ("gbk", "客户, 订单, 产品名称"),
    *((wide, "顧客名, größe") for wide in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ("utf-8", "顧客名, größe /* ╔═╦═╗ ░▒▓ ±§¶ */"),
]


@pytest.mark.parametrize(("encoding", "names"), NAMES)
@pytest.mark.parametrize("around", ["", TABLES], ids=["short", "long"])
def test_the_encoding_is_found_from_one_line(tmp_path, encoding, names, around):
    text = f"{around}CREATE VIEW v AS SELECT {names} FROM t;\n{around[:9000]}"
    (tmp_path / "v.sql").write_text(text, encoding)
    assert read_text(tmp_path / "v.sql") == text


def test_xml_may_name_its_encoding(tmp_path):
    text = '<?xml version="1.0" encoding="ISO-8859-2"?><a name="ilość"/>'
    for encoding in ("iso-8859-2", "utf-8"):
        (tmp_path / "a.xml").write_text(text, encoding)
        assert read_text(tmp_path / "a.xml") == text


def test_a_byte_order_mark_goes_before_the_given_encoding(tmp_path):
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "v.sql").write_text("SELECT größe FROM t", encoding)
        assert read_text(tmp_path / "v.sql", "cp1251") == "SELECT größe FROM t"


def test_bytes_that_do_not_fit_count_only_outside_the_rows_of_a_dump(tmp_path):
    (tmp_path / "d.sql").write_bytes(b"COPY t FROM stdin;\n\xff\n\\.\nSELECT 1;\nSELECT \xff;")
    with pytest.raises(UnreadableError, match="not utf-8") as error:
        list(read_segments(tmp_path / "d.sql", "utf-8"))
    assert error.value.line == 5


def test_a_table_gives_wide_characters_two_places():
    assert list(table_lines(["name", "n"], [("売上高", 1), ("e\u0301", 2)])) == [
        "name    n",
        "------  -",
        "売上高  1",
        "e\u0301       2",
    ]


POLISH = {
    "main.sql": "\\i parts/view.inc\n",
    "parts/view.inc": "CREATE VIEW v AS SELECT ilość FROM t;".encode("cp1250"),
    "Orders.xml": '<mapper namespace="o"><insert id="i">INSERT INTO w (a) SELECT wartość FROM t'
    "</insert></mapper>".encode("cp1250"),
    "matrix.csv": "source_table,source_column,target_table,target_column\nt,część,m,a\n".encode(
        "cp1250"
    ),
}


def test_a_given_encoding_holds_for_includes_packages_refresh_and_check(product):
    def sources():
        return {source.rpartition(".")[2] for source, _ in product.pairs()}

    folder = product.write(POLISH)
    product.run("load", folder, "--encoding", "cp1250")
    assert sources() == {"ilość", "wartość", "część"}
    (folder / "more.sql").write_text("CREATE VIEW x AS SELECT źródło FROM t;", "cp1250")
    assert "public.t.źródło" in product.run("check", folder, "--source", "main").stdout
    product.run("refresh")
    assert sources() == {"ilość", "wartość", "część", "źródło"}


def test_a_guess_is_told_and_a_wrong_encoding_is_refused(product):
    code = "SELECT 1;\nCREATE VIEW v AS SELECT количество, стоимость FROM t;"
    folder = product.write({"v.sql": code.encode("cp1251"), "w.sql": "SELECT größe FROM t;"})
    assert "Encoding:    cp1251 (1 file);" in product.run("load", folder).stderr
    for name in ("klingon", "base64", ""):
        assert "no encoding" in product.run("load", folder, "--encoding", name, code=2).stderr
    product.load({"v.sql": code.encode("cp1251")}, "other", encoding="utf-8")
    [(file, line, status, error)] = product.problems()
    assert (file, line, status, "not utf-8" in error) == ("v.sql", 2, "failed", True)
