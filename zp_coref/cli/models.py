"""`train` and `export`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..modeling.document import InputError
from .options import read_inputs


def train(
    recipe: Annotated[str, Argument(help="A YAML file, or the name of an included recipe.")],
    output: Annotated[
        Path | None, Option("-o", "--output", help="The run's folder. runs/RECIPE by default.")
    ] = None,
    overrides: Annotated[
        list[str] | None,
        Option("--set", help="Change a key, like training.seed=2. May be repeated."),
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on from the run's last checkpoint.")
    ] = False,
) -> None:
    """Train a model from a recipe, and print its validation scores."""
    from ..training.recipe import read_recipe

    settings = read_recipe(recipe, overrides or [])

    from ..training import run

    if scores := run.train(settings, output or Path("runs", Path(recipe).stem), resume=resume):
        print(json.dumps(scores))


def export(
    model: Annotated[str, Argument(help="A bundled name, a folder or a Hub id.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")],
    push: Annotated[
        str | None, Option(metavar="REPO", help="Also upload it to this Hub repository.")
    ] = None,
    private: Annotated[bool, Option("--private", help="Make a new repository private.")] = False,
    compact: Annotated[
        bool,
        Option(
            "--compact", help="Only the trained weights, in fp16, as bundled models are stored."
        ),
    ] = False,
    onnx: Annotated[
        bool, Option("--onnx", help="Add ONNX graphs, and print their speed and accuracy as JSON.")
    ] = False,
    check: Annotated[
        str | None,
        Option(metavar="FILE", help="Measure --onnx on this text or gold file, not on a sample."),
    ] = None,
) -> None:
    """Write a complete, Hub-ready checkpoint: config, weights, tokenizer, code and model card."""
    if compact and push:
        raise InputError(
            "A compact folder loads only with zp-coref, from disk. Push without --compact."
        )

    if (compact and onnx) or (check and not onnx):
        raise InputError("--check needs --onnx, and --onnx does not go with --compact.")
    documents = list(read_inputs([check], None, None)) if check else []
    if check and not any(document.text.strip() for document in documents):
        raise InputError(f"{check} holds no text. Fill it, or leave out --check.")

    from ..checkpoints import exporting

    if onnx:
        print(json.dumps(exporting.export_onnx(model, folder, documents)))
    else:
        exporting.export(model, folder, compact=compact)
    if push:
        exporting.push(folder, push, private=private)
