"""Whole commands, from a new process to its exit."""

import subprocess
import sys
from functools import partial

from reporting import print_table
from timing import best_times

from zp_coref.datasets_scripts.corpora import data_folder


def main() -> None:
    gold = str(data_folder() / "zh-coref/test.jsonl")
    restore = ["-m", "zp_coref", "restore", "--text"]
    commands = {
        "`--help`": ["-m", "zp_coref", "--help"],
        "`score`, 58 documents": ["-m", "zp_coref", "score", gold, gold],
        **{
            f"`restore`, one sentence: {model}, {way}": [*restore, text, "--backend", way]
            for model, text in (("zh", "小王来了，又走了。"), ("ko", "지금 나가도 되나요?"))
            for way in ("torch", "onnx")
        },
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    jobs = {name: partial(run, [sys.executable, *words]) for name, words in commands.items()}
    seconds = best_times(jobs, rounds=3)
    print_table(["Command", "Seconds"], [[name, f"{s:.2f}"] for name, s in seconds.items()])
