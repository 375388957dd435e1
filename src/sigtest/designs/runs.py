"""Independent runs, such as training seeds. They are never paired, whatever their labels."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from sigtest.designs.design import Description, Procedure, ScoreTable
from sigtest.designs.samples import Pairs, Sample, UnpairedSample
from sigtest.designs.within_dataset import WithinDataset
from sigtest.scores.scores import Scores
from sigtest.stats.arrays import Floats, Ints
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import Estimate, independent_estimate
from sigtest.stats.omnibus.anova_type import Covariance, unpaired_covariance
from sigtest.stats.pairs.unpaired import run_set, welch_estimate


class Runs(WithinDataset):
    """Welch's standard error for a difference, and Student's for one algorithm's mean."""

    t_test = Procedure("welch", "Welch t-test", ("Welch 1947",))
    omnibus_test = Procedure("welch_anova", "Welch ANOVA", ("Welch 1951",))
    capped_test: ClassVar[Procedure] = Procedure(
        "guarded_welch",
        "guarded Welch t-test",
        ("Welch 1947",),
        "The guarded Welch test has at most the degrees of freedom that equal variances would give",
    )
    units_phrase = "independent runs"

    @staticmethod
    def applies_to(scores: Scores) -> bool:
        return scores.unit == "run"

    @property
    def description(self) -> Description:
        return Description(self.scores.unit, paired=False, ranked_by_mean=True)

    def compare(self, pairs: Pairs) -> tuple[Sample, Estimate]:
        x = run_set(*self.own_scores(pairs.x, pairs.dataset))
        y = run_set(*self.own_scores(pairs.y, pairs.dataset))
        return UnpairedSample(x, y), welch_estimate(x, y)

    def estimate(self, d: Differences, algorithms: Sequence[Ints], dataset: Ints) -> Estimate:
        return independent_estimate(d)

    def covariance(self, table: ScoreTable, dataset: int) -> Covariance:
        return unpaired_covariance(table.values, table.tolerance)

    def correlations(self, dataset: int) -> Floats:
        return np.eye(self.scores.n_algorithms)

    def run_errors(self) -> tuple[Floats, Floats]:
        means = self.dataset_means
        return means.standard_error, means.df
