"""Ways to reach the scorers through the `evaluate` library."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from . import modeling
from .datasets_scripts.output import atomic_folder
from .modeling.document import InputError
from .modeling.languages import language_files, with_imports

_SCRIPT = Path(__file__).with_name("zp_coref.py")
_PACKAGE = Path(modeling.__file__).parent.parent  # in a clone without links, its root
_APP = """\
from pathlib import Path

import evaluate
from evaluate.utils import launch_gradio_widget

launch_gradio_widget(evaluate.load(str(Path(__file__).with_name("{name}.py"))))
"""


def load_metric(**options: Any) -> Any:
    """The `evaluate` module, from any directory. Takes the options of `evaluate.Metric`."""
    from .metrics.evaluate_module import ZpCoref

    return ZpCoref(**options)


def _installed_folder() -> Path:
    """Where `evaluate` looks for a Space's cached copy when it cannot reach the Space."""
    from evaluate.config import HF_MODULES_CACHE

    return Path(HF_MODULES_CACHE, "evaluate_modules", "metrics", "evaluate-metric--zp_coref")


def install() -> list[Path]:
    """Make `evaluate.load("zp_coref")` work in any directory. Returns the files written."""
    from evaluate.loading import init_dynamic_modules

    init_dynamic_modules()
    folder = _installed_folder() / ("0" * 64)  # it must look like a hash
    folder.mkdir(parents=True, exist_ok=True)
    markers = [folder.parent / "__init__.py", folder / "__init__.py"]
    for marker in markers:
        marker.touch()
    return [*markers, Path(shutil.copyfile(_SCRIPT, folder / _SCRIPT.name))]


def uninstall() -> Path | None:
    """Undo `install`. Returns the folder removed."""
    folder = _installed_folder()
    if not folder.exists():
        return None
    shutil.rmtree(folder)
    return folder


def export(target: Path) -> None:
    """Write a module that needs no zp_coref. `evaluate` wants the script named as its folder."""
    name = target.resolve().name
    scorers = with_imports([_PACKAGE / "metrics/evaluate_module.py"])[1:]
    shared = with_imports([_PACKAGE / "modeling/restoring.py", *language_files()])
    modules = {path.stem: path for path in scorers + shared}
    if not name.replace("-", "_").isidentifier() or name in (*modules, "app"):
        raise InputError(f"{target}: the folder's name becomes a module's. Name it like zp_coref.")
    with atomic_folder(target) as folder:
        for path in modules.values():
            code = path.read_text("utf-8").replace("from ..modeling.", "from .")
            (folder / path.name).write_text(code, "utf-8")
        script = (_PACKAGE / "metrics/evaluate_module.py").read_text("utf-8")
        script += "\n\n# `evaluate` copies only the files that this one imports itself.\n"
        script += "".join(f"from .{module} import __doc__ as _\n" for module in modules)
        (folder / f"{name}.py").write_text(script, "utf-8")
        shutil.copyfile(_PACKAGE / "metrics/README.md", folder / "README.md")
        (folder / "app.py").write_text(_APP.format(name=name), "utf-8")
        (folder / "requirements.txt").write_text("evaluate\nnumpy\nregex\nscipy\n", "utf-8")
