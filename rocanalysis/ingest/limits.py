"""The largest inputs that are read. Anything larger is refused before the work starts."""

from rocanalysis.errors import InputError

MAX_BYTES = 2_000_000_000
"""Of a file, and of its contents once decompressed."""
MAX_ROWS = 50_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000
"""Up to a sheet's last used row and column: its empty cells take memory too."""
MAX_COUNT = 1_000_000_000
MAX_CATEGORIES = 100
"""Of a column that defines subgroups, or of a categorical covariate."""


def check_limit(size: float, limit: int, unit: str, file: str) -> None:
    if size > limit:
        raise InputError(
            f"{file} has more than {limit:,} {unit}, which is the limit. "
            "Save only the rows and columns that the study needs."
        )


def check_shape(rows: int, columns: int, file: str) -> None:
    check_limit(rows, MAX_ROWS, "rows", file)
    check_limit(columns, MAX_COLUMNS, "columns", file)
    check_limit(rows * columns, MAX_CELLS, "cells", file)


def check_sheet(last_row: int, last_column: int, file: str) -> None:
    check_limit(last_row * last_column, MAX_SHEET_CELLS, "cells in a sheet, up to its last value", file)
