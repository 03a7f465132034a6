"""Split a document into chunks that name what they speak of, as records for a search index.

python examples/rag_chunks.py examples/sample_zh.txt 20
"""

import json
import sys
from pathlib import Path

import zp_coref

path, size = Path(sys.argv[1]), int(sys.argv[2])
source = path.read_bytes().decode("utf-8")

for chunk in zp_coref.load("auto").chunks(source, size):
    # Embed `text`, and quote the source from `start` to `end`.
    record = {"source": path.name, "start": chunk.start, "end": chunk.end, "text": chunk.text}
    print(json.dumps(record | {"headings": chunk.headings}, ensure_ascii=False))
