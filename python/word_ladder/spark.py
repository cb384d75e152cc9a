"""The same engine on Spark, in classic and Connect sessions.

Needs the `spark` extra, and this package on every executor.
"""

from __future__ import annotations

import dataclasses
import itertools
import pickle
import uuid
import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

import pyarrow
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.functions import lit
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from ._arguments import CheckOptions, NeighbourOptions, SolveOptions
from ._dictionary import Dictionary
from ._jobs import ColumnOptions, Kind

__all__ = ["check", "neighbours", "solve"]

# On the driver, each dictionary's key and compressed pickle. On a worker, the dictionaries that it used last.
_pickles: weakref.WeakKeyDictionary[Dictionary, tuple[str, bytes]] = weakref.WeakKeyDictionary()
_worker_dictionaries: dict[str, Dictionary] = {}
_MAX_WORKER_DICTIONARIES = 2


def solve(frame: DataFrame, words: Dictionary | Any = None, **options: Unpack[SolveOptions]) -> DataFrame:
    """Adds the columns of `Dictionary.solve` to a Spark frame, and takes the same options.

    `words` is a `Dictionary`, or anything that makes one. It is built once in each worker process. A task uses the
    cores that Spark gave it, unless `threads` says fewer.
    """
    return _add_results(frame, words, "pairs", options)


def check(frame: DataFrame, words: Dictionary | Any = None, **options: Unpack[CheckOptions]) -> DataFrame:
    """Like `solve`, for `Dictionary.check`."""
    return _add_results(frame, words, "ladders", options)


def neighbours(frame: DataFrame, words: Dictionary | Any = None, **options: Unpack[NeighbourOptions]) -> DataFrame:
    """Like `solve`, for `Dictionary.neighbours`."""
    return _add_results(frame, words, "words", options)


def _add_results(frame: DataFrame, words: Any, kind: Kind, options: Mapping[str, Any]) -> DataFrame:
    dictionary = words if isinstance(words, Dictionary) else Dictionary(words)
    job = dictionary._create_job(kind, options)
    carried, indexes = job.columns.arrange(frame.columns)
    # Spark resolves the input columns by name, which fails for `a.b` and for repeated names.
    numbered = frame.toDF(*(f"column_{index}" for index in range(len(frame.columns))))
    numbered = numbered.select(
        *(lit(job.columns.fixed_word).alias("fixed") if index is None else f"column_{index}" for index, _ in carried)
    )
    fields = numbered.schema.fields
    columns = job.columns.select({name: fields[index].name for name, index in indexes.items()})
    # Solving no rows gives the result columns, and raises any error before a task starts.
    no_queries = to_arrow_schema(
        StructType([fields[index] for index in indexes.values()]), timezone="UTC"
    ).empty_table()
    added = from_arrow_schema(dataclasses.replace(job, columns=columns).run(no_queries).schema).fields[len(indexes) :]

    # Connect has no broadcast variables, so the function carries the words. A classic session broadcasts a large one.
    if dictionary not in _pickles:
        _pickles[dictionary] = uuid.uuid4().hex, zlib.compress(pickle.dumps(dictionary), 1)
    keyed_pickle, keywords = _pickles[dictionary], dict(options)
    results = numbered.mapInArrow(
        lambda batches: _process_partition(batches, keyed_pickle, columns, keywords), StructType(fields + added)
    )
    return results.toDF(*(name for _, name in carried), *(field.name for field in added))


def _load_dictionary(key: str, compressed: bytes) -> Dictionary:
    dictionary = _worker_dictionaries.pop(key, None) or pickle.loads(zlib.decompress(compressed))
    _worker_dictionaries[key] = dictionary
    if len(_worker_dictionaries) > _MAX_WORKER_DICTIONARIES:
        del _worker_dictionaries[next(iter(_worker_dictionaries))]
    return dictionary


def _process_partition(
    batches: Iterable[pyarrow.RecordBatch],
    keyed_pickle: tuple[str, bytes],
    columns: ColumnOptions,
    options: dict[str, Any],
) -> Iterator[pyarrow.RecordBatch]:
    batches = iter(batches)
    if (first := next(batches, None)) is None:
        return
    task = TaskContext.get()
    cores = max(1, int(task.cpus())) if task else 1
    threads = min(cores, options.get("threads") or cores)
    job = _load_dictionary(*keyed_pickle)._create_job(columns.kind, options | {"threads": threads})
    # The engine gathers Spark's small batches into windows, so that their queries share searches.
    queries = pyarrow.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches))
    for results in dataclasses.replace(job, columns=columns).run(queries):
        yield from results.to_arrow().to_batches()
