"""Lets many threads share one model, and joins what they ask into batches."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, NamedTuple

from ..modeling.cast import NO_CAST, Cast
from ..modeling.document import Document
from ..modeling.predicting import Memory, Predictor
from ..modeling.resolved import ResolvedDocument
from ..resolver import Resolver, batches


class _Job(NamedTuple):
    documents: Sequence[Document]
    cast: Cast
    result: Future[list[ResolvedDocument]]


class BatchingResolver(Resolver):
    """One thread runs the model. Whatever arrives while it is busy makes its next batch."""

    def __init__(self, nlp: Resolver, worker: ThreadPoolExecutor | None = None) -> None:
        self.backend, self._nlp = nlp.backend, nlp
        self._worker = worker or ThreadPoolExecutor(1, "zp-coref")
        self._waiting: SimpleQueue[_Job] = SimpleQueue()
        self._others: dict[Resolver, Resolver] = {}

    @property
    def model(self) -> Any:
        return self._nlp.model

    @property
    def predictor(self) -> Predictor:
        return self._nlp.predictor

    def for_text(self, text: str) -> Resolver | None:
        chosen = self._nlp.for_text(text)
        if chosen is None or chosen is self._nlp:
            return chosen and self
        return self._others.setdefault(chosen, BatchingResolver(chosen, self._worker))

    def resolve(
        self, documents: Sequence[Document], memory: Memory | None = None, cast: Cast = NO_CAST
    ) -> list[ResolvedDocument]:
        self._waiting.put(job := _Job(documents, cast, Future()))
        self._worker.submit(self._run_waiting)
        return job.result.result()

    def _run_waiting(self) -> None:
        jobs = [self._waiting.get() for _ in range(self._waiting.qsize())]
        while jobs:
            cast = jobs[0].cast
            self._run([job for job in jobs if job.cast == cast])
            jobs = [job for job in jobs if job.cast != cast]

    def _run(self, jobs: list[_Job]) -> None:
        try:
            parts = batches(document for job in jobs for document in job.documents)
            found = iter([d for part in parts for d in self._nlp.resolve(part, None, jobs[0].cast)])
        except Exception as error:
            if len(jobs) == 1:
                jobs[0].result.set_exception(error)
                return
            for job in jobs:  # one request's fault must not fail the others
                self._run([job])
            return
        for job in jobs:
            job.result.set_result([next(found) for _ in job.documents])
