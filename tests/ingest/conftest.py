import numpy as np
import pandas as pd
import pytest

from rocanalysis.config.load import parse
from rocanalysis.config.study import Study
from rocanalysis.errors import InputError
from rocanalysis.ingest.read import read_dataset


@pytest.fixture
def read(tmp_path):
    """Read text, bytes, a DataFrame or a file as a study of `level` by `status`, unless `keys` say otherwise."""

    def read(content, name="data.csv", **keys):
        if isinstance(content, str | bytes):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        elif not isinstance(content, pd.DataFrame):
            name = content.name
        keys = {"data": name, "outcome": "status", "positive": "case", "markers": ["level"]} | keys
        study = parse(Study, {key: value for key, value in keys.items() if value is not None}, "config")
        return read_dataset(study, tmp_path, content if isinstance(content, pd.DataFrame) else None)

    return read


@pytest.fixture
def refusal(read):
    """The message with which `read` refuses."""

    def refusal(*arguments, **keys):
        with pytest.raises(InputError) as caught:
            read(*arguments, **keys)
        return str(caught.value)

    return refusal


@pytest.fixture
def by_class():
    """A marker's sorted values among the positives and among the negatives, without the missing ones."""

    def by_class(data, marker="level"):
        values = data.markers[marker].values
        known = ~np.isnan(values)
        return tuple(sorted(values[known & rows].tolist()) for rows in (data.is_positive, ~data.is_positive))

    return by_class


@pytest.fixture
def table():
    """A file whose `level` holds the given cells, for a case and a control in turn."""

    def table(*cells, separator=","):
        rows = [f'{"control" if row % 2 else "case"}{separator}"{cell}"' for row, cell in enumerate(cells)]
        return "\n".join([f"status{separator}level", *rows, ""])

    return table
