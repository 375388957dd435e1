"""What a test for a difference finds in one batch of pairs."""

from dataclasses import dataclass

import numpy as np

from sigtest.analysis.engine import Batch
from sigtest.analysis.evidence import Evidence
from sigtest.analysis.examined import Columns
from sigtest.analysis.kinds import DifferenceTest, Error
from sigtest.data.design import Design
from sigtest.errors import Keyword, ResultsError
from sigtest.stats import student, unpaired
from sigtest.stats.arrays import Bools, quotient
from sigtest.stats.differences import Differences, Outcome, cohens_d, describe_sides, subtract
from sigtest.stats.estimates import guarded_ratio, paired_estimate
from sigtest.stats.median import hodges_lehmann


@dataclass(frozen=True)
class Outcomes:
    """The engine's ``measure`` for comparisons."""

    level: float
    interval: str
    guards_failures: bool

    def __call__(self, batch: Batch) -> Columns:
        evidence, outcome = batch.evidence, _outcome(batch, batch.evidence)
        columns = {
            "diff_mean": evidence.estimate.difference,
            "df": evidence.estimate.df,
            "n": outcome.n,
            "t_statistic": outcome.statistic,
            "p_value": outcome.p_value,
            "effect_size": outcome.effect_size,
            "direction": outcome.direction,
            "smallest_p": np.zeros(len(outcome.n)) + outcome.smallest_p,
            **_description(batch),
            **self._interval(batch),
        }
        if self.guards_failures and batch.design in (Design.DATASETS, Design.SUITE):
            columns |= _with_failures_as_losses(batch, outcome)
        if batch.design is Design.FOLDS and batch.test.error in (Error.CORRECTED, Error.OWN):
            columns |= {"diff_std": evidence.estimate.error, **_published(batch)}
        return columns

    def _interval(self, batch: Batch) -> Columns:
        test, evidence, side = batch.test, batch.evidence, batch.context.side
        own = isinstance(test, DifferenceTest) and test.inverts_to_median
        if self.interval == "mean" or (self.interval == "auto" and not own):
            low, high = student.interval(evidence.estimate, self.level, side)
            return {"ci_low": low, "ci_high": high}
        plain_items = batch.design is Design.ITEMS and batch.experiment.items.independent
        if (test.error is not Error.PLAIN and not plain_items) or test.five_by_two:
            raise ResultsError(
                Keyword("interval", "median"),
                f" takes independent pairs, such as datasets, and the {test.title} has none. Use ",
                Keyword("interval", "auto"),
                ".",
            )
        median, low, high = hodges_lehmann(evidence.differences, self.level, side)
        chosen = np.ones(len(median), dtype=bool)
        return {"diff_median": median, "ci_low": low, "ci_high": high, "median": chosen}


def _outcome(batch: Batch, evidence: Evidence) -> Outcome:
    """A post-hoc test gets the t-test's for now, since its own needs all the algorithms."""
    sides = evidence.sides
    if isinstance(batch.test, DifferenceTest):
        return batch.test.kernel(evidence.differences, batch.context)
    t, p = student.t_and_p(evidence.estimate, batch.context.side)
    if isinstance(sides, Differences):
        return Outcome(t, p, sides.n, cohens_d(sides), t)
    x, y = sides
    effect = unpaired.pooled_cohens_d(evidence.estimate.difference, x.runs, y.runs)
    return Outcome(t, p, x.runs.n + y.runs.n, effect, t)


def _published(batch: Batch) -> Columns:
    """The corrected test's own p, where the floor binds."""
    d, ratio = batch.evidence.differences, batch.evidence.ratio
    if not (guarded_ratio(d.n, ratio) > ratio).any():
        return {}
    return {"published_p": student.t_and_p(paired_estimate(d, ratio), batch.context.side)[1]}


def _description(batch: Batch) -> Columns:
    sides, matched = batch.evidence.sides, batch.evidence.matched
    if isinstance(sides, Differences):
        return describe_sides(matched.x, matched.y, sides, batch.experiment.results.precision) | {
            "diff_std": sides.std,
            "above": sides.above,
            "ties": sides.n - sides.above - sides.below,
            "below": sides.below,
        }
    x, y = sides
    above, below = unpaired.pairs_of_runs(x, y)
    return {
        "x_mean": x.mean,
        "y_mean": y.mean,
        "x_std": x.runs.std,
        "y_std": y.runs.std,
        "correlation": np.zeros(len(above)),
        "diff_std": np.hypot(x.runs.std, y.runs.std),
        "above": above,
        "ties": x.runs.n * y.runs.n - above - below,
        "below": below,
    }


def _with_failures_as_losses(batch: Batch, outcome: Outcome) -> Columns:
    """The test again, where the better of a pair failed on datasets that the other completed."""
    experiment, evidence = batch.experiment, batch.evidence
    if (failures := experiment.failed_datasets) is None:
        return {}
    means, pairs, matched, d = (
        experiment.means,
        evidence.pairs,
        evidence.matched,
        evidence.differences,
    )
    x_failed, y_failed = (
        means.gather(failures, pairs.part, means.slots(pairs.part, own))
        & (means.gather(means.counts, pairs.part, means.slots(pairs.part, other)) > 0)
        for own, other in ((pairs.x, pairs.y), (pairs.y, pairs.x))
    )
    if not (x_failed | y_failed).any():
        return {}
    sign = np.sign(outcome.direction)
    lead = np.where(experiment.higher_better[pairs.part], sign, -sign)[:, None]
    counted: Bools = (x_failed & (lead > 0)) | (y_failed & (lead < 0))
    loss = -sign[:, None] * np.abs(d.values).max(axis=-1, keepdims=True)
    values = np.where(counted, loss, np.where(np.isnan(matched.x + matched.y), np.nan, d.values))
    again = subtract(
        values, np.zeros_like(values), np.where(counted, d.largest_noise[:, None], d.noise)
    )
    estimate = paired_estimate(again)
    if batch.design is Design.SUITE:
        error = evidence.estimate.error * quotient(d.n, again.n)
        estimate = evidence.estimate._replace(difference=again.mean, error=error)
    second = _outcome(batch, evidence._replace(sides=again, estimate=estimate))
    p = np.where(second.direction * sign > 0, np.maximum(outcome.p_value, second.p_value), 1.0)
    return {"guarded": np.asarray(counted.any(axis=-1)), "guarded_p": p, "guarded_mean": again.mean}
