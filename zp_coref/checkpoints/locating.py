"""From a model's name to its folder and its config, without torch."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..modeling.document import ModelError
from .caching import built_once

BUNDLED = Path(__file__).parent.parent / "bundled"
UPDATE_FILE = "update.safetensors"
JOINT, KOREAN = "zp_coref_joint", "zp_coref_korean"


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/config.json"))


def locate(name: str | Path, revision: str | None = None, *, with_graphs: bool = False) -> Path:
    """The folder of a bundled name, a path or a Hub id. Code is never fetched."""
    path = BUNDLED / name if name in bundled_names() else Path(name).expanduser()
    if (path / "config.json").is_file():
        if revision is not None:
            raise ModelError(f"{name} is not on the Hub, so it has no revisions. Leave that out.")
        return path
    if path.is_dir():
        raise ModelError(f"{name} holds no config.json. Name a checkpoint's own folder.")
    is_id = isinstance(name, str) and name.count("/") == 1 and name[0].isalnum()
    if not is_id or path.parent.is_dir():
        raise ModelError(
            f"There is no model {name}. Choose auto, {', '.join(bundled_names())}, a checkpoint's "
            "folder, or a Hub id such as owner/name."
        )
    from huggingface_hub import snapshot_download

    kinds = ["*.json", "*.safetensors", "*.txt", "*.model"] + ["*.onnx"] * with_graphs
    with explaining_hub_errors(str(name)):
        return Path(
            snapshot_download(
                str(name), revision=revision, allow_patterns=kinds, ignore_patterns="*/*"
            )
        )


def complete(folder: Path) -> Path:
    """The folder itself or, for a compact one, an ordinary checkpoint in the cache."""
    if not (folder / UPDATE_FILE).exists():
        return folder
    parts = ((folder / name).read_bytes() for name in ("config.json", UPDATE_FILE))

    def merge_into(target: Path) -> None:
        if find_spec("torch") is None:
            raise ModelError(
                f"The first use of {folder.name} needs torch. Run `zp-coref export {folder.name} "
                "DIR --onnx` where that is installed, and copy the folder."
            )
        from .compact import expand

        expand(folder, target)

    return built_once(hashlib.sha256(b"".join(parts)).hexdigest()[:16], merge_into)


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(
            f"Could not load {folder}: config.json is not a JSON object ({error}). Copy it again."
        ) from error
    if config.get("model_type") not in (JOINT, KOREAN):
        raise ModelError(
            f"{folder} is not a zp-coref model (its type is {config.get('model_type')!r}). "
            "Train one with `zp-coref train`, or choose a bundled one."
        )
    return config


def fingerprint(folder: Path) -> str:
    """From the start of each tensor, which training changes too. Reading all would slow loading."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file, reading(path):
            size = min(int.from_bytes(file.read(8), "little"), path.stat().st_size)
            for _, tensor in sorted(json.loads(file.read(size)).items()):
                start, end = tensor.get("data_offsets", (0, 0))
                file.seek(8 + size + start)
                digest.update(file.read(min(end - start, 2**14)))
    return digest.hexdigest()[:16]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers and onnxruntime raise the bare class
        raise ModelError(
            f"{path} is missing or damaged ({str(error)[:120]}). Copy or export the model again; "
            "in the cache, delete its folder."
        ) from error


@contextmanager
def explaining_hub_errors(name: str) -> Iterator[None]:
    from huggingface_hub.errors import HFValidationError, StrictDataclassError

    try:
        yield
    except StrictDataclassError as error:
        raise ModelError(f"{name}: a setting is wrong ({' '.join(str(error).split())}).") from error
    except (OSError, HFValidationError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"Could not load {name}: {reason}. Check the name and the files. If it is on the Hub, "
            "connect to the network once; to stay offline, copy a folder that `zp-coref export` "
            "wrote elsewhere."
        ) from error
