"""Cells as numbers. Whatever is not surely a number, or surely missing, is refused."""

import re
from dataclasses import dataclass, replace

import numpy as np

from rocanalysis.config.base import Label
from rocanalysis.config.data import MarkerSource
from rocanalysis.ingest import arrow, notation
from rocanalysis.ingest.arrow import Floats, Mask
from rocanalysis.ingest.categories import categorise
from rocanalysis.ingest.cells import Cells
from rocanalysis.ingest.labels import is_numeric, label_key
from rocanalysis.ingest.notation import MARK_NAMES, OTHER_MARK, Written
from rocanalysis.ingest.table import Source
from rocanalysis.words import fold

_INFINITIES = {
    sign + word: -np.inf if sign == "-" else np.inf for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")
}
_MISSING_NUMBER = re.compile(r"\.[a-z_]")
"""The special missing values of Stata and SAS."""
_NO_RESULT = re.compile(
    r".*\b(unknown|missing|refused|don't know|no (answer|data|result)"
    r"|not (done|measured|known|applicable|recorded|tested|assessed|detected))\b.*"
)
_RATING_VALUES = 10
_DECLARE_DECIMAL = "Set `decimal: point` or `decimal: comma`."
_FIXES = {
    r"^(\d{4}-\d\d-\d\d|\d\d?:\d\d:\d\d|\d\d?[-. ]+[A-Za-z]{3}\b|[A-Za-z]{3}[-.]\d\d$)": (
        "a date or time where a number belongs ({values}). A spreadsheet may have turned a number such as "
        "1.5 into a date: retype it."
    ),
    r"^#[^ ]+[!?]$": "a spreadsheet error ({values}). Correct the formula, or list the error under `missing`.",
    r"^[\d.,]+ ?\pL+/\pL+$": "a unit follows the number ({values}). Remove it, and give all results in one unit.",
    r"^=": "a formula with no stored result. Open the file in a spreadsheet program, recalculate and save it.",
}


@dataclass(frozen=True)
class Numbers:
    """`written.values` is NaN where a cell is missing, indeterminate, undetected or a word."""

    written: Written
    words: Mask
    indeterminate: Mask
    undetected: Mask


def scan(cells: Cells, source: Source, marker: MarkerSource | None = None, *, codes: bool = True) -> Numbers:
    """Tell numbers, declared codes and other words apart. Only doubts about notation are refused here."""
    declared = {
        "missing": [*(source.keys.missing if codes else []), *(marker.missing if marker else [])],
        "indeterminate": marker.indeterminate if marker else [],
        "undetected": marker.undetected if marker else [],
    }
    fits = notation.readable(cells.text)
    stored = cells.stored_numbers()
    is_word = ~(fits["."] | fits[","]) & np.isnan(stored)
    # A declared code such as '<0.5', or a value label, may stand for what looks like a number.
    spelled = cells.labels or any(_looks_written(label) for labels in declared.values() for label in labels)
    examined = np.ones_like(is_word) if spelled else is_word
    values, coded = _read_words(cells, examined, declared)
    is_coded = coded["missing"] | coded["indeterminate"] | coded["undetected"]
    written = _parse(cells, {mark: fit & ~is_coded for mark, fit in fits.items()}, source)
    for others in (stored, written.values):
        np.copyto(values, others, where=~np.isnan(others))
    for meaning, labels in declared.items():
        if numbers := [float(key) for key in map(label_key, labels) if is_numeric(key)]:
            coded[meaning] |= np.isin(values, numbers) & ~written.below & ~written.above
            is_coded |= coded[meaning]
    words = is_word & ~is_coded & np.isnan(values)
    values[is_coded] = np.nan
    if words.any() and _are_measurements(values):
        # Python writes None for a missing value, but among 1, 2 and 3 it may mean 0.
        words &= ~arrow.matches(cells.text, "(?i)^none$")
    return Numbers(replace(written, values=values), words, coded["indeterminate"], coded["undetected"])


def _are_measurements(values: Floats) -> bool:
    held = np.unique(values[np.isfinite(values)])
    return len(held) > _RATING_VALUES or bool((held % 1).any())


def _looks_written(label: Label) -> bool:
    key = label_key(label)
    return not is_numeric(key) and any(map(str.isdigit, key))


def _read_words(cells: Cells, chosen: Mask, declared: dict[str, list[Label]]) -> tuple[Floats, dict[str, Mask]]:
    """The infinities among the chosen cells, and the cells that have each declared meaning."""
    values = np.full(len(cells), np.nan)
    coded = {meaning: np.zeros_like(chosen) for meaning in declared}
    if chosen.any():
        found = categorise(cells.take(np.flatnonzero(chosen)))
        values[chosen] = np.array([_INFINITIES.get(code, np.nan) for code in found.codes])[found.index]
        meant = {meaning: found.matching(labels) for meaning, labels in declared.items()}
        usual = found.missing([]) | [bool(_MISSING_NUMBER.fullmatch(code)) for code in found.codes]
        meant["missing"] |= usual & ~meant["indeterminate"] & ~meant["undetected"]
        for meaning, categories in meant.items():
            coded[meaning][chosen] = categories[found.index]
    return values, coded


