"""Which algorithm a report puts first, and which others the tests rule out as the best."""

from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd


class Recommendation(NamedTuple):
    leader: Hashable
    ruled_out: set[Hashable]  # a rival beats them, among the report's pairs or in ``best``
    by_leaderboard: bool  # False where the leaderboard rests on too few datasets to name a leader


def recommend(
    ranking: pd.DataFrame,
    pairs: pd.DataFrame,
    best: pd.DataFrame | None,
    leaderboard: pd.DataFrame | None,
    datasets: int,
) -> Recommendation:
    """The leader is the leaderboard's first. If the tests rule that out, it is the best ranked."""
    verdicts = pairs["significance"]
    ruled_out = {*pairs["y"][verdicts == "WIN"], *pairs["x"][verdicts == "LOSS"]}
    if best is not None:
        ruled_out.update(best["algorithm"][~best["could_be_best"].fillna(True)])

    candidates = ranking["algorithm"][ranking["mean_rank"].notna()].tolist()
    by_leaderboard = False
    if leaderboard is not None and leaderboard["estimate"].notna().any():
        by_leaderboard = datasets == 1 or 2 * leaderboard["n"].iloc[0] > datasets
        if by_leaderboard:
            candidates.insert(0, leaderboard["algorithm"].iloc[0])
    possible = (algorithm for algorithm in candidates if algorithm not in ruled_out)
    return Recommendation(next(possible, ranking["algorithm"].iloc[0]), ruled_out, by_leaderboard)
