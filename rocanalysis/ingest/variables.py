"""The columns that describe subjects: subgroups and covariates."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from rocanalysis.config.data import Group
from rocanalysis.ingest import arrow, dates
from rocanalysis.ingest.arrow import Indices, Mask
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.censoring import read_numbers, refuse_cuts_beyond
from rocanalysis.ingest.dataset import Column, Grouping
from rocanalysis.ingest.labels import label_key, spell
from rocanalysis.ingest.limits import MAX_CATEGORIES
from rocanalysis.ingest.numeric import scan
from rocanalysis.ingest.oddities import oddities
from rocanalysis.ingest.selection import Classes
from rocanalysis.ingest.table import Source
from rocanalysis.results.records import Caution
from rocanalysis.words import counted


def _compact(index: Indices, names: list[str]) -> tuple[Indices, tuple[str, ...]]:
    """Drop the names that no row has. An index of -1 stays."""
    present = np.bincount(index[index >= 0], minlength=len(names)) > 0
    renumbered = np.append(np.cumsum(present) - 1, -1)
    return renumbered[index], tuple(name for name, is_held in zip(names, present, strict=True) if is_held)


def _categories(cells: Cells, source: Source, fix: str) -> tuple[Indices, tuple[str, ...]]:
    found = categorise(cells)
    missing = found.missing(source.keys.missing)
    index, names = _compact(np.where(missing[found.index], -1, found.index), found.names)
    if cells.identifies:
        source.findings.refuse_column(cells, "identifies subjects, so it can be neither a group nor a covariate.")
    elif len(names) > MAX_CATEGORIES:
        source.findings.refuse_column(
            cells, f"has {len(names):,} different values, and the limit is {MAX_CATEGORIES}. {fix}"
        )
    elif len(set(names)) < len(names):
        # Codes that share a value label are one category.
        merged = tuple(dict.fromkeys(names))
        index, names = np.array([*map(merged.index, names), -1])[index], merged
    return index, names


def _bins(cells: Cells, cuts: list[float], source: Source) -> tuple[Indices, tuple[str, ...]]:
    column = read_numbers(cells, source)
    refuse_cuts_beyond(cells, column, cuts, source.findings)
    inner = [f"≥{spell(low)} and <{spell(high)}" for low, high in pairwise(cuts)]
    names = [f"<{spell(cuts[0])}", *inner, f"≥{spell(cuts[-1])}"]
    index = np.searchsorted(cuts, column.values, side="right")
    return _compact(np.where(np.isnan(column.values), -1, index), names)


def read_group(group: Group, source: Source, is_positive: Mask) -> Grouping:
    members = np.flatnonzero(is_positive) if group.cases_only else np.arange(len(source))
    cells = source.columns[group.column].take(members)
    if group.cuts:
        own, names = _bins(cells, group.cuts, source)
    else:
        own, names = _categories(cells, source, "Divide a numeric column with `cuts`.")
    if outside := int((own < 0).sum()):
        clause = f"the value is missing in {counted(outside, 'row')}, which no subgroup holds"
        source.findings.note(clause, cells.name)
    index = np.full(len(source), -1)
    index[members] = own
    sign = "" if group.cuts else "="
    return Grouping(tuple(f"{group.column}{sign}{name}" for name in names), index, group.cases_only)


def _is_categorical(cells: Cells, words: Mask, is_number: Mask) -> bool:
    """Stages 1, 2, 3a and 3b are categories. Ages with a word among them are a mistake."""
    if cells.labels and len(cells):
        unlabelled = set(cells.take(np.flatnonzero(is_number)).spelled().unique().to_pylist()) - set(cells.labels)
        if not unlabelled:
            return True
    if not words.any():
        return False
    if cells.order or not is_number.any():
        return not dates.holds_dates(cells)
    with_units = arrow.matches(cells.text, r"^[-+]?\d[\d.,]* +\S")
    numbers = len(cells.take(np.flatnonzero(is_number)).spelled().unique())
    other = len(cells.take(np.flatnonzero(words & ~with_units)).spelled().unique())
    return other >= max(numbers, 2) and numbers <= 5 and bool(4 * words.sum() >= is_number.sum())


def _categorical_covariate(cells: Cells, source: Source) -> Column:
    index, levels = _categories(cells, source, "Merge them, or correct the column to hold numbers.")
    return Column(np.where(index < 0, np.nan, index + 1.0), levels)


def read_covariate(cells: Cells, source: Source, classes: Classes, *, categorical: bool) -> Column:
    if cells.identifies or categorical:
        return _categorical_covariate(cells, source)
    numbers = scan(cells, source)
    written = numbers.written
    # Bands such as '<50', '50-65' and '>65' are categories, though two of them read as numbers.
    bands = (written.below | written.above) & numbers.words.any()
    is_number = ~np.isnan(written.values) & ~bands
    if _is_categorical(cells, numbers.words | bands, is_number):
        return _categorical_covariate(cells, source)
    column = read_numbers(cells, source, numbers, ", or name the column under `categorical`")
    source.findings.refuse(cells, np.isinf(column.values), "a covariate cannot be infinite. Correct the cells.")
    for kind, text in oddities(column.values, classes.count, (False, False)):
        source.findings.cautions.append(Caution(kind=kind, text=f"In '{cells.name}': {text}"))
    return column


def with_levels_of(model: Column, column: Column) -> Column:
    """Number the categories as `model` does. Those that it lacks come last."""
    places = {label_key(level): place for place, level in enumerate(model.levels)}
    new = tuple(level for level in column.levels if label_key(level) not in places)
    places |= {label_key(level): place for place, level in enumerate(new, len(model.levels))}
    numbers = np.array([np.nan, *(places[label_key(level)] + 1 for level in column.levels)])
    return replace(column, values=numbers[np.nan_to_num(column.values).astype(np.int64)], levels=model.levels + new)
