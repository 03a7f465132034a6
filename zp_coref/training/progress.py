"""Training progress: a bar on a terminal, and every log entry in `log.jsonl`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from tqdm import tqdm
from transformers import TrainerCallback

_SHOWN = (
    "overall_f1",
    "restoration_f1",
    "conll_f1",
    "zp_detection_f1",
    "zp_resolution_f1",
    "zp_type_f1",
    "zp_person_f1",
)


class ReportProgress(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        hidden = None if state.is_world_process_zero else True  # None: only on a terminal
        self.bar = tqdm(
            total=state.max_steps, initial=state.global_step, unit="step", disable=hidden
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar.update()

    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        logs = kwargs["logs"] | {"step": state.global_step, "processes": args.world_size}
        if state.is_world_process_zero:
            with Path(args.output_dir, "log.jsonl").open("a", encoding="utf-8") as file:
                file.write(json.dumps(logs) + "\n")
        scores = [
            f"{name} {100 * logs[f'eval_{name}']:.1f}"
            for name in _SHOWN
            if logs.get(f"eval_{name}")
        ]
        if scores and not self.bar.disable:
            self.bar.write(f"epoch {state.epoch:.1f}: {', '.join(scores)}", file=self.bar.fp)

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar.close()
