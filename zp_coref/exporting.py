"""Writes a model as a complete checkpoint, and uploads it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from .compact import save_compact
from .comparing import SAMPLES, compare_backends
from .datasets_scripts.output import atomic_folder
from .hub import quietly
from .loading import load_model
from .modeling.document import Document, InputError
from .modeling.modeling_joint import JointCorefModel
from .onnx_backend import with_onnx, write_graph
from .resolver import Resolver


def export(name: str | Path, target: str | Path, *, compact: bool = False) -> None:
    with atomic_folder(target) as folder, quietly():
        (save_compact if compact else _save_merged)(load_model(name), folder)


def export_onnx(
    name: str | Path, target: str | Path, documents: Sequence[Document] = ()
) -> dict[str, float]:
    """Export with an ONNX graph, and report what it changes on `documents` or on a sample."""
    with atomic_folder(target) as folder, quietly():
        model = load_model(name)
        if not isinstance(model, JointCorefModel):
            raise InputError(f"{name} has no Transformer encoder. Export it without --onnx.")
        documents = documents or list(map(Document, SAMPLES.get(model.config.language or "", [])))
        if not documents:
            raise InputError(f"There is no sample in the language of {name}. Give --check a file.")
        _save_merged(model, folder)
        write_graph(model, folder)
        return compare_backends(Resolver(model), Resolver(with_onnx(model, folder)), documents)


def _save_merged(model: Any, folder: Path) -> None:
    if getattr(model.config, "low_rank", 0):
        model.merge_low_rank()
    model.save_pretrained(folder)


def push(folder: Path, repo_id: str, *, private: bool) -> None:
    api = HfApi()
    try:
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        api.upload_folder(
            repo_id=repo_id, folder_path=folder, commit_message="Upload a zp-coref model"
        )
    except Exception as error:  # the Hub client raises its HTTP library's errors too
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{folder} is written, but uploading it to {repo_id} failed: {reason}. Log in with "
            f"`hf auth login`, and run `hf upload {repo_id} {folder}`."
        ) from error
