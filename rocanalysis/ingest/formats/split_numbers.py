"""Between commas, an unquoted 1,5 is two cells. The row keeps its length if it had an empty column to spill into."""

import re
from collections.abc import Collection
from functools import cache

from rocanalysis.ingest import arrow
from rocanalysis.ingest.arrow import Mask
from rocanalysis.ingest.findings import rows_text
from rocanalysis.ingest.table import Table
from rocanalysis.words import fold

_REMARKS = re.compile(r"|notes?|comments?|remarks?|poznámk[ay]|uwagi|bemerkung(en)?|commentaires?|observaciones")
_FURTHER_COLUMNS = 200
_RARE = 0.02


def split_numbers(table: Table, used: Collection[int], width: int) -> list[str]:
    """The problem, if numbers stand in a column that has hardly any, and a split number to the left explains them."""

    @cache
    def holding(place: int, pattern: str) -> Mask:
        return arrow.matches(table.load(place).text, pattern)

    def is_for_remarks(place: int) -> bool:
        return place not in used and _REMARKS.fullmatch(fold(table.names[place])) is not None

    def mostly(cells: Mask) -> bool:
        return bool(2 * cells.sum() > len(cells))

    spare = width = min(width, max(used, default=0) + _FURTHER_COLUMNS)
    while spare > 1 and (is_for_remarks(spare - 1) or mostly(table.load(spare - 1).is_empty())):
        spare -= 1
    if spare == width or not (spilled := ~table.load(spare).is_empty()).any():
        return []
    number = r"^[<>≤≥=]* ?-?[\d.]*\d%?$"
    landing = next((place + 1 for place in reversed(range(spare)) if mostly(holding(place, number))), 0)
    stray = holding(landing, number)
    is_odd = is_for_remarks(landing) or (
        landing not in used and (stray.mean() <= _RARE or mostly(~stray[~table.load(landing).is_empty()]))
    )
    for place in range(min(landing, max(used, default=-1) + 1) if stray.any() else 0):
        split = stray & spilled & holding(place, r"^[<>≤≥=]* ?-?\d+$") & holding(place + 1, r"^\d+%?$|^\d{3}\.\d+$")
        if mostly(split[stray]) and (mostly(holding(place, r"\d\.\d")) or (is_odd and place == landing - 1)):
            return [
                f"Column '{table.names[place]}', {rows_text(table.rows[split])}: a comma seems to have split a number "
                "in two, and moved the later cells to the right. Write 1.5 for 1,5 and 1200 for 1,200. If the cells "
                "are right, set `decimal: point`."
            ]
    return []
