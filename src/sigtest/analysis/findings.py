"""Everything that a report says, computed once, so that its tables, diagram and prose agree."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis import tables
from sigtest.analysis.catalogue import OMNIBUS_TESTS, PAIR_TESTS
from sigtest.analysis.comparisons import compare
from sigtest.analysis.dataset_tables import DatasetTable, dataset_tables
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.options import Options
from sigtest.analysis.pairs import every_pair
from sigtest.analysis.standings import Standing, standings
from sigtest.analysis.study import Study
from sigtest.stats.arrays import Ints
from sigtest.stats.corrections import CORRECTIONS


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
        by_dataset[:] = dataset_tables(rest, ranked, baselines, lenient=True)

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
