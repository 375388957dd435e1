"""The largest tables that sigtest lays out. All within them runs in 4 GB."""

from sigtest.errors import Keyword, ResultsError

MOST_CELLS = 30_000_000


def check_cells(cells: int, table: str) -> None:
    if cells > MOST_CELLS:
        raise ResultsError(
            f"{table} would take {cells:,} cells, over the limit of {MOST_CELLS:,}. Check that the "
            "algorithms share their dataset, fold and item labels; or take fewer parts, or fewer "
            "algorithms with ",
            Keyword("algorithms"),
            ".",
        )
