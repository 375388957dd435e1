"""The words for the records of leaderboards, profiles and the probability of improvement."""

from sigtest.analysis.board_records import BoardMethod, BoardNote, Lacks, LeftOut
from sigtest.data.design import Design
from sigtest.phrases import capitalised, counted
from sigtest.report.prose import percent
from sigtest.report.wording import direction_phrase, preparation_clauses, sentence

_NOTES = {
    BoardNote.NO_SCORE: "it has no score",
    BoardNote.NO_COMMON_DATASET: "the algorithms have no dataset in common",
    BoardNote.NO_RIVAL: "there is no other algorithm to compare with",
    BoardNote.ONE_DATASET: "no interval: one dataset cannot show how datasets vary",
    BoardNote.ONE_SCORE: "no interval: a single score, run or cluster cannot show how they vary",
    BoardNote.UNKNOWN_RATIO: "no interval: the test/train ratio is unknown",
    BoardNote.SINGLE_RUN: "a single run scored the items, so variation between runs is not counted",
    BoardNote.NO_SPREAD: "no interval: the values that decide it do not vary",
    BoardNote.BASELINE: "the baseline, whose value is fixed",
    BoardNote.CLEAN_SWEEP: (
        "some algorithms never lost to those below them, so those gaps could be any wider"
    ),
    BoardNote.SCALES_DIFFER: "the datasets' scales differ, so those with large scores dominate",
}


@sentence.register
def _note(note: BoardNote) -> str:
    return _NOTES[note]


@sentence.register
def _left_out(note: LeftOut) -> str:
    return f"{counted(note.datasets, 'dataset')} left out, on which some algorithm has no score"


@sentence.register
def _lacks(note: Lacks) -> str:
    return f"it lacks {counted(note.scores, note.replicate)} that others have"


@sentence.register
def _method(method: BoardMethod) -> str:
    opening = capitalised(method.aggregate.title)
    if method.baseline is not None:
        opening += f" against {method.baseline}"
    if method.ceiling is not None:
        opening += f", on the error {method.ceiling:g} − score"
    clauses = [opening]
    if method.interval is not None:
        clauses.append(interval_phrase(method, method.interval.title))
    clauses += preparation_clauses(method.preparation)
    return "; ".join([*clauses, f"for the scores, {direction_phrase(method.higher_better)}"])


def interval_phrase(method: BoardMethod, kind: str = "interval") -> str:
    """'95% interval over runs, about these datasets'."""
    opening = f"{percent(1 - method.level)} {kind} over"
    if method.design is Design.DATASETS:
        return f"{opening} datasets like these"
    units = f"{method.replicate or 'run'}s"
    if method.clustered:
        units += " in clusters"
    if method.over_runs:
        units += " and independent runs"
    if method.replicate in ("fold", "repeat"):
        units += ", corrected for their overlap"
    return f"{opening} {units}" + (
        ", about these datasets" if method.design is Design.SUITE else ""
    )
