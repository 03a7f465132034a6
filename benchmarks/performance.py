"""The figures of docs/performance.md for the joint models. Run it on an idle machine.

python benchmarks/performance.py [PART...]
"""

import argparse

import chat_turns
import far_links
import growth
import paper_form
import scaling
import serving
import speed
import start_up
import subtitles
from timing import machine

PARTS = {
    "speed": speed.against_the_encoder,
    "others": speed.korean_and_japanese,
    "paper": paper_form.main,
    "length": scaling.long_documents,
    "stream": scaling.streams,
    "cues": subtitles.long_files,
    "far": far_links.main,
    "chat": chat_turns.main,
    "growth": growth.main,
    "serve": serving.main,
    "start": start_up.main,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}. Choose from {', '.join(PARTS)}.")
    print(machine())
    for part in chosen:
        PARTS[part]()
