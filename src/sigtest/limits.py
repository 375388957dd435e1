"""The largest tables that sigtest lays out. All within them runs in 4 GB."""

from sigtest.errors import Keyword, ResultsError

MOST_CELLS = 10_000_000
MOST_AGGREGATED = 5_000_000  # dataset means in a leaderboard
MOST_REPORTED = 1_000_000  # dataset means in a report's tables


def check_rows(rows: int) -> None:
    if rows > MOST_CELLS:
        raise ResultsError(
            f"There are {rows:,} scores, over the limit of {MOST_CELLS:,}. Take fewer algorithms "
            "or parts at a time, or average the items of each fold first."
        )


def check_means(means: int, most: int, use: str) -> None:
    if means > most:
        raise ResultsError(
            f"{use} takes at most {most:,} means of an algorithm on a dataset, but there are "
            f"{means:,}. If the datasets are the items of a test set, name their column with ",
            Keyword("item"),
            "; else take fewer with ",
            Keyword("algorithms"),
            ".",
        )


def check_cells(cells: int, table: str) -> None:
    if cells > MOST_CELLS:
        raise ResultsError(
            f"{table} would take {cells:,} cells, over the limit of {MOST_CELLS:,}. Check that the "
            "algorithms share their dataset, fold and item labels; or take fewer parts, or fewer "
            "algorithms with ",
            Keyword("algorithms"),
            ".",
        )
