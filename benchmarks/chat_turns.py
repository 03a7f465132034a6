"""What one more turn costs in a running chat, against resolving the whole dialogue again."""

import time
from statistics import mean

from corpora import read
from reporting import print_table
from timing import best_times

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

    nlp, costs = zp_coref.load("zh", backend="onnx"), []
    for length in (60, 600):  # the same last turns, after a short and a long chat
        chats = [turns[end - length : end] for end in range(600, 600 + _AVERAGED)]
        job = {"rewrite": lambda chats=chats: list(map(nlp.rewrite, chats))}
        costs.append(f"{1e3 * best_times(job, rounds=2)['rewrite'] / _AVERAGED:.0f} ms")
    print_table(["One turn", "After 60 messages", "After 600"], [["`rewrite`", *costs]])
