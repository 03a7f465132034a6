"""The `paper` preset as the package computes it, against the equations taken one by one."""

import sys
from pathlib import Path

import torch
from speed import ENCODER
from timing import best_times

from zp_coref.checkpoints.hub import quietly
from zp_coref.modeling.document import Document
from zp_coref.training import new_model

sys.path.append(str(Path(__file__).parent.parent))
from tests.modeling import literal

TEXT = "林秀英今年六十二岁，退休前在县图书馆工作。她每天早上去河边散步，回来以后就坐在窗前写信。"


@torch.inference_mode()
def main() -> None:
    torch.manual_seed(0)
    with quietly():
        model = new_model(ENCODER, preset="paper").eval()
    example = model.processor.encode(Document(TEXT), with_labels=True)
    found = {}
    seconds = best_times({"literal": lambda: found.update(literal=literal.run(model, example))}, 1)
    batch = model.processor([example])
    seconds |= best_times({"cheap": lambda: found.update(cheap=model(**batch))}, 3)

    (kept, _, links, _), cheap = found["literal"], found["cheap"]
    same_units = [tuple(unit) for unit in cheap.units[0].tolist()] == kept
    gap = max(
        abs(score - float(row[j]))
        for row, candidates, scores in zip(
            links, cheap.candidates[0].tolist(), cheap.link_scores[0].tolist(), strict=True
        )
        for j, score in zip([None, *candidates], scores, strict=True)
        if j != -1
    )
    print(
        f"\nThe paper preset on {len(TEXT)} characters: {seconds['cheap']:.2f} s against "
        f"{seconds['literal']:.1f} s, {seconds['literal'] / seconds['cheap']:.0f} times faster. "
        f"Same units: {same_units}. Largest difference in a link score: {gap:.0e}."
    )
