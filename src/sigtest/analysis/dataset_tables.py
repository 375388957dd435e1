"""Each part's scores and verdicts on its datasets, in rank order, ready to be shown."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.comparisons import compare
from sigtest.analysis.pairs import every_pair
from sigtest.analysis.per_dataset import PerDataset, per_dataset, split_by_dataset
from sigtest.analysis.standings import Standing, standings
from sigtest.analysis.study import Study
from sigtest.stats.arrays import Bools, Floats, Ints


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


def tables_against(study: Study, baseline: Hashable) -> list[DatasetTable]:
    """What ``table(baseline)`` holds, with each part's ranking."""
    code = study.aligned.code_of(baseline)
    plain = replace(study, options=replace(study.options, test="auto", correction="none"))
    ranked = standings(compare(plain, every_pair(plain), lenient=True))
    study = replace(study, warned=plain.warned)
    return dataset_tables(study, ranked, np.full(len(ranked), code), lenient=False)


def dataset_tables(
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
        unknown_ratio=int(plan.lacks_ratio()[rows].sum()),
    )
