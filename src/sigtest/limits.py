"""The largest jobs that sigtest takes on. Anything within these limits runs in 4 GB."""

from sigtest.errors import Keyword, ResultsError

MOST_CELLS = 10_000_000
MOST_AGGREGATED = 5_000_000  # dataset means in a leaderboard
MOST_REPORTED = 1_000_000  # dataset means in a report's tables
MOST_COMPARISONS = 5_000_000
MOST_RIVALS = 3_200  # about as many algorithms as a table of all pairs may have
MOST_DRAWS = 10_000_000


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


def check_comparisons(comparisons: int) -> None:
    """Refuse too many comparisons, or none."""
    if not comparisons:
        raise ResultsError(
            "There is nothing to compare: it takes 2 algorithms with the same metric and in the "
            "same part. Check which column ",
            Keyword("algorithm"),
            " names.",
        )
    if comparisons > MOST_COMPARISONS:
        raise ResultsError(
            f"That would be {comparisons:,} comparisons, over the limit of {MOST_COMPARISONS:,}. "
            "Keep fewer parts, or fewer algorithms with ",
            Keyword("algorithms"),
            "; or in Python compare with one baseline using versus().",
        )


def check_rivals(algorithms: int) -> None:
    if algorithms > MOST_RIVALS:
        raise ResultsError(
            f"This aggregate weighs every pair of {algorithms:,} algorithms, over the "
            f"limit of {MOST_RIVALS:,}. Keep fewer with ",
            Keyword("algorithms"),
            ", or use ",
            Keyword("aggregate", "win_rate"),
            " with ",
            Keyword("over", "datasets"),
            ".",
            remedies=[{"aggregate": "win_rate", "over": "datasets"}],
        )
