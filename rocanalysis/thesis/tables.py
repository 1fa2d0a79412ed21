"""The thesis's tables, under their own numbers, with our value and the printed one in each cell."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocanalysis.report.document import Subhead, Table
from rocanalysis.report.numbers import Style
from rocanalysis.report.text import Muted, Noted, Strong, Text
from rocanalysis.simulation.view import STATISTICS
from rocanalysis.thesis.checks import Check

KEY = "Our value comes first and the printed one follows in brackets. Bold marks those that differ."
_PARTS = {"Mean": STATISTICS["mean"], "SD": STATISTICS["sd"], "RMSE": STATISTICS["rmse"]}


@dataclass(frozen=True, eq=False)
class ThesisTable(Table):
    """Only these are numbered, so that 'Table 6' means the same here as in the thesis."""

    number: int = 0


def compared_table(checks: Sequence[Check], caption: str, corner: str, *notes: Text) -> ThesisTable:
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
    return ThesisTable(caption, header, rows, [KEY, *notes], number=checks[0].table)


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
