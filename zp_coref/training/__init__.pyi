from .building import freeze as freeze
from .building import new_model as new_model
from .parts import ComputeMetrics as ComputeMetrics
from .parts import make_collator as make_collator
from .parts import make_dataset as make_dataset
