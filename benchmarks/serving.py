"""A server on the loopback address, under 16 clients, beside `pipe` on the same texts."""

import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from statistics import quantiles

from corpora import read
from reporting import print_table
from timing import best_times

import zp_coref

CLIENTS, REQUESTS = 16, 320


def client(port: int, texts: list[str]) -> list[tuple[str, float]]:
    connection, answers = HTTPConnection("127.0.0.1", port, timeout=120), []
    for text in texts:
        start, body = time.perf_counter(), json.dumps({"text": text}).encode()
        connection.request("POST", "/v1/restore", body, {"Content-Type": "application/json"})
        answers.append((json.load(connection.getresponse())["text"], time.perf_counter() - start))
    return answers


def row(model: str, backend: str, texts: list[str]) -> list[str]:
    nlp, found = zp_coref.load(model, backend=backend), {}
    command = f"-m zp_coref serve --port 0 --model {model} --backend {backend}".split()
    environment = os.environ | {"ZP_COREF_API_KEY": ""}
    with subprocess.Popen([sys.executable, *command], stderr=-1, env=environment) as server:
        try:
            port = int(re.findall(rb":(\d+)", server.stderr.readline())[-1])

            def served() -> None:
                with ThreadPoolExecutor(CLIENTS) as pool:
                    parts = list(
                        pool.map(lambda n: client(port, texts[n::CLIENTS]), range(CLIENTS))
                    )
                found["served"] = [parts[n % CLIENTS][n // CLIENTS] for n in range(len(texts))]

            def piped() -> None:
                found["piped"] = [document.restore().text for document in nlp.pipe(texts)]

            seconds = best_times({"served": served, "piped": piped}, rounds=2)
        finally:
            server.terminate()
    answers, waits = zip(*found["served"], strict=True)
    cuts = quantiles(waits, n=100)
    return [
        f"`{model}`, {backend}",
        str(sum(a == b for a, b in zip(answers, found["piped"], strict=True))),
        f"{len(texts) / seconds['served']:.0f}",
        f"{seconds['piped'] / seconds['served']:.0%}",
        *(f"{1e3 * cuts[n]:.0f} ms" for n in (49, 98)),
    ]


def main() -> None:
    lines = (line for d in read("zh-coref/validation.jsonl") for line in d.text.split("。"))
    texts = [f"{line.strip()}。" for line in lines if 15 < len(line) < 120][:REQUESTS]
    size = sum(map(len, texts)) / len(texts)
    print_table(
        [
            f"{len(texts)} texts of {size:.0f} characters",
            "Same answer",
            "A second",
            "Against `pipe`",
            "Median",
            "99th percentile",
        ],
        [row(*path, texts) for path in (("zh", "torch"), ("zh", "onnx"), ("zh-fast", "onnx"))],
    )
