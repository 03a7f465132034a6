"""Writes a model as a complete checkpoint, and uploads it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from ..backends.comparing import compare_backends
from ..backends.onnx_runtime import build_graphs
from ..datasets_scripts.output import atomic_folder
from ..loading import load
from ..modeling.document import Document, InputError
from ..modeling.languages import find_language
from ..resolver import Resolver
from .compact import save_compact
from .hub import quietly


def export(name: str | Path, target: str | Path, *, compact: bool = False) -> None:
    with atomic_folder(target) as folder, quietly():
        (save_compact if compact else _save_merged)(load(name, device="cpu").model, folder)


def export_onnx(
    name: str | Path, target: str | Path, documents: Sequence[Document] = ()
) -> dict[str, float]:
    """Export for the onnx backend, and report what that changes on `documents` or on a sample."""
    with atomic_folder(target) as folder, quietly():
        model = load(name, device="cpu").model
        documents = documents or list(map(Document, find_language(model.config.language).samples))
        if not documents:
            raise InputError(f"There is no sample in the language of {name}. Give --check a file.")
        _save_merged(model, folder)
        if model.finds_antecedents:  # the Korean classifier needs no graph
            build_graphs(folder, folder)
        return compare_backends(Resolver(model), load(folder, backend="onnx"), documents)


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
