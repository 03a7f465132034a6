"""`metric`: the scorers for the `evaluate` library."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from .. import metric_module

app = typer.Typer(help="Use the scorers through the evaluate library.", no_args_is_help=True)


@app.command()
def install() -> None:
    """Make evaluate.load("zp_coref") work in any directory."""
    for path in metric_module.install():
        print(f"Wrote {path}")
    print("Undo this with: zp-coref metric uninstall")


@app.command()
def uninstall() -> None:
    """Undo `install`."""
    removed = metric_module.uninstall()
    print(f"Removed {removed}" if removed else "Nothing was installed.")


@app.command()
def export(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Write a self-contained module with its card, ready to be a Hub Space."""
    metric_module.export(folder)
