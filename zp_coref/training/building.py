"""Builds a joint model over a pretrained encoder, and chooses which weights learn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import regex
import torch
from transformers import AutoConfig, AutoTokenizer

from ..checkpoints.hub import pretrained_parts
from ..modeling.configuration_joint import PRESETS, JointCorefConfig
from ..modeling.document import Document, InputError, as_document
from ..modeling.encoder_layers import find_layers
from ..modeling.language import Language
from ..modeling.languages import find_language
from ..modeling.modeling_joint import JointCorefModel
from ..modeling.processing_joint import form_class

_MAX_FORMS, _SAMPLE = 64, 20
_ENDING = regex.compile(r"[。．.!?！？]\p{P}*$")


def new_model(
    encoder: str,
    records: Iterable[Any] = (),
    *,
    preset: str = "default",
    revision: str | None = None,
    encoder_settings: dict[str, Any] | None = None,
    **settings: Any,
) -> JointCorefModel:
    """A joint model with a random head. Its genres and pronouns come from `records`."""
    if preset not in PRESETS:
        raise InputError(f"There is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    tokenizer = AutoTokenizer.from_pretrained(encoder, revision=revision)
    encoder_config = AutoConfig.from_pretrained(
        encoder, revision=revision, **encoder_settings or {}
    )
    documents = [as_document(record) for record in records]
    longest = min(tokenizer.model_max_length, encoder_config.max_position_embeddings)
    defaults = {
        "genres": sorted({document.genre for document in documents if document.genre}),
        "forms": _pronoun_classes(documents, bool(settings.get("spell_forms"))),
        "segment_length": min(longest, 512),
    }
    defaults["encoder_config"] = encoder_config
    config = JointCorefConfig(
        encoder_name=encoder,
        encoder_revision=revision,
        **defaults | PRESETS[preset] | settings,
    )
    if config.segment_length > longest:
        raise InputError(f"{encoder} reads {longest} tokens at most. Lower segment_length.")
    weights, tokenizer = pretrained_parts(config)
    if config.kept_pieces:
        config.encoder_config.vocab_size = len(tokenizer)
    if config.gap_encoder == "endings" and not config.ending_ids:
        endings = (n for piece, n in tokenizer.get_vocab().items() if _ENDING.search(piece))
        config.ending_ids = sorted({*endings, tokenizer.sep_token_id})
    if config.spell_forms and not config.pronouns:
        languages = {find_language(config.language, d.text).code for d in documents}
        for code in sorted(filter(None, languages)):
            config.pronouns = config.pronouns | dict(find_language(code).pronouns)
    model = JointCorefModel(config)
    model.tokenizer = tokenizer
    # Few units are real. Starting from that spares the first steps a huge detection loss.
    torch.nn.init.constant_(model.unit_scorer.span_scorer.output.bias, -5.0)
    torch.nn.init.constant_(model.unit_scorer.gap_scorer.output.bias, -3.0)
    missing = model.load_state_dict(weights, strict=False).missing_keys
    if missing := [
        n for n in missing if n.startswith("encoder.") and not n.endswith((".down", ".up"))
    ]:
        raise InputError(f"{encoder} has no {missing[0]}. Ask for fewer layers.")
    freeze(model)
    return model


def _pronoun_classes(documents: list[Document], is_spelled: bool) -> list[list[str]]:
    """The [form, person] pairs to choose among. An empty pair means "none of the others"."""
    counts = Counter(form_class(z, is_spelled) for d in documents for z in d.zeros)
    blank = counts.pop(("", ""), 0)
    pairs = [list(pair) for pair, _ in counts.most_common(_MAX_FORMS)]
    # Where only "I" and "you" are labelled, a blank is a third person, and not a missing label.
    if blank and pairs and all(person[:1] in ("1", "2") for _, person in pairs):
        pairs.append(["", ""])
    return sorted(pairs)


def freeze(model: JointCorefModel) -> None:
    """Freeze what `frozen_layers` and `low_rank` say. Biases and norms learn beside updates."""
    config = model.config
    if not (config.frozen_layers or config.low_rank):
        return
    model.encoder.requires_grad_(False)
    for name, parameter in find_layers(model.encoder)[1][config.frozen_layers :].named_parameters():
        is_small = parameter.ndim == 1 or name.endswith((".down", ".up"))
        parameter.requires_grad_(is_small or not config.low_rank)


@torch.no_grad()
def standardise(model: JointCorefModel, documents: list[Document]) -> None:
    """Scale the encoder's last norm to give each dimension a mean of 0 and a deviation of 1.

    Most of an XLM-R vector's length is one constant, which makes the head learn slowly.
    """
    sample = documents[:: max(len(documents) // _SAMPLE, 1)]
    segments = (torch.tensor([model.processor.encode(d).segments[0]]) for d in sample)
    encoder = model.encoder.eval()
    states = torch.cat([encoder(input_ids=ids).last_hidden_state[0] for ids in segments])
    *_, norm = (m for m in encoder.modules() if isinstance(m, torch.nn.LayerNorm))
    deviation = states.std(0).clamp(min=1e-3)
    norm.weight.div_(deviation)
    norm.bias.sub_(states.mean(0)).div_(deviation)


def traditional_folding(vocabulary: Iterable[str], language: Language) -> dict[str, str]:
    """Settings that make a model read each traditional character as its simplified form."""
    import opencc

    known, simplify = set(vocabulary), opencc.OpenCC("t2s").convert
    pairs = ((chr(code), simplify(chr(code))) for code in range(0x4E00, 0xA000))
    folding = {old: new for old, new in (*pairs, *language.variants) if new != old and new in known}
    return {"fold_from": "".join(folding), "fold_to": "".join(folding.values())}
