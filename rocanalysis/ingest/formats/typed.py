"""Tables whose columns have types: Parquet files and DataFrames."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocanalysis.errors import InputError
from rocanalysis.ingest import arrow
from rocanalysis.ingest.cells import Cells, from_text, from_values, single_precision
from rocanalysis.ingest.findings import damaged
from rocanalysis.ingest.labels import spell
from rocanalysis.ingest.limits import MAX_BYTES, check_limit, check_shape
from rocanalysis.ingest.table import Table

if TYPE_CHECKING:
    import pandas as pd

DATAFRAME = "DataFrame"


def _from_arrow(values: pa.Array | pa.ChunkedArray) -> Cells:
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    kind = values.type
    if pa.types.is_dictionary(kind):
        order = tuple(map(spell, values.dictionary.to_pylist())) if kind.ordered else ()
        return replace(_from_arrow(values.dictionary_decode()), order=order)
    if pa.types.is_decimal(kind):
        values, kind = values.cast(pa.string()).cast(pa.float64()), pa.float64()
    if pa.types.is_floating(kind):
        numbers = arrow.to_floats(values)
        return Cells(arrow.blanks(len(values)), single_precision(numbers) if kind == pa.float32() else numbers)
    if kind in (pa.string(), pa.large_string(), pa.string_view(), pa.bool_()) or pa.types.is_integer(kind):
        return from_text(pc.coalesce(values.cast(pa.string()), arrow.blanks(1)[0]))
    return from_values(values.to_pylist())


def read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(path)
    except (pa.ArrowException, UnicodeError):
        raise damaged(path.name, "Parquet") from None
    names, metadata = file.schema_arrow.names, file.metadata
    check_shape(metadata.num_rows, len(names), path.name)
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    check_limit(size, MAX_BYTES, "bytes when decompressed", path.name)

    def load(place: int) -> Cells:
        try:
            return _from_arrow(file.read([names[place]]).column(0))
        except (pa.ArrowException, OSError, UnicodeError):
            raise damaged(path.name, "Parquet") from None

    return Table(path.name, names, load, np.arange(1, metadata.num_rows + 1), ["Read as a Parquet file."])


def read_frame(frame: "pd.DataFrame") -> Table:
    """A named index counts as a column. Rows are numbered as `iloc` does."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data must be a file or a pandas DataFrame, not a {type(frame).__name__}.")
    check_shape(*frame.shape, DATAFRAME)
    levels = [at for at, name in enumerate(frame.index.names) if name is not None and name not in frame.columns]

    def load(place: int) -> Cells:
        level = place - frame.shape[1]
        series = frame.iloc[:, place] if level < 0 else pd.Series(frame.index.get_level_values(levels[level]))
        # Arrow would spell out the parts of pd.cut's intervals, and number periods.
        spelled = pd.IntervalDtype | pd.PeriodDtype
        if isinstance(series.dtype, pd.CategoricalDtype) and isinstance(series.cat.categories.dtype, spelled):
            series = series.cat.rename_categories(str)
        if series.dtype != object and not isinstance(series.dtype, spelled):
            try:
                return _from_arrow(pa.array(series))
            except (pa.ArrowException, TypeError):
                pass  # Types that Arrow lacks, such as categories of mixed kinds, are read value by value.
        return from_values(series.astype(object).where(series.notna(), None))

    names = [spell(name) for name in (*frame.columns, *(frame.index.names[at] for at in levels))]
    return Table(DATAFRAME, names, load, np.arange(len(frame)), ["Read from a pandas DataFrame."])
