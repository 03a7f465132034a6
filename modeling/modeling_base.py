"""What all models share: predicting, and checkpoints that are complete or refused."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import nn
from transformers import AutoTokenizer, PreTrainedModel
from transformers import initialization as init

from .calibration import Decoded
from .document import Document, ModelError
from .languages import copy_languages
from .model_card import derived_card, model_card
from .pipeline import TASK, ZeroPronounPipeline
from .predicting import Predictor
from .settings import check_vocabulary

_FIRST_PROCESS = os.getpid()
_HUB_OPTIONS = ("cache_dir", "revision", "token", "local_files_only", "subfolder")


class ZeroPronounModel(PreTrainedModel):
    """A model carries its tokenizer, so that `save_pretrained` alone gives a usable folder."""

    _auto_class = "AutoModel"
    accepts_loss_kwargs = False
    tokenizer_class: Any = AutoTokenizer
    auto_classes: tuple[str, ...] = ("AutoModel",)
    finds_antecedents = True
    tokenizer: Any = None
    inherited: tuple[str, dict[str, Any]] | None = None  # its name and card, until it is trained

    def note_training(self) -> None:
        """From now on, the card that this model was loaded with describes another."""
        if self.inherited is not None:
            self.config.card = derived_card(self.config.card, *self.inherited)
            self.inherited = None

    @property
    def predictor(self) -> Predictor:
        if os.getpid() != _FIRST_PROCESS:  # after a fork, torch waits for threads that are gone
            torch.set_num_threads(1)
        return self._make_predictor()

    def _make_predictor(self) -> Predictor:
        raise NotImplementedError

    def decode(self, documents: Sequence[Document]) -> list[Decoded]:
        """Each document with predicted clusters and zeros in place of its own."""
        return self.predictor.decode(documents)

    @torch.no_grad()
    def _init_weights(self, module: Any) -> None:
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(2 * module.in_features) ** -0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.RNNBase):
            for parameter in module.parameters():
                init.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        else:
            super()._init_weights(module)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        source = pretrained_model_name_or_path
        wants_report = kwargs.pop("output_loading_info", False)
        cure = "Copy or download the checkpoint again."
        kwargs.setdefault("use_safetensors", True)
        try:
            model, report = super().from_pretrained(
                source, *args, output_loading_info=True, **kwargs
            )
        except (SafetensorError, RuntimeError) as error:
            raise ModelError(
                f"{source}: the weights are damaged or do not fit the config ({error}). {cure}"
            ) from error
        if odd := sorted({*report["missing_keys"], *report["unexpected_keys"]}):
            raise ModelError(
                f"{source}: the weights do not fit the config; {len(odd)} tensors are missing or "
                f"unexpected, such as {odd[0]}. {cure}"
            )
        options = {name: kwargs[name] for name in _HUB_OPTIONS if kwargs.get(name)}
        if (
            cls.tokenizer_class is AutoTokenizer
        ):  # it would load the config's code to choose a class
            options |= {"config": model.config.encoder_config, "trust_remote_code": False}
        try:
            model.tokenizer = cls.tokenizer_class.from_pretrained(source, **options)
        except Exception as error:  # tokenizers raises the bare class
            raise ModelError(f"{source}: the tokenizer is damaged ({error}). {cure}") from error
        if len(model.tokenizer) <= len(model.tokenizer.all_special_tokens):
            raise ModelError(f"{source}: the tokenizer's files are missing. {cure}")
        encoder = getattr(model.config, "encoder_config", None)
        rows = (encoder or model.config).vocab_size
        check_vocabulary(source, len(model.tokenizer), rows, has_spare_rows=encoder is not None)
        model.inherited = (str(source), deepcopy(model.config.card))
        return (model, report) if wants_report else model

    def save_pretrained(
        self, save_directory: Any, is_main_process: bool = True, **kwargs: Any
    ) -> None:
        """Write config, weights, tokenizer, code and a model card."""
        self.config.auto_map = dict.fromkeys(self.auto_classes, _reference(type(self)))
        self.config.custom_pipelines = {
            TASK: {"impl": _reference(ZeroPronounPipeline), "pt": ["AutoModel"], "type": "text"}
        }
        super().save_pretrained(save_directory, is_main_process=is_main_process, **kwargs)
        if is_main_process:
            copy_languages(Path(save_directory))
            for weights in Path(save_directory).glob(
                "*.safetensors"
            ):  # written for the owner alone
                shutil.copymode(Path(save_directory, "config.json"), weights)
            self._save_card_and_tokenizer(save_directory)

    def _upload_modified_files(self, working_dir: Any, *args: Any, **kwargs: Any) -> Any:
        # Every way of pushing ends here, just after writing a blank card over ours.
        self._save_card_and_tokenizer(working_dir)
        return super()._upload_modified_files(working_dir, *args, **kwargs)

    def _save_card_and_tokenizer(self, folder: Any) -> None:
        Path(folder, "README.md").write_text(model_card(self.config), "utf-8")
        if self.tokenizer is not None:
            self.tokenizer.save_pretrained(folder)


def _reference(cls: type) -> str:
    return f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}"
