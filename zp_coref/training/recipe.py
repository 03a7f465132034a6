"""The YAML file that describes a training run. docs/training.md describes each key."""

from __future__ import annotations

import dataclasses
import difflib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Annotated, Any, Literal

import regex
import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from ..datasets_scripts.corpora import data_folder
from ..datasets_scripts.source import Source
from ..modeling.document import InputError

RECIPES = Path(__file__).parent.parent / "recipes"
_MAX_CHARACTERS, _MAX_DEPTH = 1_000_000, 30

Paths = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v or [])]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Encoder(Section):
    name: str
    revision: str | None = None
    layers: int | None = Field(default=None, gt=0)
    fold_traditional: bool = False
    standardise: bool = False
    config: dict[str, Any] = {}


class Vocabulary(Section):
    vectors: str | None = None
    max_size: int = Field(default=100_000, gt=0)
    min_count: int = Field(default=1, gt=0)
    keep_tags: bool = False


class Data(Section):
    train: Paths = []
    validation: Paths = []
    calibration: Paths = []
    repeat_genres: dict[str, Annotated[int, Field(ge=0, le=100)]] = {}
    sample: dict[str, Annotated[int, Field(gt=0)]] = {}
    zeros_only: Paths = []
    options: dict[str, Any] = {}
    max_segments: int = Field(default=4, gt=0)
    pack_tokens: int = Field(default=0, ge=0)
    cache: bool = True
    cache_dir: str | None = None


class Shape(Section):
    layers: int = Field(gt=0)
    hidden_size: int = Field(gt=0)
    ffn_size: int = Field(gt=0)


class Distillation(Section):
    teacher: str
    shape: Shape | None = None
    store: str | None = None
    text: Paths = Field(min_length=1)
    backend: Literal["torch", "onnx"] = "torch"
    hold_out: float = Field(default=0.05, ge=0, lt=1)
    imitation_weight: float = Field(default=0.5, ge=0)


class Augmentation(Section):
    drop_speakers: float = Field(default=0.5, ge=0, le=1)
    drop_genre: float = Field(default=0.5, ge=0, le=1)
    drop_punctuation: float = Field(default=0, ge=0, le=1)
    drop_pronouns: float = Field(default=0, ge=0, le=1)
    subject_context: str = "."
    short_segments: float = Field(default=0, ge=0, le=1)
    join_documents: float = Field(default=0, ge=0, le=1)
    swap_names: float = Field(default=0, ge=0, le=1)
    name_pattern: str = r"\p{Lu}\p{Ll}+"
    wrap_lines: float = Field(default=0, ge=0, le=1)
    hide_words: float = Field(default=0, ge=0, le=1)

    @field_validator("subject_context", "name_pattern")
    @classmethod
    def _is_pattern(cls, value: str) -> str:
        try:
            regex.compile(value)
        except regex.error as error:
            raise ValueError(f"not a regular expression ({error})") from None
        return value


class Recipe(Section):
    family: Literal["joint", "korean"] = "joint"
    start_from: str | None = None
    encoder: Encoder | None = None
    vocabulary: Vocabulary = Vocabulary()
    preset: str = "default"
    model: dict[str, Any] = {}
    data: Data
    distillation: Distillation | None = None
    augmentation: Augmentation = Augmentation()
    head_learning_rate: float = Field(default=5e-4, gt=0)
    training: dict[str, Any] = {}
    target_precision: float = Field(default=0.85, gt=0, le=1)
    prediction: dict[str, Any] = {}
    card: dict[str, Any] = {}


class _Loader(yaml.SafeLoader):
    """Reads 1e-4 as a number, and refuses a key that is given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for number, (key, _) in enumerate(node.value):
            if key.value in keys[:number]:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value} is given twice", problem_mark=key.start_mark
                )
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"^[-+]?(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+$"),
    list("-+.0123456789"),
)


def read_recipe(name: str | Path, overrides: Sequence[str] = ()) -> Recipe:
    """Read a file, or an included recipe by name. An override looks like `training.seed=2`."""
    included = RECIPES / f"{name}.yaml"
    if not Path(name).is_file() and not included.is_file():
        names = ", ".join(sorted(path.stem for path in RECIPES.glob("*.yaml")))
        raise InputError(f"There is no recipe {name}. Name a YAML file, or one of {names}.")
    values = _parse(Source(name if Path(name).is_file() else included).text(), str(name))
    if not isinstance(values, dict):
        raise InputError(f"{name}: a recipe is a YAML mapping, with keys such as encoder and data.")
    values = {key: value for key, value in values.items() if value is not None}
    for override in overrides:
        _apply(values, override)
    try:
        recipe = Recipe.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and is the better thing to name.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        problem = (
            "there is no such key" if first["type"] == "extra_forbidden" else first["msg"].lower()
        )
        key = ".".join(map(str, first["loc"]))
        raise InputError(f"{name}, {key}: {problem}. docs/training.md lists the keys.") from None
    if not (recipe.data.train or recipe.distillation):
        raise InputError(f"{name}, data.train: name a file to learn from.")
    return recipe


def _parse(text: str, name: str) -> Any:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"{name} is over {_MAX_CHARACTERS:,} characters, too long for a recipe.")
    try:
        depth = 0
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                event, yaml.CollectionEndEvent
            )
            if depth > _MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                problem = f"a recipe takes no aliases, and nests at most {_MAX_DEPTH} deep"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}, line {mark.line + 1}" if mark else name
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(f"{place}: {problem}. Mend the YAML, and indent it with spaces.") from None


def _apply(values: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    *sections, last = key.strip().split(".")
    for section in sections:
        values = values.setdefault(section, {}) if isinstance(values, dict) else values
    if not equals or not isinstance(values, dict):
        raise InputError(f"--set {override}: write a key and a value, like training.seed=2.")
    values[last] = _parse(text, f"--set {override}")


def expand(path: str) -> str:
    """Fill in `~` and environment variables; `$ZP_COREF_DATA` has a default."""
    variables = {**os.environ, "ZP_COREF_DATA": str(data_folder())}
    return os.path.expanduser(Template(path).safe_substitute(variables))


def check_keys(section: str, values: Mapping[str, Any], dataclass: Any) -> None:
    """Hugging Face's dataclasses let a misspelt key, or a word for a number, pass in silence."""
    defaults = {field.name: field.default for field in dataclasses.fields(dataclass)}
    for key, value in values.items():
        if key not in defaults:
            hint = "".join(
                f" Did you mean {m}?" for m in difflib.get_close_matches(key, defaults, 1)
            )
            raise InputError(
                f"The recipe's {section}.{key} is no setting.{hint or ' See docs/training.md.'}"
            )
        if isinstance(defaults[key], int | float) and isinstance(value, str | list | dict):
            raise InputError(
                f"The recipe's {section}.{key} is {value!r}. Write it like {defaults[key]}."
            )
