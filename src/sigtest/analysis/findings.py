"""Everything that a report says, computed once, so that its tables, diagram and prose agree."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis import tables
from sigtest.analysis.catalogue import OMNIBUS_TESTS, PAIR_TESTS
from sigtest.analysis.comparisons import compare
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.options import Options
from sigtest.analysis.pairs import every_pair
from sigtest.analysis.per_dataset import PerDataset, per_dataset, split_by_dataset
from sigtest.analysis.standings import Standing, standings
from sigtest.analysis.study import Study
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.corrections import CORRECTIONS


@dataclass(frozen=True)
class DatasetTable:
    """``datasets × algorithms`` tables of one part, with the algorithms in rank order."""

    standing: Standing
    baseline: Hashable
    datasets: list[Hashable]
    mean: Floats
    std: Floats
    best: Bools
    verdict: Floats  # against the baseline: 1, 0, −1 or NaN
    tests: list[str]  # the titles and sources of the tests behind the verdicts
    correction: str
    one_family: bool  # the correction spans all datasets
    ratios: list[float]
    uncorrected: bool
    unknown_ratio: int  # datasets that have no verdicts for want of it


@dataclass(frozen=True)
class Section:
    standing: Standing
    baseline: Hashable
    omnibus: dict[Hashable, Any]
    coverage: pd.DataFrame
    scores: pd.DataFrame  # a row for each unit and a column for each algorithm, in rank order
    table: DatasetTable | None  # None where the part is a single dataset

    @property
    def has_omnibus(self) -> bool:
        """With two algorithms it would only repeat the pair's test."""
        return bool(self.omnibus["k"] > 2 and not np.isnan(self.omnibus["p_value"]))


@dataclass(frozen=True)
class Findings:
    options: Options
    sections: list[Section]
    pairs: pd.DataFrame
    pairs_part: Ints


def findings(study: Study, baseline: Hashable | None) -> Findings:
    named = None if baseline is None else study.aligned.code_of(baseline)
    overall_test = study.options.test if study.options.test in list(OMNIBUS_TESTS) else None
    if overall_test and overall_test not in PAIR_TESTS:
        study = replace(study, test_is_default=True)
    found = compare(study, every_pair(study), lenient=True)
    if not found.tested.any():
        found.plan.refuse_unknown_ratio(found.pairs.part)
    ranked, aligned = standings(found), study.aligned
    baselines = np.array([s.codes[0] if named is None else named for s in ranked])

    # The pairs' test carries over to the other analyses only as "t", which says that the runs are
    # independent. Wilcoxon's test across datasets is no reason to use it on their folds.
    test, correction = "t" if found.plan.names == ["t"] else "auto", study.options.correction
    options = replace(
        study.options, test=test, correction=correction if correction in CORRECTIONS else "holm"
    )
    rest = replace(study, options=options, test_is_default=True, warned=True)
    overall = omnibus(study if overall_test else rest, lenient=True).to_dict("records")
    by_dataset: list[DatasetTable | None] = [None] * len(ranked)
    if not study.units.on_folds.all():
        by_dataset[:] = _dataset_tables(rest, ranked, baselines, lenient=True)

    coverage, views = tables.coverage(study), {}
    for on_folds in set(study.units.on_folds.tolist()):
        pivoted = tables.pivot(study, "fold" if on_folds else "dataset")
        views[on_folds] = (
            pivoted,
            aligned.column_part[slice(None) if on_folds else aligned.block_start],
        )
    sections = []
    for number, standing in enumerate(ranked):
        pivoted, part = views[standing.part.on_folds]
        scores = pivoted.iloc[slice(*np.searchsorted(part, [number, number + 1])), standing.codes]
        first = aligned.first_entry[number]
        sections.append(
            Section(
                standing=standing,
                baseline=aligned.algorithms[baselines[number]],
                omnibus=overall[number],
                coverage=coverage.iloc[first : first + len(standing.codes)],
                scores=scores,
                table=None if standing.part.on_folds else by_dataset[number],
            )
        )
    return Findings(study.options, sections, found.frame(), found.pairs.part)


def dataset_tables(study: Study, baseline: Hashable) -> list[DatasetTable]:
    """What ``table(baseline)`` holds, with each part's ranking."""
    code = study.aligned.code_of(baseline)
    plain = replace(study, options=replace(study.options, test="auto", correction="none"))
    ranked = standings(compare(plain, every_pair(plain), lenient=True))
    study = replace(study, warned=plain.warned)
    return _dataset_tables(study, ranked, np.full(len(ranked), code), lenient=False)


def _dataset_tables(
    study: Study, ranked: list[Standing], baselines: Ints, *, lenient: bool
) -> list[DatasetTable]:
    aligned = study.aligned
    owner = aligned.column_part[aligned.block_start]
    cells = per_dataset(split_by_dataset(study), baselines[owner], lenient=lenient)
    datasets = aligned.labels_at("dataset", aligned.block_start)
    edges = np.searchsorted(owner, np.arange(len(ranked) + 1))
    return [
        _dataset_table(cells, standing, aligned.algorithms[code], datasets, slice(start, stop))
        for standing, code, start, stop in zip(ranked, baselines, edges, edges[1:], strict=False)
    ]


def _dataset_table(
    cells: PerDataset,
    standing: Standing,
    baseline: Hashable,
    datasets: "pd.Index[Any]",
    rows: slice,
) -> DatasetTable:
    plan, verdict = cells.found.plan, cells.verdict[rows, standing.codes]
    tested = (verdict >= 0).any(axis=1)
    tests = [plan.tests[choice] for choice in np.unique(plan.choice[rows][tested])]
    return DatasetTable(
        standing=standing,
        baseline=baseline,
        datasets=datasets[rows].tolist(),
        mean=cells.mean[rows, standing.codes],
        std=cells.std[rows, standing.codes],
        best=cells.best[rows, standing.codes],
        verdict=np.where(verdict < 0, np.nan, verdict - 1),
        tests=[f"{test.title} ({test.source})" for test in tests],
        correction=plan.study.options.correction,
        one_family=plan.study.options.family == "all",
        ratios=sorted(set(plan.ratio[rows][tested].tolist()) - {0.0}),
        uncorrected=bool((plan.uncorrected_folds()[rows] & tested).any()),
        unknown_ratio=int((np.isnan(plan.ratio) & (plan.study.units.size > 1))[rows].sum()),
    )
