"""Finds the pronouns that Chinese, Korean and Japanese leave out, and writes them back.

Start with `load`. The names in __init__.pyi are imported on first use, since torch takes seconds.
"""

import os

import lazy_loader

# In a clone, three subpackages are links to top-level folders. Windows and zip files lose those.
if not os.path.isdir(os.path.join(__path__[0], "modeling")):
    __path__.append(os.path.dirname(__path__[0]))

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
