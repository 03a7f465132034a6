"""Output that appears whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xopen import xopen

from ..modeling.document import InputError


def check_output(path: str | Path, *, is_folder: bool = False) -> None:
    """Refuse a place that cannot be written, before any long work is done for it."""
    target = Path(path)
    if is_folder:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{path} already exists. Remove it, or name a new folder.")
        target.resolve().parent.mkdir(parents=True, exist_ok=True)
    elif target.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    elif not target.parent.is_dir():
        raise InputError(f"{path}: the folder {target.parent} does not exist. Create it first.")


def _partial_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.partial")


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` only if the block succeeds."""
    check_output(path)
    target = Path(path)
    if target.exists() and not target.is_file():  # a device or a pipe
        yield target
        return
    target = target.resolve()
    partial = _partial_path(target)
    try:
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """A folder to fill, which becomes `path` only if the block succeeds."""
    check_output(path, is_folder=True)
    target = Path(path).resolve()
    partial = _partial_path(target)
    partial.mkdir()
    try:
        yield partial
        if target.exists():
            target.rmdir()
        partial.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_text(pieces: Iterable[str], path: str | Path | None) -> None:
    """Write UTF-8 with line ends untouched: to a file, a gzip or xz file, or standard output."""
    if path is None or str(path) == "-":
        sys.stdout.flush()
        for piece in pieces:
            sys.stdout.buffer.write(piece.encode())
            sys.stdout.buffer.flush()
        return
    packing = {".gz": "gz", ".xz": "xz"}.get(Path(path).suffix.lower())
    with atomic_file(path) as partial, xopen(partial, "wb", threads=0, format=packing) as file:
        file.writelines(piece.encode() for piece in pieces)
