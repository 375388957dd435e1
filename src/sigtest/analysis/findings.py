"""Everything that a report says, computed once, so that its tables, diagram and prose agree."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis import answers, families, scores
from sigtest.analysis.best import best
from sigtest.analysis.catalogue import MEAN_TESTS, OMNIBUS, PAIRS
from sigtest.analysis.cells import each
from sigtest.analysis.comparisons import compare
from sigtest.analysis.kinds import Error
from sigtest.analysis.leaderboard import leaderboard
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.pairs import Pairs, against, every_pair
from sigtest.analysis.parts import describe_parts
from sigtest.analysis.per_dataset import per_dataset
from sigtest.analysis.ranking import ranking
from sigtest.analysis.records import Findings, Part
from sigtest.analysis.study import Study
from sigtest.data.design import LARGEST_SUITE, Design
from sigtest.limits import MOST_REPORTED, check_means
from sigtest.stats.arrays import Ints

OPTIONAL = ("medians", "suite", "omnibus", "best", "leaderboard", "datasets", "scores")


def findings(
    study: Study,
    baseline: Hashable | None = None,
    focus: Hashable | None = None,
    wanted: Collection[str] = OPTIONAL,
) -> Findings:
    """``wanted`` names the optional frames of ``Findings`` to compute.

    "medians" stands for the Hodges–Lehmann intervals of the pairs that Wilcoxon's test compares.
    """
    experiment, tests = study.experiment, _tests(study, wanted)
    if {"datasets", "scores"} & set(wanted):
        check_means(experiment.means_count, MOST_REPORTED, "A report with its tables of scores")
    named = [study.code_of(label) for label in (baseline, focus) if label is not None]
    interval = study.options["interval"] or ("auto" if "medians" in wanted else "mean")
    paired, others = (
        study.asking(test=tests.pairs, interval=interval),
        families.for_any_family(study),
    )
    asked = every_pair(study)
    pairs = compare(paired, asked)
    if pairs["significance"].isna().all():
        answers.refuse_unknown_ratio(study, pairs)
        answers.refuse_too_little(study, pairs)
    answers.warn_of_gaps(study)
    ranked, parts = ranking(paired, pairs), describe_parts(paired)
    if study.options["normalize"] is False:  # which asks for raw averages
        parts = [replace(part, shared_scale=True) for part in parts]
    first = pd.Index(ranked["algorithm"].iloc[experiment.lineup.first], tupleize_cols=False)
    baselines = np.full(len(parts), named[0]) if named else experiment.algorithms.get_indexer(first)

    family, versus = paired, None
    if focus is not None:
        family, asked = families.for_any_family(paired), against(study, named[-1])
        versus = compare(family, asked)
    analyses: dict[str, Callable[[], pd.DataFrame | None]] = {
        "suite": lambda: _suite(family, asked, pairs if versus is None else versus),
        "omnibus": lambda: omnibus(study.asking(test=tests.omnibus)),
        "best": lambda: best(others.asking(test=tests.best)),
        "leaderboard": lambda: leaderboard(study),
        "datasets": lambda: _datasets(others.asking(test=tests.datasets), baselines),
        "scores": lambda: _scores(study, parts),
    }
    frames = {name: analyse() for name, analyse in analyses.items() if name in wanted}
    labels = experiment.algorithms.take(baselines).tolist()
    return Findings(parts, labels, focus, pairs, ranked, scores.coverage(study), versus, **frames)


def table_findings(study: Study, baseline: Hashable) -> Findings:
    """For the table of datasets alone, whose verdicts follow every option, as in ``table``."""
    ranks = findings(study.asking(test="auto", correction="none"), baseline, wanted=())
    rows = _datasets(study, np.full(len(ranks.parts), study.code_of(baseline)))
    answers.refuse_unknown_ratio(study, rows)
    return replace(ranks, datasets=rows)


class _Tests(NamedTuple):
    pairs: str
    omnibus: str
    best: str
    datasets: str


def _tests(study: Study, wanted: Collection[str]) -> _Tests:
    """A named test goes where it fits. One across datasets seldom fits their folds."""
    experiment, name = study.experiment, study.options["test"]
    pairs = PAIRS.meaning(name)
    # Only the plain t-test carries over to all, since it declares the scores independent.
    plain = name in MEAN_TESTS and MEAN_TESTS[name].error is Error.PLAIN
    rest = name if plain and experiment.within is not Design.RUNS else "auto"
    overall = name if name in OMNIBUS.tests else OMNIBUS.meaning(rest)
    if pairs == "auto" or PAIRS.tests[pairs].designs & {Design.DATASETS, Design.SUITE}:
        return _Tests(pairs, overall, rest, rest)
    # A test within one dataset fits the table of several, if that is all that is shown.
    table_alone = set(wanted) == {"datasets"} and np.bincount(experiment.dataset_part).max() > 1
    return _Tests("auto" if table_alone else pairs, overall, rest, pairs)


def _suite(study: Study, asked: Pairs, pairs: pd.DataFrame) -> pd.DataFrame | None:
    """The answer about these very datasets, for parts with too few for most pairs' rank test."""
    experiment = study.experiment
    if experiment.within is Design.DATASETS or study.options["test"] != "auto":
        return None
    by_t = each(pairs["method"], lambda m: m.design is Design.DATASETS and not m.on_ranks)
    few = np.bincount(asked.part, np.where(by_t, 1, -1), experiment.parts) > 0
    few &= np.bincount(experiment.dataset_part) <= LARGEST_SUITE
    # A named test takes the scores as they are, so scales that differ are evened out first.
    as_they_are = experiment.shared_scale | (study.options["normalize"] is not None)
    answered = []
    for parts, rescaled in ((few & as_they_are, False), (few & ~as_they_are, True)):
        if parts.any():
            own = study.asking(test="suite_t", interval=None)
            if rescaled:
                own = scores.prepared_anew(own, normalize="relative")
            rows = compare(own, asked)
            tested = np.bincount(asked.part, rows["significance"].notna(), experiment.parts) > 0
            answered.append(rows[(parts & tested)[asked.part]])
    return pd.concat(answered).sort_index(kind="stable") if answered else None


