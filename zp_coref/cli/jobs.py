"""Prediction as a batch job: shared among processes, in order, and resumable after a kill."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..checkpoints.locating import fingerprint
from ..datasets_scripts.formats import output_format, read_documents, write_documents
from ..datasets_scripts.jsonl import dump
from ..datasets_scripts.output import check_output
from ..modeling.cast import NO_CAST, Cast
from ..modeling.document import Document, InputError
from ..modeling.resolved import ResolvedDocument
from ..resolver import Resolver, batches


class Processes:
    """This process among those that `accelerate launch` or `torchrun` started."""

    def __init__(self) -> None:
        self._state: Any = None
        self.rank, self.count, self.device = 0, 1, None
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            import torch
            from accelerate import PartialState

            self._state = state = PartialState(cpu=not torch.cuda.is_available())
            self.rank, self.count, self.device = (
                state.process_index,
                state.num_processes,
                state.device,
            )

    def gather(self, items: list[Any]) -> list[Any]:
        """Every process's items, on every process. It waits for all of them."""
        if self._state is None:
            return items
        from accelerate.utils import gather_object

        return list(gather_object(items))


def predict_all(
    nlp: Resolver, documents: list[Document], processes: Processes
) -> list[ResolvedDocument]:
    """For an evaluation set, which fits in memory."""
    shares = [
        (number, nlp.resolve(batch))
        for number, batch in enumerate(batches(documents))
        if number % processes.count == processes.rank
    ]
    gathered = dict(processes.gather(shares))
    return [document for number in sorted(gathered) for document in gathered[number]]


def predict_to_file(
    nlp: Resolver,
    documents: Iterable[Document],
    output: Path,
    format: str | None,
    processes: Processes,
    report: Callable[[int], None] = lambda n_documents: None,
    cast: Cast = NO_CAST,
) -> None:
    """Each finished batch is a file named by its model and input, so a rerun finds it again."""
    format = output_format(output, format)
    check_output(output, is_folder=format == "parquet")
    journal = output.with_name(f".{output.name}.unfinished")
    journal.mkdir(exist_ok=True)

    @cache
    def model(folder: Path | None) -> str:
        return fingerprint(folder) + (folder / "config.json").read_text("utf-8") if folder else ""

    parts = []
    try:
        for number, batch in enumerate(batches(documents)):
            models = sorted({model(nlp.folder_for(document.text)) for document in batch})
            inputs = (dump(document.to_dict()) for document in batch)
            digest = hashlib.sha256(
                "".join([nlp.backend, str(sorted(cast.members.items())), *models, *inputs]).encode()
            )
            parts.append(journal / f"{number}-{digest.hexdigest()[:20]}.jsonl")
            if number % processes.count == processes.rank and not _is_whole(parts[-1], len(batch)):
                write_documents(nlp.pipe(batch, cast), parts[-1])
            report(len(batch))
    except InputError:
        # Finished batches stay, for the run after the input is mended.
        with suppress(OSError):
            journal.rmdir()
        raise
    processes.gather([])
    if processes.rank == 0:
        if missing := [part for part in parts if not part.exists()]:
            raise InputError(
                f"{missing[0]} is missing. Every machine must read the same input, and write to "
                "one shared folder."
            )
        write_documents(
            (d for part in parts for d in read_documents(part, "jsonl")), output, format
        )
        shutil.rmtree(journal)


def _is_whole(part: Path, n_documents: int) -> bool:
    """A power cut can leave a file that was already renamed empty or cut short."""
    return part.exists() and part.read_bytes().count(b"}\n") == n_documents
