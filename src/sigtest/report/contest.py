"""Who leads, and how each rival stands. The summary and the overview both speak from this."""

import math
from collections import defaultdict
from typing import NamedTuple

from sigtest.analysis.records import Note
from sigtest.data.design import Design
from sigtest.phrases import counted
from sigtest.report import prose
from sigtest.report.comparisons import Comparisons, Pair
from sigtest.report.standing import Row, Standing


class Rivals(NamedTuple):
    """Each rival of one algorithm is in exactly one list, by its place."""

    worse: list[int]
    better: list[int]
    level: list[int]
    unsettled: dict[str, list[int]]  # by the reason why there was too little to tell


class Contest(NamedTuple):
    leader: int
    ruled_out: set[int]  # a rival beats them, among the report's pairs or in the test for the best
    leaderboard: list[Row]  # empty where it rests on too few of the datasets to name a leader


def contest(standing: Standing) -> Contest:
    """The leader has the best score, unless the tests rule that one out: then the best rank."""
    places, part = standing.places, standing.part
    unlikely = {
        places[r["algorithm"]] for r in standing.rows("best") if r["could_be_best"] is False
    }
    ruled_out = unlikely | standing.family.beaten
    board = standing.leaderboard
    if board and part.datasets > 1 and 2 * board[0]["n"] <= part.datasets:
        board = []
    ranked = [at for at, row in enumerate(standing.ranking) if not math.isnan(row["mean_rank"])]
    preferred = [*(places[row["algorithm"]] for row in board[:1]), *ranked]
    leader = next((place for place in preferred if place not in ruled_out), 0)
    return Contest(leader, ruled_out, board)


def rivals_of(standing: Standing, pairs: Comparisons, subject: int) -> Rivals:
    rivals = Rivals([], [], [], defaultdict(list))
    for place in range(len(standing.names)):
        if place == subject:
            continue
        pair = pairs.between(subject, place)
        if abs(pair.verdict) == 1:
            (rivals.worse if pair.verdict > 0 else rivals.better).append(place)
        elif reason := _too_little(standing, pair, [subject, place]):
            rivals.unsettled[reason].append(place)
        else:
            rivals.level.append(place)
    return rivals


def _too_little(standing: Standing, pair: Pair, places: list[int]) -> str:
    """Why a pair with no significant difference was hardly tested, if it was."""
    part, own = standing.part, [standing.ranking[place]["n"] for place in places]
    unit = prose.unit(part)
    if Note.UNKNOWN_RATIO in pair.notes:
        return "the test/train ratio is unknown"
    if Note.FAILURES_COUNTED in pair.notes:
        return "the better of the two failed on whole datasets"
    if part.design is Design.RUNS:
        return f"one side has only {counted(min(own), 'run')}" if min(own) < 3 else ""
    shared = sum(standing.record(pair))
    if Note.TOO_FEW_UNITS in pair.notes:
        return f"this test could not find a difference on so few {unit}s"
    whole = part.datasets if unit == "dataset" else max(own)
    if 2 * shared < whole:
        return (
            f"they share {f'only {shared:,}' if shared else 'none'} of the {counted(whole, unit)}"
        )
    if math.isnan(pair.verdict):
        return "they share too few scores for a test"
    if shared < 3 and part.design is not Design.SUITE:
        return f"{'there are' if shared == whole else 'they share'} only {counted(shared, unit)}"
    return ""
