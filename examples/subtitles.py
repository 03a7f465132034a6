"""Prepare subtitles for translation: cues, times and tags stay, and the speech gets its subjects.

python examples/subtitles.py examples/sample_zh.srt restored.srt
"""

import sys
from pathlib import Path

import zp_coref

source, target = map(Path, sys.argv[1:])
# Bytes, so that the file keeps its own line ends.
text = source.read_bytes().decode("utf-8")
restored = zp_coref.load("auto").restore_markup(text, style="sparse", roles=["subject", "object"])
target.write_bytes(restored.text.encode("utf-8"))

for edit in restored.edits:
    line = text.count("\n", 0, edit.start) + 1
    print(f"line {line}: {edit.text}")
