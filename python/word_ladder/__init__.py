"""Shortest word ladders in bulk, for Polars, pandas, DuckDB and Spark.

>>> import word_ladder
>>> word_ladder.Dictionary().find("cold", "warm")
['cold', 'cord', 'card', 'ward', 'warm']
"""

import importlib
from types import ModuleType

from ._analysis import Analysis
from ._dictionary import Dictionary
from ._engine import VERSION as __version__
from ._tables import Stream, Table

__all__ = ["Analysis", "Dictionary", "Stream", "Table", "__version__"]


def __getattr__(name: str) -> ModuleType:
    # Only those who use `word_ladder.spark` need PySpark.
    if name == "spark":
        return importlib.import_module(".spark", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
