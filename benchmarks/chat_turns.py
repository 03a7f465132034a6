"""What one more turn costs in a running chat, against resolving the whole dialogue again."""

import time
from statistics import mean

from corpora import read
from reporting import print_table

import zp_coref

_AVERAGED = 40  # the cost rises as a segment fills, and falls when a new one starts


def main() -> None:
    dialogues = read("zh-chat/validation.jsonl")
    turns = [(t.speaker, d.text[t.start : t.end]) for d in dialogues for t in d.turns]
    nlp, rows = zp_coref.load("zh-fast", backend="onnx"), []
    chat, seconds = nlp.chat(), []
    for count, turn in enumerate(turns[:400], 1):
        start = time.perf_counter()
        document = chat.add(*turn)
        seconds.append(time.perf_counter() - start)
        if count in (40, 200, 400):
            start = time.perf_counter()
            nlp.dialogue(turns[:count])
            times = (mean(seconds[-_AVERAGED:]), time.perf_counter() - start)
            rows.append([count, f"{len(document.text):,}", *(f"{1e3 * t:.0f} ms" for t in times)])
    print_table(["Turns", "Characters", "`chat.add`", "`dialogue` again"], rows)
