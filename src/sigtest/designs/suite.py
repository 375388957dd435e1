"""A suite: a few fixed datasets, each with its own runs or items. The verdict is about these."""

import numpy as np

from sigtest.designs.datasets import AcrossDatasets
from sigtest.designs.design import Description, Procedure
from sigtest.designs.samples import PairedSample, Pairs
from sigtest.stats.arrays import Floats, quotient
from sigtest.stats.differences import Differences
from sigtest.stats.estimates import (
    Assumptions,
    Estimate,
    add_errors,
    growth_of,
    satterthwaite,
    suite_growth,
    with_capped_df,
)


class Suite(AcrossDatasets):
    """The standard error is summed from those that the design within each dataset gives."""

    t_test = Procedure(
        "suite_t",
        "fixed-suite t-test",
        ("Satterthwaite 1946",),
        "The fixed-suite test is of the mean difference over the datasets, with a variance summed "
        "from each dataset's own",
    )
    omnibus_test = Procedure("suite_anova", "fixed-suite ANOVA-type test", ("Brunner et al. 1997",))

    @property
    def description(self) -> Description:
        return self.within.description._replace(
            across_datasets=True, fixed_datasets=True, paired=True, ranked_by_mean=True
        )

    @np.errstate(divide="ignore", invalid="ignore")
    def compare(self, pairs: Pairs) -> tuple[PairedSample, Estimate]:
        sample = self.paired_means(pairs)
        means = sample.differences
        each = self.within.dataset_differences(pairs, ~np.isnan(sample.x + sample.y))
        standard_error, df = satterthwaite(each.standard_error / means.n[:, None], each.df)
        capped = with_capped_df(each)
        _, most_df = satterthwaite(each.standard_error, capped.df)
        binds = np.any(capped.assumptions.df_capped, axis=-1)
        assumptions = over_datasets(each.assumptions)
        estimate = Estimate(
            value=means.mean,
            standard_error=np.where(means.n > 1, standard_error, np.nan),
            df=df,
            n=each.n.sum(axis=-1),
            tolerance=means.largest_tolerance,
            growth=suite_growth(each, means.n),
            assumptions=assumptions._replace(most_df=np.where(binds, most_df, np.inf)),
        )
        return sample, estimate

    def _with_run_error(self, estimate: Estimate, standard_error: Floats, df: Floats) -> Estimate:
        growth = growth_of(estimate)
        if self.scores.unit == "run":
            growth = growth._replace(reducible_se=standard_error)
        else:
            # The items are a sample too, and their error adds to that of the runs.
            growth = growth._replace(irreducible_se=standard_error, irreducible_df=df)
            errors = growth.reducible_se, standard_error
            standard_error, df = add_errors(errors, (estimate.df, df))
        return estimate._replace(standard_error=standard_error, df=df, growth=growth)

    def mean(self) -> Estimate:
        return self.within.mean()

    def with_added_datasets(
        self, estimate: Estimate, old: Differences, new: Differences
    ) -> Estimate:
        # Imputed losses have no error of their own, so only the divisor of the sum grows.
        standard_error = estimate.standard_error * quotient(old.n, new.n)
        return estimate._replace(value=new.mean, standard_error=standard_error)


def over_datasets(each: Assumptions) -> Assumptions:
    """What to tell of the assumptions made on several datasets, which lie along the last axis."""
    # Each dataset has its own ratio, so none is shown. An unknown one still bars a verdict.
    unknown = np.isnan(each.test_train_ratio).any(axis=-1)
    return Assumptions(np.where(unknown, np.nan, 0.0), np.max(each.assumed_folds, axis=-1))
