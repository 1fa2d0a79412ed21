"""The thesis's tables, under their own numbers, with our value and the printed one in each cell."""

from collections.abc import Sequence

from rocanalysis.report.document import Subhead, Table
from rocanalysis.report.numbers import Style
from rocanalysis.report.text import Muted, Noted, Strong, Text
from rocanalysis.simulation.view import STATISTICS
from rocanalysis.thesis.checks import Check

KEY = "Our value comes first and the printed one follows in brackets. Bold marks those that differ."
_PARTS = {"Mean": STATISTICS["mean"], "SD": STATISTICS["sd"], "RMSE": STATISTICS["rmse"]}


class Caption(str):
    """A caption that knows its table's number in the thesis."""

    number: int


def numbered(number: int, text: str) -> Caption:
    caption = Caption(text)
    caption.number = number
    return caption


def compared_table(checks: Sequence[Check], caption: str, corner: str, *notes: Text) -> Table:
    cells = {(check.part, check.row, check.column): check for check in checks if check.column}
    parts, labels, columns = (list(dict.fromkeys(place[axis] for place in cells)) for axis in range(3))
    # The estimators' order, with each one's balances together.
    estimators = list(dict.fromkeys(label.partition(",")[0] for label in labels))
    labels.sort(key=lambda label: estimators.index(label.partition(",")[0]))
    rows: list[Sequence[Text] | Subhead] = []
    for part in parts:
        rows += [Subhead(_PARTS[part])] if part else []
        rows += [[typeset(label), *(compared(cells[part, label, column]) for column in columns)] for label in labels]
    header = [corner, *map(typeset, columns)]
    return Table(numbered(checks[0].table, caption), header, rows, [KEY, *notes])


def compared(check: Check) -> Text:
    # A further digit shows how an exact value was rounded; a simulated one has no more to give.
    digits = (
        check.decimals + 1 if check.mc_error is None else max(check.decimals, 4 if check.table in (6, 11, 12) else 3)
    )
    ours = Style(digits)(check.computed)
    if check.agrees:
        return [ours, " ", Muted(f"({check.printed})")]
    return [Strong(ours), Noted("", check.cause), " ", Muted(f"({check.printed})")]


def typeset(label: str) -> str:
    """A label of `reproduction.csv` as a page shows it."""
    for plain, printed in (("n0", "n₀"), ("n1", "n₁"), ("alpha", "α"), ("=", "\u00a0=\u00a0"), ("≥", "\u00a0≥\u00a0")):
        label = label.replace(plain, printed)
    return label
