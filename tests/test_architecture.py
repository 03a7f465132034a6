import ast
import sys

import pytest

from tests.conftest import ROOT, run_python

# What each folder may import from the rest of the project. All of these are free of torch.
ALLOWED = {
    "modeling": set(),
    "metrics": {"modeling.document"},
    "datasets_scripts": {
        f"modeling.{name}"
        for name in ("document", "text", "morphemes", "grammar_ko", "language_ko")
    },
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.level, node.module or ""
        elif isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_point_one_way(folder):
    for path in (ROOT / folder).glob("*.py"):
        for level, module in imports(path):
            assert level < 2 or module in ALLOWED[folder], path
            assert level or module.partition(".")[0] not in (*ALLOWED, "zp_coref"), path


def test_the_record_needs_only_the_standard_library():
    assert {
        module.partition(".")[0] for _, module in imports(ROOT / "modeling/document.py")
    } <= sys.stdlib_module_names


def test_help_score_and_convert_import_nothing_heavy(gold_files):
    gold = str(gold_files["zh"])
    script = f"""
import contextlib, io, sys
from zp_coref.cli import main
for arguments in (["--help"], ["score", {gold!r}, {gold!r}], ["convert", {gold!r}, "--to", "za"]):
    try:
        main(arguments)
    except SystemExit as stop:
        assert stop.code == 0
print(sorted({{"torch", "transformers", "evaluate", "datasets"}} & sys.modules.keys()))"""
    assert run_python("-c", script).endswith("\n[]\n")
