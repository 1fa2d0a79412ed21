"""Names and labels: spellings that differ only in case, spacing or form mean the same."""

import re
from collections.abc import Sequence

from rocanalysis.config.base import Label
from rocanalysis.results.records import exact_text
from rocanalysis.words import PADDING, fold

MISSING_WORDS = frozenset(
    {"", ".", "..", "-", "--", "---", "–", "—", "?", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat"}
    | {"null", "\\n", "missing", "(missing)", "not available", "#n/a", "#na", "#null!"}
    # Excel's #N/A in German, the Romance languages, Polish and Czech.
    | {"#nv", "#n/d", "#n/d!", "#není_k_dispozici"}
)
TRUE_WORDS = frozenset({"true", "yes"})
FALSE_WORDS = frozenset({"false", "no"})
_DECIMAL = re.compile(r"[+-]?(\d{1,15}|(?=[.,]\d))(\.\d+|,\d{1,2}|,\d{4,})?(e[+-]\d\d)?", re.ASCII)


def spell(value: object) -> str:
    """Any cell's value as text; empty for None and NaN."""
    if isinstance(value, float):
        return "" if value != value else exact_text(value)
    return "" if value is None else str(value).strip(PADDING)


def label_key(label: object) -> str:
    """As `fold`, and 1, 1.0 and 01 are the same, as are 'pos' and 'pos.'."""
    folded = fold(spell(label))
    if folded.endswith(".") and folded[-2:-1].isalnum():
        folded = folded[:-1]
    return spell(float(folded.replace(",", "."))) if _DECIMAL.fullmatch(folded) else folded


def label_text(label: Label) -> str:
    return ("yes" if label else "no") if isinstance(label, bool) else spell(label)


def is_numeric(key: str) -> bool:
    return _DECIMAL.fullmatch(key) is not None


def label_keys(label: Label) -> set[str]:
    """What the user may have typed: YAML turns Yes, No, on and off into booleans."""
    return (
        {label_key(label), label_text(label), "on" if label else "off"}
        if isinstance(label, bool)
        else {label_key(label)}
    )


def label_position(typed: Label, names: Sequence[str]) -> int | None:
    """The place, from 0, of the name that a label in the config means."""
    meant = label_keys(typed)
    return next((place for place, name in enumerate(names) if label_key(name) in meant), None)
