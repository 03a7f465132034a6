"""Importing this registers the models with the Auto classes, and the pipeline."""

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from transformers.pipelines import PIPELINE_REGISTRY

from .configuration_joint import JointCorefConfig
from .configuration_korean import KoreanPronounConfig
from .modeling_joint import JointCorefModel
from .modeling_korean import KoreanPronounModel
from .pipeline import TASK, ZeroPronounPipeline
from .tokenization_korean import MorphemeTokenizer

MODEL_CLASSES = {
    model.config_class.model_type: model for model in (JointCorefModel, KoreanPronounModel)
}

AutoConfig.register(JointCorefConfig.model_type, JointCorefConfig, exist_ok=True)
AutoModel.register(JointCorefConfig, JointCorefModel, exist_ok=True)
AutoConfig.register(KoreanPronounConfig.model_type, KoreanPronounConfig, exist_ok=True)
AutoModel.register(KoreanPronounConfig, KoreanPronounModel, exist_ok=True)
AutoModelForSequenceClassification.register(KoreanPronounConfig, KoreanPronounModel, exist_ok=True)
AutoTokenizer.register(KoreanPronounConfig, MorphemeTokenizer, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline(TASK, ZeroPronounPipeline, pt_model=AutoModel, type="text")
