"""Time and memory as documents and streams grow. Each run has a process of its own."""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from typing import Any

import regex
from corpora import read
from reporting import print_table

import zp_coref

SHORT, LONG, RECORDS = 20_000, 200_000, 100_000


def _alone(job: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def _peak_megabytes() -> float:
    """`ru_maxrss` would count the parent's peak too, so Linux's own figure comes first."""
    try:
        with open("/proc/self/status") as status:
            return int(regex.findall(r"VmHWM:\s*(\d+)", status.read())[0]) * 1024 / 1e6
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _time_lengths(name: str, backend: str, text: str) -> tuple[float, float, float]:
    nlp = zp_coref.load(name, device="cpu", backend=backend)
    nlp(text[:1000])

    def cost(part: str) -> float:
        start = time.perf_counter()
        nlp(part)
        return (time.perf_counter() - start) / len(part)

    # One short document on each side of the long one, against drift.
    before, long, after = cost(text[:SHORT]), cost(text), cost(text[-SHORT:])
    return (before + after) / 2, long, _peak_megabytes()


def long_documents() -> None:
    text = "\n".join(document.text for document in read("zh-raw/texts.jsonl.gz"))[:LONG]
    rows = []
    for name, backend in (("zh-fast", "torch"), ("zh-fast", "onnx")):
        short, long, peak = _alone(_time_lengths, name, backend, text)
        speeds = (f"{1 / cost:,.0f}" for cost in (short, long))
        rows.append([f"{name}, {backend}", *speeds, f"{long / short:.2f}×", f"{peak / 1e3:.2f} GB"])
    header = [f"Characters a second at {SHORT:,}", f"at {LONG:,}", "Cost of one", "Peak memory"]
    print_table(["One document", *header], rows)


def _stream(texts: list[str]) -> list[str]:
    nlp = zp_coref.load("zh-fast", backend="onnx")
    records: Iterator[dict[str, Any]] = ({"id": n, "text": text} for n, text in enumerate(texts))
    start, peaks = time.perf_counter(), []
    for count, _ in enumerate(nlp.pipe(records), 1):
        if count in (RECORDS // 10, RECORDS // 2, RECORDS):
            peaks.append(f"{_peak_megabytes():,.0f} MB")
    return [*peaks, f"{RECORDS / (time.perf_counter() - start):,.0f}"]


def streams() -> None:
    clauses = (
        c for d in read("zh-raw/texts.jsonl.gz") for c in regex.findall(r"\w{4,14}\p{P}", d.text)
    )
    texts = list(islice(clauses, RECORDS))
    mean = sum(map(len, texts)) / len(texts)
    header = [f"Peak after {RECORDS // 10:,}", f"{RECORDS // 2:,}", f"{RECORDS:,}", "A second"]
    row = ["zh-fast, onnx", *_alone(_stream, texts)]
    print_table([f"Records of {mean:.0f} characters", *header], [row])
