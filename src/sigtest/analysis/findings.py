"""Everything that a report says, computed once, so that its tables, diagram and prose agree."""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from sigtest.analysis import answers, families, scores
from sigtest.analysis.best import best
from sigtest.analysis.catalogue import OMNIBUS, PAIRS
from sigtest.analysis.cells import each
from sigtest.analysis.comparisons import compare
from sigtest.analysis.leaderboard import leaderboard
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.pairs import Pairs, against, every_pair
from sigtest.analysis.parts import describe_parts
from sigtest.analysis.per_dataset import per_dataset
from sigtest.analysis.ranking import ranking
from sigtest.analysis.records import Findings, Part
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.experiment import read_experiment
from sigtest.stats.arrays import Ints

OPTIONAL = ("suite", "omnibus", "best", "leaderboard", "datasets", "scores")


def findings(
    study: Study,
    baseline: Hashable | None = None,
    focus: Hashable | None = None,
    wanted: Collection[str] = OPTIONAL,
) -> Findings:
    """``wanted`` names the optional frames of ``Findings`` to compute."""
    experiment, name = study.experiment, study.options["test"]
    named = [study.code_of(label) for label in (baseline, focus) if label is not None]
    paired = study.asking(test=PAIRS.meaning(name), interval=study.options["interval"] or "auto")
    pairs = compare(paired, every_pair(study))
    if pairs["significance"].isna().all():
        answers.refuse_unknown_ratio(study, pairs)
        answers.refuse_too_little(study, pairs)
    answers.warn_of_gaps(study)
    ranked, parts = ranking(paired, pairs), describe_parts(paired)
    if study.options["normalize"] is False:  # which asks for raw averages
        parts = [replace(part, shared_scale=True) for part in parts]
    first = pd.Index(ranked["algorithm"].iloc[experiment.lineup.first], tupleize_cols=False)
    leaders = experiment.algorithms.get_indexer(first)
    baselines = np.full(len(parts), named[0]) if named else leaders
    # The pairs' test carries over to the other analyses only as "t", which says that the runs are
    # independent. Wilcoxon's test across datasets is no reason to use it on their folds.
    independent = name == "t" and experiment.within is not Design.RUNS
    rest = families.for_any_family(study).asking(test="t" if independent else "auto")
    frames: dict[str, pd.DataFrame | None] = {}
    family, asked, rows = paired, every_pair(study), pairs
    if focus is not None:
        family, asked = families.for_any_family(paired), against(study, named[-1])
        frames["versus"] = rows = compare(family, asked)
    if "suite" in wanted:
        frames["suite"] = _suite(family, asked, rows)
    if "omnibus" in wanted:
        overall = name if name in OMNIBUS.tests else OMNIBUS.meaning(rest.options["test"])
        frames["omnibus"] = omnibus(study.asking(test=overall))
    if "best" in wanted:
        frames["best"] = best(rest)
    if "leaderboard" in wanted:
        frames["leaderboard"] = leaderboard(study)
    if "datasets" in wanted:
        frames["datasets"] = _datasets(rest, baselines)
    if "scores" in wanted:
        frames["scores"] = _scores(study, parts)
    labels = experiment.algorithms.take(baselines).tolist()
    return Findings(parts, labels, focus, pairs, ranked, scores.coverage(study), **frames)


def _suite(study: Study, asked: Pairs, pairs: pd.DataFrame) -> pd.DataFrame | None:
    """The answer about these very datasets, for parts with too few for most pairs' rank test."""
    experiment = study.experiment
    if experiment.within is Design.DATASETS or study.options["test"] != "auto":
        return None
    by_t = each(pairs["method"], lambda m: m.design is Design.DATASETS and not m.on_ranks)
    few = np.bincount(asked.part, np.where(by_t, 1, -1), experiment.parts) > 0
    # A named test takes the scores as they are, so scales that differ are evened out first.
    as_they_are = experiment.shared_scale | (study.options["normalize"] is not None)
    answered = []
    for parts, rescaled in ((few & as_they_are, False), (few & ~as_they_are, True)):
        if parts.any():
            own = study.asking(test="suite_t")
            if rescaled:
                options = own.asking(normalize="relative").options
                own = Study(read_experiment(experiment.results, options), options)
            rows = compare(own, asked)
            tested = np.bincount(asked.part, rows["significance"].notna(), experiment.parts) > 0
            answered.append(rows[(parts & tested)[asked.part]])
    return pd.concat(answered).sort_index(kind="stable") if answered else None


def _datasets(study: Study, baselines: Ints) -> pd.DataFrame:
    """Across metrics, each dataset keeps its own scores and direction."""
    whole = study.experiment
    if not study.options["across_metrics"] or study.options["normalize"] is not None:
        return per_dataset(study, baselines)
    options = study.asking(across_metrics=False).options
    apart = Study(read_experiment(whole.results, options), options)
    labels, owner = whole.measured.labels, np.zeros(apart.experiment.parts, dtype=np.int64)
    if labels:
        theirs = pd.MultiIndex.from_arrays(
            [apart.experiment.measured.labels[name] for name in labels]
        )
        owner = pd.MultiIndex.from_arrays(list(labels.values())).get_indexer(theirs)
    rows = per_dataset(apart, baselines[owner])
    scored = (
        rows["mean"]
        .notna()
        .groupby([rows.index, rows["dataset"].array], observed=True)
        .transform("any")
    )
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
