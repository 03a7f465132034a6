"""Installs the project in new environments. They borrow its dependencies from this one."""

import ast
import re
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import packages_distributions, requires

import pytest

from tests.conftest import ROOT, run_python

USE = """
import sys, zp_coref
assert zp_coref.__file__.startswith(sys.prefix)
print(zp_coref.load("zh")("小王来了，又走了。").restore(style="names").text)
document = zp_coref.load("ko")("지금 나가도 되나요?")
print(document.zeros[0].person)
print(zp_coref.load_metric().compute(predictions=[document], references=[document])["zp_type_f1"])
from zp_coref.training.recipe import read_recipe
print(read_recipe("ko").family)
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(tmp_path, source):
    if source == "wheel":
        run_python(
            "-m", "build", "--outdir", tmp_path / "dist"
        )  # the wheel is built from the sdist
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    elif (ROOT / ".git").exists():
        requirement = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    run_python(
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-compile",
        requirement,
        cwd=tmp_path,
    )
    (site,) = (tmp_path / "env").glob("lib/*/site-packages")
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"zp_coref"}

    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert run_python("-c", USE, python=python, cwd=tmp_path).split() == [
        "小王来了，小王又走了。",
        "1sg",
        "1.0",
        "korean",
    ]
    run_python(
        tmp_path / "env/bin/zp-coref", "metric", "export", "module", python=python, cwd=tmp_path
    )
    assert (tmp_path / "module/README.md").exists()


def test_a_clone_without_symbolic_links_imports_from_inside_itself(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    subprocess.run(["git", "clone", "-qc", "core.symlinks=false", ROOT, tmp_path], check=True)
    assert (tmp_path / "zp_coref/modeling").is_file()
    script = "import zp_coref.metrics.scoring as found; print(found.__file__)"
    assert run_python("-c", script, cwd=tmp_path).startswith(str(tmp_path / "metrics"))


def test_every_imported_package_is_declared():
    def normal(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    declared, owners = set(map(normal, requires("zp-coref"))), packages_distributions()
    for folder in ("modeling", "metrics", "datasets_scripts", "zp_coref"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                names += (
                    [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
                )
                for name in (
                    {name.partition(".")[0] for name in names}
                    - sys.stdlib_module_names
                    - {"zp_coref"}
                ):
                    assert declared & set(map(normal, owners[name])), (path, name)
