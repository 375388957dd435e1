"""Limits on how much one call reads. Each keeps the command within 4 GB of memory."""

from sigtest.errors import ResultsError

MOST_BYTES = 400_000_000  # of text, once unpacked
MOST_ROWS = 6_000_000
MOST_COLUMNS = 100_000
MOST_FILE_CELLS = 30_000_000
MOST_SHEET_CELLS = 20_000_000  # from A1 to the last cell: a workbook's gaps take memory too


def check_size(size: int, limit: int, noun: str) -> None:
    """Refuse a size over the limit. ``noun`` says what was counted, such as "rows"."""
    if size > limit:
        raise ResultsError(
            f"There are more than {limit:,} {noun}, which is the limit. Keep only the columns and "
            "rows to be tested, or reduce them to fold means, as in DuckDB."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells. Call it before building the table."""
    check_size(rows, MOST_ROWS, "rows")
    check_size(columns, MOST_COLUMNS, "columns")
    check_size(rows * columns, MOST_FILE_CELLS, "cells")
