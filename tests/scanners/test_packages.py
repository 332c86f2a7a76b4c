"""What holds for the packages of every tool: connections, passwords and refreshes."""

import json
import re
import zlib

import pytest

from case_files import CASES, read_case

PROJECT = read_case(CASES["etl-ssis-data-flow"])[1]


def connections(product):
    listed = json.loads(product.run("connections", "--format", "json").stdout)
    return {(row["name"], row["database_name"], row["mapped_by"]) for row in listed}


def test_a_connection_that_leads_nowhere_is_listed_until_an_option_maps_it(product):
    folder = product.write({name: text for name, text in PROJECT.items() if name != "Shop.conmgr"})
    assert "Unmapped:    Shop;" in product.run("load", folder).stderr
    assert connections(product) == {("DW", "dw", "package"), ("Shop", None, None)}

    options = "--connection", "shop=web.dbo", "--connection", "shpo=web.dbo"
    said = product.run("load", folder, *options).stderr
    assert "Unmapped" not in said
    assert re.findall(r"Nothing uses a connection named (\w+)", said) == ["shpo"]
    assert connections(product) == {("DW", "dw", "package"), ("Shop", "web", "option")}
    assert ("web.sales.orders.net", "dw.dbo.sale.gross") in product.pairs()


def test_a_refresh_sees_a_changed_project_parameter(product):
    product.load(PROJECT)
    product.write({**PROJECT, "Project.params": PROJECT["Project.params"].replace(b">Shop", b">B")})
    product.run("refresh")
    assert ("b.sales.orders.net", "dw.dbo.sale.gross") in product.pairs()


def test_a_connections_password_is_not_stored(product):
    assert b"hunter2" in PROJECT["Sales.dtsx"]
    product.load(PROJECT)
    tables = product.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'lineage_store'")
    stored = repr([product.rows(f"TABLE lineage_store.{name}") for (name,) in tables])
    code = [
        zlib.decompress(code) for (code,) in product.rows("SELECT code FROM lineage_store.unit")
    ]
    assert "hunter2" not in stored + repr(code)


@pytest.mark.parametrize("given", ["DW", "DW=", "DW=Server=x;Password=hunter2", "DW=dbase:x"])
def test_a_wrong_connection_option_is_refused(product, given):
    said = product.run("load", product.write(PROJECT), "--connection", given, code=2).stderr
    assert "hunter2" not in said


def test_upstream_names_the_package_and_the_procedure_that_feeds_it(product):
    product.load(PROJECT, dialect="tsql")
    tree = product.run("upstream", "dw.dbo.customer.name").stdout
    assert "shop.sales.shops.sign" in tree
    assert "(Sales.dtsx:" in tree
    assert "read at shop.sql:3" in tree


def test_a_default_names_no_table_once_the_workflow_assigns_the_variable(reused_product):
    _, files = read_case(CASES["etl-informatica-workflow"])
    mapping = '<MAPPING NAME="m_load">'
    declared = f'{mapping}<MAPPINGVARIABLE NAME="$$PERIOD" DEFAULTVALUE="0"/>'
    text = files["wf_pay.xml"].decode().replace(mapping, declared)
    reused_product.load({"wf_pay.xml": text.replace("PAY_$$YEAR", "PAY_$$PERIOD")})
    assert any("pay_${period} has no value" in error for *_, error in reused_product.problems())
