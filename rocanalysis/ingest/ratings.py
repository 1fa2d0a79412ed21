"""Categories in an order that the config gives."""

from collections.abc import Sequence

import numpy as np

from rocanalysis.config.base import Label
from rocanalysis.ingest.arrow import Floats
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.findings import Findings, quoted
from rocanalysis.ingest.labels import label_text


def rank(cells: Cells, levels: Sequence[Label], key: str, codes: Sequence[Label], findings: Findings) -> Floats:
    """Each cell's place, from 1, among the `levels` listed under `key`. NaN if it is missing or one of the `codes`."""
    found = categorise(cells)
    ranks = np.full(len(found.codes), np.nan)
    for number, level in enumerate(levels, 1):
        matched = found.matching([level])
        if not np.isnan(ranks[matched]).all():
            findings.refuse_column(cells, f"has '{label_text(level)}' twice in its `{key}`.")
        ranks[matched] = number
    findings.refuse(
        cells,
        (np.isnan(ranks) & ~found.missing(codes))[found.index],
        f"{{values}} is not among the levels {quoted(map(label_text, levels), 12)}. Correct the cells, or add it "
        f"to `{key}` or `missing`.",
    )
    return ranks[found.index]
