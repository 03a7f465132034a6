import ast
import sys
from fnmatch import fnmatch
from inspect import signature

import pytest

from tests.conftest import ROOT, run_python

# The files of modeling/, and the libraries that each layer adds. Any other file is the network's.
LAYERS = [
    ("document edits settings", ""),
    ("text morphemes language* grammar_* names_*", "regex kiwipiepy"),
    (
        "backend batching calibration cast* chunking decoding evidence links participants "
        "predicting processing_* pruning resolved restoring tokenization_joint units",
        "numpy tokenizers",
    ),
    ("*", "torch transformers safetensors yaml"),
]
FOLDERS = ("modeling", "metrics", "datasets_scripts")


def layer(module):
    return next(
        number
        for number, (patterns, _) in enumerate(LAYERS)
        if any(fnmatch(module, pattern) for pattern in patterns.split())
    )


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.level, node.module or ""
        elif isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)


@pytest.mark.parametrize("folder", FOLDERS)
def test_imports_point_one_way(folder):
    for path in (ROOT / folder).glob("*.py"):
        for level, module in imports(path):
            package, _, name = module.partition(".")
            if level == 2:
                assert folder != package == "modeling", path
                assert layer(name) < len(LAYERS) - 1, path
            assert level or package not in (
                *FOLDERS,
                "zp_coref",
                *["torch"] * (folder != "modeling"),
            ), path


def test_each_layer_imports_only_from_itself_and_those_before_it():
    for path in (ROOT / "modeling").glob("*.py"):
        own = layer(path.stem)
        libraries = {name for _, names in LAYERS[: own + 1] for name in names.split()}
        for level, module in imports(path):
            if level:
                assert layer(module) <= own, (path, module)
            else:
                assert module.partition(".")[0] in libraries | sys.stdlib_module_names, (
                    path,
                    module,
                )


def test_the_private_hooks_that_we_use_still_exist():
    """No public way does their jobs. setup.py bounds both libraries' versions."""
    from evaluate.loading import init_dynamic_modules
    from transformers import Pipeline, PreTrainedModel, Trainer

    assert "working_dir" in signature(PreTrainedModel._upload_modified_files).parameters
    assert list(signature(Trainer._get_eval_sampler).parameters) == ["self", "eval_dataset"]
    assert hasattr(PreTrainedModel, "_auto_class")
    for part in ("tokenizer", "processor", "image_processor", "feature_extractor"):
        assert hasattr(Pipeline, f"_load_{part}")
    assert all(
        p.default is not p.empty for p in signature(init_dynamic_modules).parameters.values()
    )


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
