"""Writes a model as a complete checkpoint, and uploads it."""

from __future__ import annotations

from pathlib import Path

from huggingface_hub import HfApi

from .compact import save_compact
from .datasets_scripts.output import atomic_folder
from .hub import quietly
from .loading import load_model
from .modeling.document import InputError


def export(name: str | Path, target: str | Path, *, compact: bool = False) -> None:
    with atomic_folder(target) as folder, quietly():
        model = load_model(name)
        if compact:
            save_compact(model, folder)
            return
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
