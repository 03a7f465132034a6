"""Make each turn of a chat self-contained as it arrives, for a search or an intent classifier.

python examples/support_chat.py < examples/sample_chat.txt

Each line is a speaker, a colon and an utterance.
"""

import re
import sys

import zp_coref

chat = zp_coref.load("zh").chat()
for line in filter(str.strip, sys.stdin):
    if not (turn := re.fullmatch(r"(.+?)[:：]\s*(.*)", line.strip())):
        print(f"Write a speaker and a colon first, as in 顾客：{line.strip()}", file=sys.stderr)
        continue
    chat.add(turn[1], turn[2])
    print(f"{turn[1]}：{chat.restore_last(brackets=True)}", flush=True)
