from .datasets_scripts.builders import load_corpus as load_corpus
from .datasets_scripts.formats import read_documents as read_documents
from .datasets_scripts.formats import write_documents as write_documents
from .loading import load as load
from .metric_module import load_metric as load_metric
from .metrics.scoring import score as score
from .modeling.chunking import chunks as chunks
from .modeling.document import DataWarning as DataWarning
from .modeling.document import Document as Document
from .modeling.document import InputError as InputError
from .modeling.document import ModelError as ModelError
from .modeling.document import Turn as Turn
from .modeling.document import Zero as Zero
from .modeling.restoring import restore as restore
from .view.page import to_html as to_html

__version__: str