def _parse(cells: Cells, fits: dict[str, Mask], source: Source) -> Written:
    only = {mark: fits[mark] & ~fits[other] for mark, other in OTHER_MARK.items()}
    shown = max(only, key=lambda mark: only[mark].sum()) if (fits["."] != fits[","]).any() else None
    mark = source.keys.decimal or shown or _mark_from_file(cells, fits["."], source)
    other = OTHER_MARK[mark]
    why = "`decimal` says" if source.keys.decimal else "other cells show that"
    source.findings.refuse(
        cells,
        only[other],
        f"a decimal {MARK_NAMES[other]} ({{values}}), but {why} the mark is a {MARK_NAMES[mark]}. "
        "Use one mark throughout.",
    )
    written = notation.parse(cells.text, fits[mark], mark)
    if mark == "," and fits[mark].any() and arrow.matches(cells.text, ",").any():
        source.findings.note("the comma was read as the decimal mark", cells.name)
    if written.grouped.any():
        source.findings.note(f"the {MARK_NAMES[other]} was read as a thousands separator", cells.name)
        if not source.keys.decimal and not (written.grouped & only[mark]).any():
            _refuse_slipped_marks(cells, written, source)
    return written


def _refuse_slipped_marks(cells: Cells, written: Written, source: Source) -> None:
    """Among values like 2.5 and 3.75, '1,234' is as likely a slip of the hand as a thousand."""
    others = np.fmax(written.values, cells.stored_numbers())[~written.grouped]
    others = others[np.isfinite(others)]
    if (others % 1).any() and np.abs(others).max() < 100:
        source.findings.refuse(
            cells,
            written.grouped,
            f"{{values}} could be thousands or decimals. Correct the cells. Or: {_DECLARE_DECIMAL}",
        )


def _mark_from_file(cells: Cells, is_number: Mask, source: Source) -> str:
    """The decimal mark of a column whose every number could be read with either."""
    marked = {mark: is_number & arrow.matches(cells.text, f"[{mark}]") for mark in OTHER_MARK}
    used = {mark for mark, has in marked.items() if has.any()}
    if not used:
        return "."
    doubtful = marked["."] | marked[","]
    shown, usual = source.table.decimal_marks, source.table.usual_decimal
    mark = None
    if len(shown) == 1:
        mark = min(shown) if shown <= used or usual not in used else None
    # Beside whole numbers, a comma in a file with semicolons may still mark thousands.
    elif used == {usual} and (usual == "." or np.array_equal(marked[","], is_number)):
        mark = usual
    if mark and not _belied(notation.parse(cells.text, is_number & ~doubtful, mark), as_decimals=mark in used):
        return mark
    example = cells.text[int(doubtful.argmax())].as_py()
    source.findings.refuse(
        cells, doubtful, f"a number like '{example}' could be thousands or decimals. {_DECLARE_DECIMAL}"
    )
    return min(used)


def _belied(unmarked: Written, *, as_decimals: bool) -> bool:
    """Whether a column's whole numbers speak against the reading that the rest of the file suggests.

    Beside 950 and 800, '1.200' is hardly a decimal. Beside only 2 and 3, it is hardly a thousand.
    """
    sizes = np.unique(np.abs(unmarked.values[np.isfinite(unmarked.values) & (unmarked.values != 0)]))
    if as_decimals:
        return bool((sizes >= 100).sum() > 1 and sizes.max() < 1000)
    return bool(len(sizes) and sizes.max() < 10)


def refuse_words(cells: Cells, numbers: Numbers, source: Source, fix: str) -> None:
    words = numbers.words
    for pattern, problem in _FIXES.items() if words.any() else ():
        recognised = words & arrow.matches(cells.text, pattern)
        source.findings.refuse(cells, recognised, problem)
        words = words & ~recognised
    source.findings.refuse(cells, words, f"not a number ({{values}}). {fix}")
    if codes := [code for code, label in cells.labels.items() if _NO_RESULT.fullmatch(fold(label))]:
        source.findings.refuse(
            cells,
            np.isin(numbers.written.values, [float(code) for code in codes if is_numeric(code)]),
            "a code labelled {values} is no measurement. List it under `missing`, or a marker's `undetected`.",
        )
    percent = numbers.written.percent
    if percent.any():
        bare = ~percent & np.isfinite(numbers.written.values) & (numbers.written.values != 0)
        fewer = min(percent, bare, key=np.count_nonzero)
        source.findings.refuse(
            cells, fewer, "only some of the column's numbers have a % sign ({values}). Write all alike."
        )
        source.findings.note("the numbers are percentages", cells.name)
