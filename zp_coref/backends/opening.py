"""A saved model as a predictor, without torch or transformers."""

from __future__ import annotations

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ..checkpoints.locating import KOREAN, read_config, reading
from ..modeling.morphemes import Vocabulary
from ..modeling.predicting import JointPredictor, KoreanPredictor, Predictor
from ..modeling.processing_joint import JointProcessor
from ..modeling.settings import JointSettings, KoreanSettings, check_vocabulary
from .numpy_korean import NumpyKorean
from .onnx_runtime import OnnxBackend


def open_predictor(folder: Path) -> Predictor:
    config = read_config(folder)
    if config["model_type"] == KOREAN:
        return _korean(folder, KoreanSettings.from_config(config))
    settings = JointSettings.from_config(config)
    processor = JointProcessor(_tokenizer(folder), settings)
    size = processor.tokenizer.backend_tokenizer.get_vocab_size()
    check_vocabulary(folder, size, config["encoder_config"]["vocab_size"], has_spare_rows=True)
    return JointPredictor(settings, processor, OnnxBackend(folder, settings))


def _korean(folder: Path, settings: KoreanSettings) -> KoreanPredictor:
    with reading(folder / "vocab.txt"):
        vocabulary = Vocabulary((folder / "vocab.txt").read_text("utf-8").split())
    check_vocabulary(
        folder / "vocab.txt", len(vocabulary), settings.vocab_size, has_spare_rows=False
    )
    return KoreanPredictor(settings, vocabulary.encode, NumpyKorean(folder, settings))


def _tokenizer(folder: Path) -> Any:
    """As much of a transformers tokenizer as `tokenization_joint.Tokenizer` asks for."""
    from tokenizers import Tokenizer

    with reading(folder / "tokenizer.json"):
        backend = Tokenizer.from_file(str(folder / "tokenizer.json"))
    with reading(folder / "tokenizer_config.json"):
        config = json.loads((folder / "tokenizer_config.json").read_bytes())
        ids = {
            f"{kind}_token_id": backend.token_to_id(config.get(f"{kind}_token") or "")
            for kind in ("cls", "sep", "pad", "unk", "mask")
        }
    return SimpleNamespace(name_or_path=str(folder), backend_tokenizer=backend, **ids)
