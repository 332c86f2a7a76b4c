"""A document that is damaged costs only itself, and is listed with its cause."""

import json
import random

import pytest

from case_files import CASES, read_case
from dwlineage.errors import LineageError
from dwlineage.load.project_file import read_project
from dwlineage.records import Flags
from fuzzing import INTERNAL, analysed, problems_in, write

DEEP = "[" * 20_000 + "]" * 20_000
# A case, one of its files, and a member without which lineage would be lost.
DOCUMENTS = [
    ("etl-adf-parameters-of-notebooks", "pipeline/nightly.json", "activities"),
    ("etl-adf-parameters-of-notebooks", "notebook/copy.json", "source"),
    ("etl-dbt-uncompiled", "manifest.json", "nodes"),
    ("imports-openlineage-schema-facet-expands-star", "events.jsonl", "outputs"),
    ("reports-powerbi-formulas", "Sales.bim", "partitions"),
]


def causes(folder, files):
    write(folder, files)
    return [cause for _, cause in problems_in(analysed(folder, list(files))[1])]


def text_of(case, file):
    content = read_case(CASES[case])[1][file]
    return content if isinstance(content, str) else content.decode()


@pytest.mark.parametrize(("case", "file", "key"), DOCUMENTS)
def test_a_member_of_another_type_is_named(tmp_path, case, file, key):
    wrong = random.Random(file).choice(["7", "true"])
    text = text_of(case, file).replace(f'"{key}"', f'"{key}": {wrong}, "was"')
    found = causes(tmp_path, {file: text})
    assert any(f"{key} should be" in cause for cause in found), found
    assert not any(INTERNAL in cause for cause in found)


@pytest.mark.parametrize(
    ("translator", "member"),
    [
        ({"mappings": 7}, "mappings"),
        ({"mappings": [{"source": "a", "sink": {"name": "b"}}]}, "mappings[0].source"),
        ({"mappings": [{"source": {"name": "a"}, "sink": {"name": ["b"]}}]}, "sink.name"),
    ],
)
def test_a_member_of_another_type_in_a_copys_mapping_is_named(tmp_path, translator, member):
    table = {"datasetSettings": {"type": "DataWarehouseTable", "typeProperties": {"table": "t"}}}
    settings = {"source": table, "sink": table, "translator": translator}
    pipeline = {"properties": {"activities": [{"type": "Copy", "typeProperties": settings}]}}
    [cause] = causes(tmp_path, {"pipeline.json": json.dumps(pipeline)})
    assert f"{member} should be" in cause


@pytest.mark.parametrize(("case", "file", "key"), DOCUMENTS)
@pytest.mark.parametrize("start", ["// A remark\n{", "```json\n{", "{"])
def test_broken_json_is_listed(tmp_path, case, file, key, start):
    text = text_of(case, file).lstrip()[1:]
    text = start + (text.rstrip()[:-1] + f', "deep": {DEEP}}}' if start == "{" else text)
    assert any("the JSON is" in cause for cause in causes(tmp_path, {file: text}))


def test_what_refers_to_itself_costs_only_its_file(tmp_path):
    itself = "[parameters('factoryName')]"
    template = {
        "$schema": "/deploymentTemplate.json",
        "parameters": {"factoryName": {"defaultValue": itself}},
        "resources": [{"name": itself}],
    }
    files = {
        "a.sql": "SELECT 1; {% include 'a.sql' %}",
        "arm.json": json.dumps(template),
        "pipeline.json": json.dumps({"activities": [{"type": "Wait", "typeProperties": {}}]}),
    }
    first, second = causes(tmp_path, files)
    assert ("includes itself" in first, "made of itself" in second) == (True, True)


def test_a_project_file_that_is_too_deep_is_refused(tmp_path):
    write(tmp_path, {"dwlineage.toml": f"tags = {DEEP}"})
    with pytest.raises(LineageError, match="nested too deeply"):
        read_project(tmp_path, Flags())
