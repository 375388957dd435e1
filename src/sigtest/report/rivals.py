"""How each rival stands against one algorithm. The summary and the overview both say this."""

import math
from collections import defaultdict
from typing import NamedTuple

from sigtest.display import prose
from sigtest.notes import Note
from sigtest.phrases import counted
from sigtest.report.ranked_findings import Comparisons, Pair, RankedFindings


class Rivals(NamedTuple):
    """The positions of one algorithm's rivals. Each is in exactly one list."""

    worse: list[int]
    better: list[int]
    tied: list[int]
    hardly_tested: dict[str, list[int]]  # by the reason why there was too little to tell


def rivals_of(ranked: RankedFindings, pairs: Comparisons, subject: int) -> Rivals:
    rivals = Rivals([], [], [], defaultdict(list))
    for position in range(len(ranked.names)):
        if position == subject:
            continue
        pair = pairs.between(subject, position)
        if abs(pair.verdict) == 1:
            (rivals.worse if pair.verdict > 0 else rivals.better).append(position)
        elif reason := _too_little(ranked, pair, [subject, position]):
            rivals.hardly_tested[reason].append(position)
        else:
            rivals.tied.append(position)
    return rivals


def _too_little(ranked: RankedFindings, pair: Pair, positions: list[int]) -> str:
    """The reason why a pair's tie means little, or "" if there was enough to test it on."""
    experiment, own = ranked.experiment, [ranked.ranking[position]["n"] for position in positions]
    unit = prose.unit(experiment)
    if Note.UNKNOWN_RATIO in pair.notes:
        return "the test/train ratio is unknown"
    if Note.FAILURES_COUNTED in pair.notes and not experiment.items:
        return "the better of the two failed on whole datasets"
    # A few failed items are common, and matter only where the completed ones show a difference.
    if Note.FAILURES_COUNTED in pair.notes and pair.low * pair.high > 0:
        return "the better of the two failed on some items"
    if not experiment.design.paired:
        return f"one side has only {counted(min(own), 'run')}" if min(own) < 3 else ""
    shared = sum(ranked.record(pair))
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
