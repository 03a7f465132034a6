"""How a faster way of running a model differs from the plain one, on the user's own text."""

from __future__ import annotations

import time
import warnings
from collections.abc import Sequence
from dataclasses import replace

from .metrics.scoring import score
from .modeling.document import DataWarning, Document
from .resolver import Resolver

MEASURES = ("conll_f1", "zp_detection_f1", "zp_resolution_f1")

# For when the user gives no text.
SAMPLES = {
    "zh": [
        "林秀英今年六十二岁，退休前在县图书馆工作。她每天早上去河边散步，回来以后就坐在窗前写信。"
        "儿子在上海开了一家小公司，平时很忙，一年只回来两次。上个月他寄来一台电脑，还在电话里教她怎么用。",
        "青石桥位于镇子的东头，建于清代，全长四十米。桥面用整块的石板铺成，两边各有十二根柱子。"
        "它在去年的洪水中受损，今年春天修好以后，重新向游客开放。",
        "陈经理昨天见了两位客户，谈了整整一个下午。客户对价格不太满意，说回去以后再考虑。"
        "陈经理连夜改了方案，今天一早就发给了他们。",
    ],
    "ja": [
        "青葉図書館は、町の東にある公立の図書館である。1962年に開館し、1998年に現在の場所へ移転した。"
        "郷土資料を多く所蔵しており、毎年秋には展示会を開いている。",
        "山田春子は、日本の画家である。京都で生まれ、若いころに東京へ移った。"
        "風景画を得意とし、晩年は故郷の川を描き続けた。",
    ],
}


def agreement(first: Sequence[Document], second: Sequence[Document]) -> dict[str, float]:
    """The second's F1 with the first taken as gold, on each measure that either gives rise to."""
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        scores, own = score(first, second), score(first, first)
    return {name: scores[name] for name in MEASURES if own[name]}


def compare_backends(
    plain: Resolver, fast: Resolver, documents: Sequence[Document]
) -> dict[str, float]:
    """Speed and agreement; where the documents have labels, each side's scores too."""
    documents = [replace(document, id=None) for document in documents]
    report, results, seconds = {}, [], []
    for nlp in (plain, fast):
        nlp(documents[0])  # the first call pays for start-up
        start = time.perf_counter()
        results.append(list(nlp.pipe(documents)))
        seconds.append(time.perf_counter() - start)
    report["characters"] = float(sum(len(document.text) for document in documents))
    report["speed_ratio"] = seconds[0] / seconds[1]
    report |= {f"agreement_{name}": value for name, value in agreement(*results).items()}
    if any(document.clusters or document.zeros for document in documents):
        for side, predicted in zip(("torch", "onnx"), results, strict=True):
            scores = score(documents, predicted)
            report |= {f"{side}_{name}": scores[name] for name in MEASURES}
    return report
