"""Counting, listing and matching words, in messages and in reports alike."""

import unicodedata
from collections.abc import Iterable

PADDING = " \t\r\n\x00\x1a\u00a0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


def fold(text: str) -> str:
    """What two spellings of one name have in common."""
    plain = unicodedata.normalize("NFKC", text.strip(PADDING)).replace("−", "-").replace("’", "'")
    return " ".join(plain.casefold().split())


def counted(number: float, noun: str) -> str:
    """'1 subject', '1,200 subjects'."""
    return f"{round(number):,} {noun}{'s' * (number != 1)}"


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """'a, b and c'."""
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last
