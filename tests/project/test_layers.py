"""Imports run one way, and only `dialects/` knows which dialect is which."""

import ast
import graphlib
import subprocess
import sys

from dwlineage.dialects import DIALECTS
from product import ROOT

DRIVER = ROOT / "driver"
# Each may import only those before it.
LAYERS = [
    *("errors", "wording", "addresses", "dialects", "functions", "strings", "records", "model"),
    *("store", "export", "scan", "parse", "catalog", "resolve", "scanners", "load"),
    *(
        "fetch",
        "propose",
        "govern",
        "trace",
        "indicators",
        "viewer",
        "assistants",
        "cli",
        "__main__",
    ),
]
MODULES = {
    ".".join(path.relative_to(DRIVER).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in (DRIVER / "dwlineage").rglob("*.py")
}


def imported_by(tree):
    """Wherever the import stands: at the top, in a function or under TYPE_CHECKING."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            for each in node.names:
                module = f"{node.module}.{each.name}"
                yield module if module in MODULES else node.module


IMPORTS = {name: MODULES.keys() & imported_by(tree) for name, tree in MODULES.items()}


def layer_of(module):
    return LAYERS.index(module.split(".")[1]) if "." in module else -1


def test_no_module_imports_a_later_layer():
    backward = [
        f"{module} imports {other}"
        for module, others in IMPORTS.items()
        for other in others
        if layer_of(other) > layer_of(module)
    ]
    assert backward == []


def test_no_module_lies_on_a_circle_of_imports():
    order = graphlib.TopologicalSorter(IMPORTS).static_order()  # It names a circle if it finds one.
    assert set(order) == MODULES.keys()


def names_a_dialect(node):
    if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
        return any(map(names_a_dialect, node.elts))
    return isinstance(node, ast.Constant) and node.value in DIALECTS


def test_only_the_dialects_know_which_is_which():
    tests = [
        f"{module}:{node.lineno}"
        for module, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Compare)
        and any(map(names_a_dialect, [node.left, *node.comparators]))
    ]
    assert tests == []


def test_the_command_line_and_the_loader_start_without_a_parser_or_a_scanner():
    program = "import sys, dwlineage.cli.main, dwlineage.load.loader; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    kinds = ("scripts", "etl", "reports", "imports")
    heavy = ("sqlglot", *(f"dwlineage.scanners.{kind}" for kind in kinds))
    assert [module for module in loaded if module.startswith(heavy)] == []
