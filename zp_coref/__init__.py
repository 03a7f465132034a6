"""Finds the pronouns that Chinese, Korean and Japanese leave out, and writes them back.

Start with `load`. The names in __init__.pyi are imported on first use, since torch takes seconds.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
