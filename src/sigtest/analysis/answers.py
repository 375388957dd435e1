"""What a caller must hear: that there was too little for an answer, or that runs are missing."""

import inspect
import warnings

import numpy as np
import pandas as pd

from sigtest.analysis.cells import each
from sigtest.analysis.records import Method, Note
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.data.gaps import lacking
from sigtest.data.shapes import shapes_of_parts
from sigtest.errors import Keyword, MissingResultsWarning, ResultsError
from sigtest.phrases import counted, listing, shown


def answered(study: Study, rows: pd.DataFrame, named: list[int] | None = None) -> pd.DataFrame:
    """The rows of a public method, unless they hold no answer. ``named``: as in Pairs."""
    if any(_distinct_notes(rows)):
        refuse_unknown_ratio(study, rows)
        refuse_too_little(study, rows, named)
    warn_of_gaps(study, named)
    return rows


def refuse_unknown_ratio(study: Study, rows: pd.DataFrame) -> None:
    if not any(Note.UNKNOWN_RATIO in notes for notes in _distinct_notes(rows)):
        return
    unknown = each(rows["note"], lambda notes: Note.UNKNOWN_RATIO in notes)
    experiment, part = study.experiment, int(rows.index[unknown][0])
    width = experiment.replicates.size[experiment.dataset_part == part].max()
    held: list[str | Keyword] = [
        f"{width} repeats, as ",
        Keyword("repeat"),
        " has them, and no folds.",
    ]
    if "repeat" not in experiment.prepared.rows.keys:
        held = [
            f"{width} folds and no repeat column. If some are repeats, name them with ",
            Keyword("repeat"),
            ".",
        ]
    raise ResultsError(
        f"The test/train ratio is unknown{experiment.where(part)}, and a wrong guess finds "
        "differences that are not there. There are ",
        *held,
        " If they are resamples, give the sizes of one round with ",
        Keyword("n_train"),
        " and ",
        Keyword("n_test"),
        ".",
        *experiment.as_runs,
        " To pair them with no correction, use ",
        Keyword("test", "rm_anova" if "df1" in rows else "t"),
        ".",
    )


def refuse_too_little(study: Study, rows: pd.DataFrame, named: list[int] | None = None) -> None:
    """Refuse an experiment too small for any test, and a named pair that got none."""
    if not all(Note.TOO_FEW_SHARED in notes for notes in _distinct_notes(rows)):
        return
    experiment = study.experiment
    if named is not None and set(experiment.measured.labels) <= {"metric"}:
        experiment = experiment.for_pair(*named)
        raise _too_small(experiment) or _too_few_shared(experiment, rows["method"].iloc[0], named)
    if error := _too_small(experiment if named is None else experiment.for_pair(*named)):
        raise error


def warn_of_gaps(study: Study, named: list[int] | None = None) -> None:
    if study.options["missing"] == "drop":
        return
    experiment = study.experiment if named is None else study.experiment.for_pair(*named)
    if len(codes := lacking(experiment, named)):
        message = (
            f"Some runs failed or are absent for {listing(experiment.algorithms.take(codes))}. "
            "Each comparison uses only the scores that have a partner. "
            "See coverage() for the runs of each algorithm."
        )
        warnings.warn(message, MissingResultsWarning, stacklevel=_callers_level())


def _distinct_notes(rows: pd.DataFrame) -> set[tuple[object, ...]]:
    return set(rows["note"].to_numpy().tolist())


def _too_small(experiment: Experiment) -> ResultsError | None:
    if (shapes_of_parts(experiment).lone < 0).any() or not experiment.scored.any():
        return None
    if (
        experiment.within is Design.ITEMS
        and experiment.items.clusters.max() == 1 < experiment.replicates.size.max()
    ):
        return ResultsError(
            "All the items are in one cluster, so there is nothing to tell how much clusters "
            "vary. It takes at least 2 clusters, and better 10 or more. If the items are "
            "independent, use ",
            Keyword("cluster", None),
            ".",
        )
    if experiment.replicates.size.max() > 1:
        return None
    return ResultsError(
        "Each algorithm has one score, so there is nothing to tell how much it varies. "
        "It takes at least 2 runs of each (such as seeds), a score for each test item or fold, or "
        "scores on several datasets."
    )


def _too_few_shared(experiment: Experiment, method: Method, named: list[int]) -> ResultsError:
    x, y = (shown(experiment.algorithms[code]) for code in named)
    first, *pair = (np.array([number]) for number in (0, *named))
    across = experiment.means.match(first, *pair)
    shared = ~np.isnan(across.x + across.y)[0]
    advice: list[str | Keyword] = [" See coverage() for the runs of each algorithm."]
    if method.design is Design.SUITE and shared.sum() > 1:
        held = f"a single {method.replicate} on some dataset, but each takes at least 2"
    elif method.design in (Design.DATASETS, Design.SUITE) or not shared.any():
        held = f"scores on {counted(shared.sum(), 'shared dataset')}, too few for the test"
        if shared.any() and method.replicate:
            advice += [
                f" To compare them on its {method.replicate}s, use ",
                Keyword("by", "dataset"),
                ".",
            ]
    else:
        own = experiment.replicates.match(shared.argmax(keepdims=True), *pair)
        if method.design is Design.RUNS:
            runs = [np.count_nonzero(~np.isnan(side)) for side in (own.x, own.y)]
            held = f"{runs[0]} and {counted(runs[1], 'run')}, but it takes at least 2 runs of each"
        else:
            units = counted(
                np.count_nonzero(~np.isnan(own.x + own.y)), f"shared {method.replicate}"
            )
            clusters = " in fewer than 2 clusters" if method.clustered else ""
            held = f"scores on {units}{clusters}, too few for the test"
    return ResultsError(f"{x} and {y} have {held}.", *advice)


def _callers_level() -> int:
    """The stack level of the user's own line, which is where a warning should point."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith(("sigtest.", "functools")):
        frame, level = frame.f_back, level + 1
    return level
