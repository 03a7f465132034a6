"""`Trainer` with two learning rates, and training data that changes with the epoch."""

from __future__ import annotations

from typing import Any

import torch
from transformers import Trainer, TrainerCallback, TrainingArguments

from .imitation import Imitation

_PRETRAINED = ("encoder.", "embeddings.")


class OneGpuArguments(TrainingArguments):
    """With more in one process, `Trainer` takes `DataParallel`, which cannot split our batches."""

    @property
    def n_gpu(self) -> int:
        return min(int(super().n_gpu), 1)


class TwoRateTrainer(Trainer):
    """The encoder or the vectors learn at `args.learning_rate`, the rest at the head's rate."""

    optimizer: Any

    def __init__(
        self, head_learning_rate: float, imitation: Imitation | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.head_learning_rate, self.imitation = head_learning_rate, imitation
        self.add_callback(_TellEpoch(kwargs["train_dataset"]))

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            assert self.model is not None
            groups: dict[tuple[bool, bool], list[torch.Tensor]] = {}
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    kind = (name.startswith(_PRETRAINED), parameter.ndim > 1)
                    groups.setdefault(kind, []).append(parameter)
            optimizer_class, options = self.get_optimizer_cls_and_kwargs(self.args)
            settings = [
                {
                    "params": parameters,
                    "lr": self.args.learning_rate if is_pretrained else self.head_learning_rate,
                    "weight_decay": self.args.weight_decay if is_matrix else 0.0,
                }
                for (is_pretrained, is_matrix), parameters in groups.items()
            ]
            self.optimizer = optimizer_class(settings, **options)
        return self.optimizer

    def _get_eval_sampler(self, eval_dataset: Any) -> Any:
        """In order, even where training groups by length: the metrics go by order."""
        return torch.utils.data.SequentialSampler(eval_dataset)

    def compute_loss(
        self,
        model: Any,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        """A collator may add `loss_scale` to a batch."""
        batch = {name: value for name, value in inputs.items() if name != "loss_scale"}
        if self.imitation is None or not model.training:
            outputs, extra = model(**batch), torch.zeros(())
        else:
            outputs, extra = self.imitation.run(model, batch, self.accelerator.autocast)
        loss = (outputs.loss.mean() + extra) * inputs.get("loss_scale", 1)
        return (loss, outputs) if return_outputs else loss


class _TellEpoch(TrainerCallback):
    def __init__(self, dataset: Any) -> None:
        self.dataset = dataset

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.dataset.epoch = int(state.epoch or 0)
