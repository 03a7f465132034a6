"""What ten times the size costs, on the inputs that invite quadratic time. No model runs."""

import contextlib
import gc
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

from reporting import print_table
from timing import best_times

import zp_coref
from zp_coref import Document

# A mention, what follows it, and the line that repeats with a zero at its ∅.
CHAINS = {
    "Chinese": ("小王", "来了。", "∅又走了。", "他"),
    "Chinese without punctuation": ("小王", "来了", "∅又走了", "他"),
    "Chinese, 我妈 on every line": ("我妈", "来了\n", "我妈说∅累了\n", "她"),
    "Korean": ("민수", "가 왔다. ", "∅또 갔다. ", "그는"),
    "Korean without punctuation": ("민수", "가 와서 ", "민수는 ∅또 가고 ", "그는"),
    "Japanese": ("山田", "は来た。", "∅また帰った。", "彼は"),
    "Japanese without punctuation": ("山田", "は来て", "山田は∅また帰り", "彼は"),
}


def one_chain(name: str, rest: str, line: str, form: str, count: int) -> Document:
    gap, plain = line.index("∅"), line.replace("∅", "")
    starts = range(len(name + rest), len(name + rest + plain * count), len(plain))
    chain = [[0, len(name)], *([s + gap] * 2 for s in starts)]
    chain += [[s, s + len(name)] for s in starts if plain.startswith(name)]
    zeros = [
        {"offset": s + gap, "role": "subject", "form": form, "person": "3sg_m"} for s in starts
    ]
    return Document.from_dict(
        {"text": name + rest + plain * count, "clusters": [chain], "zeros": zeros}
    )


def through_za(document: Document, folder: Path) -> None:
    zp_coref.write_documents([document], folder / "a.za")
    list(zp_coref.read_documents(folder / "a.za"))


def refuse_cut_json(count: int, folder: Path) -> None:
    (folder / "a.jsonl").write_text('{"text": "' + '\\"' * count)
    with contextlib.suppress(zp_coref.InputError):
        list(zp_coref.read_documents(folder / "a.jsonl"))


def ratio(job: partial, small: object, large: object) -> str:
    jobs = {"small": partial(job, small), "large": partial(job, large)}
    seconds = best_times(jobs, rounds=2, clock=time.process_time)
    return f"{seconds['large'] / seconds['small']:.1f}×"


def main() -> None:
    gc.freeze()  # or one long run pays for a sweep over all that torch has loaded
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        jobs = {
            "`restore`": partial(zp_coref.restore, pronouns=True),
            "`chunks`": partial(zp_coref.chunks, size=80),
            "`to_html`": partial(lambda document: zp_coref.to_html([document])),
            "`za`, there and back": partial(through_za, folder=Path(scratch)),
        }
        rows = []
        for title, parts in CHAINS.items():
            documents = [one_chain(*parts, count) for count in (400, 4000)]
            rows.append([title, *(ratio(job, *documents) for job in jobs.values())])
        print_table(["One chain, from 400 to 4,000 zeros", *jobs], rows)
        cost = ratio(partial(refuse_cut_json, folder=Path(scratch)), 30_000, 300_000)
        print(f"\nRefusing a cut JSON line of escaped quotes, from 60 to 600 KB: {cost}")
