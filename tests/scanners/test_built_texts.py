"""The strings that the expressions of packages, pipelines, reports and templates build."""

import pytest

from dwlineage.scanners.etl.adf.flows.constants import Constants
from dwlineage.scanners.etl.adf.language import Evaluator
from dwlineage.scanners.etl.ssis.variables import Variables
from dwlineage.scanners.jinja.sandbox import Sandbox
from dwlineage.scanners.jinja.unknown import Unknown
from dwlineage.scanners.reports.powerbi.query import library
from dwlineage.scanners.reports.powerbi.query.things import literal
from dwlineage.scanners.reports.ssrs.basic import texts

FILTERS = [f" and c{number} = 1" for number in range(200)]


def test_a_report_s_optional_filters_are_all_in_one_text():
    additions = (f'IIf(Parameters!p{n}.Value, "{each}", "")' for n, each in enumerate(FILTERS))
    expression = " & ".join(['="select a from t where 1 = 1"', *additions])
    assert texts(expression, {}, pytest.fail) == ["select a from t where 1 = 1" + "".join(FILTERS)]


def test_a_report_s_choices_with_one_test_go_together():
    test = "Parameters!Old.Value"
    expression = f'="select " & IIf({test}, "a", "b") & " from " & IIf({test}, "t", "u")'
    assert texts(expression, {}, pytest.fail) == ["select a from t", "select b from u"]


def test_a_package_s_optional_filters_are_all_in_one_text():
    additions = (f'(@p{n} == 1 ? "{each}" : "")' for n, each in enumerate(FILTERS))
    expression = " + ".join(['"select a from " + UPPER(@[User::t]) + " where 1 = 1"', *additions])
    text = Variables({"t": "dw"}, {}).evaluated(expression)
    assert text == "select a from DW where 1 = 1" + "".join(FILTERS)


def test_a_package_s_choice_of_names_is_not_known():
    expression = '"select a from " + (@old ? "t" : "u")'
    assert Variables({}, {}).evaluated(expression) == "select a from ${value}"


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ('"t" + (DT_WSTR, 4)(@year + 1)', "t2021"),
        ('"t" + (DT_WSTR, 4)(@other + 1)', "t${other}"),
        ('"t" + (DT_WSTR, 4)(@year + @step)', "t${value}"),  # numbers, or texts of digits
        ('"t" + (DT_WSTR, 4)@year + (DT_WSTR, 1)1', "t20201"),
        ('"t" + (DT_WSTR, 4)((DT_I4)@year + 1)', "t2021"),
        ('"t" + @year + @step', "t20202"),
        ("@year + @month", "202007"),
    ],
)
def test_a_package_adds_numbers_and_joins_texts(expression, text):
    given = {"year": "2020", "step": "2", "month": "07"}
    assert Variables(given, {}).evaluated(expression) == text


def test_a_report_adds_before_it_joins():
    expression = '="t" & Parameters!Year.Value + 1 & 0'
    assert texts(expression, {"year": "2020"}, pytest.fail) == ["t20210"]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("replace('stg_orders', pipeline().prefix, '')", "${prefix}"),
        ("last(split('stg_orders', pipeline().mark))", "${mark}"),
        ("coalesce(item()?.schema, 'dbo')", "dbo"),
        ("coalesce(item()?['name'], 'other')", "orders"),
        ("coalesce(pipeline()?.GroupId, 'none')", "${GroupId}"),
        ("format('t{0:D2}', 7)", "${format}"),
    ],
)
def test_a_pipeline_s_expressions(expression, text):
    context = {"pipeline": dict, "item": lambda: {"name": "orders"}}
    assert Evaluator(context).expression(expression) == text


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("'t' + right('abc', 0)", "t"),
        ("left('abc', 0 + $minus)", ""),
        ("substring('stg_abc', $minus, 1)", "b"),
        ("substring('stg_abc', 5)", "abc"),
        ("'t' + toString($year + 1)", "t2021"),
        ("'t' + toString($other + 1)", "t${other}"),
    ],
)
def test_a_data_flow_s_expressions(expression, text):
    assert Constants({"$year": "2020", "$minus": -2}).value(expression) == text


@pytest.mark.parametrize(
    ("function", "arguments", "text"),
    [
        ("Text.Trim", ["_a_", "_"], "a"),
        ("Text.Trim", [" a "], "a"),
        ("Text.Trim", ["_a_", None], None),
        ("Number.ToText", ["7"], "7"),
        ("Number.ToText", ["7", "00"], None),
        ("Text.Replace", ["stg_a", "stg_", ""], "a"),
        ("Text.Replace", ["stg_a", None, ""], None),
        ("Text.Combine", [["a", "b"], "_"], "a_b"),
        ("Text.Combine", [["a", "b"], None], "a${value}b"),
    ],
)
def test_power_query_s_texts(function, arguments, text):
    """None stands for what is not known."""

    def thing(given):
        return list(map(thing, given)) if isinstance(given, list) else literal(given)

    assert library.called(function, thing(arguments), pytest.fail).text == text


@pytest.mark.parametrize(
    "expression", ["'stg_a' | replace(prefix, '')", "'stg_a'.removeprefix(prefix)"]
)
def test_a_template_s_text_is_not_known_once_something_unknown_is_cut_from_it(expression):
    sandbox = Sandbox(lambda name, _file: Unknown(sandbox.guesses, name))
    assert sandbox.text_of(sandbox.template(f"{{{{ {expression} }}}}", "t.sql")) == "${prefix}"
