"""The `zp-coref` command. Heavy libraries are imported inside the commands that need them."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import typer

from .. import __version__
from ..modeling.document import DataWarning, InputError
from . import (
    corpus,
    embeddings,
    files,
    metric,
    models,
    predicting,
    restoring,
    scoring,
    serving,
    showing,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (
    restoring.restore, restoring.cast, predicting.predict, showing.show, scoring.score,
    scoring.evaluate, models.train, files.convert, models.export, serving.serve,
):  # fmt: skip
    app.command()(_command)
app.add_typer(corpus.app, name="corpus")
app.add_typer(embeddings.app, name="embeddings")
app.add_typer(metric.app, name="metric")


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Find the pronouns that Chinese, Korean and Japanese leave out, and write them back."""
    if version or context.invoked_subcommand is None:
        print(__version__ if version else context.get_help())
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Bad input exits with 2 and one line."""
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("always", DataWarning)
        warnings.showwarning = _show_warning
        try:
            app(args=arguments, prog_name="zp-coref")
        except InputError as error:
            _fail(str(error))
        except OSError as error:
            _fail(
                f"{error.filename or 'output'}: {error.strerror or error}. Check the path, its "
                "permissions and the disk."
            )
    sys.exit(0)


def _fail(message: str) -> NoReturn:
    print("error:", " ".join(message.splitlines()), file=sys.stderr)
    sys.exit(2)


def _show_warning(message: Any, *args: Any, **kwargs: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)
