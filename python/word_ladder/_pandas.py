"""pandas frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy
import pandas
import pyarrow

from ._tables import Table

if TYPE_CHECKING:
    from ._jobs import Job

PATH_TYPE = pyarrow.list_(pyarrow.string())


class PathDtype(pandas.ArrowDtype):  # type: ignore[misc]
    """An Arrow list of strings that can be read back from Parquet and Feather.

    PyArrow stores `str(dtype)` in a file, and pandas cannot parse its own name for an Arrow list.
    With "object" stored instead, any process reads the column, with or without this package.
    """

    def __str__(self) -> str:
        return "object"

    def __hash__(self) -> int:
        # Equal dtypes need equal hashes, and the base class hashes its string.
        return hash(self.name)

    def __eq__(self, other: object) -> bool:
        return bool(pandas.ArrowDtype(self.pyarrow_dtype) == other)

    def construct_array_type(self) -> type[PathArray]:
        return PathArray

    def __from_arrow__(self, array: Any) -> PathArray:
        return PathArray(array)


class PathArray(pandas.arrays.ArrowExtensionArray):  # type: ignore[misc]
    """Keeps `PathDtype` through filtering, sorting and concatenation."""

    @property
    def dtype(self) -> Any:
        dtype = super().dtype
        return PATH_DTYPE if dtype.pyarrow_dtype == PATH_TYPE else dtype


PATH_DTYPE = PathDtype(PATH_TYPE)


def convert_to_pandas(table: pyarrow.Table) -> pandas.DataFrame:
    # By default, integers with nulls would become floats, and each path a Python object.
    dtypes = {pyarrow.int32(): pandas.Int32Dtype(), pyarrow.int64(): pandas.Int64Dtype(), PATH_TYPE: PATH_DTYPE}
    return table.to_pandas(types_mapper=dtypes.get)


def convert_to_arrow(column: pandas.Series) -> pyarrow.Array:
    # pandas gives an all-null column the float dtype.
    return pyarrow.nulls(len(column)) if column.dtype == float and column.isna().all() else pyarrow.array(column)


def add_pandas_results(job: Job, frame: pandas.DataFrame) -> pandas.DataFrame:
    labels = [str(label) for label in frame.columns]
    carried, query_columns = job.columns.arrange(labels)
    # A label that is not a string is kept unless its column is renamed.
    names = [name if index is None or name != labels[index] else frame.columns[index] for index, name in carried]
    frame = frame.iloc[:, [index for index, _ in carried if index is not None]].copy(deep=False)
    for position, (index, name) in enumerate(carried):
        if index is None:
            frame.insert(position, name, job.columns.fixed_word, allow_duplicates=True)
    columns = {name: convert_to_arrow(frame.iloc[:, index]) for name, index in query_columns.items()}
    if job.repeats_rows:
        columns["row"] = numpy.arange(len(frame))
    results = Table(job.start_arranged(pyarrow.table(columns), query_columns).collect()).to_arrow()
    frame = frame.iloc[results["row"].to_numpy()] if job.repeats_rows else frame
    added = convert_to_pandas(results.drop_columns(list(columns)))
    return frame.set_axis(names, axis="columns").assign(**{name: added[name].array for name in added})