def _datasets(study: Study, baselines: Ints) -> pd.DataFrame:
    """Across metrics, each dataset keeps its own scores and direction."""
    whole = study.experiment
    if not study.options["across_metrics"] or study.options["normalize"] is not None:
        return per_dataset(study, baselines)
    apart = scores.prepared_anew(study, across_metrics=False)
    labels, owner = whole.measured.labels, np.zeros(apart.experiment.parts, dtype=np.int64)
    if labels:
        theirs = pd.MultiIndex.from_arrays(
            [apart.experiment.measured.labels[name] for name in labels]
        )
        owner = pd.MultiIndex.from_arrays(list(labels.values())).get_indexer(theirs)
    rows = per_dataset(apart, baselines[owner])
    datasets = pd.factorize(rows["dataset"])[0]
    scored = rows["mean"].notna().groupby([rows.index, datasets]).transform("any").to_numpy()
    return rows[scored].set_axis(owner[rows.index[scored]]).sort_index(kind="stable")


def _scores(study: Study, parts: list[Part]) -> pd.DataFrame:
    experiment = study.experiment
    several = np.array([part.datasets > 1 for part in parts])
    means = scores.pivot(study, "dataset").to_numpy()
    dataset, algorithm = np.nonzero(~np.isnan(means) & several[experiment.dataset_part, None])
    columns = {
        "dataset": experiment.datasets.take(dataset),
        "algorithm": experiment.algorithms.take(algorithm),
        "score": means[dataset, algorithm],
    }
    listed = [pd.DataFrame(columns, experiment.dataset_part[dataset])]
    if not several.all() and experiment.within is not Design.ITEMS:
        cells = scores.cells(study)
        kept = [
            name
            for name in ("dataset", "repeat", "fold", "run", "algorithm", "score")
            if name in cells
        ]
        listed.append(cells.loc[~several[cells.index], kept])
    filled = [frame for frame in listed if len(frame)]
    return pd.concat(filled or listed[:1]).sort_index(kind="stable")
