"""What a caller must hear: that there was too little for an answer, or that runs are missing."""

import inspect
import warnings
from collections.abc import Sequence

import numpy as np

from sigtest.analysis.method import Method
from sigtest.analysis.result_rows import ResultRows, read_each
from sigtest.columns.schema import MissingColumnsError
from sigtest.designs.choice import datasets_of_part, within_dataset
from sigtest.designs.datasets import Datasets
from sigtest.designs.samples import ALL_DATASETS, pairs_of
from sigtest.errors import Keyword, MissingResultsWarning, Pieces, ResultsError
from sigtest.notes import Note
from sigtest.options import Options
from sigtest.phrases import counted, listing, shown
from sigtest.scores.pairing import advice_on_runs
from sigtest.scores.part import Part
from sigtest.stats.arrays import Bools


def refuse_or_warn(
    rows: ResultRows,
    parts: Sequence[Part],
    options: Options,
    named_pair: Sequence[int] | None = None,
) -> ResultRows:
    """The rows of a public method, unless they hold no answer. Also warns of missing runs.

    ``named_pair`` holds the codes of x and y, where one pair was asked for by name.
    """
    if any(set(rows["note"].tolist())):
        refuse_unknown_ratio(rows)
        refuse_too_little(rows, named_pair)
    warn_of_gaps(parts if named_pair is None else rows.parts, options, named_pair)
    return rows


def refuse_unknown_ratio(rows: ResultRows) -> None:
    unknown = read_each(rows["note"], lambda notes: Note.UNKNOWN_RATIO in notes)
    if not unknown.any():
        return
    part = rows.parts[rows.part[unknown.argmax()]]
    units = part.scores.dataset_sizes.max()
    held: Pieces = [f"{units} repeats, as ", Keyword("repeat"), " has them, and no folds."]
    if "repeat" not in part.rows.keys:
        held = [
            f"{units} folds and no repeat column. If some are repeats, name them with ",
            Keyword("repeat"),
            ".",
        ]
    raise ResultsError(
        f"The test/train ratio is unknown{part.where()}, and a wrong guess finds "
        "differences that are not there. There are ",
        *held,
        " If they are resamples, give the sizes of one round with ",
        Keyword("n_train"),
        " and ",
        Keyword("n_test"),
        ".",
        *advice_on_runs(rows.parts),
        " To pair them with no correction, use ",
        Keyword("test", "rm_anova" if "df1" in rows.columns else "t"),
        ".",
    )


def refuse_too_little(rows: ResultRows, named_pair: Sequence[int] | None = None) -> None:
    """Where no row has a verdict, refuse an experiment too small for any test, or a named pair."""
    if not all(Note.TOO_FEW_SHARED in notes for notes in set(rows["note"].tolist())):
        return
    _refuse_too_small(rows.parts)
    first = rows.parts[0]
    if named_pair is not None and set(first.labels) <= {"metric"}:
        raise _too_few_shared(first, rows["method"][0], named_pair)


def _refuse_too_small(parts: Sequence[Part]) -> None:
    tables = [part.scores for part in parts]
    lone_datasets = [datasets_of_part(within_dataset(scores)).sole_dataset for scores in tables]
    if ALL_DATASETS in np.concatenate(lone_datasets) or not any(t.totals.any() for t in tables):
        return
    if max(scores.dataset_sizes.max() for scores in tables) == 1:
        raise MissingColumnsError(
            "Each algorithm has one score, so there is nothing to tell how much it varies. "
            "It takes at least 2 runs of each (such as seeds), a score for each test item or fold, "
            "or scores on several datasets."
        )
    if max(scores.clusters.max() for scores in tables) == 1:
        raise ResultsError(
            "All the items are in one cluster, so there is nothing to tell how much clusters "
            "vary. It takes at least 2 clusters, and better 10 or more. If the items are "
            "independent, use ",
            Keyword("cluster", None),
            ".",
        )


def _too_few_shared(part: Part, method: Method, named_pair: Sequence[int]) -> ResultsError:
    scores, design = part.scores, method.design
    x, y = part.algorithms.searchsorted(named_pair)
    pair = pairs_of(np.array([x]), np.array([y]))
    means = Datasets(within_dataset(scores)).paired_means(pair)
    shared = ~np.isnan(means.x + means.y)[0]
    scored = scores.scored[[x, y], scores.columns_of(int(shared.argmax()))]

    advice: Pieces = [" See coverage() for the runs of each algorithm."]
    if design.fixed_datasets and shared.sum() > 1:
        held = f"a single {design.unit} on some dataset, but each takes at least 2"
    elif design.across_datasets or not shared.any():
        held = f"scores on {counted(shared.sum(), 'shared dataset')}, too few for the test"
        if shared.any() and design.unit:
            advice += [
                f" To compare them on its {design.unit}s, use ",
                Keyword("by", "dataset"),
                ".",
            ]
    elif not design.paired:
        x_runs, y_runs = scored.sum(axis=1)
        held = f"{x_runs} and {counted(y_runs, 'run')}, but it takes at least 2 runs of each"
    else:
        units = counted(scored.all(axis=0).sum(), f"shared {design.unit}")
        clusters = " in fewer than 2 clusters" if design.allows_for_clusters else ""
        held = f"scores on {units}{clusters}, too few for the test"
    names = " and ".join(shown(part.all_algorithms[code]) for code in named_pair)
    return ResultsError(f"{names} have {held}.", *advice)


def warn_of_gaps(
    parts: Sequence[Part], options: Options, named_pair: Sequence[int] | None = None
) -> None:
    if options["missing"] == "drop":
        return
    lacking = {
        code for part in parts for code in part.algorithms[_has_gaps(part, named_pair)].tolist()
    }
    if (
        codes := sorted(lacking)
        if named_pair is None
        else [code for code in named_pair if code in lacking]
    ):
        message = (
            f"Some runs failed or are absent for {listing(parts[0].all_algorithms.take(codes))}. "
            "Each comparison uses only the scores that have a partner. "
            "See coverage() for the runs of each algorithm."
        )
        warnings.warn(message, MissingResultsWarning, stacklevel=_callers_stack_level())


def _has_gaps(part: Part, named_pair: Sequence[int] | None) -> Bools:
    """The algorithms with a failed run, or with no score where another that is compared has one."""
    scores = part.scores
    if scores.complete:
        return part.has_failed_runs
    present = scores.scored if scores.paired else scores.ran
    expected = (
        True
        if named_pair is None
        else present[part.algorithms.searchsorted(named_pair)].any(axis=0)
    )
    gaps: Bools = part.has_failed_runs | (expected & ~present).any(axis=1)
    return gaps


def _callers_stack_level() -> int:
    """The stack level of the user's own line, which is where a warning should point."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith(("sigtest.", "functools")):
        frame, level = frame.f_back, level + 1
    return level
