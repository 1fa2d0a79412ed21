"""A whole study in one call."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rocanalysis.analysis.study import analyse
from rocanalysis.config import Study, parse
from rocanalysis.errors import InputError
from rocanalysis.ingest.read import read_dataset
from rocanalysis.results import Results, Row


@dataclass(frozen=True, repr=False)
class Analysis:
    """What `analyze` returns. `results` holds all that a report is drawn from."""

    results: Results

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """One row for each reported number: the table in `estimates.csv`."""
        table = pd.DataFrame([vars(row) for row in self.results.rows], columns=list(Row.model_fields))
        return table.astype({"n_positive": "Int64", "n_negative": "Int64"})

    @property
    def cautions(self) -> list[str]:
        """What changes the reading of the estimates."""
        return [": ".join(filter(None, (each.group, each.marker, each.text))) for each in self.results.cautions]

    def _overview(self) -> pd.DataFrame:
        leading = self.estimates.query(
            "group == '' and versus == '' and method == 'empirical' and (quantity == 'auc' and setting == '' or "
            "quantity in ['cutoff', 'sensitivity', 'specificity', 'youden_validated'] and setting == 'youden')"
        )
        return leading.set_index(["marker", "quantity"])[["estimate", "lower", "upper"]]

    def __repr__(self) -> str:
        return "\n".join([self._overview().to_string(max_rows=60), *self.cautions])

    def _repr_html_(self) -> str:
        cautions = pd.DataFrame({"caution": self.cautions}).to_html(index=False) if self.cautions else ""
        return self._overview().to_html(max_rows=60) + cautions


def analyze(data: "str | os.PathLike[str] | pd.DataFrame", **study: Any) -> Analysis:
    """Analyse a data file or a DataFrame. The keywords are the keys of a study in `config.yaml`.

    Raises InputError for bad data or keys.
    """
    if not isinstance(data, str | os.PathLike | pd.DataFrame):
        raise InputError(f"data must be a file's path or a pandas DataFrame, not {type(data).__name__}.")
    frame = data if isinstance(data, pd.DataFrame) else None
    source = {} if isinstance(data, pd.DataFrame) else {"data": os.fspath(data)}
    keys = parse(Study, study | source, "analyze")
    return Analysis(analyse(read_dataset(keys, Path(), frame), keys))
