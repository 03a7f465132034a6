"""Reads a live pipe ahead, so that what has come is answered when the input pauses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from threading import Thread

from ..modeling.document import Document

_READ_AHEAD, _PAUSE_SECONDS = 512, 0.05


def bursts(documents: Iterable[Document]) -> Iterator[Iterator[Document]]:
    """Runs of documents that came without a pause. Use each up before taking the next."""
    arrived: Queue[Document | Exception | None] = Queue(_READ_AHEAD)
    is_over = False

    def read() -> None:
        try:
            for document in documents:
                arrived.put(document)
        except Exception as error:
            arrived.put(error)
        arrived.put(None)

    def burst() -> Iterator[Document]:
        nonlocal is_over
        item = arrived.get()
        while isinstance(item, Document):
            yield item
            try:
                item = arrived.get(timeout=_PAUSE_SECONDS)
            except Empty:
                return
        is_over = True
        if item is not None:
            raise item

    Thread(target=read, daemon=True).start()
    while not is_over:
        yield burst()
