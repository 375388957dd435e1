"""How each rival stands against one algorithm. The summary and the overview both say this."""

import math
from collections import defaultdict
from typing import NamedTuple

from sigtest.display import prose
from sigtest.notes import Note
from sigtest.phrases import counted
from sigtest.report.standing import Comparisons, Pair, Standing


class Rivals(NamedTuple):
    """Each rival of one algorithm is in exactly one list, by its place."""

    worse: list[int]
    better: list[int]
    level: list[int]
    unsettled: dict[str, list[int]]  # by the reason why there was too little to tell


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
    experiment, own = standing.experiment, [standing.ranking[place]["n"] for place in places]
    unit = prose.unit(experiment)
    if Note.UNKNOWN_RATIO in pair.notes:
        return "the test/train ratio is unknown"
    if Note.FAILURES_COUNTED in pair.notes:
        return "the better of the two failed on whole datasets"
    if not experiment.design.paired:
        return f"one side has only {counted(min(own), 'run')}" if min(own) < 3 else ""
    shared = sum(standing.record(pair))
    if Note.TOO_FEW_UNITS in pair.notes:
        return f"this test could not find a difference on so few {unit}s"
    whole = experiment.datasets if unit == "dataset" else max(own)
    if 2 * shared < whole:
        return (
            f"they share {f'only {shared:,}' if shared else 'none'} of the {counted(whole, unit)}"
        )
    if math.isnan(pair.verdict):
        return "they share too few scores for a test"
    if shared < 3 and not experiment.design.fixed_datasets:
        return f"{'there are' if shared == whole else 'they share'} only {counted(shared, unit)}"
    return ""
