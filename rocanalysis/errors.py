"""The error that a user's mistake raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data or config. The message says what is wrong, where, and how to fix it."""


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """A sentence naming the valid name nearest to `typed`, with a leading space; empty if none is near."""
    by_folded = {name.casefold(): name for name in valid}
    nearest = get_close_matches(typed.casefold(), by_folded, n=1)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
