"""SPSS, Stata and SAS files, with their value labels and their own missing values."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyreadstat

from rocanalysis.config.data import DataKeys
from rocanalysis.errors import InputError
from rocanalysis.ingest.cells import Cells, from_values, single_precision
from rocanalysis.ingest.findings import damaged
from rocanalysis.ingest.labels import spell
from rocanalysis.ingest.limits import check_shape
from rocanalysis.ingest.table import Table

_READERS = {
    ".sav": ("SPSS", "read_sav"),
    ".zsav": ("SPSS", "read_sav"),
    ".por": ("SPSS", "read_por"),
    ".dta": ("Stata", "read_dta"),
    ".sas7bdat": ("SAS", "read_sas7bdat"),
    ".xpt": ("SAS", "read_xport"),
}


def read_statistical(path: Path, keys: DataKeys, catalog: Path | None) -> Table:
    program, reader = _READERS[path.suffix.lower()]
    read = getattr(pyreadstat, reader)
    options = {"output_format": "dict"}
    if keys.encoding and reader != "read_por":
        options["encoding"] = keys.encoding
    try:
        _, about = read(path, metadataonly=True, **options)
        check_shape(about.number_rows or 0, about.number_columns, path.name)
        columns, about = read(path, **options)
        formats = pyreadstat.read_sas7bcat(catalog, keys.encoding, "dict")[1].value_labels if catalog else {}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError, IndexError) as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error):
            raise InputError(f"{path.name} has text in an unknown encoding. Set `encoding`.") from None
        raise damaged(path.name, f"{program} data") from None
    names: list[str] = list(columns)

    def load(place: int) -> Cells:
        name = names[place]
        cells = from_values(columns[name])
        if cells.numbers is not None and about.readstat_variable_types[name] == "float":
            cells = replace(cells, numbers=single_precision(cells.numbers))
        labels = about.variable_value_labels.get(name) or formats.get(about.variable_to_label.get(name), {})
        return replace(cells, labels={spell(code): spell(label) for code, label in labels.items()})

    rows = np.arange(1, len(columns[names[0]]) + 1 if names else 1)
    reading = [f"Read as {program} data. Values that the file declares missing are missing."]
    return Table(path.name, [spell(name) for name in names], load, rows, reading)
